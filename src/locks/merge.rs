//! Merges locks, and checks the result.

use crate::base::diagnostics::SourcedDiagnostic;
use crate::check::{Options, validate};
use crate::merge::{MergeOptions, MergeOutcome, merge_files, merge_marked};

/// An empty `base` means that both sides added the file. One with markers is what git makes of several merge bases.
pub fn merge_locks(base: &[u8], ours: &[u8], theirs: &[u8], options: &MergeOptions) -> MergeOutcome {
    checked(merge_files(base, ours, theirs, options), options)
}

/// Merges the sides of a text that has git's markers, in any of its styles.
pub fn merge_conflicted_lock(marked: &[u8], options: &MergeOptions) -> MergeOutcome {
    checked(merge_marked(marked, options), options)
}

fn checked(mut outcome: MergeOutcome, options: &MergeOptions) -> MergeOutcome {
    if let Some(text) = outcome.text.as_ref().filter(|_| outcome.ok) {
        let checking = Options { kind: outcome.kind, rules: options.rules.clone(), ..Options::default() };
        let report = validate(text.as_bytes(), &checking);
        outcome.valid = report.valid;
        outcome.diagnostics.extend(SourcedDiagnostic::all("merged", report.diagnostics));
    }
    outcome
}
