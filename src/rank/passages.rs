//! The texts of a skill that a model makes vectors of.

use crate::base::text::span_of;
use crate::syntax::markdown::{Body, PieceKind};

/// A small model blurs a longer text. A passage ends with the word that reaches this many bytes.
const PASSAGE_BYTES: usize = 140;
/// The start of a skill says what it is for, and the rest how it is done.
const BODY_PASSAGES: usize = 8;
/// Anything longer is an address or a blob.
const LONGEST_WORD: usize = 40;

/// One line, with the name in it.
pub fn passage(name: &str, text: &str) -> String {
    let line = format!("{}: {text}", name.replace('-', " "));
    line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n"
}

/// Lines of the first prose of a body, without its blocks of code, its addresses and its markup.
pub fn of_body(name: &str, body: &str) -> String {
    let (mut prose, mut copied) = (String::new(), 0);
    for piece in Body::read(body, 0..body.len()).pieces {
        let span = span_of(piece.text, body);
        if !matches!(piece.kind, PieceKind::Code { .. }) && span.start >= copied {
            prose += &body[copied..span.start];
            copied = span.end;
        }
    }
    prose += &body[copied..];
    let mut words = prose
        .split(|c: char| c.is_whitespace() || "#*`|>[]()_".contains(c))
        .filter(|word| word.len() <= LONGEST_WORD && word.contains(char::is_alphanumeric));
    let mut passages = String::new();
    for _ in 0..BODY_PASSAGES {
        let mut text = String::new();
        while text.len() < PASSAGE_BYTES
            && let Some(word) = words.next()
        {
            text += word;
            text += " ";
        }
        if !text.is_empty() {
            passages += &passage(name, &text);
        }
    }
    passages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_prose_is_kept() {
        let body = "# Tables\n\n- Run `split` on [the page](https://example.com/a).\n\n```\nrm x\n```\nDone";
        assert_eq!(of_body("pdf-tables", body), "pdf tables: Tables Run split on the page Done\n");
        assert_eq!(of_body("a", &"word ".repeat(10_000)).lines().count(), BODY_PASSAGES);
    }
}
