//! What the two locks of skills have in common: a `version`, and entries under `skills`.

use serde::Serialize;

use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::text::phrase::quote;
use crate::formats::Bundle;
use crate::formats::codes::vercel_lock::STALE_ENTRY;
use crate::formats::signs::{mostly_fits, wholly_fits};
use crate::schema::{Schema, Shape, compiled};
use crate::syntax::document::{Node, Value};

/// What can be said of the skill of an entry.
#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Installed {
    Missing,
    /// Its folder is there, and the lock has no hash that its files can be held to.
    Present,
    Same,
    /// It is what was hashed, but for its line ends.
    LineEnds,
    /// That is no proof of an edit, since the hash is of the source and a copy leaves some files out.
    Different,
    /// It has several copies that differ from each other, so one of them was changed.
    Edited,
}

/// An empty folder is what git leaves of a skill whose files were deleted or ignored.
pub fn holds_a_skill(folder: &str, bundle: Bundle) -> bool {
    bundle.files.in_any_case(folder, "SKILL.md").is_some()
}

/// Enough of the entries to tell whose they are.
pub fn sample(root: Node) -> impl Iterator<Item = Node> {
    root.each("skills").take(8).filter(|entry| entry.key().is_some())
}

pub fn is_empty(root: Node) -> bool {
    let is_empty_map = |skills: Node| skills.is_object() && skills.children().next().is_none();
    root.get("skills").is_some_and(is_empty_map) && wholly_fits(root, &compiled::VERCEL_LOCK)
}

pub fn could_be(root: Node, schema: &Schema, has_our_version: bool, is_our_key: fn(&str) -> bool) -> bool {
    let entry_schema = schema.property("skills").and_then(|skills| match &skills.shape {
        Shape::Object(entries) => entries.others,
        _ => None,
    });
    let is_like_ours = |entry: Node| {
        entry.key().is_some_and(is_our_key) || entry_schema.is_some_and(|schema| wholly_fits(entry, schema))
    };
    let skills = root.get("skills");
    let has_entries = skills.is_some_and(|skills| skills.children().next().is_some());
    match skills.map(Node::value) {
        Some(Value::List) if !has_entries => has_our_version,
        _ if has_entries => root.each("skills").any(is_like_ours),
        _ => has_our_version && skills.is_some() || mostly_fits(root, schema),
    }
}

/// Takes each entry with whether its skill is there. If none is, the checkout is only fresh.
pub fn check_installed(entries: Vec<(Node, bool)>, out: &mut Findings) {
    let is_any_there = entries.iter().any(|&(_, is_there)| is_there);
    for (entry, _) in entries.into_iter().filter(|(_, is_there)| is_any_there && !is_there) {
        let message = format!(
            "{} is not installed, though others in this lock are",
            quote(entry.key().unwrap_or_default())
        );
        let finding =
            STALE_ENTRY.at(Place::key(entry), message).help("Install it again, or remove the entry.");
        out.add(finding.suggest("Remove the entry", Edit::Remove(entry.id())));
    }
}
