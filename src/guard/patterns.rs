//! The keyword `pattern`, with JavaScript's meaning. Each is compiled when a value first reaches it.
//!
//! `regex-lite` compiles in microseconds and is linear, but slow for each byte. `fancy-regex` takes over for much text,
//! and for what only it can do: look-around and back-references. Both are given the same translation.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use jsonschema::paths::Location;
use jsonschema::{Keyword, ValidationError};
use regex_syntax::hir::{Class, HirKind};
use serde_json::{Map, Value as Json};

use super::instance::{Instance, Instances};
use super::steps;
use crate::syntax::document::Value;

/// After so much text, the larger matcher has paid for its compiling.
const MOST_BYTES_FOR_LITE: usize = 4096;

const WORD: &str = "0-9A-Z_a-z";
/// What each of JavaScript's class escapes stands for, as the inside of a class.
const CLASSES: [(char, &str); 6] = [
    ('d', "0-9"),
    ('D', r"\x00-/:-\x{10FFFF}"),
    ('w', WORD),
    ('W', r"\x00-/:-@\[-\^`\{-\x{10FFFF}"),
    ('s', r"\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}"),
    (
        'S',
        r"\x00-\x08\x0E-\x1F!-\x9F\xA1-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}",
    ),
];

/// Why a pattern gave no answer.
pub enum Failure {
    Uncompiled(String),
    GaveUp(String),
}

// The crate asks a keyword only for yes or no.
thread_local!(static FAILURE: Cell<Option<Failure>> = const { Cell::new(None) });

/// Runs a check, whose result means nothing if a pattern failed on the way.
pub fn watch<T>(check: impl FnOnce() -> T) -> (T, Option<Failure>) {
    FAILURE.set(None);
    (check(), FAILURE.take())
}

pub struct Pattern {
    source: String,
    /// The small matcher goes through the hundreds of ranges of a `\p{…}` one by one.
    has_a_property: bool,
    lite: OnceLock<Option<regex_lite::Regex>>,
    full: OnceLock<Option<fancy_regex::Regex>>,
    bytes_seen: AtomicUsize,
}

pub fn keyword<'a>(
    _: &'a Map<String, Json>,
    pattern: &'a Json,
    _: Location,
) -> Result<Box<dyn for<'i> Keyword<'i, Instances>>, ValidationError<'a>> {
    let source = pattern.as_str().ok_or_else(|| ValidationError::custom("A pattern must be a string"))?;
    Ok(Box::new(Pattern::new(source)))
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        let has_a_property = source.contains("\\p") || source.contains("\\P");
        Self {
            source: source.into(),
            has_a_property,
            lite: OnceLock::new(),
            full: OnceLock::new(),
            bytes_seen: 0.into(),
        }
    }

    pub fn compiles(&self) -> bool {
        self.lite().is_some() || self.full().is_some()
    }

    fn lite(&self) -> Option<&regex_lite::Regex> {
        let compile = || regex_lite::Regex::new(&translated(&self.source)).ok();
        self.lite.get_or_init(|| steps::compiling(compile)).as_ref()
    }

    fn full(&self) -> Option<&fancy_regex::Regex> {
        let compile = || fancy_regex::Regex::new(&translated(&self.source)).ok();
        self.full.get_or_init(|| steps::compiling(compile)).as_ref()
    }

    pub fn matches(&self, text: &str) -> Result<bool, Failure> {
        let seen = self.bytes_seen.load(Ordering::Relaxed).saturating_add(text.len() + 1);
        self.bytes_seen.store(seen, Ordering::Relaxed);
        let lite = || self.lite().map(|regex| Ok(regex.is_match(text)));
        let full = || Some(self.full()?.is_match(text).map_err(|_| Failure::GaveUp(self.source.clone())));
        let answer = if seen <= MOST_BYTES_FOR_LITE && !self.has_a_property {
            lite().or_else(full)
        } else {
            full().or_else(lite)
        };
        answer.unwrap_or_else(|| Err(Failure::Uncompiled(self.source.clone())))
    }
}

impl<'i> Keyword<'i, Instances> for Pattern {
    fn validate(&self, instance: Instance<'i>) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom("no match")) }
    }

    fn is_valid(&self, instance: Instance<'i>) -> bool {
        let Value::Text(text) = instance.value() else { return true };
        self.matches(text).unwrap_or_else(|failure| {
            FAILURE.set(Some(failure));
            false
        })
    }
}

/// From JavaScript's syntax to Rust's, with all spelt out that the two read differently.
pub fn translated(pattern: &str) -> String {
    let (mut out, mut rest) = (String::new(), pattern);
    while let Some(first) = take(&mut rest) {
        match first {
            '.' => out += r"[^\n\r\x{2028}\x{2029}]",
            '[' => class(&mut rest, &mut out),
            '\\' if skip(&mut rest, "b") => {
                out += &format!("(?:(?<=[{WORD}])(?![{WORD}])|(?<![{WORD}])(?=[{WORD}]))");
            }
            '\\' if skip(&mut rest, "B") => {
                out += &format!("(?:(?<=[{WORD}])(?=[{WORD}])|(?<![{WORD}])(?![{WORD}]))");
            }
            '\\' => match escape(&mut rest) {
                Atom::Character(c) => out += &literal(c),
                Atom::Set(inside) => out += &format!("[{inside}]"),
                Atom::Other(text) => out += &text,
            },
            _ => out.push(first),
        }
    }
    out
}

enum Atom {
    Character(u32),
    /// The inside of a class.
    Set(String),
    /// Means the same to both, or is refused by Rust.
    Other(String),
}

/// Reads what follows a `[`.
fn class(rest: &mut &str, out: &mut String) {
    let is_negated = skip(rest, "^");
    if skip(rest, "]") {
        return *out += if is_negated { r"[\x00-\x{10FFFF}]" } else { r"[^\x00-\x{10FFFF}]" };
    }
    *out += if is_negated { "[^" } else { "[" };
    let mut may_start_a_range = false;
    while let Some(first) = take(rest) {
        let is_before_a_set = || {
            ["\\d", "\\s", "\\w", "\\p"]
                .iter()
                .any(|set| rest.get(..2).is_some_and(|next| next.eq_ignore_ascii_case(set)))
        };
        let is_range = first == '-' && may_start_a_range && !rest.starts_with(']') && !is_before_a_set();
        let first = if is_range { take(rest).unwrap_or(first) } else { first };
        let atom = match first {
            ']' => return out.push(']'),
            '\\' if skip(rest, "b") => Atom::Character(8),
            '\\' => escape(rest),
            _ => Atom::Character(first.into()),
        };
        out.extend(is_range.then_some('-'));
        may_start_a_range = !is_range && matches!(atom, Atom::Character(_));
        match atom {
            Atom::Character(c) => *out += &literal(c),
            Atom::Set(text) | Atom::Other(text) => *out += &text,
        }
    }
}

/// Reads what follows a backslash.
fn escape(rest: &mut &str) -> Atom {
    let Some(first) = take(rest) else { return Atom::Other("\\".into()) };
    if let Some((_, inside)) = CLASSES.iter().find(|(letter, _)| *letter == first) {
        return Atom::Set((*inside).into());
    }
    let character = match first {
        '0' if !rest.starts_with(|next: char| next.is_ascii_digit()) => Some(0),
        'c' if rest.starts_with(|next: char| next.is_ascii_alphabetic()) => {
            take(rest).map(|c| u32::from(c) % 32)
        }
        't' | 'n' | 'v' | 'f' | 'r' => "tnvfr".find(first).map(|position| 9 + position as u32),
        'x' => hex(rest, 2),
        'u' => unicode(rest),
        'p' | 'P' if let Some((name, after)) = rest.split_once('}') => {
            let property = format!("\\{first}{name}}}");
            *rest = after;
            return Atom::Set(ranges_of(&property).unwrap_or(property));
        }
        _ if first.is_ascii_alphanumeric() => None,
        _ => Some(first.into()),
    };
    character.map_or_else(|| Atom::Other(format!("\\{first}")), Atom::Character)
}

/// A `\p{…}` spelt out, so that the small matcher can stand in. The large one outgrows its limit on a few hundred repeats of it.
fn ranges_of(property: &str) -> Option<String> {
    let HirKind::Class(Class::Unicode(class)) = regex_syntax::parse(property).ok()?.into_kind() else {
        return None;
    };
    Some(
        class.iter().map(|range| [range.start(), range.end()].map(|c| literal(c.into())).join("-")).collect(),
    )
}

/// Reads what follows a `\u`. Two halves make one character.
fn unicode(rest: &mut &str) -> Option<u32> {
    if let Some((digits, after)) = rest.strip_prefix('{').and_then(|inside| inside.split_once('}')) {
        return u32::from_str_radix(digits, 16).ok().inspect(|_| *rest = after);
    }
    let (unit, mut after) = (hex(rest, 4)?, *rest);
    match (unit, skip(&mut after, "\\u").then(|| hex(&mut after, 4)).flatten()) {
        (0xd800..=0xdbff, Some(low @ 0xdc00..=0xdfff)) => {
            *rest = after;
            Some(0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00))
        }
        _ => Some(unit),
    }
}

fn literal(c: u32) -> String {
    char::from_u32(c)
        .filter(char::is_ascii_alphanumeric)
        .map_or_else(|| format!("\\x{{{c:X}}}"), String::from)
}

fn hex(rest: &mut &str, digits: usize) -> Option<u32> {
    let (number, after) = rest.split_at_checked(digits)?;
    u32::from_str_radix(number, 16).ok().inspect(|_| *rest = after)
}

fn take(rest: &mut &str) -> Option<char> {
    rest.chars().next().inspect(|first| *rest = &rest[first.len_utf8()..])
}

fn skip(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).inspect(|after| *rest = after).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `regress` is an independent implementation of JavaScript's patterns.
    #[test]
    fn both_matchers_agree_with_javascript() {
        let pieces: Vec<&str> = r"a b - ^ $ . * + ? | ( ) (?: (?= (?! [ [ [^ ] ] {2} \d \D \w \W \s \S \b \B \n \cJ \0 \x41 \u00e9 \u{1F600} \uD83D\uDE00 \p{L} \. \/ \\ \] && -- ~~ é #"
            .split(' ')
            .collect();
        let texts = [
            "", "a", "ab", "aa-", "A", "é", "a b", "\n", "\r", "\u{85}", "\u{feff}", "٣", "7_", "😀",
            "[&~\\", "\0\u{8}",
        ];
        let (mut seed, mut compared) = (1_u64, 0);
        let mut below = |bound: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % bound
        };
        for _ in 0..6000 {
            let inside: String = (0..=below(4)).map(|_| pieces[below(pieces.len())]).collect();
            let source = if below(3) == 0 { format!("^[{inside}]+$") } else { inside };
            let Ok(theirs) = regress::Regex::with_flags(&source, "u") else { continue };
            let ours = Pattern::new(&source);
            // Rust refuses a few pointless forms, such as a repeat of nothing.
            let Some(full) = ours.full() else { continue };
            for text in texts {
                let expected = theirs.find(text).is_some();
                assert_eq!(full.is_match(text).ok(), Some(expected), "{source} on {text:?}");
                assert!(
                    ours.lite().is_none_or(|lite| lite.is_match(text) == expected),
                    "{source} on {text:?}"
                );
            }
            compared += 1;
        }
        assert!(compared > 2500, "{compared}");
    }
}
