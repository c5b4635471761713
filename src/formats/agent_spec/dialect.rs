//! Which generation of the format a spec is in. One `$schema` address covers shapes that exclude
//! each other, so only the keys can tell.

use super::codes;
use crate::base::diagnostics::{Edit, Finding, Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::schema;
use crate::schema::{Checker, compiled, missing_key};
use crate::syntax::document::Node;

/// Keys that came after `cli` was renamed.
const HARNESS_ERA_KEYS: [&str; 5] =
    ["harnessVersion", "onFailure", "maxRetries", "maxConsecutiveFailures", "checkpoint"];

/// Keys that alineo added before that.
const ALINEO_KEYS: [&str; 3] = ["permissions", "teamId", "resourceId"];

pub fn has_alineo_key(keys: &[&str]) -> bool {
    keys.iter().any(|key| *key == "harness" || ALINEO_KEYS.contains(key))
}

/// Whether `key` is of the dialect of a spec that has the keys `present`.
pub fn suits(key: &str, present: &[&str]) -> bool {
    if present.contains(&"harness") {
        key != "cliVersion"
    } else {
        !HARNESS_ERA_KEYS.contains(&key) && (!ALINEO_KEYS.contains(&key) || has_alineo_key(present))
    }
}

/// Each alineo dialect holds the member that shows it.
#[derive(Clone, Copy)]
pub enum Dialect<'a> {
    Drej,
    /// `cli`, with permissions, identities or credential bindings.
    AlineoCli(Node<'a>),
    /// `harness` in the place of `cli`.
    AlineoHarness(Node<'a>),
}

impl<'a> Dialect<'a> {
    pub fn of(spec: Node<'a>) -> Self {
        let is_binding = |value: &Node| value.has("credential") || value.has("injection");
        let later_key = || ALINEO_KEYS.into_iter().find_map(|key| spec.member(key));
        let lacks_cli = !spec.has("cli");
        let is_near_harness = |member: &Node| {
            member
                .key()
                .is_some_and(|key| key == "harnessVersion" || spelling::guess(key, ["harness"]).is_some())
        };
        let harness =
            spec.member("harness").or_else(|| spec.children().filter(|_| lacks_cli).find(is_near_harness));
        match harness {
            Some(harness) => Self::AlineoHarness(harness),
            None => {
                later_key().or_else(|| spec.each("env").find(is_binding)).map_or(Self::Drej, Self::AlineoCli)
            }
        }
    }

    /// Applies the dialect's schema, and what that schema cannot say.
    pub fn check(self, spec: Node, out: &mut Findings) {
        match self {
            Self::Drej => {
                Checker::new(out).check(spec, &compiled::AGENT_SPEC);
                check_near_later_keys(spec, out);
                // drej checks these two when it loads a spec, though its schema lacks them.
                for key in ["spawnDepth", "maxAgents"] {
                    if let Some((budget, schema)) = spec.get(key).zip(compiled::ALINEO_SPEC.property(key)) {
                        Checker::new(out).check(budget, schema);
                    }
                }
            }
            Self::AlineoCli(_) | Self::AlineoHarness(_) => {
                Checker::rewording(out, reword).check(spec, &compiled::ALINEO_SPEC);
                spec.each("env")
                    .filter_map(|binding| binding.get("injection"))
                    .for_each(|injection| check_injection(injection, out));
            }
        }
        self.check_keys_of_other_dialects(spec, out);
        self.name(spec, out);
    }

    fn check_keys_of_other_dialects(self, spec: Node, out: &mut Findings) {
        let Self::AlineoHarness(harness) = self else {
            for member in HARNESS_ERA_KEYS.into_iter().filter_map(|key| spec.get(key)) {
                let key = quote(member.key().unwrap_or_default());
                let finding = codes::NO_EFFECT
                    .at(Place::key(member), format!("{key} has no effect in a spec that has \"cli\""));
                out.add(finding.help("Only the alineo releases that take \"harness\" know it."));
            }
            return;
        };
        if let Some(old) = spec.get("cliVersion") {
            let finding = codes::MIXED_DIALECTS
                .at(Place::key(old), "\"cliVersion\" is refused in a spec that has \"harness\"");
            let can_rename = !spec.has("harnessVersion") && !harness.is_object();
            out.add(if can_rename {
                finding.replace_with("harnessVersion", false)
            } else {
                finding.help("Remove it.")
            });
        }
    }

    fn name(self, spec: Node, out: &mut Findings) {
        let finding = match self {
            Self::Drej => return,
            Self::AlineoCli(member) => {
                let sign = if member.has("credential") || member.has("injection") {
                    "credential bindings".into()
                } else {
                    quote(member.key().unwrap_or_default())
                };
                let finding = codes::DIALECT
                    .at(
                        Place::key(member),
                        format!("Checked as an alineo spec, since drej does not know {sign}"),
                    )
                    .help("Later alineo releases want \"harness\" in the place of \"cli\".");
                renamed(
                    finding,
                    spec,
                    [("cli", "harness"), ("cliVersion", "harnessVersion")],
                    "Move to \"harness\"",
                )
            }
            Self::AlineoHarness(member) => {
                let finding = codes::DIALECT
                    .at(
                        Place::key(member),
                        "Checked as an alineo spec with \"harness\", which drej cannot load",
                    )
                    .help("drej and early alineo releases want \"cli\".");
                match spec.str("harness") {
                    Some("pi") => renamed(
                        finding,
                        spec,
                        [("harness", "cli"), ("harnessVersion", "cliVersion")],
                        "Move to \"cli\"",
                    ),
                    _ => finding,
                }
            }
        };
        out.add(finding);
    }
}

/// A slip in a key that drej's schema lacks would turn a restriction off unseen.
fn check_near_later_keys(spec: Node, out: &mut Findings) {
    let later = ["permissions", "spawnDepth", "maxAgents"].into_iter().filter(|key| !spec.has(key));
    let later: Vec<&str> = later.collect();
    for (member, key) in spec.children().filter_map(|member| Some((member, member.sound_key()?))) {
        if let Some(guess) = spelling::guess(key, later.iter().copied()) {
            let finding = schema::codes::MISSPELT_KEY
                .at(Place::key(member), format!("The key {} is ignored", quote(key)));
            out.add(finding.did_you_perhaps_mean(Some(guess)));
        }
    }
}

fn renamed(finding: Finding, spec: Node, keys: [(&str, &str); 2], title: &str) -> Finding {
    let edits: Vec<Edit> =
        keys.iter().filter_map(|(old, new)| Some(Edit::Key(spec.get(old)?.id(), (*new).into()))).collect();
    if edits.is_empty() || keys.iter().any(|(_, new)| spec.has(new)) {
        finding
    } else {
        finding.repair(title, false, edits)
    }
}

fn reword(mut finding: Finding, _: Node) -> Option<Finding> {
    if finding.rule.is(&schema::codes::CONFLICTING_KEYS) {
        finding.rule = &codes::MIXED_DIALECTS;
        finding = finding
            .help("Keep \"cli\" for drej, or \"harness\" for later alineo releases, which refuse \"cli\".");
    }
    Some(finding)
}

fn check_injection(injection: Node, out: &mut Findings) {
    let (noun, needed): (_, &[&str]) = match injection.str("type") {
        Some("header") => ("header injection", &["name"]),
        Some(_) => ("substitution", &["placeholder", "in"]),
        None => return,
    };
    for key in needed.iter().filter(|key| !injection.has(key)) {
        out.add(missing_key(injection, noun, key));
    }
}
