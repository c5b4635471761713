//! `capabilities.lock.json`, which is our own format.

pub mod codes;
mod skills;

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
pub use skills::SkillPin;

use super::Context;
use crate::base::diagnostics::{Findings, Place};
use crate::base::range;
use crate::base::text::phrase::{escape, quote};
use crate::formats::signs::mostly_fits;
use crate::formats::{Evidence, Format, Signs, Syntax};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

/// A lock with no skills is written as version 1, which every release reads.
pub const VERSION_WITH_SKILLS: u32 = 2;

pub static FORMAT: Format = Format {
    name: "capability-lock",
    title: "Capability lock",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        keys: |root, _| (root.has("lockVersion") && root.has("capabilities")).then_some(Evidence::Coined),
        broken: |text, _, _| Evidence::Coined.if_all_in(text, &["\"lockVersion\"", "\"capabilities\""]),
        file_names: &["capabilities.lock.json"],
        could_be: |root| mostly_fits(root, FORMAT.schema),
        ..Signs::NONE
    },
    schema: &compiled::CAPABILITY_LOCK,
    check,
    rules: codes::ALL,
    smallest: (
        "capabilities.lock.json",
        r#"{
  "lockVersion": 1,
  "capabilities": {}
}
"#,
    ),
};

#[derive(Serialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct Lock {
    lock_version: u32,
    pub capabilities: BTreeMap<String, Pin>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub skills: BTreeMap<String, SkillPin>,
}

#[derive(Serialize)]
pub struct Pin {
    pub version: String,
    pub sha256: String,
    pub dependencies: BTreeMap<String, String>,
    pub permissions: Vec<Permission>,
}

/// A permission with no scope stands for every scope.
#[derive(Serialize, serde::Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Permission {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
}

impl Lock {
    pub fn new(capabilities: BTreeMap<String, Pin>, skills: BTreeMap<String, SkillPin>) -> Self {
        Self { lock_version: if skills.is_empty() { 1 } else { VERSION_WITH_SKILLS }, capabilities, skills }
    }

    pub fn of(root: Node) -> Self {
        let pin = |entry: Node| Pin {
            version: entry.str("version").unwrap_or_default().into(),
            sha256: entry.str("sha256").unwrap_or_default().into(),
            dependencies: dependencies_of(entry),
            permissions: entry.each("permissions").map(Permission::of).collect(),
        };
        Self::new(
            root.each("capabilities").filter_map(|entry| Some((entry.key()?.into(), pin(entry)))).collect(),
            root.each("skills")
                .filter_map(|entry| Some((entry.key()?.into(), SkillPin::of(entry))))
                .collect(),
        )
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a lock is plain data") + "\n"
    }
}

pub fn dependencies_of(owner: Node) -> BTreeMap<String, String> {
    owner
        .each_text("dependencies")
        .filter_map(|(node, range)| Some((node.key()?.into(), range.into())))
        .collect()
}

impl Permission {
    pub fn of(node: Node) -> Self {
        Self { id: node.str("id").unwrap_or_default().into(), scope: node.str("scope").map(str::to_owned) }
    }

    /// Whether granting this grants all of `other`.
    pub fn covers(&self, other: &Self) -> bool {
        self.id == other.id
            && match (&self.scope, &other.scope) {
                (None, _) => true,
                (_, None) => false,
                (Some(own), Some(other)) if self.id == "net:connect" => {
                    let [own, other] =
                        [own, other].map(|host| host.trim_end_matches('.').to_ascii_lowercase());
                    own == other || own.strip_prefix('*').is_some_and(|domain| other.ends_with(domain))
                }
                (Some(own), Some(other)) if self.id == "host:grant" => {
                    own == other || other.split_once('(').is_some_and(|(tool, _)| tool == own)
                }
                (own, other) => own == other,
            }
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.scope {
            Some(scope) => write!(formatter, "{} {}", self.id, escape(scope)),
            None => formatter.write_str(&self.id),
        }
    }
}

pub fn check(lock: Node, _: Context, out: &mut Findings) {
    if let Some(node) = lock
        .get("lockVersion")
        .filter(|node| node.as_number().is_some_and(|number| number > f64::from(VERSION_WITH_SKILLS)))
    {
        let finding = codes::LATER_VERSION.at(node, "This lock was written by a later capsift");
        return out.insist(finding.help("Upgrade capsift. The lock has not been changed."));
    }
    Checker::new(out).check(lock, &compiled::CAPABILITY_LOCK);
    lock.each("skills").for_each(|entry| skills::check(entry, out));
    let entries = lock.get("capabilities").into_iter().flat_map(Node::children);
    let versions =
        entries.filter_map(|entry| Some((entry.key()?, entry.str("version")))).collect::<BTreeMap<_, _>>();
    for (node, wanted) in lock.each("capabilities").flat_map(|entry| entry.each_text("dependencies")) {
        let Some(id) = node.sound_key() else { continue };
        let finding = match versions.get(id) {
            None => codes::UNMET_DEPENDENCY.at(Place::key(node), format!("{} is not in the lock", quote(id))),
            Some(Some(version)) if !range::admits(wanted, version) => codes::UNMET_DEPENDENCY
                .at(node, format!("{} is locked at {version}, which is not in {}", quote(id), quote(wanted))),
            _ => continue,
        };
        out.add(finding.help("Run \"capsift resolve\" to mend the lock."));
    }
}
