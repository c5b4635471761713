//! Applies the safe fixes until none is left.

use serde::Serialize;

use crate::base::diagnostics::Diagnostic;
use crate::base::index::sort_by_number;
use crate::base::limits::{MAX_COUNTED, MAX_DOCUMENT_BYTES};
use crate::base::text::Span;
use crate::base::text::lines::Lines;
use crate::check::{Options, Report, Run};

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
    /// What is still wrong with `text`.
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
    let pass = Run { most_diagnostics: MOST_FIXES_IN_A_PASS, ..run };
    let mut applied = 0;
    for _ in 0..(MAX_DOCUMENT_BYTES / text.len().max(1)).clamp(*PASSES.start(), *PASSES.end()) {
        let (fixed, count) = apply(&text, &pass.report(text.as_bytes()).diagnostics);
        if count == 0 {
            break;
        }
        (text, applied) = (fixed, applied + count);
    }
    FixResult { report: run.report(text.as_bytes()), text, applied }
}

/// Applies each safe fix that touches no earlier one, and counts them.
fn apply(text: &str, diagnostics: &[Diagnostic]) -> (String, usize) {
    let lines = Lines::new(text);
    let safe = diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref().filter(|fix| fix.safe));
    let mut fixes: Vec<Vec<(Span, &str)>> = safe
        .map(|fix| fix.edits.iter().map(|edit| (lines.span(edit.range), edit.new_text.as_str())).collect())
        .collect();
    fixes.iter_mut().for_each(|edits| sort_by_number(edits, |(span, _)| span.start as u64));
    sort_by_number(&mut fixes, |edits| {
        edits.first().map_or(0, |(span, _)| (span.start as u64) << 32 | span.end as u64)
    });

    let mut fixed = String::with_capacity(text.len());
    let (mut copied, mut count) = (0, 0);
    for edits in fixes {
        if edits.first().is_some_and(|(span, _)| span.start >= copied) {
            for (span, replacement) in edits {
                fixed += &text[copied..span.start];
                fixed += replacement;
                copied = span.end;
            }
            count += 1;
        }
    }
    (fixed + &text[copied..], count)
}
