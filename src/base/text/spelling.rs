//! Guesses which known word was meant.

/// In bytes.
pub(super) const LONGEST_WORD: usize = 256;
pub(super) const MOST_SLIPS: usize = 2;
/// Words that differ over a longer stretch than this are not misspellings of each other.
const LONGEST_DIFFERENCE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess<'a> {
    pub word: &'a str,
    /// Nothing else is as close, and at most one slip of the hand lies between the two.
    pub is_sure: bool,
}

/// Looks at every word. A list that comes from a file can be long, and needs a `Dictionary`.
pub fn guess<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<Guess<'a>> {
    nearest(written, &mut known.into_iter())
}

#[inline(never)]
fn nearest<'a>(written: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<Guess<'a>> {
    if written.len() > LONGEST_WORD {
        return None;
    }
    let letters = letters_of(written);
    let mut best: Option<(usize, Guess)> = None;
    let own_set = set_of(written);
    // A slip takes away at most one letter, and brings at most one.
    let is_near = |word: &&str| {
        word.len().abs_diff(written.len()) <= 8
            && (own_set ^ set_of(word)).count_ones() as usize <= 2 * MOST_SLIPS
    };
    for word in known.filter(is_near) {
        let Some(slips) = slips_between(&letters, &letters_of(word)) else { continue };
        match &mut best {
            Some((fewest, _)) if slips > *fewest => {}
            Some((fewest, guess)) if slips == *fewest => guess.is_sure &= guess.word == word,
            _ => best = Some((slips, Guess { word, is_sure: slips == 0 || slips == 1 && word.len() >= 4 })),
        }
    }
    best.map(|(_, guess)| guess)
}

/// What is left of a word without its letter case and the marks between its parts.
pub(super) fn letters_of(word: &str) -> Vec<char> {
    let is_letter = |c: &char| !matches!(c, '-' | '_' | ':' | '$') && !c.is_whitespace();
    word.chars().filter(is_letter).map(|c| c.to_ascii_lowercase()).collect()
}

/// A bit for each ASCII letter that a word has, in either case.
fn set_of(word: &str) -> u32 {
    word.bytes().filter(u8::is_ascii_alphabetic).fold(0, |set, letter| set | 1 << (letter & 31))
}

/// The edits from one word to the other, if they are few for words of that length.
fn slips_between(a: &[char], b: &[char]) -> Option<usize> {
    let allowed = match a.len().max(b.len()) {
        0..=2 => 0,
        3..=6 => 1,
        _ => MOST_SLIPS,
    };
    let prefix = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[prefix..], &b[prefix..]);
    let suffix = a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[..a.len() - suffix], &b[..b.len() - suffix]);
    if a.len().abs_diff(b.len()) > allowed || a.len() > LONGEST_DIFFERENCE {
        return None;
    }
    let slips = strsim::osa_distance(&String::from_iter(a), &String::from_iter(b));
    (slips <= allowed).then_some(slips)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_sure_only_of_one_slip_with_no_other_candidate() {
        let known = ["license", "timeoutMs", "entry", "entries", "linux-x64", "id", "read", "real"];
        let guessed = |word| guess(word, known).map(|guess| (guess.word, guess.is_sure));
        assert_eq!(guessed("licence"), Some(("license", true)));
        assert_eq!(guessed("timeout_ms"), Some(("timeoutMs", true)));
        assert_eq!(guessed("enrty"), Some(("entry", true)));
        assert_eq!(guessed("ID"), Some(("id", true)));
        assert_eq!(guessed("linux-x86"), Some(("linux-x64", false)));
        assert_eq!(guessed("reap"), Some(("read", false)));
        assert_eq!(guessed("if"), None);
        assert_eq!(guessed("author"), None);
    }
}
