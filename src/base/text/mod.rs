//! Plain text: positions in it, quoting it safely, and guessing what was meant.

pub mod conflict;
pub mod dictionary;
pub mod invisible;
pub mod lines;
pub mod phrase;
pub mod regex;
mod scan;
pub mod search;
pub mod secrets;
pub mod spelling;
pub mod tokens;
pub mod unicode;

pub use scan::{all_bytes, has_pair, has_pair_apart, same};

/// A stretch of text, in bytes.
pub type Span = std::ops::Range<usize>;

pub const BOM: &str = "\u{feff}";

/// Whether `text` can name a variable in a shell or in Python.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// Where `part`, which is a slice of `whole`, lies in it.
pub fn span_of(part: &str, whole: &str) -> Span {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// `text` as a JSON string, with its quotes.
pub fn json_string(text: &str) -> String {
    serde_json::to_string(text).expect("any string is JSON")
}

pub fn is_numeric(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
