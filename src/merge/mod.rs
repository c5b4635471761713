//! Merges two branches' locks entry by entry. An entry is never taken apart, so each one in the result
//! is one that a side had.

mod clashes;
pub mod codes;
mod decide;
mod entry;
mod lock;
mod markers;
mod rows;
mod wording;
mod write;

use std::collections::BTreeMap;

use bumpalo::Bump;
pub use decide::{ChangeReason, ConflictReason, Side};
pub use entry::is_same_commit;
use lock::Lock;
pub use lock::kind_of as lock_kind;
pub use markers::{Markers, is_marker, markers_in};
use rows::Table;
use serde::{Deserialize, Serialize};

use crate::diagnostics::{Edit, Finding, SourcedDiagnostic};
use crate::text::BOM;
use crate::{Kind, Options, source};

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct MergeOptions {
    pub strategy: Option<Strategy>,
    /// The side to take for the key of a conflict. These come before the strategy.
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, Side>"))]
    pub choices: BTreeMap<String, Side>,
    /// The length of the conflict markers. The default is git's, 7.
    pub marker_size: Option<u8>,
}

/// `auto` takes the higher of two upgrades, and `strict` calls that a conflict. `ours` and `theirs`
/// settle the conflicts that `auto` leaves.
#[derive(Deserialize, Clone, Copy, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    Auto,
    Strict,
    Ours,
    Theirs,
}

#[derive(Serialize, Default, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct MergeOutcome {
    /// True if there is a merged text with no conflict in it.
    pub ok: bool,
    pub kind: Option<Kind>,
    /// `None` if an input cannot be read as a lock.
    #[serde(skip)]
    pub text: Option<String>,
    /// What was decided wherever the sides differ.
    pub changes: Vec<Change>,
    pub conflicts: Vec<ConflictText>,
    /// Each is about `base`, `ours`, `theirs`, the `marked` text or the `merged` one.
    pub diagnostics: Vec<SourcedDiagnostic>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Change {
    /// The key of an entry, or the name of a field at the top of the lock.
    pub key: String,
    pub took: Side,
    pub reason: ChangeReason,
    /// The same in words.
    pub detail: String,
}

/// A conflict with its values as JSON text, or null where a side has none.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ConflictText {
    /// The key of an entry, or the name of a field at the top of the lock.
    pub key: String,
    pub reason: ConflictReason,
    /// The same in words.
    pub detail: String,
    pub base: Option<String>,
    pub ours: Option<String>,
    pub theirs: Option<String>,
}

/// The names that locks go by.
pub const LOCK_FILE_NAMES: [&str; 4] =
    ["skills.lock.json", "skills-lock.json", ".skill-lock.json", "capabilities.lock.json"];

/// An empty `base` means that both sides added the file.
pub fn merge_locks(base: &[u8], ours: &[u8], theirs: &[u8], options: &MergeOptions) -> MergeOutcome {
    let arena = Bump::new();
    let mut diagnostics = Vec::new();
    let mut read = |name, text| Lock::read(name, text, &arena, &mut diagnostics);
    let is_blank = base.strip_prefix(BOM.as_bytes()).unwrap_or(base).trim_ascii().is_empty();
    let base = (!is_blank).then(|| read("base", base));
    match (base, read("ours", ours), read("theirs", theirs)) {
        (base @ (None | Some(Some(_))), Some(ours), Some(theirs)) => {
            merge(base.flatten().as_ref(), &ours, &theirs, options, diagnostics)
        }
        _ => MergeOutcome { diagnostics, ..MergeOutcome::default() },
    }
}

/// Merges the sides of a text that has git's markers, in any of its styles.
pub fn merge_conflicted_lock(marked: &[u8], options: &MergeOptions) -> MergeOutcome {
    const NAME: &str = "marked";
    let (text, undecodable) = source::decode(marked);
    let sides = match undecodable.map_or_else(|| markers::split(&text), Err) {
        Ok(Some(sides)) => sides,
        Ok(None) => return merge_unmarked(marked, options),
        Err(fault) => {
            let diagnostics =
                SourcedDiagnostic::all(NAME, crate::validate::refused(None, fault, &text).diagnostics);
            return MergeOutcome { diagnostics, ..MergeOutcome::default() };
        }
    };
    let arena = Bump::new();
    let (mut diagnostics, mut of_theirs) = (Vec::new(), Vec::new());
    let ours = Lock::read_side(NAME, &sides.ours, &arena, &mut diagnostics);
    let theirs = Lock::read_side(NAME, &sides.theirs, &arena, &mut of_theirs);
    // What lies outside the markers is in both sides, and would be reported twice.
    of_theirs.retain(|found| diagnostics.iter().all(|seen| seen.diagnostic.range != found.diagnostic.range));
    diagnostics.extend(of_theirs);
    let Some((ours, theirs)) = ours.zip(theirs) else {
        return MergeOutcome { diagnostics, ..MergeOutcome::default() };
    };
    // The style zdiff3 moves lines out of the markers, and what is left of the base is then often not JSON.
    let base = sides.base.as_ref().and_then(|base| Lock::read_side(NAME, base, &arena, &mut Vec::new()));
    let message = match base {
        Some(_) => "This was merged from the markers, where git may already have mixed an entry",
        None => {
            "This was merged from the markers, where git may already have mixed an entry or hidden a removal"
        }
    };
    let mut warning = SourcedDiagnostic::of(&codes::FROM_MARKERS, NAME.into(), message.into());
    warning.diagnostic.help =
        Some("Look over the result. \"capsift lock setup\" gives later merges the three whole files.".into());
    diagnostics.push(warning);
    merge(base.as_ref(), &ours, &theirs, options, diagnostics)
}

fn merge_unmarked(text: &[u8], options: &MergeOptions) -> MergeOutcome {
    let (arena, mut diagnostics) = (Bump::new(), Vec::new());
    match Lock::read("marked", text, &arena, &mut diagnostics) {
        Some(lock) => merge(None, &lock, &lock, options, diagnostics),
        None => MergeOutcome { diagnostics, ..MergeOutcome::default() },
    }
}

/// Tells the author of a marked lock how to mend it, and offers the merge if it is clean.
pub(crate) fn offer_merge(markers: Finding, text: &str) -> Finding {
    let outcome = merge_conflicted_lock(text.as_bytes(), &MergeOptions::default());
    let finding =
        markers.help("Run \"capsift lock merge\". Until then, tools may take this for an empty lock.");
    match outcome.text.filter(|_| outcome.ok) {
        Some(merged) => finding.suggest("Merge the two sides", Edit::Source(0..text.len(), merged)),
        None => finding,
    }
}

fn merge(
    base: Option<&Lock>,
    ours: &Lock,
    theirs: &Lock,
    options: &MergeOptions,
    mut diagnostics: Vec<SourcedDiagnostic>,
) -> MergeOutcome {
    if let Some(mismatch) = base.into_iter().chain([theirs]).find_map(|other| other.mismatch_with(ours)) {
        diagnostics.push(mismatch);
        return MergeOutcome { diagnostics, ..MergeOutcome::default() };
    }
    let table = Table::new(base, ours, theirs, options);
    let text = write::lock(&table, ours, options.marker_size.unwrap_or(7).max(1).into());
    let (changes, conflicts) = table.outcomes();
    if conflicts.is_empty() {
        let report =
            crate::validate(text.as_bytes(), &Options { kind: Some(ours.kind), ..Options::default() });
        diagnostics.extend(SourcedDiagnostic::all("merged", report.diagnostics));
    }
    MergeOutcome {
        ok: conflicts.is_empty(),
        kind: Some(ours.kind),
        text: Some(text),
        changes,
        conflicts,
        diagnostics,
    }
}
