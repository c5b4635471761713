//! Reads valid JSON straight into the tree.
//!
//! A first pass notes, sixteen bytes at a time, where blanks and strings can end. The second goes from one such place
//! to the next, and looks at few other bytes.

use std::num::NonZeroUsize;

use bumpalo::Bump;

use super::numbers;
use crate::base::limits::MAX_NESTING;
use crate::base::text::search::{Block, ByteSet, Places};
use crate::syntax::document::{Builder, Document, Value};

const BLANKS: ByteSet = ByteSet::new(b" \n\r\t");

/// `None` if the text is not JSON, has half of a character, or is nested too deeply. It does not say why.
pub fn read<'a>(text: &'a str, likely_count: usize, arena: &'a Bump) -> Option<Document<'a>> {
    let is_control = |bytes: Block| (bytes & Block::splat(!0x1f)).simd_eq(0);
    let tokens = Places::of(text, |bytes| !BLANKS.has(bytes));
    let stops = Places::of(text, |bytes| bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | is_control(bytes));
    let reader = Reader { text, tokens, stops, arena };
    let mut builder = Builder::with_capacity(likely_count);
    let end = reader.value(&mut builder, None, reader.tokens.next(0), 0)?;
    (reader.tokens.next(end) == text.len()).then(|| builder.finish())
}

/// Each method is given the offset at which its part starts, and returns the one after it. An offset that is passed
/// along stays in a register, which a field would not, and so does a result that cannot be zero.
struct Reader<'a> {
    text: &'a str,
    /// All but the blanks.
    tokens: Places,
    /// What cannot stand in a string as it is.
    stops: Places,
    /// Holds the strings that had escapes, which cannot point into the text.
    arena: &'a Bump,
}

type Key<'a> = Option<&'a str>;

impl<'a> Reader<'a> {
    /// Past the end it is zero, which JSON has nowhere.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn value(&self, tree: &mut Builder<'a>, key: Key<'a>, at: usize, depth: usize) -> Option<usize> {
        match self.byte(at) {
            b'"' => {
                let (text, end) = self.string(at)?;
                tree.push(key, Value::Text(text));
                Some(end)
            }
            b'{' | b'[' if depth < MAX_NESTING => Some(self.container(tree, key, at, depth + 1)?.get()),
            _ => Some(self.literal(tree, key, at)?.get()),
        }
    }

    #[inline(never)]
    fn literal(&self, tree: &mut Builder<'a>, key: Key<'a>, at: usize) -> Option<NonZeroUsize> {
        let (value, written) = match self.text.as_bytes().get(at..)? {
            [b't', b'r', b'u', b'e', ..] => (Value::Boolean(true), "true"),
            [b'f', b'a', b'l', b's', b'e', ..] => (Value::Boolean(false), "false"),
            [b'n', b'u', b'l', b'l', ..] => (Value::Null, "null"),
            _ => return NonZeroUsize::new(numbers::read(self.text, at, key, tree)?),
        };
        tree.push(key, value);
        NonZeroUsize::new(at + written.len())
    }

    #[inline(never)]
    fn container(
        &self,
        tree: &mut Builder<'a>,
        key: Key<'a>,
        at: usize,
        depth: usize,
    ) -> Option<NonZeroUsize> {
        let has_keys = self.byte(at) == b'{';
        let (kind, closing) = if has_keys { (Value::Object, b'}') } else { (Value::List, b']') };
        let container = tree.push(key, kind);
        let mut at = self.tokens.next(at + 1);
        if self.byte(at) != closing {
            loop {
                let (key, start) = if has_keys { self.key(at)? } else { (None, at) };
                at = self.value(tree, key, start, depth)?;
                if self.byte(at) != b',' {
                    at = self.tokens.next(at);
                    if self.byte(at) != b',' {
                        break;
                    }
                }
                at = self.tokens.next(at + 1);
            }
        }
        tree.close(container);
        NonZeroUsize::new(at + 1).filter(|_| self.byte(at) == closing)
    }

    /// With its colon, and the blanks up to the value.
    #[inline(always)]
    fn key(&self, at: usize) -> Option<(Key<'a>, usize)> {
        if self.byte(at) != b'"' {
            return None;
        }
        let (key, end) = self.string(at)?;
        let value = match self.text.as_bytes().get(end..)? {
            [b':', b' ', b'!'..=b'~', ..] => end + 2,
            [b':', b'!'..=b'~', ..] => end + 1,
            _ => {
                let colon = Some(self.tokens.next(end)).filter(|&colon| self.byte(colon) == b':')?;
                self.tokens.next(colon + 1)
            }
        };
        Some((Some(key), value))
    }

    #[inline(always)]
    fn string(&self, quote: usize) -> Option<(&'a str, usize)> {
        let stop = self.stops.next(quote + 1);
        if self.byte(stop) == b'"' {
            return Some((self.text.get(quote + 1..stop)?, stop + 1));
        }
        let end = self.end_of_escaped_string(stop);
        Some((self.unescape(quote, end)?, end))
    }

    #[inline(never)]
    fn end_of_escaped_string(&self, mut stop: usize) -> usize {
        while self.byte(stop) == b'\\' {
            stop = self.stops.next(stop + 2);
        }
        stop + 1
    }

    #[inline(never)]
    fn unescape(&self, start: usize, end: usize) -> Option<&'a str> {
        Some(self.arena.alloc_str(&serde_json::from_str::<String>(self.text.get(start..end)?).ok()?))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::syntax::json::written;

    /// The tolerant reader would cover for a refusal, so only a test of this one can see it.
    #[test]
    fn each_small_change_is_taken_or_refused_as_by_serde_json() {
        let long = "é".repeat(40) + &" ".repeat(70);
        let sound = format!(
            "{{\"a\" :\t[0.5,-2.5e3,true,false,null,{{}},[ ]],\r\n \"\\u00e9\\\"\":\"{long}\\\\\",{}\"\": {{\"b\":\"\"}} }}",
            " ".repeat(70)
        );
        // The tree does not tell 1 from 1.0.
        let compared = |text: String| serde_json_canonicalizer::pipe(&text).unwrap();
        for (at, old) in sound.char_indices() {
            let (before, after) = (&sound[..at], &sound[at + old.len_utf8()..]);
            let changes =
                "\0\n\u{b} \"\\,:[]{}+-.0e1é\u{7f}".chars().map(|new| format!("{before}{new}{after}"));
            for text in changes.chain([before.into(), format!("{before}{after}"), after.into()]) {
                let arena = Bump::new();
                let ours = read(&text, 0, &arena).map(|document| written(document.root().unwrap()));
                let theirs = serde_json::from_str::<Value>(&text).ok().map(|value| value.to_string());
                assert_eq!(ours.map(compared), theirs.map(compared), "{text}");
            }
        }
    }
}
