//! Replacements in a text. What they do not touch stays as it was written, to the last digit.

use crate::base::text::Span;

#[derive(Default)]
pub struct Edits(Vec<(Span, String)>);

impl Edits {
    pub fn replace(&mut self, span: Span, text: String) {
        self.0.push((span, text));
    }

    /// Of two that overlap, the first is made.
    pub fn apply(mut self, source: &str) -> String {
        self.0.sort_by_key(|(span, _)| span.start);
        let (mut edited, mut done) = (String::with_capacity(source.len()), 0);
        for (span, text) in self.0 {
            if span.start >= done {
                edited.extend([&source[done..span.start], &text]);
                done = span.end;
            }
        }
        edited + &source[done..]
    }
}
