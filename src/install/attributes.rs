//! The `.gitattributes` that keep git from changing the line endings of installed files, and so their hashes.

use std::collections::{BTreeMap, BTreeSet};

use super::Installation;
use crate::base::paths::is_within;

/// Two branches that each add a line here then merge without a conflict.
const HEADER: [&str; 2] =
    ["# capsift installed these, and knows their files by their hashes.", "/.gitattributes merge=union"];

impl Installation {
    /// What the `.gitattributes` of `base` must become, if it must change. Lines of the user's stay. An empty text
    /// means that the file goes.
    pub fn attributes(&self, base: &str, old: &[u8]) -> Option<String> {
        let old = str::from_utf8(old).ok()?;
        let line_of = |folder: &str| {
            // A space would end the pattern, and a bracket would start a class.
            Some(format!(
                "/{}/** -text",
                folder.strip_prefix(base)?.strip_prefix('/')?.replace([' ', '['], "?")
            ))
        };
        let lines_of = |paths: Vec<&str>| -> BTreeSet<String> {
            let folders: BTreeSet<&str> =
                paths.into_iter().filter_map(|path| self.places().folder_of(path)).collect();
            folders.into_iter().filter_map(line_of).collect()
        };
        let wanted = lines_of(paths_below(&self.wanted, base));
        let earlier = [
            paths_below(&self.replaced, base),
            paths_below(&self.unlocked_files, base),
            paths_below(&self.record.files, base),
        ];
        let ours = &lines_of(earlier.concat()) | &wanted;
        let present: BTreeSet<String> =
            old.lines().filter(|line| ours.contains(*line)).map(String::from).collect();
        if present == wanted {
            return None;
        }
        let others = old.lines().filter(|line| !ours.contains(*line) && !HEADER.contains(line));
        let header = HEADER.into_iter().filter(|_| !wanted.is_empty());
        let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        Some(
            others
                .chain(header)
                .chain(wanted.iter().map(String::as_str))
                .flat_map(|line| [line, end])
                .collect(),
        )
    }
}

fn paths_below<'a, T>(files: &'a BTreeMap<String, T>, base: &str) -> Vec<&'a str> {
    files
        .range(format!("{base}/")..)
        .map(|(path, _)| path.as_str())
        .take_while(|path| is_within(path, base))
        .collect()
}
