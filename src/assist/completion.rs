//! Writes a term in the syntax of its place.

use serde::Serialize;

use super::outline::{Part, Spot, Syntax};
use super::term::{CompletionKind, Term};
use crate::base::diagnostics::TextEdit;
use crate::base::text::json_string;
use crate::base::text::lines::Lines;
use crate::schema::Shape;

/// One thing that may be written at the cursor. All of it is plain text.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// As in a hover. Both may be empty.
    pub detail: String,
    pub documentation: String,
    /// It replaces the whole word under the cursor, with its quotes in JSON and TOML, or one part of a path or of a
    /// list of tools.
    pub edit: TextEdit,
    /// Where in the new text the cursor belongs, in UTF-16 code units.
    pub caret: usize,
}

impl Completion {
    pub(super) fn new(term: Term, spot: &Spot, lines: &Lines) -> Self {
        let text = match spot.syntax {
            // A tool is one word within a string.
            Syntax::Json | Syntax::Toml if term.kind != CompletionKind::Tool => in_json_or_toml(&term, spot),
            _ => in_yaml(&term, spot),
        };
        Self::of(term, text, lines)
    }

    /// For a part of a path, which is written alike in any syntax.
    pub(super) fn as_labelled(term: Term, lines: &Lines) -> Self {
        let text = (term.label.clone(), String::new());
        Self::of(term, text, lines)
    }

    fn of(term: Term, (before, after): (String, String), lines: &Lines) -> Self {
        Self {
            caret: before.encode_utf16().count(),
            edit: TextEdit { range: lines.range(term.span), new_text: before + &after },
            label: term.label,
            kind: term.kind,
            detail: term.detail,
            documentation: term.documentation,
        }
    }
}

/// The text before the caret, and the text after it. TOML writes its values as JSON does.
fn in_json_or_toml(term: &Term, spot: &Spot) -> (String, String) {
    let is_json = spot.syntax == Syntax::Json;
    let quoted = json_string(&term.label);
    let (key, sign) = if is_json { (&quoted, ": ") } else { (&term.label, " = ") };
    let (before, after) = match (spot.cursor.part, term.shape) {
        (Part::Key | Part::Table, _) => return (key.clone(), String::new()),
        (Part::NewKey, Shape::Choice([only])) => (format!("{key}{sign}{}", json_string(only)), ""),
        (Part::NewKey, Shape::Text(_) | Shape::Choice(_)) => (format!("{key}{sign}\""), "\""),
        (Part::NewKey, Shape::List(_)) => (format!("{key}{sign}["), "]"),
        (Part::NewKey, Shape::Object(_)) => (format!("{key}{sign}{{"), "}"),
        (Part::NewKey, _) => (format!("{key}{sign}"), ""),
        (_, Shape::Boolean) => (term.label.clone(), ""),
        _ => (quoted, ""),
    };
    let precedes_another = is_json && spot.text[term.span.end..].trim_start().starts_with('"');
    (before, format!("{after}{}", if precedes_another { "," } else { "" }))
}

fn in_yaml(term: &Term, spot: &Spot) -> (String, String) {
    let preceding = &spot.text[..term.span.start];
    let space =
        if spot.syntax != Syntax::Prose && preceding.ends_with([':', '-']) && !preceding.ends_with("set:") {
            " "
        } else {
            ""
        };
    let colon = match term.shape {
        _ if term.kind != CompletionKind::Key || spot.cursor.part == Part::Key => "",
        Shape::List(_) | Shape::Object(_) => ":",
        _ => ": ",
    };
    (format!("{space}{}{colon}", term.label), String::new())
}
