//! How well each artifact matches a plan: by BM25F over its head and its body, and by meaning where there are vectors.
//!
//! The constants were chosen on the tuning half of `bench/plans/`, over catalogs of 5 to 472 skills.

use super::offer::Offer;
use super::words::{Uses, telling, term};
use crate::base::index::sort_by_number;
use crate::sift::protocol::SiftRequest;

/// BM25's usual constants: how fast repeats stop counting, and how much a long text is marked down.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// Of a word in the head, and of one in the body.
const WEIGHTS: [f32; 2] = [1.5, 0.7];
/// A text is not long only because the others are next to empty.
const LEAST_MEANS: [f32; 2] = [1.0, 100.0];
/// No number of uses in a body is worth more than this, so what a skill only mentions stays behind what it is about.
const BODY_CEILING: f32 = 2.0;
/// How many words of the plan a word of the stack counts as.
const STACK_WEIGHT: usize = 2;

/// A plan is matched in full by all its words if it is no longer than this many rare ones. No skill has all the words
/// of a long plan, so beyond that the measure grows only with the root of the length.
const FULL_PLAN_WORDS: f32 = 2.0;
/// A word that no artifact has tells against a plan, the more so the more the catalog says. This many terms make it half.
const TELLING_SIZE: f32 = 3000.0;
/// Fewer artifacts than this do not show what is usual.
const SMALL_CATALOG: f32 = 10.0;
/// Each word shared with the plan is one piece of evidence, and a prominent or repeated one is two.
const LEAST_EVIDENCE: usize = 2;
/// For a plan this short, any evidence will do.
const SHORT_PLAN_WORDS: usize = 3;

/// The share of words in a score that has meaning too.
const WORDS_SHARE: f32 = 0.25;
/// The least score of a best match, by words and with meaning. It rises with the log of the catalog's size,
/// as the best of chance matches does.
const FLOORS: [f32; 2] = [0.14, 0.13];
const FLOOR_RISES: [f32; 2] = [0.005, 0.015];
/// Other matches must reach this share of that floor, and a share of the best score.
const FLOOR_SHARE: f32 = 0.7;
const LEAST_SHARES: [f32; 2] = [0.3, 0.55];
const MOST_MATCHES: usize = 20;
const MOST_WORDS_SHOWN: usize = 8;

pub struct Ranking {
    /// The position of one version of each artifact.
    pub entries: Vec<usize>,
    /// For each entry, what a use in the head and in the body is worth at its length.
    worth: Vec<[f32; 2]>,
    term_count: usize,
}

/// The scores of all entries for one plan.
pub struct Scores {
    pub all: Vec<f32>,
    /// The plan's words, each with what it adds to each entry that has it.
    words: Vec<(String, Vec<(usize, f32)>)>,
    has_meaning: bool,
}

impl Ranking {
    pub fn new(offers: &[Offer], entries: Vec<usize>) -> Self {
        let mut worth: Vec<[f32; 2]> = entries.iter().map(|&at| offers[at].words.lengths()).collect();
        for field in 0..2 {
            let mean = (worth.iter().map(|lengths| lengths[field]).sum::<f32>() / worth.len() as f32)
                .max(LEAST_MEANS[field]);
            worth.iter_mut().for_each(|own| own[field] = WEIGHTS[field] / (1.0 - B + B * own[field] / mean));
        }
        Self { term_count: entries.iter().map(|&at| offers[at].words.term_count()).sum(), entries, worth }
    }

    /// `meaning` has the likeness of each entry to the plan, or is empty.
    pub fn score(&self, offers: &[Offer], request: &SiftRequest, meaning: &[f32]) -> Scores {
        let stack = format!(" {}", request.stack.join(" ")).repeat(STACK_WEIGHT);
        let plan = (request.intent.clone() + &stack).to_lowercase();
        let written = telling(&plan);
        let mut terms: Vec<u64> =
            written.iter().zip(0..).map(|(word, at)| u64::from(term(word)) << 32 | at).collect();
        terms.sort_unstable();
        let size = self.entries.len();
        let rarity = |having: f32| (1.0 + (size as f32 - having + 0.5) / (having + 0.5)).ln();
        let surprise = self.term_count as f32 / (self.term_count as f32 + TELLING_SIZE);

        let (mut all, mut evidence, mut words) = (vec![0.0_f32; size], vec![0; size], Vec::new());
        let (mut whole, mut unknown, mut chance) = (0.0_f32, 0.0, 0.0);
        for forms in terms.chunk_by(|a, b| a >> 32 == b >> 32) {
            let (term, word, count) =
                ((forms[0] >> 32) as u32, written[forms[0] as u32 as usize], forms.len());
            let (mut in_passing, mut gains) = (0.0, Vec::new());
            for (entry, (&at, worth)) in self.entries.iter().zip(&self.worth).enumerate() {
                let Some(Uses { head, body, prominent }) = offers[at].words.find(term) else { continue };
                let in_body = worth[1] * f32::from(body);
                let frequency = worth[0] * f32::from(head) + in_body / (1.0 + in_body / BODY_CEILING);
                let gain = frequency / (frequency + K1);
                in_passing += if head == 0 { gain } else { 0.0 };
                evidence[entry] += if prominent > 0 || count > 1 { 2 } else { 1 };
                gains.push((entry, gain));
            }
            let weight = rarity(gains.len() as f32) * (count as f32).sqrt();
            // Any body has some words of a long plan, so only what an entry has beyond the usual counts.
            chance += weight * in_passing / (size as f32 + SMALL_CATALOG);
            whole += if gains.is_empty() { weight * surprise } else { weight };
            unknown += if gains.is_empty() { surprise } else { 0.0 };
            for (entry, gain) in &mut gains {
                *gain *= weight;
                all[*entry] += *gain;
            }
            words.push((word.to_owned(), gains));
        }

        let full = (whole * whole.min(FULL_PLAN_WORDS * rarity(0.0))).sqrt();
        let needed = if words.len() <= SHORT_PLAN_WORDS { 1 } else { LEAST_EVIDENCE };
        for (entry, score) in all.iter_mut().enumerate() {
            let by_words = match evidence[entry] >= needed || !meaning.is_empty() && evidence[entry] > 0 {
                true => ((*score - chance) / full * (1.0 - unknown / words.len() as f32)).clamp(0.0, 1.0),
                false => 0.0,
            };
            *score = meaning.get(entry).map_or(by_words, |likeness| {
                WORDS_SHARE * by_words + (1.0 - WORDS_SHARE) * likeness.clamp(0.0, 1.0)
            });
            if offers[self.entries[entry]].artifact.id.eq_ignore_ascii_case(request.intent.trim()) {
                *score = 1.0;
            }
        }
        Scores { all, words, has_meaning: !meaning.is_empty() }
    }
}

impl Scores {
    /// The wanted entries that have to do with the plan, the best first.
    pub fn matches(&self, is_wanted: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let mode = usize::from(self.has_meaning);
        let floor = FLOORS[mode] + FLOOR_RISES[mode] * (self.all.len() as f32).ln();
        let mut ranked: Vec<usize> = (0..self.all.len()).filter(|&entry| is_wanted(entry)).collect();
        let best = ranked.iter().map(|&entry| self.all[entry]).fold(0.0, f32::max);
        let least = (best * LEAST_SHARES[mode]).max(floor * FLOOR_SHARE);
        ranked.retain(|&entry| best >= floor && self.all[entry] >= least);
        // Positive floats are ordered as their bits are.
        sort_by_number(&mut ranked, |&entry| u64::from(!self.all[entry].to_bits()));
        ranked.truncate(MOST_MATCHES);
        ranked
    }

    /// The words of the plan that an entry has, the most telling first.
    pub fn matched(&self, entry: usize) -> Vec<String> {
        let gain = |word: usize| {
            let gains = &self.words[word].1;
            gains.binary_search_by_key(&entry, |&(entry, _)| entry).map_or(0.0, |at| gains[at].1)
        };
        let mut shared: Vec<usize> = (0..self.words.len()).filter(|&word| gain(word) > 0.0).collect();
        sort_by_number(&mut shared, |&word| u64::from(!gain(word).to_bits()));
        shared.into_iter().take(MOST_WORDS_SHOWN).map(|word| self.words[word].0.clone()).collect()
    }
}
