//! `skills.lock.json`, which records the skills installed from hubs.

pub mod codes;
mod installed_paths;

use super::Context;
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::paths::{follow, parent};
use crate::base::text::phrase::quote;
use crate::base::text::same;
use crate::formats::common::skill_locks;
use crate::formats::{Evidence, Format, Signs, Syntax};
use crate::schema;
use crate::schema::{Checker, compiled};
use crate::syntax::document::{Node, Value};

pub static FORMAT: Format = Format {
    name: "skills-lock",
    title: "Skills lock",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        addresses: &["agent-foundation/schemas/skills-lock.json"],
        keys: |root, _| {
            Evidence::of(has_its_entries(root), has_its_version(root) && skill_locks::is_empty(root), false)
        },
        broken: |text, _, _| Evidence::Coined.if_all_in(text, &["\"hub_id\"", "\"installed_path\""]),
        file_names: &["skills.lock.json"],
        could_be: |root| {
            skill_locks::could_be(root, FORMAT.schema, has_its_version(root), |key| key.contains(':'))
        },
    },
    schema: &compiled::SKILLS_LOCK,
    check,
    rules: codes::ALL,
    smallest: (
        "skills.lock.json",
        r#"{
  "version": "1.0",
  "skills": {}
}
"#,
    ),
};

pub fn check(lock: Node, context: Context, out: &mut Findings) {
    let entries = if is_unwrapped(lock) {
        let finding = codes::MISSING_WRAPPER
            .at(lock, "The entries stand at the top of the file, and belong under \"skills\"");
        out.add(finding.help("Write {\"version\": \"1.0\", \"skills\": {…}} around them."));
        compiled::SKILLS_LOCK
            .property("skills")
            .into_iter()
            .for_each(|map| Checker::rewording(out, reword).check(lock, map));
        Some(lock)
    } else {
        Checker::rewording(out, reword).check(lock, &compiled::SKILLS_LOCK);
        lock.get("skills")
    };
    if let Some(entries) = entries {
        entries.children().for_each(|entry| check_key(entry, out));
        installed_paths::check(entries, out);
        if let Some(bundle) = context.bundle() {
            let folder_of = |entry: Node| follow(parent(context.path), entry.str("installed_path")?);
            let is_there = |entry| Some((entry, skill_locks::holds_a_skill(&folder_of(entry)?, bundle)));
            skill_locks::check_installed(entries.children().filter_map(is_there).collect(), out);
        }
    }
}

/// Whether the document is only the map of entries.
fn is_unwrapped(root: Node) -> bool {
    let is_entry = |member: Node| member.has("hub_id") && member.has("slug");
    root.is_object() && root.children().next().is_some() && root.children().all(is_entry)
}

/// agentctl copies a hub's values without checking them, so the author of the lock is not to blame.
fn reword(finding: Finding, node: Node) -> Option<Finding> {
    if !finding.rule.is(&schema::codes::MALFORMED) {
        return Some(finding);
    }
    let written = |key| node.member(key).map(Node::value);
    match (&finding.place, node.key()?, node.value()) {
        // A key that is built from its entry is wrong only because one of those fields is.
        (Place::Key(_), key, _) => match (written("hub_id"), written("slug")) {
            (Some(Value::Text(hub)), Some(Value::Text(slug))) if is_key_of(key, hub, slug) => None,
            _ => Some(finding),
        },
        (_, "version", Value::Text(version)) if version.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) => {
            Some(finding.help("This is copied from the index of the hub. Ask the hub to publish three numbers, or the next update brings it back."))
        }
        (_, "commit", Value::Text("")) => {
            Some(finding.help("The index of the hub had no commit for this skill, so nothing is pinned. Install it again once the hub has one."))
        }
        (_, "hub_id", _) => Some(finding.help("This is your own name for the hub. Add the hub under a name of lower-case letters, digits and hyphens.")),
        _ => Some(finding),
    }
}

fn is_key_of(key: &str, hub: &str, slug: &str) -> bool {
    let parts =
        key.split_at_checked(hub.len()).and_then(|(start, rest)| Some((start, rest.strip_prefix(':')?)));
    parts.is_some_and(|(start, end)| same(start, hub) && same(end, slug))
}

fn check_key(entry: Node, out: &mut Findings) {
    let (Some(key), Some(hub), Some(slug)) = (entry.sound_key(), entry.str("hub_id"), entry.str("slug"))
    else {
        return;
    };
    if !is_key_of(key, hub, slug) {
        let expected = format!("{hub}:{slug}");
        let finding = codes::KEY_MISMATCH
            .at(
                Place::key(entry),
                format!("The key is {}, but its hub_id and slug make {}", quote(key), quote(&expected)),
            )
            .help("The next update would add a second entry under that key.");
        out.add(finding.replace_with(&expected, false));
    }
}

pub fn has_its_entries(root: Node) -> bool {
    let is_ours = |entry: Node| entry.has("hub_id") || entry.has("installed_path") && entry.has("slug");
    if root.has("skills") { skill_locks::sample(root).any(is_ours) } else { is_unwrapped(root) }
}

fn has_its_version(root: Node) -> bool {
    root.str("version") == Some("1.0")
}
