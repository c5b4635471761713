//! What tells apart two numbers that round to one `f64`.

use super::spans;
use crate::syntax::document::{Digits, Document, Node, Value};

/// The same for 1.5, 1.50 and 15e-1.
pub fn significant_digits(written: &str, rounded: f64) -> Box<str> {
    let mantissa = written.split(['e', 'E']).next().unwrap_or(written).replace(['-', '.'], "");
    let digits = mantissa.trim_matches('0');
    // Out of its range, an `f64` does not even keep the exponent.
    if rounded.is_normal() || digits.is_empty() { digits } else { written }.into()
}

pub fn of_valid(source: &str, document: &Document) -> Digits {
    fn collect(node: Node, note: &mut dyn FnMut(Node, f64)) {
        match node.value() {
            Value::Number(number) => note(node, number),
            _ => node.all_children().for_each(|child| collect(child, note)),
        }
    }
    let (spans, mut digits) = (spans::of_valid(source, document), Digits::new());
    let mut note = |node: Node, number| {
        digits.push((node.id(), significant_digits(&source[spans[node.id().index()].value()], number)));
    };
    document.root().into_iter().for_each(|root| collect(root, &mut note));
    digits
}
