//! Plain text: positions in it, quoting it safely, and guessing what was meant.

pub mod invisible;
pub mod lines;
pub mod phrase;
pub mod spelling;

/// A stretch of text, in bytes.
pub type Span = std::ops::Range<usize>;

pub const BOM: &str = "\u{feff}";

/// Whether `text` can name a variable in a shell or in Python.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// Whether every byte passes. It does not stop early, which lets the compiler use SIMD.
#[inline]
pub fn all_bytes(text: &str, passes: impl Fn(u8) -> bool) -> bool {
    let all = |bytes: &[u8]| bytes.iter().fold(true, |all, &byte| all & passes(byte));
    match text.as_bytes().last_chunk::<16>() {
        Some(last) => text.as_bytes().as_chunks::<16>().0.iter().all(|chunk| all(chunk)) && all(last),
        None => all(text.as_bytes()),
    }
}

/// Where `part`, which is a slice of `whole`, lies in it.
pub fn span_of(part: &str, whole: &str) -> Span {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
