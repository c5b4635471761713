//! How well each artifact matches a plan: by BM25F over its head and its body, and by meaning where there are vectors.
//!
//! The constants were chosen on all of `bench/plans/` but `held-out.json`, over catalogs of 5 to 468 skills.

use std::cmp::Reverse;

use super::kin::kin_of;
use super::offer::Offer;
use super::words::{Uses, telling, term};
use crate::base::text::unicode::lower_case;
use crate::sift::protocol::SiftRequest;

/// BM25's constants: how fast repeats stop counting, and how much a long text is marked down.
const K1: f32 = 2.5;
const B: f32 = 0.8;
/// Of a word in the head, and of one in the body.
const WEIGHTS: [f32; 2] = [1.5, 0.5];
/// A text is not long only because the others are next to empty.
const LEAST_MEANS: [f32; 2] = [1.0, 100.0];
/// No number of uses in a body is worth more than this, so what a skill only mentions stays behind what it is about.
const BODY_CEILING: f32 = 6.0;
/// How many words of the plan a word of the stack counts as.
const STACK_WEIGHT: usize = 2;
/// What the kin of a word are worth beside the word itself.
const KIN_WEIGHT: f32 = 0.6;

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
const WORDS_SHARE: f32 = 0.4;
/// The least score of a best match, by words and with meaning. It rises with the log of the catalog's size,
/// as the best of chance matches does.
const FLOORS: [f32; 2] = [0.113, 0.115];
const FLOOR_RISES: [f32; 2] = [0.0115, 0.015];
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
    clues: Vec<Clue>,
    has_meaning: bool,
}

/// A word of the plan, or one of its kin.
struct Clue {
    word: String,
    /// Empty for the word itself.
    kin: &'static str,
    /// What it adds to each entry that has it, in their order.
    gains: Vec<(usize, f32, Uses)>,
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
        let plan = lower_case(&(request.intent.clone() + &stack));
        let written = telling(&plan);
        let mut terms: Vec<u64> =
            written.iter().zip(0..).map(|(word, at)| u64::from(term(word)) << 32 | at).collect();
        terms.sort_unstable();
        let size = self.entries.len();
        let rarity = |having: f32| (1.0 + (size as f32 - having + 0.5) / (having + 0.5)).ln();
        let surprise = self.term_count as f32 / (self.term_count as f32 + TELLING_SIZE);

        let (mut all, mut evidence, mut clues) = (vec![0.0_f32; size], vec![0; size], Vec::new());
        // For each entry, the last word of the plan that gave it evidence.
        let mut credited = vec![0; size];
        let (mut words, mut whole, mut unknown, mut chance) = (0, 0.0_f32, 0.0, 0.0);
        for forms in terms.chunk_by(|a, b| a >> 32 == b >> 32) {
            let (own, word, count) =
                ((forms[0] >> 32) as u32, written[forms[0] as u32 as usize], forms.len());
            let (kin, emphasis, mut is_known) = (kin_of(own), (count as f32).sqrt(), false);
            words += 1;
            for at in 0..=kin.len() {
                let other = if at == 0 { "" } else { kin[at - 1] };
                let mut gains = self.gains(offers, if at == 0 { own } else { term(other) });
                let weight = if at == 0 {
                    let weight = emphasis * rarity(gains.len() as f32);
                    whole += if gains.is_empty() { weight * surprise } else { weight };
                    weight
                } else {
                    // Most bodies have the terms of a trade, which tell by how few skills are about them.
                    let about = gains.iter().filter(|(.., uses)| uses.head > 0).count();
                    emphasis * rarity(about as f32) * KIN_WEIGHT / (kin.len() as f32).sqrt()
                };
                for (entry, gain, uses) in &mut gains {
                    *gain *= weight;
                    all[*entry] += *gain;
                    if uses.head == 0 {
                        // Any body has some words of a long plan, so only what an entry has beyond the usual counts.
                        chance += *gain / (size as f32 + SMALL_CATALOG);
                    }
                    if (at == 0 || uses.head > 0) && std::mem::replace(&mut credited[*entry], words) != words
                    {
                        evidence[*entry] += if at == 0 && (uses.prominent > 0 || count > 1) { 2 } else { 1 };
                    }
                }
                is_known |= !gains.is_empty();
                clues.push(Clue { word: word.into(), kin: other, gains });
            }
            unknown += if is_known { 0.0 } else { surprise };
        }

        let full = (whole * whole.min(FULL_PLAN_WORDS * rarity(0.0))).sqrt();
        let needed = if words <= SHORT_PLAN_WORDS { 1 } else { LEAST_EVIDENCE };
        for (entry, score) in all.iter_mut().enumerate() {
            let by_words = match evidence[entry] >= needed || !meaning.is_empty() && evidence[entry] > 0 {
                true => ((*score - chance) / full * (1.0 - unknown / words as f32)).clamp(0.0, 1.0),
                false => 0.0,
            };
            *score = meaning.get(entry).map_or(by_words, |likeness| {
                WORDS_SHARE * by_words + (1.0 - WORDS_SHARE) * likeness.clamp(0.0, 1.0)
            });
            if offers[self.entries[entry]].artifact.id.eq_ignore_ascii_case(request.intent.trim()) {
                *score = 1.0;
            }
        }
        Scores { all, clues, has_meaning: !meaning.is_empty() }
    }

    /// Each entry that has a term, with how much of it, from 0 to 1.
    fn gains(&self, offers: &[Offer], term: u32) -> Vec<(usize, f32, Uses)> {
        let mut gains = Vec::new();
        for (entry, (&at, worth)) in self.entries.iter().zip(&self.worth).enumerate() {
            let Some(uses) = offers[at].words.find(term) else { continue };
            let in_body = worth[1] * f32::from(uses.body);
            let frequency = worth[0] * f32::from(uses.head) + in_body / (1.0 + in_body / BODY_CEILING);
            gains.push((entry, frequency / (frequency + K1), uses));
        }
        gains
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
        ranked.sort_by_key(|&entry| Reverse(self.all[entry].to_bits()));
        ranked.truncate(MOST_MATCHES);
        ranked
    }

    /// The words of the plan that an entry has, the most telling first. Those that it has only as kin follow.
    pub fn matched(&self, entry: usize) -> Vec<String> {
        let gain = |clue: usize| {
            let gains = &self.clues[clue].gains;
            gains.binary_search_by_key(&entry, |&(entry, ..)| entry).map_or(0.0, |at| gains[at].1)
        };
        let mut shared: Vec<usize> = (0..self.clues.len()).filter(|&clue| gain(clue) > 0.0).collect();
        shared.sort_by_cached_key(|&clue| (!self.clues[clue].kin.is_empty(), Reverse(gain(clue).to_bits())));
        let mut shown: Vec<String> = Vec::new();
        for Clue { word, kin, .. } in shared.into_iter().map(|clue| &self.clues[clue]) {
            if shown.len() < MOST_WORDS_SHOWN
                && shown.iter().all(|other| other.split(' ').next() != Some(word))
            {
                shown.push(if kin.is_empty() { word.clone() } else { format!("{word} (as {kin})") });
            }
        }
        shown
    }
}
