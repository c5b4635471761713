//! The digits that an `f64` loses. They tell 9007199254740993 from 9007199254740992, and are only
//! looked at when two values are compared.

use super::NodeId;

/// In the order of the nodes, for each number that needs one: a text that tells it from others with the same `f64`.
pub type Digits = Vec<(NodeId, Box<str>)>;

pub fn digits_of(number: NodeId, digits: &Digits) -> Option<&str> {
    Some(&digits[digits.binary_search_by_key(&number, |(id, _)| *id).ok()?].1)
}
