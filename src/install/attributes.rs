//! The `.gitattributes` that keep git from changing the line endings of installed files, and so their hashes.

use std::collections::BTreeSet;

use super::{Installation, Purpose};

/// Two branches that each add a line here then merge without a conflict.
const HEADER: [&str; 2] =
    ["# capsift installed these, and knows their files by their hashes.", "/.gitattributes merge=union"];

impl Installation {
    /// What the `.gitattributes` of `base` must become, if it must change. Lines of the user's stay. An empty text
    /// means that the file goes.
    pub fn attributes(&self, base: &str, old: &[u8]) -> Option<String> {
        let old = str::from_utf8(old).ok().filter(|_| self.settings.purpose == Purpose::Install)?;
        let line_of = |folder: &str| {
            // A space would end the pattern, and a bracket would start a class.
            Some(format!(
                "/{}/** -text",
                folder.strip_prefix(base)?.strip_prefix('/')?.replace([' ', '['], "?")
            ))
        };
        let folders: BTreeSet<&str> =
            self.wanted.keys().filter_map(|path| self.places().folder_of(path)).collect();
        let wanted: BTreeSet<String> = folders.into_iter().filter_map(line_of).collect();
        let ours: BTreeSet<String> = self.own_folders().into_iter().filter_map(line_of).collect();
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
