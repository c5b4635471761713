//! Edits YAML text in place, and declines any edit whose effect would depend on more than its token.

use super::scalars::is_text;
use crate::base::diagnostics::Edit;
use crate::base::text::lines::line_end;
use crate::base::text::{Span, json_string};
use crate::syntax::document::{Layout, NodeId, Value};
use crate::syntax::locate::{FARTHEST_PART, Notation};

pub struct YamlNotation;

/// Unquoted text in quotes. Line breaks fold in the same way inside them, so they stay as they are.
pub fn quoted(written: &str) -> String {
    if written.contains(['"', '\\']) {
        format!("'{}'", written.replace('\'', "''"))
    } else {
        format!("\"{written}\"")
    }
}

impl Notation for YamlNotation {
    fn opening(&self, source: &str, value: Span) -> Span {
        let line = &source[value.start..line_end(&source[..value.end], value.start)];
        let key = line.split(": ").next().unwrap_or(line).trim_end_matches([':', ' ']);
        value.start..value.start + key.len()
    }

    /// Folding and indentation change only white space, so the other characters are counted.
    fn span_within(&self, source: &str, layout: &Layout, string: NodeId, part: Span) -> Span {
        let whole = layout.spans(string).value();
        let Value::Text(text) = layout.document().node(string).value() else { return whole };
        if source[whole.clone()] == *text {
            return whole.start + part.start..whole.start + part.end;
        }
        let visible =
            |text: Option<&str>| text.map(|text| text.chars().filter(|c| !c.is_whitespace()).count());
        let located = || {
            let before = visible(text.get(..part.start).filter(|before| before.len() <= FARTHEST_PART))?;
            let mut characters =
                visible_characters(source, whole.clone()).skip(before).take(visible(text.get(part))?);
            let first = characters.next()?;
            Some(first.start..characters.last().unwrap_or(first).end)
        };
        located().unwrap_or(whole)
    }

    fn replacements(&self, source: &str, layout: &Layout, edit: Edit) -> Option<Vec<(Span, String)>> {
        // What stands behind an alias is not written here.
        let value = |id| {
            Some(layout.spans(id).value())
                .filter(|span| !span.is_empty() && !source[span.clone()].starts_with('*'))
        };
        let on_one_line = |span: &Span| !source[span.clone()].contains(['\n', '\r']);
        Some(vec![match edit {
            Edit::Text(id, text) => (value(id)?, scalar(&text)),
            Edit::Literal(id, text) => {
                // A tag such as `!!str` would keep it what it is.
                let is_tagged = |span: &Span| {
                    source[..span.start]
                        .split_ascii_whitespace()
                        .rev()
                        .take(2)
                        .any(|word| word.starts_with('!'))
                };
                (value(id).filter(|span| !is_tagged(span))?, text)
            }
            Edit::Key(id, key) => (layout.spans(id).key()?, if key == "on" { key } else { scalar(&key) }),
            Edit::Quote(id) => {
                let is_block_list = |span: &Span| {
                    layout.document().node(id).is_list() && !source[span.clone()].starts_with('[')
                };
                // In `&name[a]`, the quote would become part of the name.
                let stands_apart = |span: &Span| source[..span.start].ends_with([' ', '\t', '[', ',']);
                let span = value(id)
                    .filter(|span| on_one_line(span) && !is_block_list(span) && stands_apart(span))?;
                (span.clone(), quoted(&source[span]))
            }
            Edit::Enlist(id) => {
                let span = value(id).filter(|span| {
                    on_one_line(span) && !source[span.clone()].contains([',', ':', '[', ']'])
                })?;
                (span.clone(), format!("[{}]", &source[span]))
            }
            Edit::Within(id, part, text) => {
                let whole = value(id)?;
                let is_all =
                    matches!(layout.document().node(id).value(), Value::Text(all) if all.len() == part.len());
                let span = self.span_within(source, layout, id, part);
                // The first character of an unquoted value decides how all of it is read.
                let changes_the_reading =
                    span.start == whole.start && (is_all || !text.starts_with(char::is_alphabetic));
                if span == whole
                    || changes_the_reading
                    || text.contains(['"', '\'', '\\', '\n', '#', ':'])
                    || !on_one_line(&span)
                {
                    return None;
                }
                (span, text)
            }
            Edit::Remove(id) => (removal(source, layout, id)?, String::new()),
            Edit::Source(span, text) => (span, text),
        }])
    }
}

fn scalar(text: &str) -> String {
    let is_word = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    // Any JSON string is a YAML one.
    if is_word && is_text(text) { text.into() } else { json_string(text) }
}

/// Where each character of a scalar's value is written, but for white space.
fn visible_characters(source: &str, scalar: Span) -> impl Iterator<Item = Span> {
    let style = source[scalar.clone()].chars().next().unwrap_or_default();
    let (mut at, end) = match style {
        '"' | '\'' => (scalar.start + 1, scalar.end - 1),
        '|' | '>' => (line_end(source, scalar.start), scalar.end),
        '*' => (scalar.end, scalar.end),
        _ => (scalar.start, scalar.end),
    };
    std::iter::from_fn(move || {
        loop {
            let mut ahead = source.get(at..end)?.chars();
            let (length, is_space) = match (style, ahead.next()?, ahead.next()) {
                ('"', '\\', Some('x')) => (4, false),
                ('"', '\\', Some('u')) => (6, false),
                ('"', '\\', Some('U')) => (10, false),
                ('"', '\\', Some(escaped)) => {
                    (1 + escaped.len_utf8(), escaped.is_whitespace() || "ntrvfN_LP".contains(escaped))
                }
                ('\'', '\'', Some('\'')) => (2, false),
                (_, c, _) => (c.len_utf8(), c.is_whitespace()),
            };
            at += length;
            if !is_space {
                return Some(at - length..at.min(end));
            }
        }
    })
}

/// The whole lines of a member or an item that has them to itself, and has siblings to stay.
fn removal(source: &str, layout: &Layout, id: NodeId) -> Option<Span> {
    let own = layout.spans(id).whole();
    layout.previous_sibling(id).or(layout.next_sibling(id))?;
    let before = source[..own.start].trim_end_matches(' ');
    let is_item = layout.document().node(id).key().is_none();
    let before = if is_item {
        before.strip_suffix('-')?.trim_end_matches(' ')
    } else {
        layout.spans(id).key().map(|_| before)?
    };
    let end = before.ends_with('\n').then(|| line_end(source, own.end))?;
    let line_break = ["\r\n", "\n"].into_iter().find(|line_break| source[end..].starts_with(line_break))?;
    let is_alone = matches!(source[own.end..end].trim(), "" | ":");
    // An anchor may be needed further on, and a comment is the author's.
    (is_alone && !source[own].contains(['&', '#'])).then_some(before.len()..end + line_break.len())
}
