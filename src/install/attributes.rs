//! The `.gitattributes` that keep git from changing the line endings of installed files, and so their hashes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Installation, Purpose};
use crate::base::paths::is_within;

/// Two branches that each add a line to one of these files then merge without a conflict.
const HEADER: [&str; 3] = [
    "# capsift installed these, and knows their files by their hashes.",
    "/.gitattributes merge=union",
    "/.sifted merge=union",
];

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
        // Each kind of install leaves the lines of the other.
        let is_sift = self.settings.purpose == Purpose::Sift;
        let wanted = lines_of(paths_below(&self.wanted, base));
        let earlier = [paths_below(&self.replaced, base), paths_below(&self.record.files, base)];
        let ours = if is_sift { wanted.clone() } else { &lines_of(earlier.concat()) | &wanted };
        let present: BTreeSet<String> =
            old.lines().filter(|line| ours.contains(*line)).map(String::from).collect();
        // The list of what brokers gave lies beside the capabilities, though there may be none.
        let has_list = base == self.places().capabilities
            && (is_sift && !self.wanted.is_empty() || !self.sifted.is_empty());
        if present == wanted && (!has_list || old.contains(HEADER[2])) {
            return None;
        }
        let others = old.lines().filter(|line| !ours.contains(*line) && !HEADER.contains(line));
        let has_lines =
            has_list || !wanted.is_empty() || others.clone().any(|line| line.ends_with("/** -text"));
        let header = HEADER
            .into_iter()
            .take(2 + usize::from(base == self.places().capabilities))
            .filter(|_| has_lines);
        let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let lines = header.chain(others).chain(wanted.iter().map(String::as_str));
        Some(lines.flat_map(|line| [line, end]).collect())
    }
}

fn paths_below<'a, T>(files: &'a BTreeMap<String, T>, base: &str) -> Vec<&'a str> {
    files
        .range(format!("{base}/")..)
        .map(|(path, _)| path.as_str())
        .take_while(|path| is_within(path, base))
        .collect()
}
