//! The outline of YAML, told from its indentation alone.

use super::outline::{Cursor, ITEM, Outline, Part, ROOT, Spot, Syntax};
use crate::base::text::lines::lines;
use crate::base::text::{BOM, Span, span_of};

const QUOTES: [char; 2] = ['"', '\''];

pub fn spot(text: &str, offset: usize) -> Option<Spot<'_>> {
    let (outline, cursor) = scan(text, text.trim_start_matches(BOM), Some(offset));
    Some(Spot { text, offset, syntax: Syntax::Yaml, outline, cursor: cursor? })
}

/// Scans `region`, which is a slice of `text`. There is no cursor in a comment or in indentation.
pub fn scan<'a>(text: &'a str, region: &'a str, offset: Option<usize>) -> (Outline<'a>, Option<Cursor>) {
    let mut scan = Scan { text, outline: Outline::new(), open: Vec::new(), offset, cursor: None };
    // A cursor after the last line break is on a line of its own.
    let last = Some(&region[region.len()..]).filter(|_| region.is_empty() || region.ends_with(['\n', '\r']));
    for line in lines(region).chain(last) {
        scan.line(line.trim_end_matches(['\n', '\r']));
    }
    (scan.outline, scan.cursor)
}

struct Scan<'a> {
    text: &'a str,
    outline: Outline<'a>,
    /// The entries that a further line could be part of, each with its depth.
    open: Vec<(usize, usize)>,
    offset: Option<usize>,
    cursor: Option<Cursor>,
}

impl<'a> Scan<'a> {
    fn line(&mut self, line: &'a str) {
        let span = span_of(line, self.text);
        let line = match self.offset.filter(|offset| (span.start..=span.end).contains(offset)) {
            Some(offset) if line.trim().is_empty() => &self.text[span.start..offset],
            _ if line.trim().is_empty() || line.trim_start().starts_with('#') => return,
            _ => line,
        };
        let mut rest = line.trim_start();
        let column = |rest: &str| line.len() - rest.len();
        // A dash may stand in the column of its key, and so counts as half a column deeper.
        let depth = |rest: &str| column(rest) * 2 + usize::from(after_dash(rest).is_some());

        let mut parent = self.parent_at(depth(rest));
        if !self.outline.entries[parent].scalar.is_empty() {
            return self.mark(parent, Part::Value, rest, rest);
        }
        let mut part = Part::NewKey;
        while let Some(after) = after_dash(rest) {
            parent = self.enter(parent, ITEM, depth(rest));
            (rest, part) = (after.trim_start(), Part::NewItem);
        }
        match split_key(rest) {
            Some((key, value)) => {
                let entry = self.enter(parent, key.trim_matches(QUOTES), depth(rest));
                self.mark(entry, Part::Key, key, key.trim_matches(QUOTES));
                self.value(entry, Part::Value, value);
            }
            None if part == Part::NewItem => self.value(parent, part, rest),
            None => {
                let entry = self.outline.push(parent, rest.trim_end());
                self.mark(entry, part, rest.trim_end(), rest.trim_end());
            }
        }
    }

    fn value(&mut self, entry: usize, part: Part, written: &'a str) {
        let written = match written.find(" #") {
            Some(comment) if !written.trim_start().starts_with(QUOTES) => &written[..comment],
            _ => written,
        };
        self.outline.entries[entry].scalar = unquoted(written);
        let Some(items) = written.trim_start().strip_prefix('[') else {
            return self.mark(entry, part, written, unquoted(written));
        };
        for item in items.split(']').next().unwrap_or(items).split(',') {
            let inner = self.outline.push(entry, ITEM);
            self.outline.entries[inner].scalar = unquoted(item);
            self.mark(inner, Part::Value, item, unquoted(item));
        }
    }

    fn parent_at(&mut self, depth: usize) -> usize {
        while self.open.pop_if(|(_, own)| *own >= depth).is_some() {}
        self.open.last().map_or(ROOT, |&(entry, _)| entry)
    }

    fn enter(&mut self, parent: usize, key: &'a str, depth: usize) -> usize {
        let entry = self.outline.push(parent, key);
        self.open.push((entry, depth));
        entry
    }

    /// Notes the cursor if it is in `area`. A completion there replaces `token`.
    fn mark(&mut self, entry: usize, part: Part, area: &str, token: &str) {
        let holds = |span: &Span, offset| (span.start..=span.end).contains(&offset);
        let (area, token) = (span_of(area, self.text), span_of(token, self.text));
        match self.offset.filter(|&offset| holds(&area, offset)) {
            Some(offset) if holds(&token, offset) => self.cursor = Some(Cursor { entry, part, span: token }),
            Some(offset) => self.cursor = Some(Cursor { entry, part, span: offset..offset }),
            None => {}
        }
    }
}

fn after_dash(text: &str) -> Option<&str> {
    text.strip_prefix('-').filter(|rest| rest.is_empty() || rest.starts_with(' '))
}

fn split_key(text: &str) -> Option<(&str, &str)> {
    let colon = text.find(": ").or_else(|| text.strip_suffix(':').map(str::len))?;
    Some((&text[..colon], &text[colon + 1..])).filter(|_| !text.starts_with(['{', '[']))
}

fn unquoted(written: &str) -> &str {
    let written = written.trim();
    written.strip_prefix(QUOTES).map_or(written, |inner| inner.strip_suffix(QUOTES).unwrap_or(inner))
}
