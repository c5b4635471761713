//! Strings that are not valid JSON: in the wrong quotes, not closed, or with a bad escape.

use super::codes;
use crate::base::diagnostics::{Edit, Finding, Findings};
use crate::base::text::phrase::{character, escape};

const UNIT_ESCAPE: usize = r"\uXXXX".len();

pub struct IrregularString {
    pub text: String,
    pub end: usize,
    /// The value is a guess.
    pub is_garbled: bool,
}

/// Reads the string whose opening quote is at `start`, with one slip for all that is wrong in it.
pub fn read_irregular(source: &str, start: usize, slips: &mut Findings) -> Result<IrregularString, Finding> {
    let opening = source[start..].chars().next().unwrap_or('"');
    let inside = start + opening.len_utf8();
    let (content, end) =
        find_end(source, inside, opening).map_err(|line_end| unclosed(source, start, line_end))?;
    let bad_escape = escapes(content).find(|&(at, _)| !is_escape(content, at, opening));
    let halves = if bad_escape.is_none() { halves(content) } else { Vec::new() };
    let is_garbled = bad_escape.is_some() || !halves.is_empty();
    // A half is one character to JavaScript, and becomes this one wherever it is written as UTF-8.
    let mut whole = content.to_owned();
    halves.iter().for_each(|&at| whole.replace_range(at..at + UNIT_ESCAPE, r"\ufffd"));
    let literal = as_json(&whole, opening, bad_escape.is_some());
    let text = serde_json::from_str(&literal).unwrap_or_default();
    if slips.is_flooded() {
        return Ok(IrregularString { text, end, is_garbled });
    }
    let rewrite = Edit::Source(start..end, literal);
    let control = content.char_indices().find(|&(_, c)| c < ' ');
    slips.add(if let Some((at, escaped)) = bad_escape {
        let span = inside + at..inside + at + 1 + escaped.len_utf8();
        let message = format!("\"{}\" is not an escape in JSON", escape(&source[span.clone()]));
        let finding =
            codes::BAD_ESCAPE.at(span, message).help("A backslash that stands for itself is written twice.");
        finding.suggest("Double the backslashes", rewrite)
    } else if let Some((at, c)) = control.filter(|_| opening == '"') {
        let message = format!("A JSON string cannot hold {} unless it is escaped", character(c));
        let finding = codes::BAD_ESCAPE.at(inside + at..inside + at + 1, message);
        if is_garbled { finding } else { finding.fix("Escape it", rewrite) }
    } else if let Some(&at) = halves.first().filter(|_| opening == '"') {
        let span = inside + at..inside + at + UNIT_ESCAPE;
        let message = format!("\"{}\" is only half of a character", &source[span.clone()]);
        let finding = codes::HALF_CHARACTER
            .at(span.clone(), message)
            .help("The text was probably cut inside an emoji.");
        finding.suggest("Remove it", Edit::Source(span, String::new()))
    } else {
        let kind = if opening == '\'' { "single" } else { "curly" };
        let message = format!("JSON strings take straight double quotes, not {kind} ones");
        let finding = codes::QUOTES.at(start..end, message);
        if is_garbled { finding } else { finding.fix("Use double quotes", rewrite) }
    });
    Ok(IrregularString { text, end, is_garbled })
}

/// The text between the quotes and the offset after them, or the end of a line that came first.
fn find_end(source: &str, inside: usize, opening: char) -> Result<(&str, usize), usize> {
    let mut is_escaped = false;
    for (at, c) in source[inside..].char_indices().map(|(at, c)| (inside + at, c)) {
        if c == '\n' || c == '\r' {
            return Err(at);
        }
        let closes = match opening {
            '“' | '”' => matches!(c, '“' | '”' | '"'),
            '‘' | '’' => matches!(c, '‘' | '’' | '\''),
            _ => c == opening,
        };
        if closes && !is_escaped {
            return Ok((&source[inside..at], at + c.len_utf8()));
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    Err(source.len())
}

fn unclosed(source: &str, start: usize, line_end: usize) -> Finding {
    if line_end == source.len() {
        codes::SYNTAX
            .at(start..line_end, "The file ends inside this string")
            .help("It may have been cut short.")
    } else {
        codes::SYNTAX
            .at(start..line_end, "This string is not closed on its line")
            .help("Add the closing quote. A line break inside a string is written \\n.")
    }
}

/// The offset of each backslash that starts an escape, and the character after it.
fn escapes(content: &str) -> impl Iterator<Item = (usize, char)> {
    let mut characters = content.char_indices();
    std::iter::from_fn(move || {
        let (at, _) = characters.find(|&(_, c)| c == '\\')?;
        Some((at, characters.next()?.1))
    })
}

fn is_escape(content: &str, at: usize, opening: char) -> bool {
    match content.as_bytes()[at + 1] {
        b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => true,
        b'\'' => opening == '\'',
        _ => hex_unit(content, at).is_some(),
    }
}

/// The offset of each escape of a surrogate that has no partner.
fn halves(content: &str) -> Vec<usize> {
    let mut halves = Vec::new();
    let mut units = escapes(content).filter_map(|(at, _)| Some((at, hex_unit(content, at)?))).peekable();
    while let Some((at, unit)) = units.next() {
        let completes = |&(next, low): &(usize, u16)| {
            unit < 0xdc00 && next == at + UNIT_ESCAPE && matches!(low, 0xdc00..=0xdfff)
        };
        if matches!(unit, 0xd800..=0xdfff) && units.next_if(completes).is_none() {
            halves.push(at);
        }
    }
    halves
}

/// The code unit of a `\uXXXX` escape at `at`.
pub fn hex_unit(content: &str, at: usize) -> Option<u16> {
    let digits = content.get(at..at + 6)?.strip_prefix("\\u")?;
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// The JSON for what was written. Where one backslash is wrong, as in a Windows path, none of them
/// was meant as an escape.
fn as_json(content: &str, opening: char, has_bare_backslashes: bool) -> String {
    let mut literal = String::from('"');
    let mut characters = content.chars();
    while let Some(c) = characters.next() {
        match c {
            '\\' => match characters.clone().next() {
                Some('\'') if opening == '\'' => {}
                Some(next) if matches!(next, '"' | '\\') || !has_bare_backslashes => {
                    characters.next();
                    literal.extend(['\\', next]);
                }
                _ => literal += "\\\\",
            },
            '"' => literal += "\\\"",
            '\t' => literal += "\\t",
            _ if c < ' ' => literal += &format!("\\u{:04x}", u32::from(c)),
            _ => literal.push(c),
        }
    }
    literal + "\""
}
