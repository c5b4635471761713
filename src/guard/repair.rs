//! Which mistakes of a call are mended unseen: those whose fix loses nothing and has one reading.

use super::edits::Edits;
use super::faults::keys::letters;
use crate::base::diagnostics::{Diagnostic, Rule, Severity};
use crate::base::text::lines::Lines;
use crate::base::text::phrase::{escape, quote};
use crate::schema::codes::{MISSPELT_KEY, UNKNOWN_KEY, UNKNOWN_VALUE, WRONG_TYPE};
use crate::syntax::json::codes;

/// A missing comma may be a missing operator, and a comment may say what the model meant.
static SLIPS: [&Rule; 6] = [
    &codes::TRAILING_COMMA,
    &codes::QUOTES,
    &codes::LITERAL,
    &codes::BAD_ESCAPE,
    &codes::ODD_SPACE,
    &codes::DUPLICATE_KEY,
];

/// Makes each repair that the diagnostics allow, and adds a sentence for it to `told`. `None` if there is none.
pub fn mended(text: &str, diagnostics: &[Diagnostic], told: &mut Vec<String>) -> Option<String> {
    let (lines, mut edits, before) = (Lines::new(text), Edits::default(), told.len());
    for found in diagnostics.iter().filter(|found| found.severity == Severity::Error) {
        let Some(fix) = found.fix.as_ref().filter(|fix| fix.safe) else { continue };
        let is = |rule: &Rule| rule.code == found.code;
        let sentence = match &fix.edits[..] {
            _ if SLIPS.iter().any(|rule| is(rule)) => Some(format!("Mended: {}", found.message)),
            [edit] => {
                let (old, new) = (&text[lines.span(edit.range)], &edit.new_text);
                let [old_text, new_text] = [old, new].map(|json| serde_json::from_str::<String>(json).ok());
                let place = if found.pointer.is_empty() {
                    String::new()
                } else {
                    format!(" at {}", escape(&found.pointer))
                };
                match (old_text, new_text) {
                    (Some(old), Some(new))
                        if (is(&UNKNOWN_KEY) || is(&MISSPELT_KEY)) && is_same_key(&old, &new) =>
                    {
                        Some(format!("Read the key {} as {}{place}", quote(&old), quote(&new)))
                    }
                    (Some(old), Some(new)) if is(&UNKNOWN_VALUE) && is_same_word(&old, &new) => {
                        Some(format!("Read {} as {}{place}", quote(&old), quote(&new)))
                    }
                    (Some(old), None) if is(&WRONG_TYPE) => {
                        Some(format!("Took {} out of its quotes{place}", quote(&old)))
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        if let Some(sentence) = sentence {
            told.push(sentence + ".");
            fix.edits.iter().for_each(|edit| edits.replace(lines.span(edit.range), edit.new_text.clone()));
        }
    }
    (told.len() > before).then(|| edits.apply(text))
}

/// A mark at the start is no separator: `_id` is seldom `id`. Nor is `-c` the option `-C`.
fn is_same_key(a: &str, b: &str) -> bool {
    b.chars().filter(|c| c.is_alphanumeric()).count() > 1
        && letters(a) == letters(b)
        && a.starts_with(char::is_alphanumeric) == b.starts_with(char::is_alphanumeric)
}

/// In a short value the case may be the meaning, as in `m` and `M`, or in `MBps` and `Mbps`.
fn is_same_word(a: &str, b: &str) -> bool {
    let is_mixed = |word: &str| word.contains(char::is_lowercase) && word.contains(char::is_uppercase);
    b.chars().count() > (if is_mixed(a) && is_mixed(b) { 4 } else { 2 }) && as_a_word(a) == as_a_word(b)
}

/// Without letter case, and with any separator between two letters left out. `-name` may be the opposite of `name`.
fn as_a_word(value: &str) -> String {
    let characters: Vec<char> = value.chars().flat_map(char::to_lowercase).collect();
    let is_letter =
        |at: Option<usize>| at.and_then(|at| characters.get(at)).is_some_and(|c| c.is_alphabetic());
    let separates =
        |at: usize| "-_ ".contains(characters[at]) && is_letter(at.checked_sub(1)) && is_letter(Some(at + 1));
    (0..characters.len()).filter(|&at| !separates(at)).map(|at| characters[at]).collect()
}

/// For what stops the reader: a code fence around the JSON, a byte order mark, or line breaks in its strings.
pub fn unwrapped(text: &str, told: &mut Vec<String>) -> Option<String> {
    let trimmed = text.trim();
    if let Some(rest) = text.strip_prefix(crate::base::text::BOM) {
        told.push("Removed a byte order mark.".into());
        return Some(rest.into());
    }
    if let Some(inside) = trimmed.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")) {
        told.push("Removed a code fence.".into());
        return Some(inside.strip_prefix("json").unwrap_or(inside).into());
    }
    let (mut escaped, mut is_in_string, mut is_escaped) = (String::new(), false, false);
    for c in text.chars() {
        match c {
            '\n' if is_in_string && !is_escaped => escaped += "\\n",
            '\r' if is_in_string && !is_escaped => escaped += "\\r",
            _ => escaped.push(c),
        }
        is_in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    let is_mended =
        escaped.len() > text.len() && serde_json::from_str::<serde::de::IgnoredAny>(&escaped).is_ok();
    told.extend(is_mended.then(|| "Escaped the line breaks in its strings.".into()));
    is_mended.then_some(escaped)
}
