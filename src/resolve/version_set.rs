//! Sets of the versions that a registry has, each known by its rank.
//!
//! npm's ranges are not intervals, since a prerelease matches only where it is named. The versions
//! are finite, so each range is tested on all of them and the search works on the results.

use std::cell::Cell;
use std::fmt;

thread_local! {
    /// pubgrub gives sets no context, and does not say how hard it has worked.
    static COMPARISONS: Cell<u64> = const { Cell::new(0) };
}

/// How often two sets have been compared on this thread. A search's time follows it.
pub fn comparisons() -> u64 {
    COMPARISONS.get()
}

fn count_comparison() {
    COMPARISONS.set(comparisons() + 1);
}

#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Ranks {
    words: Vec<u64>,
    /// Stands for every word after those, and so is never the last of them.
    rest: u64,
}

impl Ranks {
    pub fn of(ranks: impl Iterator<Item = usize>) -> Self {
        let mut words = Vec::new();
        for rank in ranks {
            words.resize(words.len().max(rank / 64 + 1), 0);
            words[rank / 64] |= 1 << (rank % 64);
        }
        Self { words, rest: 0 }
    }

    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(self.rest)
    }
}

impl pubgrub::VersionSet for Ranks {
    type V = usize;

    fn empty() -> Self {
        Self { words: Vec::new(), rest: 0 }
    }

    fn singleton(rank: usize) -> Self {
        Self::of([rank].into_iter())
    }

    fn complement(&self) -> Self {
        Self { words: self.words.iter().map(|word| !word).collect(), rest: !self.rest }
    }

    #[inline(never)]
    fn intersection(&self, other: &Self) -> Self {
        count_comparison();
        let rest = self.rest & other.rest;
        let mut words: Vec<u64> = (0..self.words.len().max(other.words.len()))
            .map(|index| self.word(index) & other.word(index))
            .collect();
        while words.pop_if(|word| *word == rest).is_some() {}
        Self { words, rest }
    }

    fn contains(&self, &rank: &usize) -> bool {
        self.word(rank / 64) >> (rank % 64) & 1 == 1
    }

    fn is_disjoint(&self, other: &Self) -> bool {
        count_comparison();
        (0..=self.words.len().max(other.words.len())).all(|index| self.word(index) & other.word(index) == 0)
    }

    fn subset_of(&self, other: &Self) -> bool {
        count_comparison();
        (0..=self.words.len().max(other.words.len())).all(|index| self.word(index) & !other.word(index) == 0)
    }
}

/// pubgrub asks for this. Our explanations do not use it.
impl fmt::Display for Ranks {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("some versions")
    }
}
