//! The `.gitattributes` that keep git from changing the line endings of installed files, and so their hashes.
//!
//! Each lies just above a folder of skills or capabilities, as in `.claude`, so that such a folder holds nothing else.

use std::collections::{BTreeMap, BTreeSet};

use super::{Installation, Purpose};
use crate::base::paths::{is_within, join, parent};

/// Two branches that each add a line then merge without a conflict.
const HEADER: [&str; 2] =
    ["# capsift installed these, and knows their files by their hashes.", "/.gitattributes merge=union"];

impl Installation {
    /// What the `.gitattributes` in `folder` must become, if it must change. Lines of the user's stay. An empty text
    /// means that the file goes.
    pub fn attributes(&self, folder: &str, old: &[u8]) -> Option<String> {
        let old = str::from_utf8(old).ok()?;
        let capabilities = &self.places().capabilities;
        let mut wanted = self.lines_for(&self.wanted, folder);
        // Each kind of install leaves the lines of the other.
        let mut ours = BTreeSet::new();
        if self.settings.purpose != Purpose::Sift {
            ours = &self.lines_for(&self.replaced, folder) | &self.lines_for(&self.record.files, folder);
        } else if parent(capabilities) == folder
            && self.wanted.keys().any(|path| self.places().folder_of(path).is_some())
        {
            wanted.extend(pattern(capabilities, folder).map(|base| format!("{base}/.sifted merge=union")));
        }
        ours.extend(wanted.iter().cloned());
        let (present, mut others): (Vec<&str>, Vec<&str>) =
            old.lines().partition(|line| ours.contains(*line));
        if present.into_iter().map(String::from).collect::<BTreeSet<_>>() == wanted {
            return None;
        }
        others.retain(|line| !HEADER.contains(line));
        let has_lines = !wanted.is_empty() || others.iter().any(|line| line.ends_with("/** -text"));
        let header = HEADER.into_iter().filter(|_| has_lines);
        let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        Some(
            header
                .chain(others)
                .chain(wanted.iter().map(String::as_str))
                .flat_map(|line| [line, end])
                .collect(),
        )
    }

    /// One for each skill or capability among `files` that the `.gitattributes` in `folder` looks after.
    fn lines_for<T>(&self, files: &BTreeMap<String, T>, folder: &str) -> BTreeSet<String> {
        let places = self.places();
        let bases =
            places.all_skills.iter().chain([&places.capabilities]).filter(|base| parent(base) == folder);
        let paths = bases.flat_map(|base| {
            files.range(format!("{base}/")..).map(|(path, _)| path).take_while(|path| is_within(path, base))
        });
        let folders: BTreeSet<&str> = paths.filter_map(|path| places.folder_of(path)).collect();
        folders.into_iter().filter_map(|own| Some(format!("{}/** -text", pattern(own, folder)?))).collect()
    }
}

/// A space would end the pattern, and a bracket would start a class.
fn pattern(path: &str, folder: &str) -> Option<String> {
    let inside = path.strip_prefix(&join(folder, "")).filter(|inside| !inside.is_empty())?;
    Some(format!("/{}", inside.replace([' ', '['], "?")))
}
