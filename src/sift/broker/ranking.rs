//! BM25 over names, keywords and descriptions.

use super::offer::Offer;
use super::words::stems;
use crate::base::index::{Index, sort_by_number, sort_by_text};

/// BM25's usual constants: how fast repeats stop counting, and how much a long text is marked down.
const K1: f32 = 1.2;
const B: f32 = 0.75;

/// How many words of a description one word counts as.
const NAME_WEIGHT: f32 = 3.0;
const KEYWORD_WEIGHT: f32 = 2.0;
/// How many words of the plan a word of the stack counts as.
const STACK_WEIGHT: f32 = 2.0;

/// An artifact that scores less than this share of the best is left out.
const LEAST_SHARE: f32 = 0.3;
/// Each word shared with the plan is one piece of evidence, and a prominent or repeated one is two.
const LEAST_EVIDENCE: f32 = 2.0;
/// For a plan this short, any evidence will do.
const SHORT_PLAN_WORDS: usize = 3;
/// A word that more than this share of the catalog has, such as "pattern", is half the evidence.
const COMMON_SHARE: f32 = 0.04;

pub struct Ranking {
    words: Index<String>,
    /// For each word, the artifacts that have it.
    postings: Vec<Vec<Posting>>,
    artifact_count: usize,
}

struct Posting {
    artifact: u32,
    /// The part of BM25 that does not depend on the plan.
    weight: f32,
    is_prominent: bool,
}

impl Ranking {
    pub fn new(offers: &[Offer]) -> Self {
        let documents: Vec<Vec<(String, f32)>> = offers.iter().map(weighted_words).collect();
        let length = |document: &Vec<(String, f32)>| document.iter().map(|(_, weight)| weight).sum::<f32>();
        let mean_length = documents.iter().map(length).sum::<f32>() / documents.len() as f32;
        let mut all = Vec::new();
        for (document, artifact) in documents.into_iter().zip(0..) {
            let damping = K1 * (1.0 - B + B * length(&document) / mean_length);
            let prominent = prominent_words(&offers[artifact as usize]);
            all.extend(document.into_iter().map(|(word, count)| {
                let is_prominent = prominent.contains(&word);
                (word, Posting { artifact, weight: count * (K1 + 1.0) / (count + damping), is_prominent })
            }));
        }
        sort_by_text(&mut all, |(word, _)| word);
        let (mut words, mut postings) = (Vec::<String>::new(), Vec::<Vec<Posting>>::new());
        for (word, posting) in all {
            match postings.last_mut().filter(|_| words.last() == Some(&word)) {
                Some(list) => list.push(posting),
                None => {
                    words.push(word);
                    postings.push(vec![posting]);
                }
            }
        }
        Self { words: Index::new(words), postings, artifact_count: offers.len() }
    }

    /// The wanted artifacts that have to do with the plan, the best first.
    pub fn search(&self, plan: &str, stack: &[String], is_wanted: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let query = tally([(plan, 1.0), (&stack.join(" "), STACK_WEIGHT)]);
        let mut scores = vec![0.0_f32; self.artifact_count];
        let mut evidence = vec![0.0_f32; self.artifact_count];
        for (word, count) in &query {
            let Some(postings) = self.words.find(word).map(|at| &self.postings[at]) else { continue };
            let (all, having) = (self.artifact_count as f32, postings.len() as f32);
            let rarity = (1.0 + (all - having + 0.5) / (having + 0.5)).ln();
            let is_common = having > (all * COMMON_SHARE).max(5.0);
            let telling = if is_common { 0.5 } else { 1.0 };
            for &Posting { artifact, weight, is_prominent } in postings {
                scores[artifact as usize] += rarity * weight * count.sqrt();
                evidence[artifact as usize] += telling * if is_prominent || *count > 1.0 { 2.0 } else { 1.0 };
            }
        }
        let needed = if query.len() <= SHORT_PLAN_WORDS { f32::MIN_POSITIVE } else { LEAST_EVIDENCE };
        let mut ranked: Vec<usize> =
            (0..self.artifact_count).filter(|&at| evidence[at] >= needed && is_wanted(at)).collect();
        let best = ranked.iter().map(|&at| scores[at]).fold(0.0, f32::max);
        ranked.retain(|&at| scores[at] >= best * LEAST_SHARE);
        // Positive floats are ordered as their bits are.
        sort_by_number(&mut ranked, |&at| u64::from(!scores[at].to_bits()));
        ranked
    }
}

/// The words that are enough alone to tie an artifact to a plan: a keyword, or half of its name.
fn prominent_words(offer: &Offer) -> Vec<String> {
    let name = stems(&offer.artifact.name);
    [if name.len() <= 2 { name } else { Vec::new() }, stems(&offer.keywords)].concat()
}

fn weighted_words(offer: &Offer) -> Vec<(String, f32)> {
    let Offer { artifact, keywords, more_text, .. } = offer;
    tally([
        (&artifact.name, NAME_WEIGHT),
        (keywords, KEYWORD_WEIGHT),
        (&artifact.summary, 1.0),
        (more_text, 1.0),
    ])
}

/// Each word once, with the sum of its weights.
fn tally<const N: usize>(texts: [(&str, f32); N]) -> Vec<(String, f32)> {
    let mut words = Vec::new();
    for (text, weight) in texts {
        words.extend(stems(text).into_iter().map(|word| (word, weight)));
    }
    sort_by_text(&mut words, |(word, _)| word);
    words.dedup_by(|(repeat, more), (word, weight)| {
        *weight += if repeat == word { *more } else { 0.0 };
        repeat == word
    });
    words
}
