//! Edits JSON text in place, so that the rest of the author's layout stays.

use super::strings::hex_unit;
use crate::base::diagnostics::Edit;
use crate::base::text::{Span, json_string};
use crate::syntax::document::{Layout, NodeId, Value};
use crate::syntax::locate::{FARTHEST_PART, Notation};

pub struct JsonNotation;

impl Notation for JsonNotation {
    fn opening(&self, source: &str, value: Span) -> Span {
        if source[value.clone()].starts_with(['{', '[']) { value.start..value.start + 1 } else { value }
    }

    fn span_within(&self, source: &str, layout: &Layout, string: NodeId, part: Span) -> Span {
        let whole = layout.spans(string).value();
        let Some(written) = source[whole.clone()].strip_prefix('"') else { return whole };
        let Value::Text(text) = layout.document().node(string).value() else { return whole };
        let (Some(before), Some(inside)) = (text.get(..part.start), text.get(part)) else { return whole };
        let has_escapes = written.len() != text.len() + 1;
        if has_escapes && before.len() > FARTHEST_PART {
            return whole;
        }
        let length = |from: usize, text: &str| {
            if has_escapes { written_length(&written[from..], text) } else { text.len() }
        };
        let start = length(0, before);
        whole.start + 1 + start..whole.start + 1 + start + length(start, inside)
    }

    fn replacements(&self, source: &str, layout: &Layout, edit: Edit) -> Option<Vec<(Span, String)>> {
        let literal = |text: String| json_string(&text);
        Some(match edit {
            Edit::Text(id, text) => vec![(layout.spans(id).value(), literal(text))],
            Edit::Literal(id, text) => vec![(layout.spans(id).value(), text)],
            Edit::Key(id, key) => vec![(layout.spans(id).key()?, literal(key))],
            Edit::Within(id, part, text) => {
                let span = Some(self.span_within(source, layout, id, part))
                    .filter(|span| *span != layout.spans(id).value())?;
                let literal = literal(text);
                vec![(span, literal[1..literal.len() - 1].into())]
            }
            Edit::Quote(id) => {
                vec![(layout.spans(id).value(), literal(source[layout.spans(id).value()].into()))]
            }
            Edit::Enlist(id) => {
                let Span { start, end } = layout.spans(id).value();
                vec![(start..start, "[".into()), (end..end, "]".into())]
            }
            Edit::Remove(id) => vec![(removal(source, layout, id)?, String::new())],
            Edit::Source(span, text) => vec![(span, text)],
        })
    }
}

/// How many bytes at the start of `written` spell `text`.
fn written_length(written: &str, text: &str) -> usize {
    text.chars().fold(0, |at, c| match hex_unit(written, at) {
        Some(_) => at + 6 * c.len_utf16(),
        None if written.as_bytes().get(at) == Some(&b'\\') => at + 2,
        None => at + c.len_utf8(),
    })
}

/// A member or an item with one comma beside it. `None` if a comment would go with it.
fn removal(source: &str, layout: &Layout, id: NodeId) -> Option<Span> {
    let own = layout.spans(id).whole();
    let span = match (layout.previous_sibling(id), layout.next_sibling(id)) {
        (Some(previous), _) => layout.spans(previous).whole().end..own.end,
        (None, Some(next)) => own.start..layout.spans(next).whole().start,
        (None, None) => {
            let brackets = layout.spans(layout.parent(id)).value();
            brackets.start + 1..brackets.end - 1
        }
    };
    let is_only_layout = |gap: Span| matches!(source[gap].trim(), "" | ",");
    (is_only_layout(span.start..own.start) && is_only_layout(own.end..span.end)).then_some(span)
}
