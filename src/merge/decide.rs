//! Which side's value one key gets.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::entry::{are_alike, are_equal, folder, rank_alike, version};
use super::lock::Held;
use crate::base::range::ordered_version;

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Ours,
    Theirs,
}

/// The first three are what one side did while the other did nothing that counts.
#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ChangeReason {
    Added,
    Removed,
    Changed,
    Alike,
    HigherVersion,
    Chosen,
}

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ConflictReason {
    RemovedAndChanged,
    BothChanged,
    SameVersion,
    Downgrade,
    UnorderedVersions,
    DifferentPaths,
    BothUpgraded,
    PathClash,
    Unsettled,
    AncestorsDiffer,
    NoBase,
    CutByMarkers,
    MixedByGit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// The sides are equal.
    Agreed,
    Take(Side, ChangeReason),
    Conflict(ConflictReason),
}

/// What a key stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A member at the top of the file.
    Field,
    /// An entry of a lock, or a range of capabilities.json.
    Entry,
    /// A skill from git, in capabilities.json or in its lock.
    Skill,
    /// An item of `skillsFor`.
    Host,
}

/// What each input has under one key. Absence counts as a value.
#[derive(Clone, Copy, Default)]
pub struct Values<'a> {
    pub base: Option<Held<'a>>,
    pub ours: Option<Held<'a>>,
    pub theirs: Option<Held<'a>>,
}

impl<'a> Values<'a> {
    pub fn of(&self, side: Side) -> Option<Held<'a>> {
        match side {
            Side::Ours => self.ours,
            Side::Theirs => self.theirs,
        }
    }

    /// What ours and theirs have, for those that have something.
    pub fn sides(&self) -> impl Iterator<Item = Held<'a>> + use<'a> {
        self.ours.into_iter().chain(self.theirs)
    }

    /// Only an entry has likeness and a version. The commits of a skill have no order.
    pub fn decide(&self, part: Part, is_strict: bool) -> Verdict {
        if part != Part::Entry {
            return self.by_equality().unwrap_or_else(|| self.plain_conflict());
        }
        self.by_equality().or_else(|| self.by_likeness()).unwrap_or_else(|| match self.by_version() {
            Verdict::Take(..) if is_strict => Verdict::Conflict(ConflictReason::BothUpgraded),
            verdict => verdict,
        })
    }

    fn by_equality(&self) -> Option<Verdict> {
        if matches(self.ours, self.theirs, are_equal) {
            Some(Verdict::Agreed)
        } else {
            self.one_sided(are_equal)
        }
    }

    fn by_likeness(&self) -> Option<Verdict> {
        match self.ours.zip(self.theirs) {
            Some((ours, theirs)) if are_alike(ours, theirs) => {
                Some(Verdict::Take(greater(rank_alike(ours, theirs)), ChangeReason::Alike))
            }
            _ => self.one_sided(are_alike),
        }
    }

    /// The other side's value, if just one side is as the base was.
    fn one_sided(&self, compare: fn(Held, Held) -> bool) -> Option<Verdict> {
        let side = match (matches(self.ours, self.base, compare), matches(self.theirs, self.base, compare)) {
            (true, false) => Side::Theirs,
            (false, true) => Side::Ours,
            _ => return None,
        };
        let reason = match (self.base, self.of(side)) {
            (None, _) => ChangeReason::Added,
            (_, None) => ChangeReason::Removed,
            _ => ChangeReason::Changed,
        };
        Some(Verdict::Take(side, reason))
    }

    fn by_version(&self) -> Verdict {
        let Some((ours, theirs)) =
            self.ours.zip(self.theirs).filter(|&(a, b)| version(a).or(version(b)).is_some())
        else {
            return self.plain_conflict();
        };
        let ordered = |entry| ordered_version(version(entry)?);
        Verdict::Conflict(match (self.base.map(ordered), ordered(ours), ordered(theirs)) {
            _ if folder(ours) != folder(theirs) => ConflictReason::DifferentPaths,
            _ if version(ours) == version(theirs) => ConflictReason::SameVersion,
            (Some(None), ..) | (_, None, _) | (.., None) => ConflictReason::UnorderedVersions,
            (_, ours, theirs) if ours == theirs => ConflictReason::SameVersion,
            (Some(base), ours, theirs) if ours < base || theirs < base => ConflictReason::Downgrade,
            (_, ours, theirs) => {
                return Verdict::Take(greater(ours.cmp(&theirs)), ChangeReason::HigherVersion);
            }
        })
    }

    fn plain_conflict(&self) -> Verdict {
        let has_both = self.ours.is_some() && self.theirs.is_some();
        Verdict::Conflict(if has_both {
            ConflictReason::BothChanged
        } else {
            ConflictReason::RemovedAndChanged
        })
    }
}

fn matches(a: Option<Held>, b: Option<Held>, compare: fn(Held, Held) -> bool) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| compare(a, b))
}

fn greater(ours_to_theirs: Ordering) -> Side {
    if ours_to_theirs.is_lt() { Side::Theirs } else { Side::Ours }
}
