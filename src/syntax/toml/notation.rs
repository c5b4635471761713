//! Edits TOML text in place. An edit that could reach a table's header, or a comment, is not made.

use crate::base::diagnostics::Edit;
use crate::base::text::{Span, json_string};
use crate::syntax::document::{Layout, NodeId, Value};
use crate::syntax::locate::Notation;

pub struct TomlNotation;

impl Notation for TomlNotation {
    fn opening(&self, source: &str, value: Span) -> Span {
        value.start..source[value.clone()].find(['\r', '\n']).map_or(value.end, |end| value.start + end)
    }

    fn span_within(&self, source: &str, layout: &Layout, string: NodeId, part: Span) -> Span {
        let whole = layout.spans(string).value();
        let Value::Text(text) = layout.document().node(string).value() else { return whole };
        // Only in a string without escapes do the offsets agree.
        let inside = source[whole.clone()].trim_end_matches(['"', '\'']);
        match inside
            .strip_suffix(text)
            .filter(|quotes| quotes.trim_start_matches(['"', '\'']).trim().is_empty())
        {
            Some(quotes) => whole.start + quotes.len() + part.start..whole.start + quotes.len() + part.end,
            None => whole,
        }
    }

    fn replacements(&self, source: &str, layout: &Layout, edit: Edit) -> Option<Vec<(Span, String)>> {
        // The key of a table may be written many times, and its value is no one stretch of the text.
        let written = |id| {
            let node = layout.document().node(id);
            node.descendants().chain([node]).all(|inner| !inner.is_object()).then(|| layout.spans(id))
        };
        Some(match edit {
            Edit::Text(id, text) => vec![(written(id)?.value(), quoted(&text))],
            Edit::Literal(id, text) if text != "null" => vec![(written(id)?.value(), text)],
            Edit::Key(id, key) => {
                let is_bare = !key.is_empty()
                    && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
                vec![(written(id)?.key()?, if is_bare { key } else { quoted(&key) })]
            }
            Edit::Quote(id) => vec![(written(id)?.value(), quoted(&source[written(id)?.value()]))],
            Edit::Enlist(id) => {
                let Span { start, end } = written(id)?.value();
                vec![(start..start, "[".into()), (end..end, "]".into())]
            }
            Edit::Source(span, text) => vec![(span, text)],
            Edit::Literal(..) | Edit::Within(..) | Edit::Remove(_) => return None,
        })
    }
}

/// TOML has JSON's escapes, and one more control character.
fn quoted(text: &str) -> String {
    json_string(text).replace('\x7f', "\\u007F")
}
