//! Finds the nodes of a tree again in the valid JSON that it was read from.

use crate::base::text::{BOM, Span};
use crate::syntax::document::{Document, Node, Spans, Value};

pub fn of_valid(source: &str, document: &Document) -> Vec<Spans> {
    let at = if source.starts_with(BOM) { BOM.len() } else { 0 };
    let mut cursor =
        Cursor { bytes: source.as_bytes(), at, spans: Vec::with_capacity(document.node_count()) };
    document.root().into_iter().for_each(|root| cursor.node(root));
    cursor.spans
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
    spans: Vec<Spans>,
}

impl Cursor<'_> {
    fn node(&mut self, node: Node) {
        let key = node.key().map(|key| self.string(key));
        let value = match node.value() {
            Value::Text(text) => self.string(text),
            Value::List | Value::Object => self.bracket(),
            _ => self.token(|rest| rest.iter().take_while(|byte| !b" \n\r\t,]}".contains(byte)).count()),
        };
        self.spans.push(Spans::new(key, value));
        if node.is_list() || node.is_object() {
            node.all_children().for_each(|child| self.node(child));
            let end = self.bracket().end;
            self.spans[node.id().index()].extend_to(end);
        }
    }

    fn bracket(&mut self) -> Span {
        self.token(|_| 1)
    }

    fn string(&mut self, value: &str) -> Span {
        self.token(|rest| {
            let has_no_escapes = std::ptr::eq(value.as_ptr(), rest[1..].as_ptr());
            let mut length = if has_no_escapes { 1 + value.len() } else { 1 };
            while rest[length] != b'"' {
                length += if rest[length] == b'\\' { 2 } else { 1 };
            }
            length + 1
        })
    }

    /// Steps over separators, and then over a token whose length `measure` gives.
    fn token(&mut self, measure: impl Fn(&[u8]) -> usize) -> Span {
        let is_separator = |&&byte: &&u8| byte <= b' ' || byte == b',' || byte == b':';
        let start = self.at + self.bytes[self.at..].iter().take_while(is_separator).count();
        self.at = start + measure(&self.bytes[start..]);
        start..self.at
    }
}
