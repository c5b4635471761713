//! The words for a skill from git, which has a source and a commit in the place of a version.

use super::Row;
use crate::base::text::phrase::{escape, quote};
use crate::merge::entry::differing_fields;
use crate::merge::lock::Held;

const SHORT_COMMIT: usize = 7;

/// An entry of capabilities.json has none.
pub fn commit(skill: Held) -> Option<String> {
    let commit = skill.node.str("commit")?;
    Some(escape(&commit[..commit.floor_char_boundary(SHORT_COMMIT)]))
}

/// What each side has, as `ours has 1a2b3c4 of "github:acme/skills" at "v2", and theirs none`.
pub fn sides(row: &Row) -> String {
    let [ours, theirs] = [row.values.ours, row.values.theirs]
        .map(|skill| skill.map_or("none".into(), |skill| describe(skill, row)));
    format!("ours has {ours}, and theirs {theirs}")
}

/// The path is named only if the inputs disagree on it.
pub fn describe(skill: Held, row: &Row) -> String {
    let field = |key| skill.node.str(key);
    let is_moved =
        row.values.sides().chain(row.values.base).any(|other| other.node.str("path") != field("path"));
    let words = [
        commit(skill).map(|commit| format!("{commit} of ")),
        field("path").filter(|_| is_moved).map(|path| format!("{} in ", quote(path))),
        Some(field("git").map_or("no repository".into(), quote)),
        field("ref").map(|name| format!(" at {}", quote(name))),
    ];
    words.into_iter().flatten().collect()
}

/// The paths at which two pins differ, or `None` if there are not two.
pub fn differing_files<'a>(row: &Row<'a>) -> Option<Vec<&'a str>> {
    let files = |pin: Option<Held<'a>>| pin?.children().find(|field| field.key() == "files");
    Some(differing_fields(files(row.values.ours)?, files(row.values.theirs)?))
}
