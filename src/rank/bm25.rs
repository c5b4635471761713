//! Scores by words: BM25F over the head of each entry, which is its name and description, and over its body.

use super::kin::kin_of;
use super::words::{Uses, Words, is_small_talk, term};

/// How much a long text is marked down, which is BM25's `b`.
const B: f32 = 0.8;
/// A text is not long only because the others are next to empty. Of the head, and of the body.
const LEAST_MEANS: [f32; 2] = [1.0, 100.0];
/// No number of uses in a body is worth more than this many in a head. `BODY_HALF` uses are worth half of that.
const BODY_CEILING: f32 = 1.5;
const BODY_HALF: f32 = 12.0;
/// A body that has a word this often makes it half as common as a head that has it.
const MENTIONS_HALF: f32 = 2.0;
/// What the kin of a word are worth beside the word itself.
const KIN_WEIGHT: f32 = 0.8;
/// The share of its own gain by which a use in a head stays ahead of all other uses.
const HEAD_START: f32 = 0.05;
/// What a name gains, for its rarity among names, if the request has all its words.
const NAME_WEIGHT: f32 = 0.3;
/// A word that no entry has tells against a request, the more so the more the entries say. This many terms make it half.
const TELLING_SIZE: f32 = 3000.0;
/// A few entries do not show what is usual, so rarity is judged as if there were so many more.
pub const UNSEEN_ENTRIES: f32 = 5.0;

pub struct Bm25 {
    entries: Vec<Words>,
    /// For each entry, the lengths of its head and of its body against the usual ones.
    lengths: Vec<[f32; 2]>,
    /// From 0 to 1, how much a word tells that no entry has.
    surprise: f32,
}

/// A word of the request, and what it gives each entry that has it, in their order.
pub struct Clue {
    pub word: String,
    gains: Vec<(usize, Gain)>,
}

#[derive(Clone, Copy, Default)]
pub struct Gain {
    pub size: f32,
    /// The word that the entry has instead.
    pub kin: Option<&'static str>,
}

impl Clue {
    pub fn gain_of(&self, entry: usize) -> Option<Gain> {
        self.gains.binary_search_by_key(&entry, |&(entry, _)| entry).ok().map(|at| self.gains[at].1)
    }
}

impl Bm25 {
    pub fn new(entries: Vec<Words>) -> Self {
        let mut lengths: Vec<[f32; 2]> = entries.iter().map(Words::lengths).collect();
        for (field, least) in LEAST_MEANS.into_iter().enumerate() {
            let mean = (lengths.iter().map(|own| own[field]).sum::<f32>() / lengths.len() as f32).max(least);
            lengths.iter_mut().for_each(|own| own[field] = 1.0 - B + B * own[field] / mean);
        }
        let terms = entries.iter().map(Words::term_count).sum::<usize>() as f32;
        Self { entries, lengths, surprise: terms / (terms + TELLING_SIZE) }
    }

    /// The score of each entry, from 0 to below 1. `names` has the terms of the name of each.
    pub fn score(&self, request: &[&str], names: &[Vec<u32>]) -> (Vec<f32>, Vec<Clue>) {
        let mut terms: Vec<(u32, &str)> = request.iter().map(|&word| (term(word), word)).collect();
        terms.sort_by_key(|&(term, _)| term);
        let (mut scores, mut clues, mut whole) = (vec![0.0; self.entries.len()], Vec::new(), 0.0);
        for forms in terms.chunk_by(|a, b| a.0 == b.0) {
            let (mut gains, rarity) = self.gains(forms[0].0);
            let weight = rarity * (forms.len() as f32).sqrt();
            for (entry, gain) in &mut gains {
                gain.size *= weight;
                scores[*entry] += gain.size;
            }
            whole += if gains.is_empty() { weight * self.surprise } else { weight };
            clues.push(Clue { word: forms[0].1.into(), gains });
        }
        if self.is_only_chat(&clues) {
            return (vec![0.0; scores.len()], Vec::new());
        }
        self.add_names(&terms, names, &mut scores);

        // No entry has all the words of a long request, so beyond one rare word the measure grows only with a root.
        let measure = (whole * whole.min(self.rarity(0.0))).sqrt();
        let unknown = clues.iter().filter(|clue| clue.gains.is_empty()).count() as f32 / clues.len() as f32;
        for score in &mut scores {
            let share = *score / measure * (1.0 - self.surprise * unknown);
            // Unlike a clamp, this makes no ties.
            *score = share / (1.0 + share * share).sqrt();
        }
        (scores, clues)
    }

    /// One other word amid small talk, as in "good point", makes a request only if some entry is about it.
    fn is_only_chat(&self, clues: &[Clue]) -> bool {
        let others: Vec<&Clue> = clues.iter().filter(|clue| !is_small_talk(&clue.word.as_str())).collect();
        let is_about = |word: &str| self.uses(term(word)).iter().any(|(_, uses, _)| uses.head > 0);
        match others[..] {
            [Clue { word, .. }] if clues.len() > 1 => {
                !is_about(word) && !kin_of(term(word)).into_iter().any(is_about)
            }
            _ => others.iter().all(|clue| clue.gains.is_empty()),
        }
    }

    fn add_names(&self, request: &[(u32, &str)], names: &[Vec<u32>], scores: &mut [f32]) {
        let is_in_request = |term: &u32| request.binary_search_by_key(term, |&(term, _)| term).is_ok();
        let mut shared: Vec<u32> = names.iter().flatten().copied().filter(is_in_request).collect();
        shared.sort_unstable();
        let rarity = |term: &u32| {
            let count =
                shared.partition_point(|other| other <= term) - shared.partition_point(|other| other < term);
            self.rarity(count as f32)
        };
        for (score, name) in scores.iter_mut().zip(names).filter(|(_, name)| name.iter().all(is_in_request)) {
            *score += NAME_WEIGHT * name.iter().map(rarity).sum::<f32>();
        }
    }

    /// How much each entry has of a term or its kin, and how rare the term is. An entry with the term in its head gains
    /// more than any that has it in its body, or has only its kin.
    fn gains(&self, own: u32) -> (Vec<(usize, Gain)>, f32) {
        let uses = self.uses(own);
        let commonness = |Uses { head, body }: Uses| match head {
            0 => f32::from(body) / (f32::from(body) + MENTIONS_HALF),
            _ => 1.0,
        };
        let rarity = self.rarity(uses.iter().map(|&(_, uses, _)| commonness(uses)).sum());

        let mut gains = vec![Gain::default(); self.entries.len()];
        for kin in kin_of(own) {
            let uses = self.uses(term(kin));
            // Most bodies have the terms of a trade, which tell by how few entries are about them.
            let about = uses.iter().filter(|(_, uses, _)| uses.head > 0).count();
            let weight = KIN_WEIGHT * (self.rarity(about as f32) / rarity).min(1.0);
            for (entry, _, frequency) in uses {
                let (gain, more) = (&mut gains[entry], weight * frequency);
                gain.kin = if more > gain.size { Some(kin) } else { gain.kin };
                gain.size += more * (1.0 - gain.size);
            }
        }
        let mut heads = Vec::new();
        for (entry, uses, frequency) in uses {
            let size = std::mem::take(&mut gains[entry]).size.max(frequency);
            match uses.head {
                0 => gains[entry].size = size,
                _ => heads.push((entry, frequency)),
            }
        }
        let best_other = gains.iter().map(|gain| gain.size).fold(0.0, f32::max);
        for (entry, frequency) in heads {
            gains[entry].size = frequency.max(best_other) + HEAD_START * frequency;
        }
        (gains.into_iter().enumerate().filter(|(_, gain)| gain.size > 0.0).collect(), rarity)
    }

    /// Each entry that has a term, with its frequency there, from 0 to 1.
    fn uses(&self, term: u32) -> Vec<(usize, Uses, f32)> {
        let of_entry = |(entry, words): (usize, &Words)| {
            let (uses, [head, body]) = (words.find(term)?, self.lengths[entry]);
            let in_body = f32::from(uses.body) / body;
            let frequency = f32::from(uses.head) / head + BODY_CEILING * in_body / (in_body + BODY_HALF);
            Some((entry, uses, frequency / (frequency + 1.0)))
        };
        self.entries.iter().enumerate().filter_map(of_entry).collect()
    }

    /// BM25's inverse document frequency.
    fn rarity(&self, having: f32) -> f32 {
        (1.0 + (self.entries.len() as f32 + UNSEEN_ENTRIES - having + 0.5) / (having + 0.5)).ln()
    }
}
