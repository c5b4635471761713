//! The code and the links in a Markdown body.
//!
//! It follows CommonMark, but for two things. A code span or a link ends with its line, and a fence of Markdown may hold
//! other fences, as authors expect and models read it.

use crate::base::text::lines::lines;
use crate::base::text::{Span, span_of};

/// No file has a longer path.
const LONGEST_TARGET: usize = 1024;
const DEEPEST_PARENTHESES: i32 = 4;

pub struct Piece<'a> {
    pub sort: Sort<'a>,
    /// The code, or the target of the link.
    pub text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Sort<'a> {
    Fence { language: &'a str },
    Code { ticks: usize },
    Link,
}

pub struct Body<'a> {
    /// The whole file, which all spans refer to.
    pub source: &'a str,
    pub text: &'a str,
    /// In the order of the text.
    pub pieces: Vec<Piece<'a>>,
}

impl<'a> Body<'a> {
    pub fn read(source: &'a str, span: Span) -> Self {
        let text = &source[span];
        let (mut pieces, mut lines) = (Vec::new(), lines(text));
        while let Some(line) = lines.next() {
            match fence(line) {
                Some(opening) => {
                    let end =
                        closing(opening, &mut lines).map_or(text.len(), |last| span_of(last, text).start);
                    let language = opening.1.split([' ', ',', '{']).next().unwrap_or_default();
                    pieces.push(Piece {
                        sort: Sort::Fence { language },
                        text: &text[span_of(line, text).end..end],
                    });
                }
                None => read_line(line, &mut pieces),
            }
        }
        Self { source, text, pieces }
    }

    pub fn span_of(&self, part: &str) -> Span {
        span_of(part, self.source)
    }

    /// The fence or the code span that a part of the text starts in.
    pub fn code_around(&self, part: &str) -> Option<&Piece<'a>> {
        let start = self.span_of(part).start;
        let after = self.pieces.partition_point(|piece| self.span_of(piece.text).start <= start);
        let piece = self.pieces[..after].last()?;
        (piece.sort != Sort::Link && start < self.span_of(piece.text).end).then_some(piece)
    }

    /// Each place where `needle` stands, with all that follows it.
    #[inline(never)]
    pub fn find(&self, needle: &str) -> Vec<&'a str> {
        memchr::memmem::find_iter(self.text.as_bytes(), needle).map(|at| &self.text[at..]).collect()
    }

    /// The text within a paragraph or two of a part.
    pub fn near(&self, part: &str) -> &'a str {
        const REACH: usize = 800;
        let at = span_of(part, self.text).start;
        &self.text[self.text.floor_char_boundary(at.saturating_sub(REACH))
            ..self.text.floor_char_boundary(at + REACH / 4)]
    }

    /// What stands before a part on its line, as far back as a sentence goes.
    pub fn before(&self, part: &str) -> &'a str {
        const SENTENCE: usize = 160;
        let end = span_of(part, self.text).start;
        let start = self.text.floor_char_boundary(end.saturating_sub(SENTENCE));
        self.text[start..end].rsplit(['\n', '\r']).next().unwrap_or_default()
    }
}

/// The marks of a fence, and what follows them. It may lie in a list or a quotation.
fn fence(line: &str) -> Option<(&str, &str)> {
    let is_margin = |byte: &u8| matches!(byte, b' ' | b'\t' | b'>' | b'-' | b'*' | b'.' | b'0'..=b'9');
    let rest = &line[line.bytes().take_while(is_margin).count()..];
    let mark = rest.chars().next().filter(|first| matches!(first, '`' | '~'))?;
    let info = rest.trim_start_matches(mark);
    let marks = &rest[..rest.len() - info.len()];
    (marks.len() >= 3 && !info.contains('`')).then(|| (marks, info.trim()))
}

fn closing<'a>((marks, info): (&str, &str), lines: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut depth = 1_usize;
    for line in lines {
        match fence(line).filter(|(own, _)| own.starts_with(marks)) {
            Some((_, "")) if depth == 1 => return Some(line),
            Some((_, "")) => depth -= 1,
            Some(_) if matches!(info, "markdown" | "md" | "mdx") => depth += 1,
            _ => {}
        }
    }
    None
}

fn read_line<'a>(line: &'a str, pieces: &mut Vec<Piece<'a>>) {
    let mut from = 0;
    while let Some(at) = memchr::memchr2(b'`', b']', &line.as_bytes()[from..]).map(|at| from + at) {
        let rest = &line[at..];
        from = at + 1;
        if line[..at].ends_with('\\') && rest.starts_with(']') {
            continue;
        }
        if let Some(text) =
            rest.strip_prefix("](").and_then(|rest| target(rest, true)).or_else(|| defined(line, at))
        {
            pieces.push(Piece { sort: Sort::Link, text });
            from = span_of(text, line).end;
        } else if rest.starts_with('`') && !line[..at].ends_with('\\') {
            let inside = rest.trim_start_matches('`');
            let ticks = rest.len() - inside.len();
            // A run that nothing closes ends the search, which keeps the time linear.
            let Some(text) = code(inside, ticks) else { return };
            pieces.push(Piece { sort: Sort::Code { ticks }, text });
            from = span_of(text, line).end + ticks;
        }
    }
}

/// Up to the next run of just as many backticks.
fn code(inside: &str, ticks: usize) -> Option<&str> {
    let mut from = 0;
    loop {
        let start = from + memchr::memchr(b'`', &inside.as_bytes()[from..])?;
        from = inside.len() - inside[start..].trim_start_matches('`').len();
        if from - start == ticks {
            return Some(&inside[..start]);
        }
    }
}

/// The target of `[label]: target`, whose bracket closes at `at`.
fn defined(line: &str, at: usize) -> Option<&str> {
    let rest = line[at..].strip_prefix("]:").filter(|_| line.starts_with('[') && !line.starts_with("[^"))?;
    target(rest, false).filter(|_| line[..at].rfind(']').is_none())
}

fn target(rest: &str, is_in_parentheses: bool) -> Option<&str> {
    let rest = rest.trim_start_matches(' ');
    let (rest, is_bracketed) = rest.strip_prefix('<').map_or((rest, false), |inner| (inner, true));
    let mut depth = 0;
    let ends = |byte: u8| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if is_bracketed {
            byte == b'>'
        } else {
            !(0..DEEPEST_PARENTHESES).contains(&depth) || byte.is_ascii_whitespace()
        }
    };
    let end = rest.bytes().chain([b'\n']).take(LONGEST_TARGET).position(ends)?;
    let after = rest.get(end + usize::from(is_bracketed)..)?.trim_start();
    let is_whole = after.starts_with(['"', '\''])
        || if is_in_parentheses { after.starts_with(')') } else { after.is_empty() };
    is_whole.then(|| &rest[..end]).filter(|target| !target.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        Body::read(source, 0..source.len()).pieces.iter().map(|piece| piece.text).collect()
    }

    #[test]
    fn links_are_found_outside_code() {
        assert_eq!(
            texts("[a](a.md) `[b](b.md)` ![c](<c d.png> \"C\") [e](e(1).md)"),
            ["a.md", "[b](b.md)", "c d.png", "e(1).md"]
        );
        assert_eq!(texts("[a]: a.md\n[^1]: note\n[b]: not a link\n[c](not a link) \\[d\\](d.md)"), ["a.md"]);
        assert_eq!(texts("`` a ` b `` \\` [`c`](c.md)"), [" a ` b ", "c", "c.md"]);
    }

    #[test]
    fn a_fence_ends_at_its_own_marks() {
        assert_eq!(texts("````\n```\n[a](a.md)\n````\n[b](b.md)"), ["```\n[a](a.md)\n", "b.md"]);
        assert_eq!(texts("1. ~~~sh\r\n   ls\r\n   ~~~\r\n`a`"), ["   ls\r\n", "a"]);
        assert_eq!(texts("```md\n```sh\nls\n```\n[a](a.md)\n```\n`b`"), ["```sh\nls\n```\n[a](a.md)\n", "b"]);
        assert_eq!(texts("```\nopen"), ["open"]);
    }
}
