//! Applies the safe fixes until none is left, under one law: no batch of them leaves the file with an error that it
//! did not have.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::limits::{MAX_COUNTED, MAX_DOCUMENT_BYTES};
use crate::base::text::Span;
use crate::base::text::lines::Lines;
use crate::check::{Options, Report, Run};
use crate::syntax::yaml;

/// Fixes that overlap wait for the next pass, and YAML shows one syntax error in each. Any file gets the
/// first number of passes, and a small one as many as take no longer than checking the largest.
const PASSES: std::ops::RangeInclusive<usize> = 10..=1000;
/// A pass takes more fixes than a report shows, and still no more than memory can hold.
const MOST_FIXES_IN_A_PASS: usize = 200_000;
const _: () = assert!(MOST_FIXES_IN_A_PASS <= MAX_COUNTED);

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct FixResult {
    /// The text after the fixes. Do not save it if `applied` is 0: for bytes that are not UTF-8, or
    /// are past the size limit, it is not the source.
    pub text: String,
    /// How many fixes were made.
    pub applied: usize,
    /// What is still wrong with `text`. A fix that would have added an error is only a suggestion here.
    pub report: Report,
}

pub fn fix(source: &[u8], options: &Options) -> FixResult {
    fix_as(Run::new(options), source)
}

pub(crate) fn fix_as(run: Run, source: &[u8]) -> FixResult {
    let (text, undecodable) = crate::base::source::decode(source);
    let mut text = text.into_owned();
    if undecodable.is_some() {
        return FixResult { text, applied: 0, report: run.report(source) };
    }
    let check = |text: &str| Run { most_diagnostics: MOST_FIXES_IN_A_PASS, ..run }.report(text.as_bytes());
    let (mut report, mut refused) = (check(&text), BTreeSet::new());
    let (mut applied, mut most) = (0, usize::MAX);
    for _ in 0..(MAX_DOCUMENT_BYTES / text.len().max(1)).clamp(*PASSES.start(), *PASSES.end()) {
        let mut fixable: Vec<&Diagnostic> =
            report.diagnostics.iter().filter(|found| found.has_safe_fix()).collect();
        fixable.retain(|found| !refused.contains(&identity(found)));
        // Such an error hides the rest of the file, whose errors were there before. So its fix goes alone.
        let reveals = fixable.iter().any(|found| hides_errors(found));
        fixable.retain(|found| !reveals || hides_errors(found));
        let (fixed, batch) = apply(&text, &fixable, most);
        let Some(&first) = batch.first() else { break };
        let after = check(&fixed);
        if reveals || !adds_an_error(&report, &after) {
            (applied, most) = (applied + batch.len(), most.saturating_mul(2));
            (text, report) = (fixed, after);
        } else if batch.len() > 1 {
            most = batch.len() / 2;
        } else {
            refused.insert(identity(first));
        }
    }
    let mut report = run.report(text.as_bytes());
    for found in report.diagnostics.iter_mut().filter(|found| refused.contains(&identity(found))) {
        found.fix.iter_mut().for_each(|fix| fix.safe = false);
    }
    FixResult { report, text, applied }
}

/// What tells a diagnostic from others, wherever earlier fixes move it to.
fn identity(found: &Diagnostic) -> [String; 2] {
    [found.pointer.clone(), found.message.clone()]
}

fn hides_errors(found: &Diagnostic) -> bool {
    found.code == yaml::codes::SYNTAX.code
}

/// Whether some rule has more errors than it had.
fn adds_an_error(before: &Report, after: &Report) -> bool {
    let mut gains = BTreeMap::<&str, isize>::new();
    for (report, sign) in [(before, -1), (after, 1)] {
        for error in report.diagnostics.iter().filter(|found| found.severity == Severity::Error) {
            *gains.entry(&error.code).or_default() += sign;
        }
    }
    gains.values().any(|&gain| gain > 0)
}

/// Applies up to `most` fixes that touch no earlier one, and says whose they were.
fn apply<'d>(text: &str, diagnostics: &[&'d Diagnostic], most: usize) -> (String, Vec<&'d Diagnostic>) {
    let lines = Lines::new(text);
    let edits_of = |found: &'d Diagnostic| {
        let edits = found.fix.iter().flat_map(|fix| &fix.edits);
        let mut edits: Vec<(Span, &str)> =
            edits.map(|edit| (lines.span(edit.range), &*edit.new_text)).collect();
        edits.sort_by_key(|(span, _)| span.start);
        (edits, found)
    };
    let mut fixes: Vec<_> = diagnostics.iter().copied().map(edits_of).collect();
    fixes.sort_by_key(|(edits, _)| edits.first().map(|(span, _)| (span.start, span.end)));

    let (mut fixed, mut copied, mut batch) = (String::with_capacity(text.len()), 0, Vec::new());
    for (edits, found) in fixes {
        if batch.len() < most && edits.first().is_some_and(|(span, _)| span.start >= copied) {
            for (span, replacement) in edits {
                fixed += &text[copied..span.start];
                fixed += replacement;
                copied = span.end;
            }
            batch.push(found);
        }
    }
    (fixed + &text[copied..], batch)
}
