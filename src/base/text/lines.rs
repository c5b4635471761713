//! Converts between byte offsets and the lines and UTF-16 columns of LSP.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::Span;

/// There is a waypoint this often, so that a look-up never scans much more than this.
const WAYPOINT_BYTES: usize = 256;

/// The end is not included.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// As in LSP: both count from 0, and `character` counts UTF-16 code units.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

/// It reads only as far into the text as it is asked about.
pub struct Lines<'a> {
    text: &'a str,
    /// Known positions, in order.
    waypoints: RefCell<Vec<(usize, Position)>>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, waypoints: RefCell::new(vec![(0, Position::default())]) }
    }

    /// The last waypoint that is not past a place.
    fn waypoint(&self, is_not_past: impl Fn(&(usize, Position)) -> bool) -> (usize, Position) {
        let mut waypoints = self.waypoints.borrow_mut();
        while let Some(next) =
            waypoints.last().filter(|last| is_not_past(last)).and_then(|&last| self.after(last))
        {
            waypoints.push(next);
        }
        waypoints[waypoints.partition_point(is_not_past) - 1]
    }

    fn after(&self, waypoint: (usize, Position)) -> Option<(usize, Position)> {
        (waypoint.0 < self.text.len())
            .then(|| self.walk(waypoint, self.boundary(waypoint.0 + WAYPOINT_BYTES)))
    }

    /// No position lies inside a character or a line break.
    fn boundary(&self, offset: usize) -> usize {
        let offset = self.text.floor_char_boundary(offset);
        offset - usize::from(self.text[..offset].ends_with('\r') && self.text[offset..].starts_with('\n'))
    }

    fn walk(&self, (start, mut position): (usize, Position), end: usize) -> (usize, Position) {
        let mut last = &self.text[start..end];
        if let Some(line_break) = memchr::memrchr2(b'\n', b'\r', last.as_bytes()) {
            let feeds = memchr::memchr_iter(b'\n', last.as_bytes());
            let lone_returns =
                memchr::memchr_iter(b'\r', last.as_bytes()).filter(|&at| !last[at + 1..].starts_with('\n'));
            position = Position {
                line: position.line + (feeds.count() + lone_returns.count()) as u32,
                character: 0,
            };
            last = &last[line_break + 1..];
        }
        (end, Position { character: position.character + utf16_length(last), ..position })
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.boundary(offset);
        self.walk(self.waypoint(|&(at, _)| at <= offset), offset).1
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// As in LSP, a position past the end of its line means that end.
    pub fn offset(&self, position: Position) -> usize {
        let (mut start, known) = self.waypoint(|&(_, at)| at <= position);
        let earlier_lines = lines(&self.text[start..]).take((position.line - known.line) as usize);
        start += earlier_lines.map(str::len).sum::<usize>();
        let mut character = if known.line == position.line { known.character } else { 0 };
        for (at, c) in self.text[start..].char_indices() {
            if character >= position.character || c == '\n' || c == '\r' {
                return start + at;
            }
            character += c.len_utf16() as u32;
        }
        self.text.len()
    }

    pub fn span(&self, range: Range) -> Span {
        self.offset(range.start)..self.offset(range.end)
    }
}

/// With their line breaks. Old Mac files have only carriage returns.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        let end = line_end(rest, 0);
        let (line, after) =
            rest.split_at(if rest[end..].starts_with("\r\n") { end + 2 } else { rest.len().min(end + 1) });
        rest = after;
        Some(line).filter(|line| !line.is_empty())
    })
}

fn utf16_length(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}

/// The offset at which the line that holds `offset` ends, before its line break.
pub fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |length| offset + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_from_the_start() {
        let text = format!("a\r\n{}\n\rb🙂\n", "é🙂x".repeat(400));
        let lines = Lines::new(&text);
        let mut expected = Position { line: 0, character: 0 };
        for (offset, c) in text.char_indices().filter(|&(at, _)| at != 2) {
            assert_eq!(lines.position(offset), expected);
            assert_eq!(lines.offset(expected), offset);
            expected = match c {
                '\n' | '\r' => Position { line: expected.line + 1, character: 0 },
                _ => Position { character: expected.character + c.len_utf16() as u32, ..expected },
            };
        }
        assert_eq!(lines.position(2), lines.position(1));
        assert_eq!(lines.position(text.len()), Position { line: 4, character: 0 });
    }
}
