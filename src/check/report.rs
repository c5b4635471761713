use serde::{Deserialize, Serialize};

use crate::base::diagnostics::{Diagnostic, Severity};
use crate::formats::Kind;

/// What was found in one document.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Report {
    /// The format that it was checked as, or null if it is of none that capsift knows.
    pub kind: Option<Kind>,
    /// True if no diagnostic is an error.
    pub valid: bool,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub(crate) fn new(kind: Option<Kind>, diagnostics: Vec<Diagnostic>) -> Self {
        let valid = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
        Self { kind, valid, diagnostics }
    }

    /// This, and what another report on the same file adds to it.
    pub(crate) fn with(&self, other: &Self) -> Self {
        let mut diagnostics = self.diagnostics.clone();
        let is_new = |found: &&Diagnostic| {
            !self.diagnostics.iter().any(|seen| seen.code == found.code && seen.range == found.range)
        };
        diagnostics.extend(other.diagnostics.iter().filter(is_new).cloned());
        if diagnostics.len() > self.diagnostics.len() {
            diagnostics.sort_by_key(|found| found.range.unwrap_or_default().start);
        }
        Self::new(self.kind, diagnostics)
    }

    /// Makes suggestions of the safe fixes, so that nothing rewrites the file unseen.
    pub(crate) fn withhold_fixes(&mut self) {
        self.diagnostics.iter_mut().filter_map(|found| found.fix.as_mut()).for_each(|fix| fix.safe = false);
    }

    pub(crate) fn has_safe_fix(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::has_safe_fix)
    }

    /// Drops all that refers to a text, for a document that was given as a value.
    pub fn without_ranges(mut self) -> Self {
        for diagnostic in &mut self.diagnostics {
            diagnostic.range = None;
            diagnostic.fix = None;
            diagnostic.related.iter_mut().for_each(|related| related.range = None);
        }
        self
    }
}
