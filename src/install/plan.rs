//! Compares what is wanted, what was written and what is there.

use std::collections::BTreeSet;

use serde::Serialize;

use super::record::{self, Hashes, Record};
use super::{Concern, Installation, Purpose, WantedFile, has_below};
use crate::base::paths::{ancestors, file_name, is_litter};

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Plan {
    /// Each file that is not as it should be, in the order of their paths.
    pub changes: Vec<Change>,
    pub findings: Vec<Concern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Stop>,
    /// Whether any file is yet to be audited. Such a plan can be shown, and not carried out.
    pub unaudited: bool,
    /// The record to save before the first change, so that what a kill leaves is known as ours. Only if there is a change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<String>,
    /// The record to save after the last, unless it is the one that is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
}

/// Why nothing may be changed.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Stop {
    #[cfg_attr(target_family = "wasm", tsify(type = r#""refused" | "conflict" | "frozen""#))]
    pub reason: &'static str,
    pub explanation: String,
}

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
    pub fn plan(&self) -> Plan {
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
        let changes: Vec<Change> = paths.iter().filter_map(change).collect();
        let mut findings = self.audit.concerns.clone();
        findings.sort_by(|a, b| (&a.capability, &a.path).cmp(&(&b.capability, &b.path)));
        let (journal, record) = self.records(&changes);
        let is_idle = changes.iter().all(|change| change.action == Action::Keep);
        Plan {
            stop: self.stop(&changes),
            unaudited: !self.unaudited().is_empty(),
            record: (record != *if is_idle { &self.record } else { &journal }).then(|| record.into_text()),
            journal: (!is_idle).then(|| journal.into_text()),
            changes,
            findings,
        }
    }

    fn stop(&self, changes: &[Change]) -> Option<Stop> {
        let is_unmended = |change: &Change| change.action == Action::Keep && change.state != State::Extra;
        let (reason, explanation) = if self.audit.concerns.iter().any(Concern::is_error) {
            let hint = "If you have read it and trust it, lower the rule in capsift.config.json.";
            ("refused", format!("A file is unsafe.\nhint: {hint}"))
        } else if changes.iter().any(|change| change.action == Action::Conflict) {
            let advice = "Move them, or use --force, which also undoes all that would be kept.";
            ("conflict", format!("Files of yours are in the way. {advice}"))
        } else if self.settings.purpose == Purpose::Frozen && changes.iter().any(is_unmended) {
            let cause = "Installed files differ from the lock, and --frozen allows none to.";
            ("frozen", format!("{cause}\nhint: --force undoes that."))
        } else {
            return None;
        };
        Some(Stop { reason, explanation })
    }

    /// The record while the changes are made, and after them.
    fn records(&self, changes: &[Change]) -> (Record, Record) {
        let is_sift = self.settings.purpose == Purpose::Sift;
        let old = if is_sift { &self.record.sifted } else { &self.record.files };
        let (mut during, mut after) = (old.clone(), old.clone());
        let kept: BTreeSet<&str> = changes
            .iter()
            .filter(|change| change.action == Action::Keep)
            .map(|change| &*change.path)
            .collect();
        let superseded: BTreeSet<&str> = self.superseded().collect();
        after.retain(|path, _| kept.contains(&**path) || is_sift && !superseded.contains(&**path));
        for (path, WantedFile { sha256, .. }) in &self.wanted {
            after.insert(path.clone(), sha256.clone());
            let hashes = during.entry(path.clone()).or_default();
            if !hashes.contains(sha256) {
                *hashes = format!("{hashes} {sha256}").trim_start().into();
            }
        }
        let with = |own: Hashes, is_done: bool| {
            let mut record = self.record.clone();
            if is_sift {
                record.sifted = own;
                record.keep_within(self.places());
            } else {
                record.sifted.retain(|path, _| !is_done || !self.is_replacing(path));
                record.audited_with = if own.is_empty() { String::new() } else { self.audit_mark() };
                record.files = own;
            }
            record
        };
        (with(during, false), with(after, true))
    }

    /// Whether this install puts files in the folder that `path` lies in.
    fn is_replacing(&self, path: &str) -> bool {
        self.places().folder_of(path).is_some_and(|folder| has_below(&self.wanted, folder))
    }

    /// Nothing if the path is as it should be.
    pub(super) fn decide(&self, path: &str) -> Option<(State, Action)> {
        use Action::{Conflict, Keep, Remove, Write};
        let (is_sift, is_forced) = (self.settings.purpose == Purpose::Sift, self.settings.force);
        let Some(found) = self.found.get(path) else { return Some((State::Missing, Write)) };
        let is_in = |files: &std::collections::BTreeMap<String, WantedFile>| {
            files.get(path).is_some_and(|file| file.sha256 == found.sha256)
        };
        let is_ours = found.is_damaged
            || is_in(&self.replaced)
            || record::has(&self.record.files, path, &found.sha256)
            || record::has(&self.record.sifted, path, &found.sha256) && self.is_replacing(path);
        Some(match self.wanted.get(path) {
            Some(wanted) if found.sha256 == wanted.sha256 => {
                found
                    .is_executable
                    .filter(|&is_executable| is_executable != wanted.executable && !is_sift)?;
                (State::Mode, Write)
            }
            Some(_) if found.is_damaged => (State::Damaged, Write),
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
