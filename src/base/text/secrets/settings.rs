//! Values that are secret because of the name that they are given under.

use std::sync::LazyLock;

use memchr::{memchr2_iter, memmem};

use crate::base::text::{Span, is_identifier, span_of};

const SHORTEST_VALUE: usize = 8;
const LONGEST_NAME: usize = 64;
static DASHES: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("--"));
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Whether a variable, a header or a query parameter is named as one that holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    const KEYS: [&str; 5] = ["api_key", "access_key", "secret_key", "private_key", "subscription_key"];
    const ENDS: [&str; 5] = ["apikey", "token", "secret", "password", "passwd"];
    let name = name.to_ascii_lowercase().replace('-', "_");
    let is_public = name.contains("public") || name.contains("publishable");
    !is_public && (name == "authorization" || KEYS.iter().chain(&ENDS).any(|end| name.ends_with(end)))
}

pub(super) fn is_secret_parameter(name: &str) -> bool {
    is_secret_name(name) || matches!(name, "key" | "auth" | "sig")
}

/// Whether a value only shows where a secret would go.
pub fn is_placeholder(value: &str) -> bool {
    const WORDS: [&str; 9] =
        ["your", "xxx", "...", "example", "placeholder", "changeme", "replace", "here", "op://"];
    let lower = value.to_ascii_lowercase();
    value.contains(['$', '<', '{', '[', '*']) || WORDS.iter().any(|word| lower.contains(word))
}

/// Whether to mask a value that a reader has found under this name. An agent spec has the name `credential`.
pub(super) fn is_secret_setting(name: &str, value: &str) -> bool {
    value.len() >= SHORTEST_VALUE && !is_reference(value) && (is_secret_name(name) || name == "credential")
}

pub(super) fn is_reference(value: &str) -> bool {
    value.contains("${") || value.contains("{{") || value.strip_prefix('$').is_some_and(is_identifier)
}

/// The values in `NAME=value`, `"name": "value"`, `?name=value` and `--name value`, in a text of any syntax.
pub(super) fn values(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    // No value is looked through twice, however many separators it holds.
    let mut floor = 0;
    for separator in memchr2_iter(b':', b'=', text.as_bytes()) {
        if separator >= floor
            && let Some((value, is_secret)) = assigned(text, separator)
        {
            floor = span_of(value, text).end;
            found.extend(is_secret.then(|| span_of(value, text)));
        }
    }
    floor = 0;
    for dashes in DASHES.find_iter(text.as_bytes()) {
        if dashes >= floor
            && text.as_bytes().get(dashes + 2).is_some_and(u8::is_ascii_alphabetic)
            && let Some((value, is_secret)) = argument(&text[dashes + 2..])
        {
            floor = span_of(value, text).end;
            found.extend(is_secret.then(|| span_of(value, text)));
        }
    }
    found
}

/// The value after a separator that follows the name of a secret, and whether it is one.
fn assigned(text: &str, separator: usize) -> Option<(&str, bool)> {
    let start = separator.saturating_sub(LONGEST_NAME);
    let is_between = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'"' | b'\'' | b'`' | b'\\');
    let end = start + text.as_bytes()[start..separator].iter().rposition(|byte| !is_between(byte))? + 1;
    if !may_end_a_name(&text[..end]) {
        return None;
    }
    let before = &text[text.ceil_char_boundary(start)..end];
    let (lead, name) = before.split_at(before.trim_end_matches(is_in_name).len());
    let (is_equals, after) = (text[separator..].starts_with('='), &text[separator + 1..]);
    if is_equals && lead.ends_with(['?', '&']) && is_secret_parameter(name) {
        let value = after.split(|c| ends_a_word(c) || c == '&' || c == '#').next()?;
        return Some((value, !value.is_empty() && !is_reference(value)));
    }
    let (value, is_quoted) = (is_secret_name(name) || name == "credential").then(|| value_at(after))?;
    Some((value, is_secret_setting(name, value) && (is_equals || is_quoted || has_digit(value))))
}

/// The same for what follows the dashes of an option, in a command or in a list of words.
fn argument(text: &str) -> Option<(&str, bool)> {
    let name = text[..text.floor_char_boundary(LONGEST_NAME)].split(|c| !is_in_name(c)).next()?;
    let after = text[name.len()..].trim_start_matches(QUOTES);
    let after = after.strip_prefix([',', ' ']).filter(|_| may_end_a_name(name) && is_secret_name(name))?;
    let (value, is_quoted) = Some(value_at(after)).filter(|(value, _)| !value.starts_with('-'))?;
    Some((value, is_secret_setting(name, value) && (is_quoted || has_digit(value))))
}

/// A string or a word, without its quotes or a scheme such as `Bearer`, and whether it had quotes.
fn value_at(text: &str) -> (&str, bool) {
    fn after_scheme(value: &str) -> &str {
        let schemes = ["Bearer ", "bearer ", "Basic ", "Token ", "token "];
        schemes.iter().find_map(|scheme| value.strip_prefix(scheme)).unwrap_or(value)
    }
    let text = text.trim_ascii_start();
    // In a JSON string, the quotes of a command have a backslash.
    let is_nested = text.starts_with("\\\"");
    let Some(rest) = text[usize::from(is_nested)..].strip_prefix(QUOTES) else {
        return (after_scheme(text).split(ends_a_word).next().unwrap_or_default(), false);
    };
    let (closing, mut is_escaped) = (char::from(text.as_bytes()[usize::from(is_nested)]), false);
    let end = rest.find(|c| {
        let is_end =
            c == '\n' || c == '\r' || if is_nested { c == '\\' } else { c == closing && !is_escaped };
        is_escaped = c == '\\' && !is_escaped;
        is_end
    });
    (after_scheme(&rest[..end.unwrap_or(rest.len())]), true)
}

/// Spares most keys of a document the look at their whole name.
fn may_end_a_name(text: &str) -> bool {
    let last = text.as_bytes().last_chunk::<3>().map(|last| last.map(|byte| byte.to_ascii_lowercase()));
    matches!(
        last.as_ref(),
        Some(b"key" | b"ken" | b"ret" | b"ord" | b"swd" | b"ion" | b"ial" | b"uth" | b"sig")
    )
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

pub(super) fn ends_a_word(c: char) -> bool {
    c.is_whitespace() || QUOTES.contains(&c) || c == '\\'
}

/// Prose has "the password: whatever you like", so a bare word needs more than its name.
fn has_digit(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit())
}
