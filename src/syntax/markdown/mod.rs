//! The code and the links in a Markdown body.
//!
//! It follows CommonMark, and `tests.rs` holds it to pulldown-cmark, which is too slow to take its place. It departs from
//! that where authors expect otherwise and models read otherwise: a fence of Markdown may hold other fences, what stands
//! between HTML tags is Markdown too, and a row of a table stands alone.

mod blocks;
mod inline;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;

use crate::base::text::{Span, span_of};

pub struct Piece<'a> {
    pub kind: PieceKind<'a>,
    /// The code, or the target of the link.
    pub text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum PieceKind<'a> {
    /// A block of code. An indented one has no language.
    Fence {
        language: &'a str,
    },
    Code {
        ticks: usize,
    },
    Link,
}

pub struct Body<'a> {
    /// The whole file, which all spans refer to.
    pub source: &'a str,
    pub text: &'a str,
    /// In the order of the text.
    pub pieces: Vec<Piece<'a>>,
}

impl<'a> Body<'a> {
    pub fn read(source: &'a str, span: Span) -> Self {
        let text = &source[span];
        Self { source, text, pieces: blocks::read(text) }
    }

    pub fn span_of(&self, part: &str) -> Span {
        span_of(part, self.source)
    }

    /// The fence or the code span that a part of the text starts in.
    pub fn code_around(&self, part: &str) -> Option<&Piece<'a>> {
        let start = self.span_of(part).start;
        let after = self.pieces.partition_point(|piece| self.span_of(piece.text).start <= start);
        let piece = self.pieces[..after].last()?;
        (piece.kind != PieceKind::Link && start < self.span_of(piece.text).end).then_some(piece)
    }

    /// Each place where `needle` stands, with all that follows it.
    #[inline(never)]
    pub fn find(&self, needle: &str) -> Vec<&'a str> {
        memchr::memmem::find_iter(self.text.as_bytes(), needle).map(|at| &self.text[at..]).collect()
    }

    /// The text within a paragraph or two of a part.
    pub fn near(&self, part: &str) -> &'a str {
        const REACH: usize = 800;
        let at = span_of(part, self.text).start;
        &self.text[self.text.floor_char_boundary(at.saturating_sub(REACH))
            ..self.text.floor_char_boundary(at + REACH / 4)]
    }

    /// What stands before a part on its line, as far back as a sentence goes.
    pub fn before(&self, part: &str) -> &'a str {
        const SENTENCE: usize = 160;
        let end = span_of(part, self.text).start;
        let start = self.text.floor_char_boundary(end.saturating_sub(SENTENCE));
        self.text[start..end].rsplit(['\n', '\r']).next().unwrap_or_default()
    }
}
