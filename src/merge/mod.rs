//! Merges two branches' locks entry by entry. An entry is never taken apart, so each one in the result
//! is one that a side had. Whoever asks for a merge checks its result, so that a check can offer one as a fix.

pub mod codes;
mod decide;
mod entry;
mod evidence;
mod lock;
mod markers;
mod requests;
mod rows;

use std::collections::BTreeMap;

use bumpalo::Bump;
pub use decide::{ChangeReason, ConflictReason, Side};
pub use entry::is_same_commit;
use evidence::{Evidence, MarkedBase};
use lock::Lock;
pub use lock::kind_of as lock_kind;
pub use markers::{Markers, have_same_sides, markers_in};
use rows::{Table, write};
use serde::{Deserialize, Serialize};

use crate::base::diagnostics::{Level, SourcedDiagnostic};
use crate::base::source;
use crate::base::text::BOM;
use crate::formats::Kind;
use crate::syntax::json::Json;
use crate::syntax::json::codes::DUPLICATE_KEY;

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
    /// As for `validate`, in the check of the result.
    pub rules: BTreeMap<String, Level>,
    /// The text of the capabilities.json beside a capability lock, to compare with the skills of the result.
    pub requirements: Option<String>,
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
#[serde(rename_all = "camelCase")]
pub struct MergeOutcome {
    /// True if there is a merged text with no conflict in it.
    pub ok: bool,
    /// True if that text also passes a check. Only then is the merge finished.
    pub valid: bool,
    pub kind: Option<Kind>,
    /// `None` if an input cannot be read as a lock.
    #[serde(skip)]
    pub text: Option<String>,
    /// The option `requirements` with each chosen skill as the lock now has it, if that is a change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_requirements: Option<String>,
    /// What was decided wherever the sides differ.
    pub changes: Vec<Change>,
    pub conflicts: Vec<ConflictText>,
    /// Each is about `base`, `ours`, `theirs`, the `marked` text or the `merged` one.
    pub diagnostics: Vec<SourcedDiagnostic>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Change {
    /// The key of an entry, the name of a field at the top of the lock, `skill:NAME` or `host:NAME`.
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
    /// As that of a change.
    pub key: String,
    /// The name, if this is a skill from git.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    pub reason: ConflictReason,
    /// The same in words.
    pub detail: String,
    /// With `path-clash`, the key of an entry that it would share a folder with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rival: Option<String>,
    /// The fields in which the sides differ or, if one has no entry, in which the other differs from the base.
    pub fields: Vec<String>,
    pub base: Option<String>,
    pub ours: Option<String>,
    pub theirs: Option<String>,
}

pub fn merge_files(base: &[u8], ours: &[u8], theirs: &[u8], options: &MergeOptions) -> MergeOutcome {
    let arena = Bump::new();
    let mut diagnostics = Vec::new();
    let is_blank = base.strip_prefix(BOM.as_bytes()).unwrap_or(base).trim_ascii().is_empty();
    let whole = if is_blank { None } else { Lock::read("base", base, &arena, &mut diagnostics) };
    let is_unread = !is_blank && whole.is_none();
    let ancestors = is_unread.then(|| markers::split(&source::decode(base).0).ok()?).flatten();
    // Outside git's own markers, the ancestors may be mixed.
    let readings =
        ancestors.as_ref().filter(|_| markers_in(base) == Some(Markers::Capsift)).and_then(|sides| {
            let read = |side| Lock::read_side("base", side, &arena, &mut Vec::new());
            read(&sides.ours).zip(read(&sides.theirs))
        });
    let evidence = match (&readings, &ancestors) {
        (Some((one, other)), _) => Some(Evidence::Ancestors([one, other])),
        (None, Some(_)) => Some(Evidence::UnknownAncestors),
        (None, None) => (!is_unread).then_some(Evidence::Whole(whole.as_ref())),
    };
    if ancestors.is_some() {
        diagnostics.clear();
    }
    let mut read = |name, text| Lock::read(name, text, &arena, &mut diagnostics);
    match (evidence, read("ours", ours), read("theirs", theirs)) {
        (Some(evidence), Some(ours), Some(theirs)) => merge(&evidence, &ours, &theirs, options, diagnostics),
        _ => MergeOutcome { diagnostics, ..MergeOutcome::default() },
    }
}

pub fn merge_marked(marked: &[u8], options: &MergeOptions) -> MergeOutcome {
    const NAME: &str = "marked";
    let (text, undecodable) = source::decode(marked);
    let sides = match undecodable.map_or_else(|| markers::split(&text), Err) {
        Ok(Some(sides)) => sides,
        Ok(None) => return merge_unmarked(marked, options),
        Err(fault) => {
            let diagnostics = SourcedDiagnostic::all(NAME, Json::unread(&text).locate(Some(fault)));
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
    // A repeated key in the base is a line that zdiff3 has moved, even if it is an exact repeat.
    let mut of_base = Vec::new();
    let base = sides.base.as_ref().and_then(|base| Lock::read_side(NAME, base, &arena, &mut of_base));
    // If it is the key of an entry, git has lined up one entry with another, and the base shows nothing.
    let is_misaligned = of_base.iter().any(|found| {
        found.diagnostic.code == DUPLICATE_KEY.code && found.diagnostic.pointer.matches('/').count() == 2
    });
    let base_text = sides.base.as_ref().filter(|_| !is_misaligned);
    let base = MarkedBase::new(base_text, base.as_ref().filter(|_| of_base.is_empty()));
    if markers_in(marked) == Some(Markers::Git) {
        diagnostics.push(from_markers());
    }
    merge(&Evidence::Markers(base), &ours, &theirs, options, diagnostics)
}

fn from_markers() -> SourcedDiagnostic {
    let message =
        "This has only git's markers to go by, and outside them git may already have mixed an entry";
    let mut warning = SourcedDiagnostic::of(&codes::FROM_MARKERS, "marked".into(), message.into());
    warning.diagnostic.help = Some(
        "The three whole files give an exact merge. In a clone that has the commits of this merge, \"capsift lock merge\" \
         finds them, unless the file was edited since. Otherwise run \"capsift lock merge BASE OURS THEIRS\"."
            .into(),
    );
    warning
}

fn merge_unmarked(text: &[u8], options: &MergeOptions) -> MergeOutcome {
    let (arena, mut diagnostics) = (Bump::new(), Vec::new());
    match Lock::read("marked", text, &arena, &mut diagnostics) {
        Some(lock) => merge(&Evidence::Whole(None), &lock, &lock, options, diagnostics),
        None => MergeOutcome { diagnostics, ..MergeOutcome::default() },
    }
}

fn merge<'a>(
    evidence: &Evidence<'a>,
    ours: &'a Lock,
    theirs: &'a Lock,
    options: &MergeOptions,
    mut diagnostics: Vec<SourcedDiagnostic>,
) -> MergeOutcome {
    let mut others = evidence.bases().into_iter().flatten().chain([theirs]);
    if let Some(mismatch) = others.find_map(|other| other.mismatch_with(ours)) {
        diagnostics.push(mismatch);
        return MergeOutcome { diagnostics, ..MergeOutcome::default() };
    }
    let table = Table::new(evidence, ours, theirs, options);
    let text = write::lock(&table, ours, options.marker_size.unwrap_or(7).max(1).into());
    let (changes, conflicts) = table.outcomes();
    let new_requirements = (ours.kind == Kind::CapabilityLock)
        .then(|| requests::follow(table.skills(), options.requirements.as_deref(), &mut diagnostics))
        .flatten();
    MergeOutcome {
        ok: conflicts.is_empty(),
        valid: false,
        kind: Some(ours.kind),
        text: Some(text),
        new_requirements,
        changes,
        conflicts,
        diagnostics,
    }
}
