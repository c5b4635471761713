//! How well each of some skills suits a request: by its words, and by meaning where there are vectors.
//!
//! The constants of this layer were chosen on all of `bench/plans/` but `held-out.json`, over 5 to 468 skills.

mod about;
mod bm25;
mod kin;
mod meaning;
mod names;
mod passages;
mod words;

pub use about::About;
use bm25::{Bm25, Clue, UNSEEN_ENTRIES};
use meaning::Meaning;
use names::Names;
pub use words::Words;

use crate::base::Misuse;

/// The share of words in a score that has meaning too.
const WORDS_SHARE: f32 = 0.4;
/// The least score of a best match, by words and with meaning. It rises with the log of the number of entries, as the
/// best of chance matches does.
const FLOORS: [f32; 2] = [0.17, 0.14];
const FLOOR_RISE: f32 = 0.02;
/// Other matches must reach this share of the best score.
const LEAST_SHARE: f32 = 0.4;
const MOST_MATCHES: usize = 20;
const MOST_WORDS_SHOWN: usize = 8;
/// Of a longer request, so many bytes at each end are ranked. What lies between is mostly pasted.
const REQUEST_END_BYTES: usize = 4000;

/// As much of a request as is worth ranking.
pub fn ranked_part(request: &str) -> String {
    let head = request.floor_char_boundary(REQUEST_END_BYTES);
    let tail = request.ceil_char_boundary(request.len().saturating_sub(REQUEST_END_BYTES));
    if tail > head { format!("{} {}", &request[..head], &request[tail..]) } else { request.into() }
}

pub struct Ranking {
    names: Names,
    words: Bm25,
    meaning: Option<Meaning>,
}

/// The scores of all entries for one request.
pub struct Scores {
    /// From 0 to 1, and then more for an entry that is asked for by name.
    all: Vec<f32>,
    clues: Vec<Clue>,
    floor: f32,
}

impl Ranking {
    /// Takes the id and the words of each entry.
    pub fn new<'a>(entries: impl Iterator<Item = (&'a str, Words)>) -> Self {
        let (ids, words): (Vec<&str>, Vec<Words>) = entries.unzip();
        Self { names: Names::new(&ids), words: Bm25::new(words), meaning: None }
    }

    /// The texts to make vectors of, a line each, with an empty line before those of each entry.
    pub fn texts<'a>(passages: impl Iterator<Item = &'a str>) -> String {
        passages.fold(meaning::BYSTANDERS.to_owned(), |all, own| all + "\n" + own)
    }

    /// Takes a vector for each line of `texts`, one after the other. From then on a request needs a vector too.
    pub fn set_vectors(&mut self, texts: &str, vectors: Vec<f32>) -> Result<(), Misuse> {
        self.meaning = Some(Meaning::new(texts, vectors)?);
        Ok(())
    }

    pub fn score(&self, request: &str, vector: Vec<f32>) -> Result<Scores, Misuse> {
        let request = words::plain(request);
        let words = words::telling(&request);
        let (mut all, clues) = self.words.score(&words, self.names.terms());
        if let Some(meaning) = self.meaning.as_ref().filter(|_| !words.iter().all(words::is_small_talk)) {
            for (score, likeness) in all.iter_mut().zip(meaning.likeness(vector)?) {
                *score = WORDS_SHARE * *score + (1.0 - WORDS_SHARE) * likeness;
            }
        }
        self.names.raise_those_asked_for(&request, &mut all);
        let floor = FLOORS[usize::from(self.meaning.is_some())]
            + FLOOR_RISE * (all.len() as f32 + UNSEEN_ENTRIES).ln();
        Ok(Scores { all, clues, floor })
    }
}

impl Scores {
    /// From 0 to 1.
    pub fn of(&self, entry: usize) -> f32 {
        self.all[entry].min(1.0)
    }

    /// Whether the request has the entry's name as a name, and not as any other words.
    pub fn is_asked_for(&self, entry: usize) -> bool {
        self.all[entry] >= 1.0
    }

    /// The wanted entries that have to do with the request, the best first.
    pub fn matches(&self, is_wanted: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let mut ranked: Vec<usize> = (0..self.all.len()).filter(|&entry| is_wanted(entry)).collect();
        let best = ranked.iter().map(|&entry| self.of(entry)).fold(0.0, f32::max);
        ranked.retain(|&entry| best >= self.floor && self.all[entry] >= best * LEAST_SHARE);
        ranked.sort_by(|&a, &b| self.all[b].total_cmp(&self.all[a]));
        ranked.truncate(MOST_MATCHES);
        ranked
    }

    /// The words of the request that an entry has, the most telling first. Those that it has only as kin follow.
    pub fn matched(&self, entry: usize) -> Vec<String> {
        let mut shared: Vec<_> =
            self.clues.iter().filter_map(|clue| Some((&clue.word, clue.gain_of(entry)?))).collect();
        shared
            .sort_by(|(_, a), (_, b)| a.kin.is_some().cmp(&b.kin.is_some()).then(b.size.total_cmp(&a.size)));
        let shown = shared.into_iter().take(MOST_WORDS_SHOWN);
        shown.map(|(word, gain)| gain.kin.map_or(word.clone(), |kin| format!("{word} (as {kin})"))).collect()
    }
}
