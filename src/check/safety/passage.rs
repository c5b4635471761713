//! Stretches of a file as their reader will get them, with escapes undone.

use std::borrow::Cow;

use crate::base::text::Span;
use crate::base::text::search::PlainBytes;

pub struct Passage<'a> {
    pub text: Cow<'a, str>,
    /// Offsets in the text, each with the same place in the file: the start, and the end of each escape.
    anchors: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Escapes {
    Json,
    Yaml,
}

/// Each string of a JSON text that may hide something, and likewise what lies between two strings. It goes by the
/// quotes alone, so it needs no valid syntax.
pub fn of_json(source: &str, region: Span) -> impl Iterator<Item = Passage<'_>> {
    let bytes = source.as_bytes();
    let is_boundary = move |&at: &usize| {
        let backslashes = || bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
        bytes[at] == b'\n' || bytes[at] == b'"' && backslashes() % 2 == 0
    };
    let mut from = region.start;
    std::iter::from_fn(move || {
        let suspect = HARMLESS.skip(source, from)?;
        let start = (from..suspect).rev().find(is_boundary).map_or(from, |boundary| boundary + 1);
        from = (suspect + 1..bytes.len()).find(is_boundary).unwrap_or(bytes.len());
        Some(Passage::unescaped(source, start..from, Escapes::Json))
    })
}

/// A text of such bytes has no hidden character, no escape, nothing that joins two commands, and no home folder.
const HARMLESS: PlainBytes = PlainBytes::except(b"\\|(&@;`~$");

/// All of `region`, cut where a YAML string with escapes starts and ends.
pub fn of_text<'a>(source: &'a str, region: Span, escaped: &[Span]) -> Vec<Passage<'a>> {
    let (mut passages, mut from) = (Vec::new(), region.start);
    for string in escaped {
        if string.start >= from {
            passages.push(Passage::plain(source, from..string.start));
            passages.push(Passage::unescaped(source, string.clone(), Escapes::Yaml));
            from = string.end;
        }
    }
    passages.push(Passage::plain(source, from..region.end));
    passages
}

impl<'a> Passage<'a> {
    pub fn plain(source: &'a str, span: Span) -> Self {
        Self { anchors: vec![(0, span.start as u32)], text: source[span].into() }
    }

    /// With a faulty escape, as in a Windows path, none of the backslashes was meant as one.
    fn unescaped(source: &'a str, span: Span, escapes: Escapes) -> Self {
        let plain = Self::plain(source, span.clone());
        let (mut text, mut anchors, mut rest) = (String::new(), plain.anchors.clone(), &source[span.clone()]);
        while let Some((before, escape)) = rest.split_once('\\') {
            let Some((character, after)) = read_escape(escape, escapes) else { return plain };
            text += before;
            text.extend(character);
            rest = after;
            anchors.push((text.len() as u32, (span.end - rest.len()) as u32));
        }
        if anchors.len() == 1 { plain } else { Self { text: (text + rest).into(), anchors } }
    }

    /// Where a part of the text is written in the file.
    pub fn in_source(&self, part: &Span) -> Span {
        let offset = |at: usize| {
            let (own, written) =
                self.anchors[self.anchors.partition_point(|&(own, _)| own as usize <= at) - 1];
            written as usize + at - own as usize
        };
        offset(part.start)..offset(part.end)
    }
}

/// What the text after a backslash stands for, and the text after that.
fn read_escape(text: &str, escapes: Escapes) -> Option<(Option<char>, &str)> {
    fn number(digits: &str, length: usize) -> Option<(u32, &str)> {
        let (digits, rest) = digits.split_at_checked(length)?;
        Some((u32::from_str_radix(digits, 16).ok()?, rest))
    }
    let letter = text.chars().next()?;
    let rest = &text[letter.len_utf8()..];
    let (code, rest) = match letter {
        'u' => match number(rest, 4)? {
            (high @ 0xd800..0xdc00, rest) => match rest.strip_prefix("\\u").and_then(|low| number(low, 4)) {
                Some((low @ 0xdc00..0xe000, rest)) => {
                    (0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00), rest)
                }
                _ => (high, rest),
            },
            unit => unit,
        },
        '"' | '\\' | '/' => (letter.into(), rest),
        'b' => (0x08, rest),
        't' => (0x09, rest),
        'n' => (0x0a, rest),
        'f' => (0x0c, rest),
        'r' => (0x0d, rest),
        _ if escapes == Escapes::Json => return None,
        'x' => number(rest, 2)?,
        'U' => number(rest, 8)?,
        '0' => (0x00, rest),
        'a' => (0x07, rest),
        'v' => (0x0b, rest),
        'e' => (0x1b, rest),
        'N' => (0x85, rest),
        '_' => (0xa0, rest),
        'L' => (0x2028, rest),
        'P' => (0x2029, rest),
        '\r' | '\n' => return Some((None, rest.trim_ascii_start())),
        _ => (letter.into(), rest),
    };
    Some((Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)), rest))
}
