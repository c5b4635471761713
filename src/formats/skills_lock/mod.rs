//! `skills.lock.json`, which records the skills installed from hubs.

pub mod codes;
mod installed_paths;

use super::Context;
use crate::diagnostics::{Finding, Findings, Place};
use crate::document::{Node, Value};
use crate::schema::{self, Checker, compiled};
use crate::text::phrase::quote;

pub fn check(lock: Node, _: Context, out: &mut Findings) {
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
    }
}

/// Whether the document is only the map of entries.
pub fn is_unwrapped(root: Node) -> bool {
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
    key.strip_prefix(hub).and_then(|rest| rest.strip_prefix(':')) == Some(slug)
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
