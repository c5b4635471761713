//! Searches long texts, sixteen bytes at a time.

pub use wide::u8x16 as Block;

use super::Span;

const WIDTH: usize = size_of::<Block>();

/// A search asks once in so many bytes whether it has found something.
const STRIDE: usize = 2 * WIDTH;

#[inline(always)]
fn blocks(bytes: &[u8; STRIDE]) -> [Block; 2] {
    let blocks = bytes.as_chunks().0;
    [Block::from_array(blocks[0]), Block::from_array(blocks[1])]
}

/// The place of the first byte that is not zero.
#[inline(always)]
fn first_set([low, high]: [Block; 2]) -> Option<usize> {
    let set = |block: Block| block.simd_ne(0).to_bitmask();
    (low | high).ne(&Block::splat(0)).then(|| (set(low) | set(high) << WIDTH).trailing_zeros() as usize)
}

/// Some of the bytes of a text, as one bit for each.
pub struct Places {
    bits: Vec<[u8; WIDTH / 8]>,
}

impl Places {
    /// The bytes that `picks` sets in its mask, and every offset past the end.
    #[inline(always)]
    pub fn of(text: &str, picks: impl Fn(Block) -> Block) -> Self {
        let (blocks, rest) = text.as_bytes().as_chunks();
        let picked = |block: &[u8; WIDTH]| picks(Block::from_array(*block)).to_bitmask() as u16;
        let mut last = [0; WIDTH];
        last[..rest.len()].copy_from_slice(rest);

        let mut bits = Vec::with_capacity(blocks.len() + 5);
        bits.extend(blocks.iter().map(|block| picked(block).to_le_bytes()));
        bits.extend([picked(&last) | !0 << rest.len(), !0, !0, !0, !0].map(u16::to_le_bytes));
        Self { bits }
    }

    /// The first from `at` on.
    #[inline(always)]
    pub fn next(&self, mut at: usize) -> usize {
        while let Some(word) = self.bits.as_flattened().get(at / 8..at / 8 + 8).and_then(<[u8]>::first_chunk)
        {
            let ahead = u64::from_le_bytes(*word) >> (at % 8);
            if ahead != 0 {
                return at + ahead.trailing_zeros() as usize;
            }
            // The shift has left at least so many bits.
            at += 56;
        }
        at
    }
}

/// Looks up the low half of each byte.
#[inline(always)]
fn look_up(table: Block, bytes: Block) -> Block {
    table.shuffle_zeroing(bytes & Block::splat(0xf))
}

/// Bytes, of which no two have the same low half.
pub struct ByteSet(Block);

impl ByteSet {
    pub const fn new(mut bytes: &[u8]) -> Self {
        // Each byte stands at the place that its low half gives. An empty place holds one that cannot lead there.
        const EMPTY: [u8; WIDTH] = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let mut table = EMPTY;
        while let [byte, rest @ ..] = bytes {
            let place = *byte as usize % WIDTH;
            assert!(table[place] == EMPTY[place], "two bytes have the same low half");
            (table[place], bytes) = (*byte, rest);
        }
        Self(Block::from_array(table))
    }

    #[inline(always)]
    pub fn has(&self, bytes: Block) -> Block {
        look_up(self.0, bytes).simd_eq(bytes)
    }
}

/// A few ASCII words of three bytes or more, to be found in any letter case.
pub struct WordSet {
    words: Vec<&'static str>,
    /// For each of the first bytes of a word and each letter, a bit for the words that have it there.
    starts: [[u8; 2 * WIDTH]; 3],
}

impl WordSet {
    pub fn new(words: Vec<&'static str>) -> Self {
        let mut starts = [[0; 2 * WIDTH]; 3];
        for (number, word) in words.iter().enumerate() {
            for (table, byte) in starts.iter_mut().zip(word.bytes()) {
                table[usize::from(byte) % (2 * WIDTH)] |= 1 << (number % 8);
            }
        }
        Self { words, starts }
    }

    /// From the left, and none that overlaps another.
    pub fn find_all(&self, text: &str) -> Vec<Span> {
        let (bytes, mut found, mut from) = (text.as_bytes(), Vec::new(), 0);
        while from < bytes.len() {
            let at = self.next_start(bytes, from);
            let is_there = |word: &&&str| {
                bytes.get(at..at + word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word.as_bytes()))
            };
            let word = self.words.iter().find(is_there);
            found.extend(word.map(|word| at..at + word.len()));
            from = at + word.map_or(1, |word| word.len());
        }
        found
    }

    /// The first place at which a word may start, or else the end. It is a small function, so that V8 is quick to optimise it.
    #[inline(never)]
    fn next_start(&self, bytes: &[u8], mut from: usize) -> usize {
        let [first, second, third] = self.starts.each_ref().map(blocks);
        while let Some(window) = bytes[from..].first_chunk::<{ WIDTH + 2 }>() {
            let at = |offset: usize, [low, high]: [Block; 2]| {
                // A letter has the same five low bits in both cases.
                let letters = Block::from_array(*window[offset..].first_chunk().unwrap_or(&[0; WIDTH]))
                    & Block::splat(31);
                low.shuffle_zeroing(letters) | high.shuffle_zeroing(letters ^ Block::splat(16))
            };
            let places = (at(0, first) & at(1, second) & at(2, third)).simd_ne(0).to_bitmask();
            if places != 0 {
                return from + places.trailing_zeros() as usize;
            }
            from += WIDTH;
        }
        let may_start = |three: &[u8]| {
            self.starts
                .iter()
                .zip(three)
                .fold(!0, |words, (table, byte)| words & table[usize::from(byte % 32)])
                != 0
        };
        bytes[from..].windows(3).position(may_start).map_or(bytes.len(), |at| from + at)
    }
}

/// What a search passes over: printable ASCII, line breaks and tabs, but for a few signs.
pub struct PlainBytes {
    /// For each low half, a bit for each high half with which it is not plain.
    others: [u8; WIDTH],
}

impl PlainBytes {
    /// The signs are ASCII.
    pub const fn except(mut signs: &[u8]) -> Self {
        const CONTROLS: u8 = 0b11;
        let mut others = [CONTROLS; WIDTH];
        (others[b'\n' as usize], others[b'\r' as usize], others[b'\t' as usize]) = (0b10, 0b10, 0b10);
        others[0xf] |= 1 << 7;
        while let [sign, rest @ ..] = signs {
            others[*sign as usize % WIDTH] |= 1 << (*sign >> 4);
            signs = rest;
        }
        Self { others }
    }

    /// The offset of the first other byte from `at` on.
    #[inline(always)]
    pub fn skip(&self, text: &str, mut at: usize) -> Option<usize> {
        // No low half is plain with a high half of 1, so that bit serves for all beyond ASCII.
        const HIGH_HALVES: [u8; WIDTH] = [1, 2, 4, 8, 16, 32, 64, 128, 2, 2, 2, 2, 2, 2, 2, 2];
        let picks = |bytes: Block| {
            look_up(Block::from_array(self.others), bytes)
                & Block::from_array(HIGH_HALVES).shuffle_zeroing(bytes >> 4)
        };
        let (strides, rest) = text.as_bytes().get(at..)?.as_chunks();
        for stride in strides {
            let [low, high] = blocks(stride);
            if let Some(found) = first_set([picks(low), picks(high)]) {
                return Some(at + found);
            }
            at += STRIDE;
        }
        let is_other =
            |&byte: &u8| self.others[usize::from(byte) % WIDTH] & HIGH_HALVES[usize::from(byte >> 4)] != 0;
        Some(at + rest.iter().position(is_other)?)
    }
}

/// Pairs of bytes, of which no two start with the same low half.
pub struct Pairs {
    firsts: ByteSet,
    seconds: Block,
}

impl Pairs {
    pub const fn new<const N: usize>(pairs: [&[u8; 2]; N]) -> Self {
        let (mut firsts, mut seconds, mut at) = ([0; N], [0; WIDTH], 0);
        while at < N {
            firsts[at] = pairs[at][0];
            seconds[firsts[at] as usize % WIDTH] = pairs[at][1];
            at += 1;
        }
        Self { firsts: ByteSet::new(&firsts), seconds: Block::from_array(seconds) }
    }

    /// The offset of the first pair from `at` on.
    #[inline(always)]
    pub fn find(&self, text: &str, mut at: usize) -> Option<usize> {
        let picks =
            |firsts, seconds| self.firsts.has(firsts) & look_up(self.seconds, firsts).simd_eq(seconds);
        let mut rest = text.as_bytes().get(at..)?;
        while let Some(both) = rest.first_chunk::<{ STRIDE + 1 }>() {
            let (firsts, seconds) = (blocks(both.first_chunk()?), blocks(both.last_chunk()?));
            if let Some(found) = first_set([picks(firsts[0], seconds[0]), picks(firsts[1], seconds[1])]) {
                return Some(at + found);
            }
            (at, rest) = (at + STRIDE, &rest[STRIDE..]);
        }
        let is_pair = |two: &[u8]| {
            let place = usize::from(two[0]) % WIDTH;
            *two == [self.firsts.0.as_array()[place], self.seconds.as_array()[place]]
        };
        Some(at + rest.windows(2).position(is_pair)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_is_found_at_any_place_in_any_case() {
        let words = WordSet::new(vec!["curl", "irm", "/dev/tcp/"]);
        for (word, before, after) in ["cURL", "irm", "/Dev/tcp/"]
            .into_iter()
            .flat_map(|word| (0..40).flat_map(move |at| [(word, at, 0), (word, at, 19)]))
        {
            let text = format!("{}{word}{}", "c".repeat(before), "é".repeat(after));
            assert_eq!(words.find_all(&text), vec![before..before + word.len(); 1], "{text}");
        }
        assert_eq!(words.find_all("sURL cur /dev/tcp/dev/tcp/ irmirm"), [9..18, 27..30, 30..33]);
    }

    #[test]
    fn each_character_is_seen_at_any_place_in_any_length() {
        const PLAIN: PlainBytes = PlainBytes::except(b"@\\|");
        const PAIRS: Pairs = Pairs::new([b"ab", b"\ta"]);
        for c in '\0'..='\u{100}' {
            let is_plain = matches!(c, ' '..='~' | '\n' | '\r' | '\t') && !"@\\|".contains(c);
            for (before, after) in (0..67).flat_map(|before| [0, 1, 32].map(|after| (before, after))) {
                let text = format!("{}{c}{}", "a".repeat(before), "a".repeat(after));
                assert_eq!(PLAIN.skip(&text, 0), (!is_plain).then_some(before));
                assert_eq!(PAIRS.find(&text, 0), text.find("ab").or(text.find("\ta")));
            }
        }
    }
}
