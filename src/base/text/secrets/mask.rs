//! Puts stars in the place of secrets, one for each byte, so that no offset moves.

use std::borrow::Cow;

use super::{settings, tokens, urls};
use crate::base::text::Span;

/// So many bytes of a secret in a row give it away, wherever they stand.
const PIECE: usize = size_of::<u64>();
/// Past this, the secrets of a document are masked only where they are recognised.
const MOST_PIECES: usize = 1 << 20;

/// Masks what can be told for a secret from this text alone.
pub fn mask(text: &str) -> Cow<'_, str> {
    Secrets::default().mask(text)
}

/// Masks a whole document, and so also where it repeats a secret without its name.
pub fn mask_document(source: &str) -> Cow<'_, str> {
    if recognised(source).is_empty() { source.into() } else { Secrets::of(source).mask(source) }
}

/// The same as [`mask`] for the value of a key.
pub fn mask_setting<'a>(name: &str, value: &'a str) -> Cow<'a, str> {
    if settings::is_secret_setting(name, value) { "*".repeat(value.len()).into() } else { mask(value) }
}

/// The secrets of one document. A message may quote a part of one, in another letter case and without its name, so
/// they are known by their pieces.
#[derive(Default)]
pub struct Secrets {
    /// Sorted.
    pieces: Vec<u64>,
}

impl Secrets {
    pub fn of(source: &str) -> Self {
        let is_telling = |piece: &u64| piece.to_be_bytes().iter().filter(|&&byte| byte == b'-').count() <= 3;
        let of_all = recognised(source).into_iter().flat_map(|span| pieces_of(&source[span]));
        let mut pieces: Vec<u64> = of_all.filter(is_telling).take(MOST_PIECES).collect();
        pieces.sort_unstable();
        Self { pieces }
    }

    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut masked = Cow::from(text);
        for span in self.find(text) {
            let star = |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { '*' };
            masked.to_mut().replace_range(span.clone(), &text[span].bytes().map(star).collect::<String>());
        }
        masked
    }

    /// What to mask, in order and apart.
    pub fn find(&self, text: &str) -> Vec<Span> {
        joined([recognised(text), self.echoes(text)].concat())
    }

    fn echoes(&self, text: &str) -> Vec<Span> {
        if self.pieces.is_empty() {
            return Vec::new();
        }
        let known = pieces_of(text).enumerate().filter(|(_, piece)| self.pieces.binary_search(piece).is_ok());
        let runs = joined(known.map(|(at, _)| at..at + PIECE).collect());
        let trim = |run: Span| {
            let run = &text[text.floor_char_boundary(run.start)..text.ceil_char_boundary(run.end)];
            crate::base::text::span_of(run.trim_matches(|c: char| c.is_ascii() && !c.is_alphanumeric()), text)
        };
        // Somebody's password is "password", and stars in our own sentence would tell that.
        let is_prose = |run: &Span| {
            text[..run.start].bytes().rev().take(PIECE).find(|byte| !byte.is_ascii_lowercase()) == Some(b' ')
                && text[run.clone()].bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ')
        };
        runs.into_iter().map(trim).filter(|run| !is_prose(run)).collect()
    }
}

fn recognised(text: &str) -> Vec<Span> {
    let tokens = tokens(text).map(|token| token.secret).collect();
    joined([tokens, urls::user_infos(text), settings::values(text)].concat())
}

/// Each run of [`PIECE`] bytes, in lower case and with a hyphen for any sign.
fn pieces_of(text: &str) -> impl Iterator<Item = u64> {
    let plain = |byte: u8| match byte.is_ascii() && !byte.is_ascii_alphanumeric() {
        true => b'-',
        false => byte.to_ascii_lowercase(),
    };
    text.as_bytes().array_windows::<PIECE>().map(move |piece| u64::from_be_bytes(piece.map(plain)))
}

fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}
