//! Compares what is wanted, what was written and what is there.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Installation, Purpose, WantedFile, has_below, record};
use crate::base::paths::{ancestors, file_name, is_litter};
use crate::formats::vercel_lock::hash::is_left_out_of_copies;

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Change {
    pub path: String,
    /// That of the skill or the capability which it lies in.
    pub folder: String,
    pub state: State,
    pub action: Action,
    /// What belongs there, if anything does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<WantedFile>,
}

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum State {
    Missing,
    /// As an earlier install wrote it, in another version.
    Outdated,
    /// It has the wrong executable bit.
    Mode,
    /// Emptied by a power cut, or given other line endings by git.
    Damaged,
    /// As an earlier install wrote it, and no longer wanted.
    Dropped,
    Edited,
    Extra,
}

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Write,
    Remove,
    Keep,
    /// It stops the whole install.
    Conflict,
}

impl Installation {
    /// Each file that is not as it should be, in the order of their paths.
    pub fn changes(&self) -> Vec<Change> {
        let paths: BTreeSet<&String> = self.wanted.keys().chain(self.found.keys()).collect();
        let own_folders = self.own_folders();
        let change = |path: &&String| {
            let ((state, action), folder) =
                (self.decide(path)?, self.places().folder_of(path).unwrap_or(path));
            // A skill of the user's may only share its name with that of an unlocked capability.
            let is_ours = state != State::Extra || own_folders.contains(folder);
            // A broker says nothing of modes, so its file keeps that of the one which it replaces.
            let stays_executable = self.settings.purpose == Purpose::Sift
                && self.found.get(*path).is_some_and(|found| found.is_executable == Some(true));
            let file = self.wanted.get(*path);
            let file = file
                .map(|file| WantedFile { executable: file.executable || stays_executable, ..file.clone() });
            is_ours.then(|| Change { path: path.to_string(), folder: folder.into(), state, action, file })
        };
        paths.iter().filter_map(change).collect()
    }

    /// Whether this install puts files in the folder that `path` lies in.
    pub(super) fn is_replacing(&self, path: &str) -> bool {
        self.places().folder_of(path).is_some_and(|folder| has_below(&self.wanted, folder))
    }

    /// Nothing if the path is as it should be.
    pub(super) fn decide(&self, path: &str) -> Option<(State, Action)> {
        let (state, action) = self.compare(path)?;
        if !self.is_kept(path) {
            return Some((state, action));
        }
        let is_a_link = |folder: &str| self.found.get(folder).is_some_and(|found| found.sha256.is_empty());
        let is_moot = match self.found.get(path) {
            // That is git's doing, in a copy that is committed.
            Some(found) => found.has_other_line_ends,
            // A link that stands for the whole folder is named in the place of its files.
            None => is_left_out_of_copies(path) || ancestors(path).any(is_a_link),
        };
        (!is_moot).then_some((state, Action::Keep))
    }

    fn compare(&self, path: &str) -> Option<(State, Action)> {
        use Action::{Conflict, Keep, Remove, Write};
        let (is_sift, is_forced) = (self.settings.purpose == Purpose::Sift, self.settings.force);
        let Some(found) = self.found.get(path) else { return Some((State::Missing, Write)) };
        let is_in = |files: &BTreeMap<String, WantedFile>| {
            files.get(path).is_some_and(|file| file.sha256 == found.sha256)
        };
        let is_damaged = found.is_emptied || found.has_other_line_ends;
        let is_ours = is_damaged
            || found.sha256.is_empty() && self.spent_links().any(|link| link == path)
            || is_in(&self.replaced)
            || record::has(&self.record.files, path, &found.sha256)
            || record::has(&self.sifted, path, &found.sha256) && self.is_replacing(path);
        Some(match self.wanted.get(path) {
            Some(wanted) if found.sha256 == wanted.sha256 => {
                found
                    .is_executable
                    .filter(|&is_executable| is_executable != wanted.executable && !is_sift)?;
                (State::Mode, Write)
            }
            Some(_) if is_damaged => (State::Damaged, Write),
            // Nothing pins what a broker gives, so even its own earlier files are replaced only when the user says so.
            Some(_) if is_ours => (State::Outdated, if is_sift && !is_forced { Conflict } else { Write }),
            Some(_) if is_forced => (State::Edited, Write),
            // An edit of this very version can stay. One of another would be left among files that it does not fit.
            Some(wanted) if record::has(&self.record.files, path, &wanted.sha256) => (State::Edited, Keep),
            Some(_) => (State::Edited, Conflict),
            None if is_ours => (State::Dropped, Remove),
            None if is_sift => (State::Edited, Keep),
            None if is_litter(file_name(path)) && !self.is_in_the_way(path) => return None,
            None => (
                if is_in(&self.unlocked_files) { State::Dropped } else { State::Extra },
                match (is_forced, self.is_in_the_way(path)) {
                    (true, _) => Remove,
                    (_, true) => Conflict,
                    _ => Keep,
                },
            ),
        })
    }

    /// Whether a file or a link lies where a folder must be, or in a folder where a file must be.
    fn is_in_the_way(&self, path: &str) -> bool {
        has_below(&self.wanted, path) || ancestors(path).any(|folder| self.wanted.contains_key(folder))
    }
}
