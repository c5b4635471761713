//! The outline of JSON that may lack quotes, commas, values or its end.

use super::outline::{Cursor, ITEM, Outline, Part, ROOT, Spot, Syntax};
use crate::base::text::lines::line_end;
use crate::base::text::{BOM, Span};

const MARKS: [char; 6] = ['{', '}', '[', ']', ',', ':'];

pub fn spot(text: &str, offset: usize) -> Option<Spot<'_>> {
    let mut scan = Scan { outline: Outline::new(), open: Vec::new(), awaiting_value: Some(ROOT) };
    let mut cursor = None;
    let mut end = if text.starts_with(BOM) { BOM.len() } else { 0 };
    loop {
        let span = next_token(text, end, offset);
        let token = &text[span.clone()];
        let is_scalar = !token.is_empty() && !token.starts_with(MARKS) && !is_comment(token);
        // Just past a closing quote, the string is finished and nothing new can start.
        let is_touched = span.contains(&offset) || span.end == offset && !is_closed_string(token);
        if cursor.is_none() && (end..=span.start).contains(&offset) && !(is_scalar && is_touched) {
            if text[..offset].ends_with(['"', '}', ']']) {
                return None;
            }
            let (entry, part) = scan.scalar("", false)?;
            cursor = Some(Cursor { entry, part, span: offset..offset });
        }
        end = span.end;
        match token {
            "" => break,
            "{" | "[" => {
                let entry = scan.awaiting_value.take().unwrap_or_else(|| scan.push(ITEM));
                scan.open.push((entry, token == "{"));
            }
            "}" | "]" => (_, scan.awaiting_value) = (scan.open.pop(), None),
            "," => scan.awaiting_value = None,
            _ if is_scalar => {
                let placed = scan.scalar(token.trim_matches('"'), text[end..].trim_start().starts_with(':'));
                if let Some((entry, part)) = placed.filter(|_| is_touched && cursor.is_none()) {
                    cursor = Some(Cursor { entry, part, span });
                }
            }
            _ if token.starts_with("//") && end == offset => return None,
            _ => {}
        }
    }
    Some(Spot { text, offset, syntax: Syntax::Json, outline: scan.outline, cursor: cursor? })
}

struct Scan<'a> {
    outline: Outline<'a>,
    /// The containers that are not yet closed, and whether each is an object.
    open: Vec<(usize, bool)>,
    awaiting_value: Option<usize>,
}

impl<'a> Scan<'a> {
    fn push(&mut self, key: &'a str) -> usize {
        self.outline.push(self.open.last().map_or(ROOT, |&(entry, _)| entry), key)
    }

    /// Takes a string or a word. The colon tells a key, so a missing comma or value misleads nothing.
    fn scalar(&mut self, text: &'a str, precedes_colon: bool) -> Option<(usize, Part)> {
        let &(_, is_in_object) = self.open.last()?;
        let entry = match self.awaiting_value.take() {
            _ if is_in_object && precedes_colon => {
                let entry = self.push(text);
                self.awaiting_value = Some(entry);
                return Some((entry, Part::Key));
            }
            Some(entry) => entry,
            None if is_in_object => return Some((self.push(text), Part::NewKey)),
            None => self.push(ITEM),
        };
        self.outline.entries[entry].scalar = text;
        Some((entry, Part::Value))
    }
}

/// It is empty at the end of the text. A string that is never closed ends at the cursor, or with its line.
fn next_token(text: &str, from: usize, cursor: usize) -> Span {
    let rest = text[from..].trim_start();
    let start = text.len() - rest.len();
    let length = match rest.as_bytes() {
        [] => 0,
        [b'/', b'/', ..] => line_end(rest, 0),
        [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |at| at + 2),
        [b'"', ..] => string_length(rest).unwrap_or_else(|| {
            let line = line_end(rest, 0);
            cursor.checked_sub(start).filter(|typed| (1..line).contains(typed)).unwrap_or(line)
        }),
        _ => rest
            .find(|c: char| c.is_whitespace() || c == '"' || MARKS.contains(&c))
            .unwrap_or(rest.len())
            .max(1),
    };
    start..start + length
}

fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1).take_while(|(_, byte)| !matches!(byte, b'\n' | b'\r'));
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

fn is_closed_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with('"') && token.ends_with('"')
}

fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}
