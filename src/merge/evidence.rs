//! How far the base can be trusted. A verdict stands only where the inputs show that it is right.

use super::decide::{ChangeReason, ConflictReason, Part, Values, Verdict};
use super::entry::{are_alike, are_one_skill};
use super::lock::{Held, Lock};
use super::markers::{Label, SideText};
use crate::base::index::Index;

pub enum Evidence<'a> {
    /// Three whole files. There is no base if both sides added the file.
    Whole(Option<&'a Lock<'a>>),
    /// A criss-cross history has several merge bases. These are the two sides of their own merge, which had conflicts.
    Ancestors([&'a Lock<'a>; 2]),
    /// As that, where they could not be merged entry by entry.
    UnknownAncestors,
    /// One marked text.
    Markers(MarkedBase<'a>),
}

/// What markers show of the base.
pub enum MarkedBase<'a> {
    Nothing,
    /// The style zdiff3 moves the lines that ours and theirs share out of the markers, so that they seem to be the
    /// base's too. What cannot then be read as a lock still shows which strings the base had between the markers.
    Strings(Index<&'a str>),
    Lock(&'a Lock<'a>),
}

impl<'a> MarkedBase<'a> {
    pub fn new(text: Option<&'a SideText>, lock: Option<&'a Lock<'a>>) -> Self {
        match (text, lock) {
            (_, Some(lock)) => Self::Lock(lock),
            (Some(text), None) => {
                Self::Strings(Index::new(text.hunk_texts().flat_map(|hunk| hunk.split('"'))))
            }
            (None, None) => Self::Nothing,
        }
    }

    /// Whether a key that git has put between markers is surely new.
    fn lacks(&self, value: Held<'a>) -> bool {
        let is_plain = !value.key().contains('"')
            && value.spans().key().is_some_and(|key| key.len() == value.key().len() + 2);
        matches!(self, Self::Strings(strings) if is_plain && value.hunk().is_some() && !strings.contains(&value.key()))
    }
}

impl<'a> Evidence<'a> {
    /// What to take for the base, and what it may have been instead.
    pub fn bases(&self) -> [Option<&'a Lock<'a>>; 2] {
        match *self {
            Self::Whole(base) => [base, None],
            Self::Ancestors(both) => both.map(Some),
            Self::Markers(MarkedBase::Lock(base)) => [Some(base), None],
            Self::UnknownAncestors | Self::Markers(_) => [None, None],
        }
    }

    /// `other_base` is what the second of [`Self::bases`] has under this key.
    pub fn judge(
        &self,
        values: Values<'a>,
        other_base: Option<Held<'a>>,
        part: Part,
        is_strict: bool,
    ) -> Verdict {
        let decide = |values: Values| values.decide(part, is_strict);
        let verdict = decide(values);
        let stands_with = |base| match (verdict, decide(Values { base, ..values })) {
            (Verdict::Take(side, _), other) => matches!(other, Verdict::Take(own, _) if own == side),
            _ => true,
        };
        let doubt = match self {
            _ if verdict == Verdict::Agreed => None,
            Self::Whole(_) => None,
            Self::Ancestors(_) => (!stands_with(other_base)).then_some(ConflictReason::AncestorsDiffer),
            Self::UnknownAncestors => (!is_either_right(verdict)).then_some(ConflictReason::AncestorsDiffer),
            Self::Markers(base) => doubt_of_markers(base, values, part, verdict),
        };
        doubt.map_or(verdict, Verdict::Conflict)
    }
}

fn doubt_of_markers<'a>(
    base: &MarkedBase<'a>,
    values: Values<'a>,
    part: Part,
    verdict: Verdict,
) -> Option<ConflictReason> {
    match values.sides().find_map(|value| value.hunk()?.label) {
        Some(Label::Choice) => return Some(ConflictReason::Unsettled),
        Some(Label::Mixed) => return Some(ConflictReason::MixedByGit),
        Some(Label::Upgrade) => return None,
        None => {}
    }
    let both = values.ours.zip(values.theirs);
    let shares_its_key = values.sides().all(|value| value.hunk().is_none());
    let is_cut = values.sides().any(Held::is_cut);
    match both {
        // Two upgrades conflict on the line of the commit, while git takes the hash of each file from either side.
        _ if part == Part::Skill && !values.sides().all(Held::is_enclosed) => {
            Some(ConflictReason::MixedByGit)
        }
        // Git lined up two entries by the lines that they have in common, and took one side's key for both.
        Some((ours, theirs)) if shares_its_key && !are_one_skill(ours, theirs) => {
            Some(ConflictReason::MixedByGit)
        }
        _ if has_borrowed_end(values.ours, values.theirs) || has_borrowed_end(values.theirs, values.ours) => {
            Some(ConflictReason::MixedByGit)
        }
        // One side may have changed the rest of it, and then its record is the right one.
        Some((ours, theirs)) if is_cut && are_alike(ours, theirs) => Some(ConflictReason::CutByMarkers),
        _ if matches!(base, MarkedBase::Lock(_)) || is_either_right(verdict) => None,
        _ if values.sides().all(|value| base.lacks(value)) => None,
        Some(_) if is_cut => Some(ConflictReason::CutByMarkers),
        _ => Some(ConflictReason::NoBase),
    }
}

/// Whether the markers end within an entry, before a field that only one skill can have, and the other side gives that
/// field to an entry of another name. It is then one side's, and nothing shows whose.
fn has_borrowed_end(entry: Option<Held>, other: Option<Held>) -> bool {
    let is_borrowed = |field: Held| {
        matches!(field.key(), "computedHash" | "skillFolderHash" | "sha256" | "installed_path")
            && field.hunk().is_none()
            && other.and_then(|other| other.node.str(field.key())) != field.node.as_str()
    };
    entry.is_some_and(|entry| entry.hunk().is_some() && entry.children().any(is_borrowed))
}

/// The sides are two records of one installation, whatever the base was.
fn is_either_right(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Take(_, ChangeReason::Alike))
}
