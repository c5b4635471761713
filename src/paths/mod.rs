//! Paths that a file names. They are judged as text, the same on every system.

mod clashes;
mod portability;

pub use clashes::{Clash, PathSet};
pub use portability::{Hazard, hazard, tidy};

/// The last part of a path or a URL.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// All before the last part, without the separator.
pub fn parent(path: &str) -> &str {
    path.bytes().rposition(|byte| byte == b'/' || byte == b'\\').map_or("", |separator| &path[..separator])
}

pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// Whether any byte and the one before it pass. It does not stop early, so the compiler can use SIMD.
#[inline]
pub fn has_pair(text: &str, passes: impl Fn(u8, u8) -> bool) -> bool {
    let any = |bytes: &[u8]| bytes.windows(2).fold(false, |any, pair| any | passes(pair[0], pair[1]));
    let bytes = text.as_bytes();
    match bytes.last_chunk::<17>() {
        Some(last) => bytes.array_windows::<17>().step_by(16).any(|window| any(window)) || any(last),
        None => any(bytes),
    }
}
