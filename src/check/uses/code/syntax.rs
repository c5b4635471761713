//! The few shapes of Python and JavaScript that are read from their tokens. A position past the end reads as nothing.

use super::lexer::{Kind, Token, add_tokens};

/// No more of one expression, or of one list, is looked at.
const MOST_PARTS: usize = 64;

pub struct Code<'a> {
    pub is_python: bool,
    pub tokens: Vec<Token<'a>>,
    /// The first token of each file, with its text.
    pub files: Vec<(usize, &'a str)>,
}

impl<'a> Code<'a> {
    pub fn new(is_python: bool, texts: &[&'a str]) -> Self {
        let mut code = Self { is_python, tokens: Vec::new(), files: Vec::new() };
        for text in texts {
            code.files.push((code.tokens.len(), text));
            add_tokens(text, is_python, &mut code.tokens);
        }
        code
    }

    /// The positions of a file's tokens.
    pub fn range_of(&self, file: usize) -> std::ops::Range<usize> {
        self.files[file].0..self.files.get(file + 1).map_or(self.tokens.len(), |next| next.0)
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::Newline, |token| token.kind)
    }

    /// A name or a sign. A string is neither.
    #[inline(never)]
    pub fn word(&self, at: usize) -> &'a str {
        if matches!(self.kind(at), Kind::Text | Kind::Newline) { "" } else { self.tokens[at].text }
    }

    pub fn before(&self, at: usize, distance: usize) -> &'a str {
        self.word(at.wrapping_sub(distance))
    }

    pub fn string(&self, at: usize) -> Option<&'a str> {
        (self.kind(at) == Kind::Text).then(|| self.tokens[at].text)
    }

    /// The position after a token, with all that it encloses.
    pub fn after(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(at, |token| token.last) + 1
    }

    /// The name before the dot that stands before a name. Of `require("a").b` it is `a`.
    pub fn receiver(&self, at: usize) -> Option<&'a str> {
        let module = || self.string(at.wrapping_sub(3)).filter(|_| self.before(at, 2) == ")");
        (self.before(at, 1) == ".")
            .then(|| module().map_or(self.before(at, 2), |name| name.trim_start_matches("node:")))
    }

    /// The tokens of the expression at `start`, without those in its brackets.
    #[inline(never)]
    pub fn expression(&self, start: usize) -> Vec<usize> {
        let goes_on = |&at: &usize| {
            !matches!(self.kind(at), Kind::Close | Kind::Newline)
                && !matches!(self.word(at), "," | ";" | "const" | "let" | "var" | "return" | "for")
                && (self.is_python || !matches!(self.word(at), "if" | "function") || at == start)
        };
        std::iter::successors(Some(start), |&at| Some(self.after(at)))
            .take_while(goes_on)
            .take(MOST_PARTS)
            .collect()
    }

    /// Where each item starts, in the brackets that open at `open`.
    #[inline(never)]
    pub fn items(&self, open: usize) -> Vec<usize> {
        let parts = std::iter::successors(Some(open + 1), |&at| Some(self.after(at)));
        let parts = parts.take_while(|&at| at + 1 < self.after(open)).take(MOST_PARTS * 4);
        parts.filter(|&at| at == open + 1 || self.before(at, 1) == ",").take(MOST_PARTS).collect()
    }

    /// The value that a call gives by this name, or an object has under it.
    pub fn named(&self, open: usize, name: &str) -> Option<usize> {
        self.items(open).into_iter().find(|&item| self.word(item) == name).and_then(|item| {
            match self.word(item + 1) {
                "=" | ":" => Some(item + 2),
                _ => (self.word(open) == "{").then_some(item),
            }
        })
    }

    /// The argument of a call, by its name or else by its position.
    pub fn argument(&self, open: usize, position: usize, name: &str) -> Option<usize> {
        let by_position =
            || self.items(open).get(position).copied().filter(|&item| self.word(item + 1) != "=");
        self.named(open, name).filter(|_| !name.is_empty()).or_else(by_position)
    }

    /// Where each value starts that an expression may have, as in `a or b` and `c ? a : b`.
    pub fn alternatives(&self, start: usize) -> Vec<usize> {
        let (mut starts, mut is_in_condition, mut branch) = (vec![start], false, 0);
        for at in self.expression(start) {
            match self.word(at) {
                "if" => is_in_condition = true,
                "?" => starts.truncate(branch),
                "or" | "||" | "??" if !is_in_condition => starts.push(at + 1),
                "=" => break,
                _ => {}
            }
            if matches!((self.word(at), self.is_python), ("else", true) | ("?" | ":", false)) {
                (is_in_condition, branch) = (false, starts.len());
                starts.push(at + 1);
            }
        }
        starts
    }
}
