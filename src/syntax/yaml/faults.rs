//! Words the parser's errors, and finds what it lets through and a host's reader does not.

use std::cell::LazyCell;

use granit_parser::{ErrorKind, ScanError};

use super::codes;
use super::unquoted::offset_of;
use crate::base::diagnostics::{Edit, Finding, Findings};
use crate::base::text::lines::line_end;
use crate::base::text::phrase::character;
use crate::base::text::{Span, span_of};
use crate::syntax::document::Spans;

pub fn describe(error: &ScanError, source: &str, region: Span) -> Finding {
    let text = &source[region.clone()];
    let offset = offset_of(error, text).min(text.trim_end().len().saturating_sub(1));
    let start = region.start + text.floor_char_boundary(offset);
    let span = start..source.ceil_char_boundary(start + 1);
    if let Some(colon) = cramped_colon(&source[region.start..line_end(source, start).min(region.end)]) {
        let colon = region.start + colon;
        let odd_space = source[colon + 1..].chars().next().filter(|c| c.is_whitespace());
        let after = colon + 1..colon + 1 + odd_space.map_or(0, char::len_utf8);
        let finding = match odd_space {
            Some(c) => codes::SYNTAX.at(
                after.clone(),
                format!("This blank is {}, which YAML does not count as a space", character(c)),
            ),
            None => codes::SYNTAX.at(colon..colon + 1, "This colon needs a space after it to end a key"),
        };
        // An indented line may be part of a text.
        let is_safe = !source[..colon].rsplit('\n').next().is_some_and(|key| key.starts_with(' '));
        return finding.repair("Put a space after the colon", is_safe, vec![Edit::Source(after, " ".into())]);
    }
    const ALIGN: &str =
        "Keys at one level start in the same column, and what belongs to a key is indented under it.";
    let (message, help) = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return crate::base::source::too_deep(span),
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar
        | ErrorKind::TabAtBlockScalarStart => ("YAML does not allow a tab for indentation", "Use spaces."),
        ErrorKind::MappingValueNotAllowed => (
            "A key cannot start on this line",
            "Line it up with the keys beside it. If it is part of a value, put that value in quotes.",
        ),
        ErrorKind::SimpleKeyExpected | ErrorKind::InvalidSimpleKey => (
            "This line is neither a key nor part of a value",
            "A key ends in a colon and a space. A value that goes on from the line above is indented.",
        ),
        ErrorKind::ExpectedBlockMappingKey
        | ErrorKind::ExpectedBlockSequenceEntry
        | ErrorKind::InvalidIndentation
        | ErrorKind::InvalidBlockScalarIndent => ("This does not line up with the lines above it", ALIGN),
        ErrorKind::UnclosedQuotedScalar
        | ErrorKind::InvalidQuotedScalarIndent
        | ErrorKind::DocumentIndicatorInQuotedScalar => (
            "A quoted value is not closed",
            "Add the closing quote, or indent the lines that belong to the value.",
        ),
        ErrorKind::InvalidTrailingSingleQuotedScalar => (
            "The text goes on after its closing quote",
            "Between single quotes, an apostrophe is written twice.",
        ),
        ErrorKind::InvalidTrailingDoubleQuotedScalar => {
            ("The text goes on after its closing quote", "Between double quotes, a quote is written \\\".")
        }
        ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => (
            "A backslash in this value starts no escape that YAML knows",
            "Write it twice, or use single quotes.",
        ),
        ErrorKind::UnclosedFlowCollection { .. }
        | ErrorKind::UnexpectedEofFlowSequence
        | ErrorKind::ExpectedFlowSequenceSeparator
        | ErrorKind::ExpectedFlowMappingSeparator
        | ErrorKind::UnexpectedEofFlowMapping => (
            "A bracket before this is not closed, or a comma is missing",
            "Close it or, if it is part of a text, put that text in quotes.",
        ),
        _ if source[start..].starts_with("```") => {
            ("This is a fence of Markdown, and not YAML", "Remove it, and the one that closes it.")
        }
        _ => {
            return codes::SYNTAX.at(
                span,
                format!("This is not valid YAML: {}", crate::base::text::phrase::escape(&error.info())),
            );
        }
    };
    codes::SYNTAX.at(span, message).help(help)
}

/// The colon of `key:value` on one of the last two lines. The parser trips only at the next key.
fn cramped_colon(text: &str) -> Option<usize> {
    text.lines().rev().take(2).find_map(|line| {
        let (key, value) = line.split_once(':')?;
        let key = if value.starts_with('\u{a0}') && key.starts_with(' ') {
            key.trim_start_matches([' ', '-'])
        } else {
            key
        };
        let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
        (is_key && value.starts_with(|c: char| !c.is_ascii_whitespace() && c != '/'))
            .then(|| span_of(key, text).end)
    })
}

/// PyYAML refuses a tab anywhere but in a comment or in a quoted or block value.
pub fn check_tabs(source: &str, region: Span, spans: &[Spans], out: &mut Findings) {
    let mut sheltered = spans
        .iter()
        .map(Spans::value)
        .filter(|value| source[value.clone()].starts_with(['"', '\'', '|', '>']))
        .peekable();
    let scalars = LazyCell::new(|| {
        let mut scalars: Vec<Span> = spans.iter().filter_map(Spans::key).chain(leaves(spans)).collect();
        scalars.sort_by_key(|scalar| scalar.end);
        scalars
    });
    let mut from = region.start;
    while let Some(at) = source[from..region.end].find(['\t', '#']).map(|at| from + at) {
        while sheltered.next_if(|value| value.end <= at).is_some() {}
        from = match sheltered.peek().filter(|value| value.start <= at) {
            Some(value) => value.end,
            None if source[at..].starts_with('\t') => {
                let run = at..source.len() - source[at..].trim_start_matches('\t').len();
                let finding = codes::TAB.at(run.clone(), "Rasa's YAML reader refuses a tab here");
                let next = scalars.get(scalars.partition_point(|scalar| scalar.end <= at));
                let is_part_of_a_text = next.is_some_and(|scalar| scalar.start <= at);
                out.add(finding.repair(
                    "Use a space",
                    !is_part_of_a_text,
                    vec![Edit::Source(run.clone(), " ".into())],
                ));
                run.end
            }
            None if source[..at].ends_with(char::is_whitespace) => line_end(source, at),
            None => at + 1,
        }
        .min(region.end);
    }
}

/// YAML 1.2 wants the later lines of a quoted value indented. The parser, like PyYAML, does not insist.
pub fn check_quoted_lines(source: &str, spans: &[Spans], out: &mut Findings) {
    // A mapping starts with a quote too, if its first key has them, but it does not end there.
    let quoted = leaves(spans).map(|value| &source[value]).filter(|value| value.starts_with(['"', '\'']));
    for line in quoted
        .filter_map(|value| value.lines().skip(1).find(|line| line.starts_with(|c: char| !c.is_whitespace())))
    {
        let span = span_of(line, source);
        let finding = codes::SYNTAX.at(span.clone(), "This line of a quoted value must be indented");
        out.add(finding.fix("Indent it", Edit::Source(span.start..span.start, "  ".into())));
    }
}

/// The values that hold no others.
fn leaves(spans: &[Spans]) -> impl Iterator<Item = Span> {
    let values = spans.iter().map(Spans::value).enumerate();
    values.filter_map(|(at, own)| {
        spans.get(at + 1).is_none_or(|next| next.whole().start >= own.end).then_some(own)
    })
}
