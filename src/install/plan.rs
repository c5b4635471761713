//! Whether the changes may be made, and the record of them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::record::{self, Hashes, Record};
use super::{Action, Change, Concern, Installation, LockOrigin, Purpose, State, WantedFile};
use crate::base::paths::{holds_credentials, is_left_by_use};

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
        let is_idle = changes.iter().all(|change| change.action == Action::Keep);
        let (during, after) = self.records(&changes);
        let is_saved = if is_idle { self.is_recorded(&after) } else { after == during };
        Plan {
            stop: self.stop(&changes),
            unaudited: !self.unaudited().is_empty(),
            attributes: self.settings.lock != LockOrigin::Foreign
                && (!is_idle || self.settings.purpose != Purpose::Frozen),
            record: (!is_saved).then(|| self.text_of(after)),
            journal: (!is_idle).then(|| self.text_of(during)),
            changes,
            findings,
        }
    }

    fn stop(&self, changes: &[Change]) -> Option<Stop> {
        let is_of_use = |Change { path, folder, state, .. }: &Change| {
            let mut names = path[folder.len()..].split('/');
            *state == State::Extra && names.any(|name| is_left_by_use(name) || holds_credentials(name))
        };
        let is_unmended = |change: &Change| change.action == Action::Keep && !is_of_use(change);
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
    fn records(&self, changes: &[Change]) -> (Hashes, Hashes) {
        let (old, is_sift) = (self.own_record(), self.settings.purpose == Purpose::Sift);
        let kept = changes.iter().filter(|change| change.action == Action::Keep);
        let kept: BTreeSet<&str> = kept.map(|change| &*change.path).collect();
        let superseded: BTreeSet<&str> = self.superseded().collect();
        let (mut during, mut after) = (old.clone(), old.clone());
        after.retain(|path, _| kept.contains(&**path) || is_sift && !superseded.contains(&**path));
        for (path, WantedFile { sha256, .. }) in self.wanted.iter().filter(|(path, _)| !self.is_kept(path)) {
            record::add(&mut during, path, sha256);
            after.insert(path.clone(), sha256.clone());
        }
        // Only a broker writes outside the folders that a record may speak of.
        let within = |files| if is_sift { record::within(files, self.places()) } else { files };
        (within(during), within(after))
    }

    /// The one that this install keeps.
    fn own_record(&self) -> &Hashes {
        if self.settings.purpose == Purpose::Sift { &self.sifted } else { &self.record.files }
    }

    fn is_recorded(&self, files: &Hashes) -> bool {
        let needs_no_mark = files.is_empty() || self.settings.purpose == Purpose::Sift;
        files == self.own_record() && (needs_no_mark || self.record.audited_with == self.audit_mark())
    }

    fn text_of(&self, mut files: Hashes) -> String {
        files.extend(self.left_alone.clone());
        match self.settings.purpose {
            Purpose::Sift => record::sifted_text(&files),
            _ => Record::text(files, self.audit_mark()),
        }
    }
}
