//! Which entries a request asks for by name.

use super::words::{all, is_small_talk, telling, term};
use crate::base::index::Index;
use crate::base::paths::file_name;
use crate::base::text::unicode::lower_case;

/// Of "the NAME skill", so many words may be the name.
const MOST_WORDS: usize = 10;

pub struct Names {
    ids: Index<String>,
    gists: Index<String>,
    terms: Vec<Vec<u32>>,
}

impl Names {
    /// The name of a capability is its id without the publisher.
    pub fn new(ids: &[&str]) -> Self {
        let ids = Index::new(ids.iter().map(|id| lower_case(id)));
        let names = || ids.keys().iter().map(|id| file_name(id));
        let terms = names().map(|name| telling(name).into_iter().map(term).collect()).collect();
        Self { gists: Index::new(names().map(gist)), terms, ids }
    }

    pub fn terms(&self) -> &[Vec<u32>] {
        &self.terms
    }

    /// Puts those entries before all others, and before them one whose id is the whole request.
    pub fn raise_those_asked_for(&self, request: &str, scores: &mut [f32]) {
        let by_gist =
            phrases_in(request).into_iter().map(|phrase| gist(&phrase)).filter(|gist| !gist.is_empty());
        let mut asked: Vec<usize> =
            by_gist.flat_map(|gist| self.gists.find_all(&gist).collect::<Vec<_>>()).collect();
        asked.extend(ids_in(request).filter_map(|id| self.ids.find(&id.into())));
        asked.sort_unstable();
        asked.dedup();
        asked.into_iter().for_each(|entry| scores[entry] += 1.0);
        self.ids.find_all(&request.trim().to_owned()).for_each(|entry| scores[entry] += 2.0);
    }
}

/// The words that are written as only an id is: with a hyphen or a slash, or in backticks.
fn ids_in(request: &str) -> impl Iterator<Item = &str> {
    let words = request.split_whitespace().filter(|word| word.contains(['-', '/', '`']));
    words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
}

/// What else may be a name: the whole request, and what it calls a skill.
fn phrases_in(request: &str) -> Vec<String> {
    let mut names = vec![request.to_owned()];
    let words: Vec<&str> = all(request).collect();
    for (at, _) in words.iter().enumerate().filter(|(_, word)| **word == "skill") {
        let before = &words[at.saturating_sub(MOST_WORDS + 1)..at];
        let start = before.iter().rposition(|word| matches!(*word, "the" | "your" | "my" | "our"));
        names.extend(start.map(|start| before[start + 1..].join(" ")));
        if words.len() <= MOST_WORDS {
            names.push([&words[..at], &words[at + 1..]].concat().join(" "));
        }
    }
    names
}

/// A text without the words that people put around a name, unless it has no others.
fn gist(text: &str) -> String {
    let mut words = telling(text);
    if words.iter().any(|word| !is_small_talk(word)) {
        words.retain(|word| !is_small_talk(word));
    }
    if words.is_empty() { all(text).collect::<Vec<_>>().join(" ") } else { words.join(" ") }
}
