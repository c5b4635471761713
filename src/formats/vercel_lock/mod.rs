//! The locks of the `skills` CLI: `skills-lock.json` in a project, and `.skill-lock.json` for a user.

pub mod folders;
pub mod hash;
pub mod installed;
mod tree;

pub use installed::folder_name;

use super::Context;
use super::codes::vercel_lock as codes;
use super::common::describe_hazard;
use crate::base::diagnostics::{Finding, Findings, Place, Severity};
use crate::base::paths::{self, Hazard};
use crate::base::text::phrase::{all_of, quote};
use crate::formats::common::skill_locks;
use crate::formats::signs::has_any;
use crate::formats::{Evidence, Format, Signs, Syntax};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

const PROJECT_VERSION: f64 = 1.0;
const USER_VERSION: f64 = 3.0;

pub static FORMAT: Format = Format {
    name: "vercel-lock",
    title: "Skills CLI lock",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        keys: |root, _| {
            let has_its_version = matches!(version_of(root), Some(PROJECT_VERSION | USER_VERSION));
            Evidence::of(has_its_entries(root), has_its_version && skill_locks::is_empty(root), false)
        },
        broken: |text, _, _| Evidence::Coined.if_all_in(text, &["\"sourceType\"", "\"skills\"", "Hash\""]),
        file_names: &["skills-lock.json", ".skill-lock.json"],
        could_be: |root| skill_locks::could_be(root, FORMAT.schema, version_of(root).is_some(), |_| false),
        ..Signs::NONE
    },
    schema: &compiled::VERCEL_LOCK,
    check,
    rules: codes::ALL,
    smallest: (
        "skills-lock.json",
        r#"{
  "version": 1,
  "skills": {}
}
"#,
    ),
};

pub fn check(lock: Node, context: Context, out: &mut Findings) {
    Checker::new(out).check(lock, &compiled::VERCEL_LOCK);
    let needed = check_version(lock, paths::file_name(context.path), out);
    for entry in lock.each("skills") {
        let missing: Vec<&str> = needed.iter().copied().filter(|key| !entry.has(key)).collect();
        if !missing.is_empty() {
            let finding = codes::INCOMPLETE_ENTRY
                .at(entry, format!("This entry lacks {}, so updates cannot be tracked", all_of(missing)));
            out.add(finding.help("Add the skill again to have the entry rewritten."));
        }
        check_address(entry, out);
        let name = entry.key().unwrap_or_default();
        if name.is_empty()
            || matches!(paths::hazard(name), Some(Hazard::Absolute | Hazard::GoesUp | Hazard::Unprintable(_)))
        {
            let finding = codes::UNSAFE_PATH.at(
                Place::key(entry),
                format!("{} is not safe as the name of a skill's folder", quote(name)),
            );
            out.add(finding.help("Use the name from its SKILL.md."));
        }
        // A skill on the user's own disk may lie anywhere.
        if let Some((node, path)) =
            entry.text("skillPath").filter(|_| entry.str("sourceType") != Some("local"))
            && let Some(hazard @ (Hazard::Absolute | Hazard::GoesUp)) = paths::hazard(path)
        {
            out.add(describe_hazard(&codes::UNSAFE_PATH, node, &hazard, "its source"));
        }
        if let Some((node, source)) =
            entry.text("source").filter(|(_, source)| entry.has("computedHash") && is_local(source))
        {
            let finding = codes::LOCAL_SOURCE
                .at(node, format!("No other machine can restore this skill from {}", quote(source)));
            out.add(finding.help("Add it from a repository, or from a path that is relative to the lock."));
        }
    }
    if let Some(bundle) = context.bundle() {
        installed::check(lock, context.path, bundle, out);
    }
}

/// Only on GitHub is a short name enough to find a source again.
fn check_address(entry: Node, out: &mut Findings) {
    let Some((node, source)) = entry.text("source").filter(|(_, source)| !source.contains(':')) else {
        return;
    };
    if entry.has("computedHash")
        && !entry.has("sourceUrl")
        && !is_local(source)
        && matches!(entry.str("sourceType"), Some("git" | "gitlab" | "well-known"))
    {
        let message = format!(
            "With no \"sourceUrl\", the skills CLI cannot restore or update this from {}",
            quote(source)
        );
        out.add(
            codes::INCOMPLETE_ENTRY
                .at(node, message)
                .help("Add the skill again to have the entry rewritten."),
        );
    }
}

fn is_local(source: &str) -> bool {
    let starts = ["/", "~", "\\", "file:", "http://localhost", "http://127.0.0.1"];
    paths::has_drive(source) || starts.iter().any(|start| source.starts_with(start))
}

/// The finding of a byte order mark, which costs more here than elsewhere.
pub fn reword_bom(mut finding: Finding) -> Finding {
    finding.severity = Severity::Error;
    finding.message = "With this byte order mark the skills CLI reads the lock as empty, and its next change drops every entry".into();
    finding
}

/// Returns the keys that entries of this version need beyond those in the schema.
fn check_version(lock: Node, file_name: &str, out: &mut Findings) -> &'static [&'static str] {
    let Some((node, version)) = lock.get("version").and_then(|node| Some((node, node.as_number()?))) else {
        return &[];
    };
    let is_for_a_user =
        file_name == ".skill-lock.json" || lock.each("skills").any(|entry| entry.has("skillFolderHash"));
    let current = if is_for_a_user { USER_VERSION } else { PROJECT_VERSION };
    if version < current {
        let finding = codes::VERSION
            .at(node, format!("The skills CLI discards this lock, since it needs version {current}"));
        out.add(finding.help("Add the skills again to get a current lock."));
    } else if version == PROJECT_VERSION {
        return &["computedHash"];
    } else if version == USER_VERSION {
        return &["sourceUrl", "skillFolderHash"];
    } else {
        let finding =
            codes::VERSION.at(node, format!("capsift knows versions 1 and 3 of this lock, not {version}"));
        out.add(finding.help("Only what those have in common was checked.").only_warn_if(true));
    }
    &[]
}

pub fn has_its_entries(root: Node) -> bool {
    skill_locks::sample(root).any(|entry| has_any(entry, &["sourceType", "computedHash", "skillFolderHash"]))
}

fn version_of(root: Node) -> Option<f64> {
    root.get("version")?.as_number()
}
