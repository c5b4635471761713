//! Guesses among many words, without a look at each.

use std::ops::Range;

use super::spelling::{self, Guess, LONGEST_WORD, MOST_SLIPS, letters_of};

/// Each slip multiplies the search by the size of the alphabet. Names in Latin letters stay well below
/// this; it bounds the time for a stranger's list with thousands of different letters in one place.
const MOST_STEPS: usize = 50_000;
/// Weighing a word that was found takes about as long as this many steps.
const STEPS_FOR_A_WORD: usize = 10;

#[derive(Clone)]
pub struct Dictionary {
    /// Of two words that are as near, the earlier one is the guess.
    words: Vec<String>,
    /// Sorted by their letters, so that the words with one beginning lie together, as under a node of a trie.
    forwards: Vec<Entry>,
    /// The same, with the letters reversed.
    backwards: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    letters: Vec<char>,
    position: usize,
}

impl Dictionary {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let words: Vec<String> = words.into_iter().map(str::to_owned).collect();
        Self { forwards: sorted(&words, letters_of), backwards: sorted(&words, reversed_letters_of), words }
    }

    /// What [`spelling::guess`] gives for all the words.
    pub fn guess(&self, written: &str) -> Option<Guess<'_>> {
        if written.len() > LONGEST_WORD {
            return None;
        }
        (0..=MOST_SLIPS).find_map(|slips| {
            let Search { mut found, steps, .. } = self.search(written, slips);
            found.sort_unstable();
            found.dedup();
            let guess = spelling::guess(written, found.into_iter().map(|at| self.words[at].as_str()))?;
            Some(Guess { is_sure: guess.is_sure && steps < MOST_STEPS, ..guess })
        })
    }

    /// Slips near the root of a trie are what make a search long. But either the last slip is in the
    /// second half of the word, or that half has none and can be read first.
    fn search(&self, written: &str, slips: usize) -> Search<'_> {
        let (letters, all) = (letters_of(written), 0..self.words.len());
        let half = letters.len() / 2;
        let mut longest_rest = [usize::MAX; MOST_SLIPS];
        longest_rest[0] = letters.len() - half;
        let mut search = Search { entries: &self.forwards, longest_rest, found: Vec::new(), steps: 0 };
        search.walk(all.clone(), 0, &letters, slips);
        // One more, for two letters that are swapped across the middle.
        (search.entries, search.longest_rest) = (&self.backwards, [half + 1; MOST_SLIPS]);
        search.walk(all, 0, &reversed_letters_of(written), slips);
        search
    }
}

fn reversed_letters_of(word: &str) -> Vec<char> {
    letters_of(word).into_iter().rev().collect()
}

fn sorted(words: &[String], letters_of: fn(&str) -> Vec<char>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = words
        .iter()
        .enumerate()
        .map(|(position, word)| Entry { letters: letters_of(word), position })
        .collect();
    entries.sort_by(|a, b| a.letters.cmp(&b.letters));
    entries
}

struct Search<'d> {
    entries: &'d [Entry],
    /// By the number of slips that are left after it: the most letters that may be unread at a slip.
    longest_rest: [usize; MOST_SLIPS],
    /// Positions of words.
    found: Vec<usize>,
    steps: usize,
}

impl Search<'_> {
    /// Finds the words of `node`, which share `depth` letters, that go on within `slips` of `rest`.
    fn walk(&mut self, node: Range<usize>, depth: usize, rest: &[char], slips: usize) {
        if node.is_empty() || self.steps >= MOST_STEPS {
            return;
        }
        self.steps += 1;
        if let [next, after @ ..] = rest {
            self.walk(self.child(&node, depth, Some(next)), depth + 1, after, slips);
        } else {
            let ending_here = &self.entries[self.child(&node, depth, None)];
            self.found
                .extend(ending_here.iter().take(MOST_STEPS / STEPS_FOR_A_WORD).map(|entry| entry.position));
            self.steps += ending_here.len() * STEPS_FOR_A_WORD;
        }
        let Some(slips) = slips.checked_sub(1).filter(|&left| rest.len() <= self.longest_rest[left]) else {
            return;
        };

        // The writer added a letter, or swapped two.
        if let [_, after @ ..] = rest {
            self.walk(node.clone(), depth, after, slips);
        }
        if let [second, first, after @ ..] = rest {
            let swapped = self.child(&self.child(&node, depth, Some(first)), depth + 1, Some(second));
            self.walk(swapped, depth + 2, after, slips);
        }
        // The writer left a letter out, or put another in its place.
        let mut others = self.child(&node, depth, None).end..node.end;
        while !others.is_empty() && self.steps < MOST_STEPS {
            let letter = self.entries[others.start].letters.get(depth);
            let child = self.child(&others, depth, letter);
            others.start = child.end;
            self.walk(child.clone(), depth + 1, rest, slips);
            if rest.first().is_some_and(|next| Some(next) != letter) {
                self.walk(child, depth + 1, &rest[1..], slips);
            }
        }
    }

    /// The words of `node` that go on with `letter`, or that end for `None`.
    fn child(&self, node: &Range<usize>, depth: usize, letter: Option<&char>) -> Range<usize> {
        let entries = &self.entries[node.clone()];
        let start = entries.partition_point(|entry| entry.letters.get(depth) < letter);
        let count = entries[start..].partition_point(|entry| entry.letters.get(depth) == letter);
        node.start + start..node.start + start + count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same words in each run.
    fn random_words(letters: &str, lengths: Range<usize>) -> impl Iterator<Item = String> {
        let letters: Vec<char> = letters.chars().collect();
        let mut state = 1_u64;
        let mut below = move |bound: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % bound
        };
        std::iter::repeat_with(move || {
            (0..lengths.start + below(lengths.len())).map(|_| letters[below(letters.len())]).collect()
        })
    }

    #[test]
    fn guesses_as_a_look_at_every_word_does() {
        for (letters, lengths) in [("ab", 0..12), ("abcA_é", 0..10), ("abc", 6..9), ("ab---", 0..24)] {
            let mut words = random_words(letters, lengths);
            for count in [0, 1, 5, 40, 200] {
                let known: Vec<String> = words.by_ref().take(count).collect();
                let known = || known.iter().map(String::as_str);
                let dictionary = Dictionary::new(known());
                for written in words.by_ref().take(400) {
                    assert_eq!(dictionary.guess(&written), spelling::guess(&written, known()), "{written}");
                }
            }
        }
    }

    #[test]
    fn a_search_among_many_names_is_short_and_whole() {
        let words: Vec<String> = random_words("abcdefghijklmnopqrstuvwxyz", 12..13).take(50_020).collect();
        let (absent, known) = words.split_at(20);
        let dictionary = Dictionary::new(known.iter().map(String::as_str));
        for written in absent {
            let steps = dictionary.search(written, MOST_SLIPS).steps;
            assert!(steps < 1000, "{steps}");
        }
        let last = known.last().unwrap().as_str();
        assert_eq!(dictionary.guess(&format!("00{}", &last[2..])).map(|guess| guess.word), Some(last));
    }
}
