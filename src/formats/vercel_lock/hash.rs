//! The `computedHash` of a skill, as the `skills` CLI takes it, or as a server that it downloads from does.

use crate::base::Digest;
use crate::base::text::unicode::folded;

/// Paths from the folder of the skill, with their bytes.
pub type Files<'a> = Vec<(String, &'a [u8])>;

#[derive(Clone, Copy, PartialEq)]
pub enum Match {
    Exact,
    ButForLineEnds,
}

pub fn compare(mut files: Files, hash: &str) -> Option<Match> {
    files.sort_by_cached_key(|(path, _)| (collation_key(path), std::cmp::Reverse(path.clone())));
    // A server ends each path and each content with a zero byte.
    let is_it = |line_end| [&b""[..], b"\0"].iter().any(|end| hash_of(&files, end, line_end) == hash);
    if is_it(None) {
        Some(Match::Exact)
    } else {
        (is_it(Some("\n")) || is_it(Some("\r\n"))).then_some(Match::ButForLineEnds)
    }
}

/// The order of `localeCompare` in English, which goes by letters before it looks at their case or their accents.
fn collation_key(path: &str) -> (Vec<usize>, String) {
    const SIGNS: &str = r#" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$"#;
    let letters = if path.is_ascii() { path.to_ascii_lowercase() } else { folded(path) };
    let unaccented = letters.chars().filter(|c| !('\u{300}'..='\u{36f}').contains(c));
    (unaccented.map(|c| SIGNS.find(c).unwrap_or(SIGNS.len() + c as usize)).collect(), letters)
}

fn hash_of(files: &Files, end: &[u8], line_end: Option<&str>) -> String {
    let mut digest = Digest::default();
    for (path, bytes) in files {
        let text = line_end
            .and_then(|new| Some(str::from_utf8(bytes).ok()?.replace("\r\n", "\n").replace('\n', new)));
        for part in [path.as_bytes(), end, text.as_ref().map_or(bytes, String::as_bytes), end] {
            digest.update(part);
        }
    }
    digest.hex()
}
