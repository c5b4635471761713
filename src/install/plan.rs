//! Whether the changes may be made, and the record of them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::record::{Hashes, Record};
use super::{Action, Change, Concern, Installation, Purpose, State, WantedFile};

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Plan {
    pub changes: Vec<Change>,
    pub findings: Vec<Concern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Stop>,
    /// Whether any file is yet to be audited. Such a plan can be shown, and not carried out.
    pub unaudited: bool,
    /// Whether to bring the `.gitattributes` up to date. A frozen install with nothing to do leaves a clone clean.
    pub attributes: bool,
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

impl Installation {
    pub fn plan(&self) -> Plan {
        let changes = self.changes();
        let mut findings = self.audit.concerns.clone();
        findings.sort_by(|a, b| (&a.capability, &a.path).cmp(&(&b.capability, &b.path)));
        let (journal, record) = self.records(&changes);
        let is_idle = changes.iter().all(|change| change.action == Action::Keep);
        Plan {
            stop: self.stop(&changes),
            unaudited: !self.unaudited().is_empty(),
            attributes: self.settings.purpose == Purpose::Install
                || self.settings.purpose == Purpose::Frozen && !is_idle,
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
}
