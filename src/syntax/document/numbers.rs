//! The digits that an `f64` loses. They tell 9007199254740993 from 9007199254740992, and are only
//! looked at when two values are compared.

use std::cell::OnceCell;

use super::{Document, NodeId};

/// For each number, in the order of the nodes: a text that tells it from others with the same `f64`.
pub type Digits = Vec<(NodeId, Box<str>)>;

pub enum Numbers<'a> {
    Noted(Digits),
    /// The reader was too fast to see the digits, so they are found in the source on first use.
    Unseen {
        source: &'a str,
        find: fn(&str, &Document) -> Digits,
        found: OnceCell<Digits>,
    },
}

impl<'a> Document<'a> {
    pub fn find_digits_later(&mut self, source: &'a str, find: fn(&str, &Document) -> Digits) {
        self.numbers = Numbers::Unseen { source, find, found: OnceCell::new() };
    }

    pub(super) fn digits(&self, number: NodeId) -> &str {
        let digits = match &self.numbers {
            Numbers::Noted(digits) => digits,
            Numbers::Unseen { source, find, found } => found.get_or_init(|| find(source, self)),
        };
        digits_of(number, digits).unwrap_or_default()
    }
}

pub(super) fn digits_of(number: NodeId, digits: &Digits) -> Option<&str> {
    Some(&digits[digits.binary_search_by_key(&number, |(id, _)| *id).ok()?].1)
}
