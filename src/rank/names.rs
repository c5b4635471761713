//! Which entries a request asks for by name.

use super::words::{all, is_small_talk, plain, telling, term};
use crate::base::index::Index;
use crate::base::paths::file_name;

/// Of "the NAME skill", so many words may be the name.
const MOST_WORDS: usize = 10;

/// After one of these a skill is one that exists, whatever article came earlier.
const POINTERS: [&str; 12] =
    ["the", "your", "my", "our", "that", "this", "use", "using", "with", "via", "through", "per"];

pub struct Names {
    ids: Index<String>,
    gists: Index<String>,
    terms: Vec<Vec<u32>>,
}

impl Names {
    /// The name of a capability is its id without the publisher.
    pub fn new(ids: &[&str]) -> Self {
        let ids = Index::new(ids.iter().map(|id| plain(id)));
        let names = || ids.keys().iter().map(|id| file_name(id));
        let terms = names().map(|name| telling(name).into_iter().map(term).collect()).collect();
        Self { gists: Index::new(names().map(gist)), terms, ids }
    }

    pub fn terms(&self) -> &[Vec<u32>] {
        &self.terms
    }

    /// Puts those entries before all others, and before them one whose id is the whole request or its command.
    pub fn raise_those_asked_for(&self, request: &str, scores: &mut [f32]) {
        let words: Vec<&str> = all(request);
        let mut asked = self.named(request);
        for at in (0..words.len()).filter(|&at| words[at] == "skill") {
            asked.extend(self.called_a_skill(&words[at.saturating_sub(MOST_WORDS)..at], &words[at + 1..]));
        }
        asked.extend(ids_in(request).filter_map(|id| self.ids.find(&id.into())));
        asked.sort_unstable();
        asked.dedup();
        asked.into_iter().for_each(|entry| scores[entry] += 1.0);
        let command = request.trim().strip_prefix('/').and_then(|rest| rest.split_whitespace().next());
        let command = command.map(|word| word.trim_end_matches(|c: char| !c.is_alphanumeric()));
        self.ids
            .find_all(&command.unwrap_or(request.trim()).to_owned())
            .for_each(|entry| scores[entry] += 2.0);
    }

    fn named(&self, text: &str) -> Vec<usize> {
        let gist = gist(text);
        self.gists.find_all(&gist).filter(|_| !gist.is_empty()).collect()
    }

    /// By the longest name just before the word "skill", or else just after it. "A pdf skill" is one to be written.
    fn called_a_skill(&self, before: &[&str], after: &[&str]) -> Vec<usize> {
        let ends = (0..before.len()).map(|start| &before[start..]);
        let starts = (1..=after.len().min(MOST_WORDS)).rev().map(|end| &after[..end]);
        let is_a_new_one = before
            .iter()
            .rev()
            .take_while(|word| !POINTERS.contains(word))
            .any(|word| matches!(*word, "a" | "an" | "new"));
        let mut found = ends.chain(starts).filter(|_| !is_a_new_one).map(|name| self.named(&name.join(" ")));
        found.find(|entries| !entries.is_empty()).unwrap_or_default()
    }
}

/// The words that are written as only an id is: with a hyphen or a slash inside, or in backticks. A path is none.
fn ids_in(request: &str) -> impl Iterator<Item = &str> {
    let words = request.split_whitespace().filter(|word| word.contains(['-', '/', '`']));
    words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/'))
}

/// A text without the words that people put around a name, unless it has no others.
fn gist(text: &str) -> String {
    let mut words = telling(text);
    words.retain(|word| !is_small_talk(word));
    if words.is_empty() { all(text).join(" ") } else { words.join(" ") }
}
