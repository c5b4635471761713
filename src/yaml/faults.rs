//! Text that is not YAML, and above all the value that only lacks its quotes.

use granit_parser::{ErrorKind, Event, Parser, ScanError, Tag};

use super::{codes, quoted};
use crate::diagnostics::{Edit, Finding, Findings};
use crate::document::Spans;
use crate::text::lines::line_end;
use crate::text::phrase::{character, quote};
use crate::text::{Span, span_of};

/// Each repair parses the text again, so their number is bounded by a total of bytes too.
const MOST_REPAIRS: usize = 50;
const MOST_BYTES_REPARSED: usize = 16 << 20;

/// A value that was meant as text, and that YAML cannot read without quotes.
pub struct Unquoted {
    /// In the region.
    pub span: Span,
    pub text: String,
    key: String,
    /// The character that YAML tripped over.
    culprit: usize,
    /// A later line of it, or the line after it, could be a key that is indented too far.
    may_hold_a_key: bool,
}

/// The text with each such value overwritten by letters, so that the rest can be read in its place.
pub fn mask_unquoted_values(text: &str) -> (String, Vec<Unquoted>) {
    // Of the same length, with a line feed for each lone carriage return.
    let text = &text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n");
    let mut masked = text.clone();
    let mut found: Vec<Unquoted> = Vec::new();
    for _ in 0..MOST_REPAIRS.min(MOST_BYTES_REPARSED / text.len().max(1)) {
        let Some(offset) = first_stumble(&masked) else { break };
        let is_new = |value: &Unquoted| found.iter().all(|other| other.span.start != value.span.start);
        let Some(value) = unquoted_at(text, offset).filter(is_new) else { break };
        let letters = text[value.span.clone()]
            .bytes()
            .map(|byte| if byte.is_ascii_whitespace() { byte as char } else { 'x' });
        masked.replace_range(value.span.clone(), &letters.collect::<String>());
        found.push(value);
    }
    (masked, found)
}

/// The first error, or the first thing that is YAML and was hardly meant as such: a tag, or `{{`.
fn first_stumble(text: &str) -> Option<usize> {
    Parser::new_from_str(text).find_map(|parsed| match parsed {
        Err(error) => Some(offset_of(&error, text)),
        Ok((event, span)) if event.tag().is_some_and(Tag::is_custom) => span.tag_start()?.byte_offset(),
        Ok((Event::MappingStart { .. }, span)) => {
            span.start.byte_offset().filter(|&at| text[at..].starts_with("{{"))
        }
        Ok(_) => None,
    })
}

fn offset_of(error: &ScanError, text: &str) -> usize {
    text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0))
}

/// The `key: value` whose value holds `offset`, if quotes are plainly what it lacks.
fn unquoted_at(text: &str, offset: usize) -> Option<Unquoted> {
    const MOST_LINES_BACK: usize = 200;
    let lines = text[..line_end(text, offset)]
        .rsplit('\n')
        .take(MOST_LINES_BACK)
        .map(|line| line.trim_end_matches('\r'));
    let mut entries = lines.filter_map(|line| Some((line, entry(line)?)));
    let (line, (key, first_line)) = entries.next()?;
    // "Note: more" on a wrapped line reads as a key, though it goes on from the line above.
    let wraps = |(above, (above_key, value)): &(&str, (&str, &str))| {
        key.starts_with(char::is_uppercase)
            && !value.is_empty()
            && span_of(above_key, above).start < span_of(key, line).start
    };
    let (line, (key, first_line)) = entries.next().filter(wraps).unwrap_or((line, (key, first_line)));

    let indent = span_of(key, line).start;
    let mut span = span_of(first_line, text);
    let mut may_hold_a_key = false;
    for next in text[span.end..].split('\n').skip(1).filter(|next| !next.trim().is_empty()) {
        if next.len() - next.trim_start_matches(' ').len() <= indent || next.trim_start().starts_with('#') {
            break;
        }
        may_hold_a_key |= entry(next).is_some();
        if entry(next).is_some_and(|(key, _)| !key.starts_with(char::is_uppercase)) {
            break;
        }
        let line = span_of(next.trim(), text);
        span = if span.is_empty() { line } else { span.start..line.end };
    }
    let written = &text[span.clone()];
    let culprit = span.start + culprit(written)?;
    let paragraphs: Vec<String> = written
        .lines()
        .map(str::trim)
        .collect::<Vec<_>>()
        .split(|line| line.is_empty())
        .map(|lines| lines.join(" "))
        .collect();
    (span.start <= offset).then(|| Unquoted {
        span,
        text: paragraphs.join("\n"),
        key: key.into(),
        culprit,
        may_hold_a_key,
    })
}

/// The key and the rest of a line such as `  - key: rest`.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.trim_start_matches([' ', '-']).split_once(':')?;
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'));
    (is_key && (rest.trim().is_empty() || rest.starts_with([' ', '\t']))).then(|| (key, rest.trim()))
}

/// Where a value that was meant as text stops being plain YAML.
fn culprit(value: &str) -> Option<usize> {
    let count = |brackets: [char; 2]| value.matches(brackets).count();
    let header = value.lines().next()?.split(" #").next()?.trim_end();
    match value.chars().next()? {
        '|' | '>' if header.len() <= 3 && !header.contains(' ') => None,
        '[' | '{' => (count(['[', '{']) == count([']', '}'])).then_some(0),
        mark @ ('"' | '\'') => (value.matches(mark).count() >= 2 && !value.ends_with(mark)).then_some(0),
        '*' | '@' | '`' | '%' | '|' | '>' | '!' | '&' | ',' | ']' | '}' => Some(0),
        '-' | '?' if value[1..].starts_with(' ') => Some(0),
        _ => {
            let is_separator =
                |&(at, _): &(usize, &str)| value[at + 1..].chars().next().is_none_or(char::is_whitespace);
            let colon = value.match_indices(':').find(is_separator).map(|(at, _)| at);
            colon.or_else(|| value.find(" #").filter(|_| value.contains('\n')).map(|at| at + 1))
        }
    }
}

impl Unquoted {
    pub fn finding(&self, source: &str, base: usize) -> Finding {
        let (span, culprit) = (base + self.span.start..base + self.span.end, base + self.culprit);
        let (written, key) = (&source[span.clone()], quote(&self.key));
        let mark = source[culprit..].chars().next().unwrap_or_default();
        let message = match mark {
            ':' => format!("{key} needs quotes, since YAML reads this colon as the end of another key"),
            '#' => format!("{key} needs quotes, since YAML reads this \"#\" as the start of a comment"),
            '"' | '\'' => format!("{key} goes on after its closing quote, so all of it needs quotes"),
            _ => format!(
                "{key} needs quotes, since {} at the start of a value means something to YAML",
                character(mark)
            ),
        };
        // A comment or quotes would become part of the text, and a faulty list may be meant as a list.
        let is_doubtful = self.may_hold_a_key
            || written.contains(" #")
            || matches!(mark, '"' | '\'' | '|' | '>' | '-' | '!')
            || matches!(mark, '[' | '{') && written.contains(',');
        let edit = Edit::Source(span.clone(), quoted(written));
        codes::UNQUOTED_VALUE.at(culprit..culprit + 1, message).repair(
            "Put the value in quotes",
            !is_doubtful,
            vec![edit],
        )
    }
}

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
        return finding.fix("Put a space after the colon", Edit::Source(after, " ".into()));
    }
    const ALIGN: &str =
        "Keys at one level start in the same column, and what belongs to a key is indented under it.";
    let (message, help) = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return crate::source::too_deep(span),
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
        _ => {
            return codes::SYNTAX
                .at(span, format!("This is not valid YAML: {}", crate::text::phrase::escape(&error.info())));
        }
    };
    codes::SYNTAX.at(span, message).help(help)
}

/// The colon of `key:value` on one of the last two lines. The parser trips only at the next key.
fn cramped_colon(text: &str) -> Option<usize> {
    text.lines().rev().take(2).find_map(|line| {
        let (key, value) = line.split_once(':')?;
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
    let mut from = region.start;
    while let Some(at) = source[from..region.end].find(['\t', '#']).map(|at| from + at) {
        while sheltered.next_if(|value| value.end <= at).is_some() {}
        from = match sheltered.peek().filter(|value| value.start <= at) {
            Some(value) => value.end,
            None if source[at..].starts_with('\t') => {
                let run = at..source.len() - source[at..].trim_start_matches('\t').len();
                let finding = codes::TAB.at(run.clone(), "Rasa's YAML reader refuses a tab here");
                out.add(finding.fix("Use a space", Edit::Source(run.clone(), " ".into())));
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
    let leaves = spans
        .iter()
        .enumerate()
        .filter(|&(at, own)| spans.get(at + 1).is_none_or(|next| next.whole().start >= own.value().end));
    let quoted = leaves.map(|(_, own)| &source[own.value()]).filter(|value| value.starts_with(['"', '\'']));
    for line in quoted
        .filter_map(|value| value.lines().skip(1).find(|line| line.starts_with(|c: char| !c.is_whitespace())))
    {
        let span = span_of(line, source);
        let finding = codes::SYNTAX.at(span.clone(), "This line of a quoted value must be indented");
        out.add(finding.fix("Indent it", Edit::Source(span.start..span.start, "  ".into())));
    }
}
