//! Which files of an install the audit must see, and what it found in them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Action, Installation, Purpose, WantedFile, record};
use crate::base::Digest;
use crate::base::diagnostics::{Diagnostic, Level, Severity};
use crate::base::text::lines::lines;
use crate::check::audit::audit;
use crate::check::safety::codes::RISKY_COMMAND;

/// A safety error, which refuses the install, or a safety warning.
#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Concern {
    /// The id of the capability or the artifact, or the name of the skill.
    pub capability: String,
    /// The path of the file in it.
    pub path: String,
    /// True unless the lock already has this file, or a version of it with the same finding. A new warning needs approval.
    pub is_new: bool,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl Concern {
    pub fn is_error(&self) -> bool {
        self.diagnostic.severity == Severity::Error
    }
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Unaudited {
    pub file: WantedFile,
    /// Whether it is to be written anywhere.
    pub written: bool,
    /// A path in the project that has it already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
}

#[derive(Default)]
pub struct Progress {
    /// The package and the path of each file that was shown.
    seen: BTreeSet<(String, String)>,
    pub concerns: Vec<Concern>,
    /// The findings in files that the lock is about to lose.
    approved: BTreeSet<[String; 4]>,
}

/// The same wherever in its file the line has moved.
fn mark(package: &str, path: &str, bytes: &[u8], found: &Diagnostic) -> [String; 4] {
    let (first, last) = found.range.as_ref().map_or((0, 0), |range| (range.start.line, range.end.line));
    let related = found.related.iter().filter_map(|related| related.range);
    let first = related.fold(first, |first, range| first.min(range.start.line));
    let text = String::from_utf8_lossy(bytes);
    let own = lines(&text).skip(first as usize).take((last - first) as usize + 1);
    [package.into(), path.into(), found.code.clone(), own.map(str::trim).collect()]
}

impl Installation {
    /// Each file once, however many copies of it are wanted.
    pub fn unaudited(&self) -> Vec<Unaudited> {
        let purpose = self.settings.purpose;
        let is_record_current = self.record.audited_with == self.audit_mark() && purpose != Purpose::Verify;
        let mut due = BTreeMap::new();
        for (path, file) in &self.wanted {
            let is_there = self.found.get(path).is_some_and(|found| found.sha256 == file.sha256);
            let is_gained = self.gained.contains(&file.capability);
            let written = !matches!(purpose, Purpose::Verify | Purpose::Lock)
                && self.decide(path).is_some_and(|(_, action)| action == Action::Write);
            let has_passed = is_record_current && record::has(&self.record.files, path, &file.sha256);
            if written || is_gained || is_there && !has_passed {
                let entry = due
                    .entry((file.capability.clone(), file.source.clone()))
                    .or_insert_with(|| Unaudited { file: file.clone(), written, at: None });
                entry.written |= written;
                entry.at = entry.at.take().or(is_there.then(|| path.clone()));
            }
        }
        due.into_iter().filter(|(key, _)| !self.audit.seen.contains(key)).map(|(_, file)| file).collect()
    }

    /// Shows a file of the version that a skill is leaving, before its successor. What it has is approved already.
    pub fn audit_replaced(&mut self, name: &str, path: &str, bytes: &[u8]) {
        let found = audit(path, bytes, &self.rules_for_gains()).diagnostics;
        self.audit.approved.extend(found.iter().map(|found| mark(name, path, bytes, found)));
    }

    /// A file that is too large for one call comes in parts that overlap.
    pub fn audit(&mut self, capability: &str, path: &str, sha256: &str, bytes: &[u8]) {
        self.audit.seen.insert((capability.into(), path.into()));
        let places = &self.settings.places;
        let is_locked = || {
            let copies = places.skills.iter().map(|base| places.skill_folder(base, capability));
            let mut folders = copies.chain([format!("{}/{capability}", places.capabilities)]);
            folders.any(|folder| {
                self.replaced.get(&format!("{folder}/{path}")).is_some_and(|old| old.sha256 == sha256)
            })
        };
        let is_gained = self.gained.contains(capability) && !is_locked();
        let rules = if is_gained { &self.rules_for_gains() } else { &self.settings.rules };
        let approved = &self.audit.approved;
        let is_approved = |found: &Diagnostic| {
            !approved.is_empty() && approved.contains(&mark(capability, path, bytes, found))
        };
        let concern = |diagnostic| Concern {
            capability: capability.into(),
            path: path.into(),
            is_new: is_gained && !is_approved(&diagnostic),
            diagnostic: Diagnostic { fix: None, ..diagnostic },
        };
        self.audit.concerns.extend(audit(path, bytes, rules).diagnostics.into_iter().map(concern));
    }

    /// A download that is run is only a note to its author. To whoever takes the file, it is code that no lock pins.
    fn rules_for_gains(&self) -> BTreeMap<String, Level> {
        let mut rules = self.settings.rules.clone();
        rules.entry(RISKY_COMMAND.code.into()).or_insert(Level::Warning);
        rules
    }

    /// Changes with whatever could make the audit find more in the same files.
    pub(super) fn audit_mark(&self) -> String {
        Digest::of(format!("{}{:?}", env!("SOURCE_HASH"), self.settings.rules).as_bytes())[..16].into()
    }
}
