//! CommonMark's blocks, as far as they tell code from text.

use super::{Piece, PieceKind, inline};
use crate::base::text::lines::lines;
use crate::base::text::{Span, span_of};

/// The indentation that makes a line code, and the width of a tab.
const CODE_INDENT: usize = 4;
/// Each line is matched against each open container, so deeper markers are read as text.
const DEEPEST_CONTAINER: usize = 32;

#[derive(Clone, Copy)]
enum Container {
    Quote,
    Item { indent: usize, is_empty: bool },
}

/// The block that takes lines.
#[derive(Default)]
enum Leaf<'a> {
    #[default]
    None,
    /// The span is empty while there were only definitions of links.
    Paragraph(Span),
    Indented(Span),
    /// `depth` counts the fences that are open within a fence of Markdown.
    Fenced {
        marks: &'a str,
        info: &'a str,
        code: Span,
        depth: usize,
    },
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    containers: Vec<Container>,
    leaf: Leaf<'a>,
    pieces: Vec<Piece<'a>>,
}

pub fn read(text: &str) -> Vec<Piece<'_>> {
    let mut reader = Reader { text, ..Reader::default() };
    lines(text).for_each(|line| reader.read_line(line));
    reader.close_leaf();
    reader.pieces
}

pub fn language(info: &str) -> &str {
    info.split([' ', ',', '{']).next().unwrap_or_default()
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, whole: &'a str) {
        let end = span_of(whole, self.text).end;
        let mut line = Line::new(whole.trim_end_matches(['\n', '\r']));
        let mut kept =
            self.containers.iter_mut().map_while(|open| line.continues(open).then_some(())).count();
        let has_all = kept == self.containers.len();

        if has_all && let Leaf::Fenced { marks, info, code, depth } = &mut self.leaf {
            match fence(line.rest).filter(|(own, _)| line.indent < CODE_INDENT && own.starts_with(*marks)) {
                Some((_, "")) if *depth == 0 => return self.close_leaf(),
                Some((_, "")) => *depth -= 1,
                Some(_) if matches!(*info, "markdown" | "md" | "mdx") => *depth += 1,
                _ => {}
            }
            code.end = end;
            return;
        }

        let mut follows_text = has_all && matches!(self.leaf, Leaf::Paragraph(_));
        while kept < DEEPEST_CONTAINER
            && let Some(container) = line.opens(follows_text)
        {
            self.close_from(kept);
            self.containers.push(container);
            (kept, follows_text) = (kept + 1, false);
        }

        let (rest, start) = (line.rest, span_of(line.rest, self.text).start);
        let may_start_block = line.indent < CODE_INDENT;
        if rest.is_empty() {
            if !has_all || !matches!(self.leaf, Leaf::Indented(_)) {
                self.close_from(kept);
            }
        } else if may_start_block && let Some((marks, info)) = fence(rest) {
            self.close_from(kept);
            self.leaf = Leaf::Fenced { marks, info, code: end..end, depth: 0 };
        } else if may_start_block && (is_rule(rest) || follows_text && self.has_text() && is_underline(rest))
        {
            self.close_from(kept);
        } else if may_start_block && (is_heading(rest) || rest.starts_with('|')) {
            self.close_from(kept);
            inline::read(rest, &mut self.pieces);
        } else if self.has_text()
            && let Leaf::Paragraph(text) = &mut self.leaf
        {
            // A paragraph goes on even without the markers of its containers.
            text.end = end;
        } else if has_all
            && !may_start_block
            && let Leaf::Indented(code) = &mut self.leaf
        {
            code.end = end;
        } else if matches!(self.leaf, Leaf::Paragraph(_)) {
            self.start_paragraph(rest, end);
        } else {
            self.close_from(kept);
            match may_start_block {
                true => self.start_paragraph(rest, end),
                false => self.leaf = Leaf::Indented(start..end),
            }
        }
    }

    fn has_text(&self) -> bool {
        matches!(&self.leaf, Leaf::Paragraph(text) if !text.is_empty())
    }

    fn start_paragraph(&mut self, line: &'a str, end: usize) {
        let defined = inline::definition(line);
        self.pieces.extend(defined.and_then(inline::link));
        self.leaf =
            Leaf::Paragraph(if defined.is_some() { end } else { span_of(line, self.text).start }..end);
    }

    /// Closes the leaf, and all containers but the first `kept`.
    fn close_from(&mut self, kept: usize) {
        self.close_leaf();
        self.containers.truncate(kept);
    }

    fn close_leaf(&mut self) {
        let (language, code) = match std::mem::take(&mut self.leaf) {
            Leaf::None => return,
            Leaf::Paragraph(text) => return inline::read(&self.text[text], &mut self.pieces),
            Leaf::Indented(code) => ("", code),
            Leaf::Fenced { info, code, .. } => (language(info), code),
        };
        self.pieces.push(Piece { kind: PieceKind::Fence { language }, text: &self.text[code] });
    }
}

/// A line, from which the markers of containers are taken one by one.
#[derive(Clone, Copy)]
struct Line<'a> {
    /// From the next character that is not white space.
    rest: &'a str,
    /// The column of `rest`.
    column: usize,
    /// How many columns of white space before `rest` no container has taken.
    indent: usize,
}

impl<'a> Line<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, column: 0, indent: 0 }.after(0)
    }

    /// The line past a marker of so many bytes.
    fn after(self, marker: usize) -> Self {
        let (start, mut length) = (self.column + marker, marker);
        let mut column = start;
        while let Some(space @ (b' ' | b'\t')) = self.rest.as_bytes().get(length) {
            column += if *space == b'\t' { CODE_INDENT - column % CODE_INDENT } else { 1 };
            length += 1;
        }
        Self { rest: &self.rest[length..], column, indent: column - start }
    }

    fn continues(&mut self, container: &mut Container) -> bool {
        match container {
            Container::Quote => self.take_quote(),
            Container::Item { is_empty, .. } if self.rest.is_empty() => !*is_empty,
            Container::Item { indent, .. } if self.indent < *indent => false,
            Container::Item { indent, is_empty } => {
                self.indent -= *indent;
                *is_empty = false;
                true
            }
        }
    }

    fn take_quote(&mut self) -> bool {
        let is_quote = self.indent < CODE_INDENT && self.rest.starts_with('>');
        if is_quote {
            *self = self.after(1);
            self.indent = self.indent.saturating_sub(1);
        }
        is_quote
    }

    fn opens(&mut self, follows_text: bool) -> Option<Container> {
        if self.take_quote() {
            return Some(Container::Quote);
        }
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        match (digits, self.rest.as_bytes().get(digits)?) {
            (0, b'-' | b'*' | b'+') | (1..=9, b'.' | b')') if self.indent < CODE_INDENT => {}
            _ => return None,
        }
        let content = self.after(digits + 1);
        let is_empty = content.rest.is_empty();
        let may_interrupt = !is_empty && (digits == 0 || self.rest[..digits].trim_start_matches('0') == "1");
        if content.indent == 0 && !is_empty || follows_text && !may_interrupt || is_rule(self.rest) {
            return None;
        }
        // After more space than this, the item starts with indented code.
        let gap = if is_empty || content.indent > CODE_INDENT { 1 } else { content.indent };
        let indent = self.indent + digits + 1 + gap;
        *self = Self { indent: content.indent.saturating_sub(gap), ..content };
        Some(Container::Item { indent, is_empty })
    }
}

/// The marks of a fence, and what follows them.
fn fence(line: &str) -> Option<(&str, &str)> {
    let mark = line.chars().next().filter(|first| matches!(first, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let marks = &line[..line.len() - info.len()];
    (marks.len() >= 3 && (mark == '~' || !info.contains('`'))).then(|| (marks, info.trim()))
}

fn is_rule(line: &str) -> bool {
    let Some(mark @ (b'-' | b'*' | b'_')) = line.bytes().next() else { return false };
    line.bytes().all(|byte| byte == mark || byte == b' ' || byte == b'\t')
        && line.bytes().filter(|&byte| byte == mark).count() >= 3
}

fn is_underline(line: &str) -> bool {
    ['=', '-']
        .iter()
        .any(|&mark| line.starts_with(mark) && line.trim_start_matches(mark).trim_ascii().is_empty())
}

fn is_heading(line: &str) -> bool {
    let title = line.trim_start_matches('#');
    (1..=6).contains(&(line.len() - title.len())) && (title.is_empty() || title.starts_with([' ', '\t']))
}
