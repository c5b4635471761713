//! The pieces that messages are made of.

use std::fmt::Write;

use super::all_bytes;
use super::invisible::is_unprintable;
use super::secrets::mask;

const LONGEST_QUOTE: usize = 80;
/// A secret is masked before the text is cut, and this much of the text tells whether there is one.
const BYTES_SEARCHED: usize = 2048;

/// Text from a file in double quotes: short, on one line, with no secret and nothing that a terminal obeys.
#[inline(never)]
pub fn quote(text: &str) -> String {
    let text = &*mask(&text[..text.floor_char_boundary(BYTES_SEARCHED)]);
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("\"{}…\"", escape(&text[..cut])),
        None => format!("\"{}\"", escape(text)),
    }
}

/// Spells out each character that would not show as itself.
#[inline(never)]
pub fn escape(text: &str) -> String {
    if all_bytes(text, |byte| (b' '..=b'~').contains(&byte)) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => escaped += "\\n",
            '\r' => escaped += "\\r",
            '\t' => escaped += "\\t",
            _ if is_unprintable(c) => _ = write!(escaped, "\\u{{{:x}}}", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Names one character, by its code point unless it is plain to see.
#[inline(never)]
pub fn character(c: char) -> String {
    match c {
        ' ' => "a space".into(),
        '\t' => "a tab".into(),
        '\n' | '\r' => "a line break".into(),
        '"' => "a quotation mark".into(),
        '\\' => "a backslash".into(),
        _ if c.is_ascii_graphic() || c.is_alphanumeric() && !is_unprintable(c) => format!("\"{c}\""),
        _ => format!("the character U+{:04X}", u32::from(c)),
    }
}

/// `a, b or c`, with `conjunction` in the place of "or".
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    let words: Vec<_> = words.into_iter().collect();
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// `"a", "b" or "c"`.
pub fn any_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    join(words.into_iter().map(quote), "or")
}

/// `"a", "b" and "c"`.
pub fn all_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    join(words.into_iter().map(quote), "and")
}

/// `1 item`, `2 items`.
#[inline(never)]
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
