//! Tells the syntax of a file, and what a JSON document is, from the [`Signs`](super::Signs) of each format.
//!
//! A folder walk meets every JSON file of a project, so a wrong "yes" buries the author in errors
//! about a file that is not ours. A wrong "no" hides a broken file. Mistakes in a file must not
//! change its kind.

pub mod markdown;
pub mod unnamed;

use super::{Evidence, Format, Kind, Origin, Syntax, hub_index, skills_lock, vercel_lock};
use crate::base::paths::{file_name, is_yaml};
use crate::hosts::paths::kind_at;
use crate::syntax::document::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detected {
    Kind(Kind),
    /// Told only from words that other tools use too.
    Guess(Kind),
    /// Named or laid out like one of our formats, but something else, which the text describes.
    Foreign(&'static str),
    Unknown,
}

/// The syntax of a file whose kind nobody has given. Comments and TOML are only for the files that hosts read so.
pub fn syntax_of(text: &str, path: &str) -> Syntax {
    match kind_at(path) {
        Some(kind) => kind.syntax_at(path),
        None if is_yaml(path) => Syntax::Yaml,
        None if markdown::is_markdown(text, path) => Syntax::Markdown,
        None => Syntax::Json,
    }
}

/// `broken` is the text if it could not be read to its end, and `root` then as much as could be. A
/// file that was named is taken for ours on less evidence than one that was found.
pub fn detect(root: Option<Node>, path: &str, broken: Option<&str>, origin: Origin) -> Detected {
    let name = file_name(path);
    if name.ends_with("apm.lock.yaml") || name == "apm.lock" {
        return Detected::Foreign("a lock of the APM package manager");
    }
    let root = root.filter(|root| root.is_object());
    if let Some(kind) = kind_at(path).filter(|kind| !kind.is_markdown()).or_else(|| by_address(root?)) {
        return Detected::Kind(kind);
    }
    let least = if origin == Origin::Named { Evidence::Hint } else { Evidence::Common };
    let by_keys = root.and_then(|root| strongest(least, &|format| (format.signs.keys)(root, path)));
    let by_text =
        || broken.and_then(|text| strongest(least, &|format| (format.signs.broken)(text, root, path)));
    let told = by_keys.or_else(by_text);
    if let Some((kind, Evidence::Coined)) = told {
        return Detected::Kind(kind);
    }
    match (told, by_name(name)) {
        (Some((kind, _)), named) if named == Some(kind) => Detected::Kind(kind),
        (Some((kind, _)), _) => Detected::Guess(kind),
        (None, Some(kind)) if broken.is_some() || root.is_none_or(kind.format().signs.could_be) => {
            Detected::Kind(kind)
        }
        (None, Some(Kind::SkillsLock | Kind::VercelLock)) => Detected::Foreign(OTHER_LOCK),
        (None, Some(_)) => Detected::Foreign("another tool's file of the same name"),
        (None, None) if root.is_some_and(hub_index::has_entries_layout) => {
            Detected::Foreign("a hub index in the \"entries\" layout")
        }
        (None, None) => Detected::Unknown,
    }
}

const OTHER_LOCK: &str = "another tool's skills lock";

fn strongest(
    least: Evidence,
    evidence_for: &dyn Fn(&Format) -> Option<Evidence>,
) -> Option<(Kind, Evidence)> {
    let mut best = None;
    for (kind, format) in Kind::all() {
        match evidence_for(format)
            .filter(|&found| found >= least && best.is_none_or(|(_, best)| found > best))
        {
            Some(Evidence::Coined) => return Some((kind, Evidence::Coined)),
            Some(found) => best = Some((kind, found)),
            None => {}
        }
    }
    best
}

pub fn by_name(name: &str) -> Option<Kind> {
    let is = |usual: &&str| {
        let prefix = name.strip_suffix(usual);
        prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.') || usual.starts_with('.'))
    };
    Kind::all().find(|(_, format)| format.signs.file_names.iter().any(is)).map(|(kind, _)| kind)
}

fn by_address(root: Node) -> Option<Kind> {
    let address = root.str("$schema")?.trim_end_matches('#');
    // Others publish schemas under plain file names too.
    let may_be_ours = !address.contains("://") || address.contains("/capsift");
    let ends_with = |end: &&str| {
        address.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
            && (may_be_ours || end.contains('/'))
    };
    let own_name = file_name(address).strip_suffix(".schema.json").filter(|_| may_be_ours);
    let is_it =
        |format: &Format| own_name == Some(format.name) || format.signs.addresses.iter().any(ends_with);
    Kind::all()
        .find(|(_, format)| {
            matches!(format.syntax, Syntax::Json | Syntax::Jsonc | Syntax::Yaml) && is_it(format)
        })
        .map(|(kind, _)| kind)
}

/// Which of the two locks of skills has such entries.
pub fn lock_by_entries(root: Node) -> Option<Kind> {
    (skills_lock::has_its_entries(root).then_some(Kind::SkillsLock))
        .or_else(|| vercel_lock::has_its_entries(root).then_some(Kind::VercelLock))
}

/// What a document is instead, if it is plainly not the lock that the caller took it for.
pub fn other_lock(root: Node, expected: Kind) -> Option<&'static str> {
    if !matches!(expected, Kind::SkillsLock | Kind::VercelLock) {
        return None;
    }
    match lock_by_entries(root) {
        Some(kind) if kind == expected => None,
        Some(Kind::VercelLock) => Some("a lock of the \"skills\" CLI (kind \"vercel-lock\")"),
        Some(_) => Some("a lock of hub skills (kind \"skills-lock\")"),
        None => (root.is_object() && !(expected.format().signs.could_be)(root)).then_some(OTHER_LOCK),
    }
}
