//! The words of a text that can tell what it is about. The stemming and the list are for English.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxBuildHasher;

use crate::base::index::Index;
use crate::base::text::unicode::{lower_case, nfkc};

const FILLERS: &str = "\
    a about after again all also am an and any anyone are as at be been before being but by can could d \
    did didn do does doesn doing don down each even ever every everyone everything few for from get gets \
    getting got had has have he help her here him his how i if in into is isn it its just keep let like \
    ll m make many may me might more most much must my need never no nobody not now of off on once one \
    only or other our out over own please re really s same she should so some somebody someone something \
    still such t than that the their them then there these they this those through to too until up us \
    use used using ve very want was we were what when where whether which while who why will with \
    without won would yet you your";

/// What people say between requests. Beside other words these count, as in "fine tuning" and "time series".
const SMALL_TALK: &str = "\
    actually afraid afternoon agree agreed ah ahead almost already alright amazing answer anymore \
    anything anyway appreciate appreciated awesome bad beautiful best better bit brb brilliant busy bye \
    care carry catch cheers clear coffee continue cool correct course day done else enough evening \
    exactly excellent explain fair fantastic feel feeling finally fine finished forget friend fully fun \
    funny glad go going good goodbye gotcha great guess guys haha happy hear hello helped helpful helps \
    hey hi hm hmm hold honestly hope idea indeed info interesting issue job kidding know last later life \
    lol look looks lot love lovely lunch makes mate mean means meet mind minute minutes miss mistake \
    moment morning nah name neat nevermind next nice nicely night nope noted nothing oh ok okay oops \
    pardon perfect perfectly plan pleasure point pretty problem proceed question quite ready right said \
    saved saver say sec second see seems sense solved soon sorry sound sounds stop strange stuff super \
    sure sweet take talk tell thank thanks thing things think thx time today tomorrow totally trick \
    tried true try understand understood wait way week weekend weird welcome well wonder wonderful work \
    worked working works worries wow wrong yeah yep yes yesterday yo yup";

/// In lower case, and with one spelling for each accent and width.
pub fn plain(text: &str) -> String {
    if text.is_ascii() { lower_case(text) } else { lower_case(&nfkc(text)) }
}

/// The words of a plain text.
pub fn all(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    // The signs tell C++ and C# from C.
    for run in text.split(|c: char| !c.is_alphanumeric() && c != '+' && c != '#') {
        let mut rest = run.trim_start_matches(['+', '#']);
        while let Some(start) = (!rest.is_ascii()).then(|| rest.find(is_unspaced)).flatten() {
            let end = rest[start..].find(|c| !is_unspaced(c)).map_or(rest.len(), |length| start + length);
            words.extend(Some(&rest[..start]).filter(|word| !word.is_empty()));
            words.extend(pairs(&rest[start..end]));
            rest = &rest[end..];
        }
        words.extend(Some(rest).filter(|word| !word.is_empty()));
    }
    words
}

/// Chinese and Japanese put no space between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// Each two characters in a row, which most words of those languages are or hold. One that stands alone is a word too.
fn pairs(text: &str) -> impl Iterator<Item = &str> {
    const WIDTH: usize = '\u{3040}'.len_utf8();
    (0..(text.len() - WIDTH).max(1)).step_by(WIDTH).map(|at| &text[at..text.len().min(at + 2 * WIDTH)])
}

/// The same, but for fillers.
pub fn telling(text: &str) -> Vec<&str> {
    static KNOWN: LazyLock<Index<&str>> = LazyLock::new(|| Index::new(FILLERS.split(' ')));
    let mut words = all(text);
    words.retain(|word| !KNOWN.contains(word));
    words
}

pub fn is_small_talk(word: &&str) -> bool {
    static KNOWN: LazyLock<Index<&str>> = LazyLock::new(|| Index::new(SMALL_TALK.split(' ')));
    KNOWN.contains(word)
}

/// Stands for all the forms of a word.
pub fn term(word: &str) -> u32 {
    // Stemming takes most of the time of an index, and most words come again and again.
    const PLACES: usize = 1 << 14;
    thread_local!(static RECENT: Vec<Cell<(u64, u32)>> = vec![Cell::default(); PLACES]);
    let hash = FxBuildHasher.hash_one(word);
    RECENT.with(|recent| {
        let place = &recent[hash as usize % PLACES];
        if place.get().0 != hash {
            place
                .set((hash, FxBuildHasher.hash_one(&*Stemmer::create(Algorithm::English).stem(word)) as u32));
        }
        place.get().1
    })
}

/// How a skill uses one term. The counts stop at 255.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// In its name, keywords and description, by the weight of each.
    pub head: u8,
    pub body: u8,
}

/// The terms of a skill, sorted, each in the high half of a number that has its `Uses` in the low half. A query
/// searches each of these, so a catalog has no index to build beyond what is kept of each file.
#[derive(Default)]
pub struct Words(Vec<u64>);

impl Words {
    pub fn add(&mut self, text: &str, Uses { head, body }: Uses) {
        let uses = u64::from_le_bytes([head, body, 0, 0, 0, 0, 0, 0]);
        let text = plain(text);
        self.0.extend(telling(&text).into_iter().map(|word| u64::from(term(word)) << 32 | uses));
        self.settle();
    }

    /// Adds what `to_bytes` gave.
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.0.extend(bytes.as_chunks().0.iter().map(|&entry| u64::from_le_bytes(entry)));
        self.settle();
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|entry| entry.to_le_bytes()).collect()
    }

    pub fn find(&self, term: u32) -> Option<Uses> {
        let at = self.0.partition_point(|&entry| entry >> 32 < u64::from(term));
        self.0.get(at).filter(|&&entry| entry >> 32 == u64::from(term)).map(|&entry| uses_in(entry))
    }

    pub fn term_count(&self) -> usize {
        self.0.len()
    }

    /// Of the head, and of the body.
    pub fn lengths(&self) -> [f32; 2] {
        let add =
            |[head, body]: [f32; 2], uses: Uses| [head + f32::from(uses.head), body + f32::from(uses.body)];
        self.0.iter().map(|&entry| uses_in(entry)).fold([0.0; 2], add)
    }

    fn settle(&mut self) {
        self.0.sort_unstable();
        self.0.dedup_by(|repeat, kept| {
            let is_repeat = *repeat >> 32 == *kept >> 32;
            if is_repeat {
                let (mut sum, more) = (kept.to_le_bytes(), repeat.to_le_bytes());
                (0..4).for_each(|at| sum[at] = sum[at].saturating_add(more[at]));
                *kept = u64::from_le_bytes(sum);
            }
            is_repeat
        });
    }
}

fn uses_in(entry: u64) -> Uses {
    let [head, body, ..] = entry.to_le_bytes();
    Uses { head, body }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<u32> {
        telling(text).into_iter().map(term).collect()
    }

    #[test]
    fn forms_of_a_word_meet() {
        assert_eq!(terms("migrating the c++ tests"), terms("migration of a c++ test"));
        assert_ne!(terms("c#"), terms("c"));
    }

    #[test]
    fn counts_add_up_without_overflowing_into_each_other() {
        let (mut words, mut copy) = (Words::default(), Words::default());
        words.add(&"Tables ".repeat(300), Uses { head: 1, ..Uses::default() });
        words.add("table of a table", Uses { body: 1, ..Uses::default() });
        copy.add_bytes(&words.to_bytes());
        let Uses { head, body } = copy.find(term("table")).unwrap();
        assert_eq!((head, body, copy.term_count()), (255, 2, 1));
    }
}
