//! Compares what is wanted, what was written and what is there.

use std::collections::BTreeSet;

use serde::Serialize;

use super::record::Writer;
use super::{Installation, WantedFile};
use crate::base::index::with_prefix;
use crate::base::paths::{ancestors, file_name, is_litter};

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Plan {
    /// Each file that is not as it should be, in the order of their paths.
    pub changes: Vec<Change>,
    /// The record to save before the first change, so that what a kill leaves is known as ours. Only if there is a change.
    pub journal: Option<String>,
    /// The record to save after the last.
    pub record: String,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Change {
    pub path: String,
    /// `outdated` and `dropped` are as an earlier install wrote them. `edited` and `extra` are the user's.
    #[cfg_attr(
        target_family = "wasm",
        tsify(type = r#""missing" | "outdated" | "mode" | "dropped" | "edited" | "extra""#)
    )]
    pub state: &'static str,
    /// `conflict` stops the whole install.
    #[cfg_attr(target_family = "wasm", tsify(type = r#""write" | "remove" | "keep" | "conflict""#))]
    pub action: &'static str,
    /// What belongs there, if anything does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<WantedFile>,
}

impl Installation {
    /// Only with `is_forced` is a file of the user's replaced or removed.
    pub fn plan(&self, is_forced: bool) -> Plan {
        let paths = self.wanted.keys().chain(self.found.keys()).map(String::as_str).collect::<BTreeSet<_>>();
        let mut changes: Vec<Change> = paths.iter().filter_map(|path| self.change(path, is_forced)).collect();
        // A skill of the user's may only share its name with that of an unlocked capability.
        let folders = self.own_folders();
        changes.retain(|Change { path, state, .. }| {
            *state != "extra" || folders.contains(self.places.folder_of(path).unwrap_or(path))
        });
        let kept = changes
            .iter()
            .filter(|change| change.action == "keep")
            .map(|change| &change.path)
            .map(String::as_str)
            .collect::<BTreeSet<_>>();
        let is_idle = kept.len() == changes.len();
        let (mut journal, mut record) = (Writer::default(), Writer::default());
        for &path in &paths {
            let (new, old) =
                (self.wanted.get(path).map(|file| file.sha256.as_str()), self.record.hashes(path));
            if let Some(hashes) = new.or(old.filter(|_| kept.contains(path))) {
                record.add(path, hashes);
            }
            match (old, new) {
                _ if is_idle => {}
                (Some(old), Some(new)) if !old.contains(new) => journal.add(path, &[old, new].join(" ")),
                _ => old.or(new).into_iter().for_each(|hashes| journal.add(path, hashes)),
            }
        }
        Plan { changes, journal: (!is_idle).then(|| journal.finish()), record: record.finish() }
    }

    fn change(&self, path: &str, is_forced: bool) -> Option<Change> {
        let (wanted, found) = (self.wanted.get(path), self.found.get(path));
        let is_ours = found.is_some_and(|found| {
            self.record.has(path, &found.sha256)
                || self.replaced.get(path).is_some_and(|old| old.sha256 == found.sha256)
        });
        let (state, action) = match (wanted, found) {
            (Some(wanted), Some(found)) if found.sha256 == wanted.sha256 => {
                found.is_executable.filter(|&is_executable| is_executable != wanted.executable)?;
                ("mode", "write")
            }
            (Some(_), Some(_)) if is_ours => ("outdated", "write"),
            (Some(_), Some(_)) if is_forced => ("edited", "write"),
            // An edit of this very version can stay. One of another would be left among files that it does not fit.
            (Some(wanted), Some(_)) => {
                ("edited", if self.record.has(path, &wanted.sha256) { "keep" } else { "conflict" })
            }
            (Some(_), None) => ("missing", "write"),
            (None, _) if is_ours => ("dropped", "remove"),
            (None, _) if is_litter(file_name(path)) && !self.is_in_the_way(path) => return None,
            (None, _) => {
                let is_unlocked = self
                    .unlocked_files
                    .get(path)
                    .zip(found)
                    .is_some_and(|(file, found)| file.sha256 == found.sha256);
                let spared = if self.is_in_the_way(path) { "conflict" } else { "keep" };
                (if is_unlocked { "dropped" } else { "extra" }, if is_forced { "remove" } else { spared })
            }
        };
        Some(Change { path: path.into(), state, action, file: wanted.cloned() })
    }

    /// Whether a file or a link lies where a folder must be, or in a folder where a file must be.
    fn is_in_the_way(&self, path: &str) -> bool {
        with_prefix(&self.wanted, format!("{path}/")).next().is_some()
            || ancestors(path).any(|folder| self.wanted.contains_key(folder))
    }
}
