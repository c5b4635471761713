//! Where a skill calls on another of its repository.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::paths::is_markdown;
use crate::base::text::span_of;

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SiblingCall {
    /// That of the other skill.
    pub name: String,
    pub path: String,
    pub line: u32,
}

/// The first mention of each. SKILL.md is read before the other files, and the name of a folder of its own is no call.
pub fn calls(files: &[(&str, &[u8])], siblings: &BTreeSet<String>) -> Vec<SiblingCall> {
    let mut files = files.to_vec();
    files.sort_by_key(|(path, _)| !super::folder::is_skill_file(path));
    let own: BTreeSet<&str> = files.iter().flat_map(|(path, _)| path.split('/')).collect();
    let mut calls = BTreeMap::new();
    for (path, text) in
        files.into_iter().filter_map(|(path, bytes)| Some((path, str::from_utf8(bytes).ok()?)))
    {
        for (line, number) in text.lines().zip(1..).filter(|_| !siblings.is_empty()) {
            let words = line.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
            for name in words.filter(|word| siblings.contains(*word) && !own.contains(word)) {
                let span = span_of(name, line);
                let (before, after) = (&line[..span.start], &line[span.end..]);
                if is_a_path(before, after) || is_markdown(path) && is_a_call(before, name, after) {
                    calls.entry(name).or_insert_with(|| SiblingCall {
                        name: name.into(),
                        path: path.into(),
                        line: number,
                    });
                }
            }
        }
    }
    calls.into_values().collect()
}

fn is_a_path(before: &str, after: &str) -> bool {
    before.ends_with("skills/") && after.starts_with('/')
        || before.ends_with("../") && after.starts_with("/SKILL.md")
}

/// A name may be an ordinary word, such as `pdf`, so something must mark it as a skill's.
fn is_a_call(before: &str, name: &str, after: &str) -> bool {
    const MARKS: [char; 4] = ['`', '*', '"', '\''];
    let is_marked = before.ends_with(MARKS) && after.starts_with(MARKS);
    let is_of_plugin = before.strip_suffix(':').is_some_and(|plugin| plugin.ends_with(char::is_alphanumeric));
    // As opposed to the page `/pricing` of a site.
    let is_command = before.strip_suffix(['/', '$']).is_some_and(|rest| {
        let verb =
            rest.trim_end_matches([' ', '`']).rsplit(' ').next().unwrap_or_default().to_ascii_lowercase();
        rest.ends_with([' ', '`'])
            && (name.contains('-') || ["run", "use", "invoke", "call"].contains(&&*verb))
    });
    after.trim_start_matches(MARKS).starts_with(" skill")
        || is_marked && (name.contains('-') || before.trim_end_matches(MARKS).ends_with("skill "))
        || is_of_plugin && name.contains('-')
        || is_command && !after.starts_with('/')
        || before.ends_with("../") && after.starts_with('/')
}
