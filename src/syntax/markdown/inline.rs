//! The code spans and the links of one paragraph.

use std::collections::BTreeMap;

use super::{Piece, PieceKind};
use crate::base::text::span_of;

/// No file has a longer path.
const LONGEST_TARGET: usize = 1024;
/// Each `](` starts a search, so without a limit a text of nothing else would take quadratic time.
const DEEPEST_PARENTHESES: usize = 8;

pub fn read<'a>(text: &'a str, pieces: &mut Vec<Piece<'a>>) {
    let bytes = text.as_bytes();
    // For each open bracket, whether it is of an image. A link holds no link, so those below `linked` open none.
    let (mut brackets, mut linked) = (Vec::new(), 0);
    let mut last_runs = None;
    let mut from = 0;
    while let Some(at) = memchr::memchr3(b'`', b'[', b']', &bytes[from..]).map(|at| from + at) {
        from = at + 1;
        if is_escaped(bytes, at) {
            continue;
        }
        match bytes[at] {
            b'[' => brackets.push(bytes[..at].ends_with(b"!") && !is_escaped(bytes, at - 1)),
            b']' => {
                let Some(is_image) = brackets.pop() else { continue };
                let may_link = is_image || brackets.len() >= linked;
                linked = linked.min(brackets.len());
                if may_link && let Some((target, rest)) = in_parentheses(&text[from..]) {
                    pieces.extend(link(target));
                    from = span_of(rest, text).start;
                    linked = if is_image { linked } else { brackets.len() };
                }
            }
            _ => {
                let ticks = run_length(&bytes[at..]);
                from = at + ticks;
                if let Some(end) = closing_run(bytes, from, ticks, &mut last_runs) {
                    pieces.push(Piece { kind: PieceKind::Code { ticks }, text: &text[from..end] });
                    from = end + ticks;
                }
            }
        }
    }
}

pub fn link(target: &str) -> Option<Piece<'_>> {
    (1..LONGEST_TARGET).contains(&target.len()).then_some(Piece { kind: PieceKind::Link, text: target })
}

/// The target of a line that is `[label]: target`. A footnote has none.
pub fn definition(line: &str) -> Option<&str> {
    let (label, rest) = line.strip_prefix('[')?.split_once(']')?;
    let is_label = !label.trim().is_empty() && !label.starts_with('^') && !label.contains('[');
    let (target, rest) = target_and_title(rest.strip_prefix(':').filter(|_| is_label)?)?;
    (rest.is_empty() && !target.is_empty()).then_some(target)
}

fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

fn run_length(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b'`').count()
}

/// The offset of the next run of just so many backticks. A search that fails leaves in `last_runs` where the last run
/// of each length is, so that no other goes to the end in vain.
fn closing_run(
    bytes: &[u8],
    from: usize,
    ticks: usize,
    last_runs: &mut Option<BTreeMap<usize, usize>>,
) -> Option<usize> {
    let runs = |mut from: usize| {
        std::iter::from_fn(move || {
            let start = from + memchr::memchr(b'`', &bytes[from..])?;
            from = start + run_length(&bytes[start..]);
            Some((from - start, start))
        })
    };
    if last_runs.as_ref().is_some_and(|last| last.get(&ticks).is_none_or(|&start| start < from)) {
        return None;
    }
    let found = runs(from).find(|&(length, _)| length == ticks);
    if found.is_none() {
        last_runs.insert(BTreeMap::new()).extend(runs(from));
    }
    found.map(|(_, start)| start)
}

/// The target in `(target "title")`, and the text after that.
fn in_parentheses(text: &str) -> Option<(&str, &str)> {
    let (target, rest) = target_and_title(text.strip_prefix('(')?)?;
    Some((target, rest.strip_prefix(')')?))
}

/// A target, and what follows its title and any white space.
fn target_and_title(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_ascii_start();
    let (target, after) = match text.strip_prefix('<') {
        Some(inner) => up_to(inner, b'>', b"<\n\r")?,
        None => text.split_at(bare_length(text.as_bytes())?),
    };
    let rest = after.trim_ascii_start();
    let (_, rest) = match rest.bytes().next().filter(|_| rest.len() < after.len()) {
        Some(quote @ (b'"' | b'\'')) => up_to(&rest[1..], quote, b"")?,
        Some(b'(') => up_to(&rest[1..], b')', b"(")?,
        _ => ("", rest),
    };
    Some((target, rest.trim_ascii_start()))
}

/// The texts before and after the first `end` that is not escaped, unless a forbidden byte comes first.
fn up_to<'a>(text: &'a str, end: u8, forbidden: &[u8]) -> Option<(&'a str, &'a str)> {
    let bytes = text.as_bytes();
    let at = (0..bytes.len())
        .find(|&at| (bytes[at] == end || forbidden.contains(&bytes[at])) && !is_escaped(bytes, at))?;
    (bytes[at] == end).then(|| (&text[..at], &text[at + 1..]))
}

/// The length of a target that is not in angle brackets. Its parentheses come in pairs.
fn bare_length(bytes: &[u8]) -> Option<usize> {
    let mut depth = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'(' | b')' if is_escaped(bytes, at) => {}
            b'(' if depth == DEEPEST_PARENTHESES => return None,
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b')' | ..=b' ' => return (depth == 0).then_some(at),
            _ => {}
        }
    }
    (depth == 0).then_some(bytes.len())
}
