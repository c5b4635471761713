use std::borrow::Cow;

use super::has_drive;
use crate::base::text::invisible::is_unprintable;
use crate::base::text::{has_pair, has_pair_apart};

const LONGEST_NAME_BYTES: usize = 255;

/// Why a relative path with `/` between its parts cannot be trusted to name one file in its folder.
#[derive(Debug, PartialEq)]
pub enum Hazard<'a> {
    Absolute,
    GoesUp,
    Unprintable(char),
    NameTooLong,
    /// The last three are refused or misread by Windows alone.
    ReservedCharacter(char),
    DeviceName(&'a str),
    TrailingDotOrSpace(&'a str),
    /// An empty or `.` part, which makes a second spelling of the same path.
    Untidy,
}

/// The gravest hazard in a path.
#[inline]
pub fn hazard(path: &str) -> Option<Hazard<'_>> {
    if is_plain(path) { None } else { find_hazard(path) }
}

#[inline(never)]
fn find_hazard(path: &str) -> Option<Hazard<'_>> {
    let parts = || path.split('/');
    let is_name = |part: &&str| !matches!(*part, "" | ".");
    if path.starts_with(['/', '\\']) || has_drive(path) {
        Some(Hazard::Absolute)
    } else if path.split(['/', '\\']).any(|part| part == "..") {
        Some(Hazard::GoesUp)
    } else if let Some(c) = path.chars().find(|&c| is_unprintable(c) && c != '\u{fe0f}') {
        Some(Hazard::Unprintable(c))
    } else if parts().any(|part| part.len() > LONGEST_NAME_BYTES) {
        Some(Hazard::NameTooLong)
    } else if let Some(c) = path.chars().find(|c| matches!(c, '<' | '>' | ':' | '"' | '|' | '?' | '*' | '\\'))
    {
        Some(Hazard::ReservedCharacter(c))
    } else if let Some(part) = parts().find(|part| is_device(part.as_bytes())) {
        Some(Hazard::DeviceName(part))
    } else if let Some(part) = parts().filter(is_name).find(|part| part.ends_with(['.', ' '])) {
        Some(Hazard::TrailingDotOrSpace(part))
    } else {
        parts().any(|part| !is_name(&part)).then_some(Hazard::Untidy)
    }
}

/// Clears most paths in a few vector operations.
#[inline(never)]
fn is_plain(path: &str) -> bool {
    let is_usual = |byte: u8| byte.is_ascii_alphanumeric() | (byte.wrapping_sub(b'-') < 3) | (byte == b'_');
    let bytes = path.as_bytes();
    // A device has three letters, and then a digit, a dot, a slash or nothing.
    let may_end_a_device = |byte: u8| matches!(byte, b'.'..=b'9');
    let has_a_device = || {
        let has_a_short_name = bytes.get(3).is_none_or(|&byte| may_end_a_device(byte))
            || matches!(bytes, [.., b'/', _, _, _])
            || has_pair_apart(path, 4, |before, byte| (before == b'/') & may_end_a_device(byte));
        let is_one_after = |slash: usize| is_device(&bytes[slash + 1..]);
        has_a_short_name && (is_device(bytes) || memchr::memchr_iter(b'/', bytes).any(is_one_after))
    };
    bytes.first().is_some_and(|&first| is_usual(first) && first != b'/')
        && !matches!(bytes.last(), Some(b'.' | b'/'))
        && bytes.len() <= LONGEST_NAME_BYTES
        && !has_pair(path, |before, byte| {
            !is_usual(byte) | (byte == b'/') & ((before == b'/') | (before == b'.'))
        })
        && !has_a_device()
}

/// Whether the first name in `path` is one that Windows takes for a device, whatever its extension.
#[inline]
fn is_device(path: &[u8]) -> bool {
    let Some((&[a, b, c], rest)) = path.split_first_chunk::<3>() else { return false };
    // The bit makes lower case of a letter, and a letter of nothing else.
    let rest = match (&[a | 0x20, b | 0x20, c | 0x20], rest) {
        (b"com" | b"lpt", [b'1'..=b'9', rest @ ..] | [0xc2, 0xb9 | 0xb2 | 0xb3, rest @ ..]) => rest,
        (b"con" | b"prn" | b"aux" | b"nul", _) => rest,
        _ => return false,
    };
    matches!(rest.trim_ascii_start(), [] | [b'.' | b'/', ..])
}

/// The same path with `/` for `\`, and without empty or `.` parts. A leading `/` stays.
pub fn tidy(path: &str) -> Cow<'_, str> {
    let is_odd =
        |before: u8, byte: u8| (byte == b'\\') | (byte == b'/') & ((before == b'/') | (before == b'.'));
    if !has_pair(path, is_odd) && !path.starts_with('\\') && !path.ends_with(['/', '.']) {
        return path.into();
    }
    let names: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    (root.to_owned() + &names.join("/")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hazards_are_found_at_any_offset() {
        for padding in 0..40 {
            let padded = |end: &str| format!("d{}/{end}", "x".repeat(padding));
            for harmless in ["console.js", "com10", ".github/a.yml", "résumé 2.md", "a..b", "null/b"] {
                assert_eq!(hazard(&padded(harmless)), None);
            }
            for (end, expected) in [
                ("../b", Hazard::GoesUp),
                ("a\u{2028}/../../x", Hazard::GoesUp),
                ("a\u{202e}b", Hazard::Unprintable('\u{202e}')),
                ("a:b", Hazard::ReservedCharacter(':')),
                ("NUL.tar.gz", Hazard::DeviceName("NUL.tar.gz")),
                ("com¹/b", Hazard::DeviceName("com¹")),
                ("a./b", Hazard::TrailingDotOrSpace("a.")),
                ("a ", Hazard::TrailingDotOrSpace("a ")),
                ("/b", Hazard::Untidy),
                ("b/", Hazard::Untidy),
            ] {
                assert_eq!(hazard(&padded(end)), Some(expected));
            }
        }
        assert_eq!(hazard("C:/x"), Some(Hazard::Absolute));
        assert_eq!(hazard("CON"), Some(Hazard::DeviceName("CON")));
    }
}
