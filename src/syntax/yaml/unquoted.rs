//! The commonest fault in frontmatter: a value that only lacks its quotes.

use granit_parser::{Event, Parser, ScanError, Tag};

use super::lost_break::{self, LostBreak};
use super::{codes, collections, quoted};
use crate::base::diagnostics::{Edit, Finding};
use crate::base::text::lines::line_end;
use crate::base::text::phrase::{character, quote};
use crate::base::text::{Span, span_of};

/// Each repair parses the text again, so their number is bounded by a total of bytes too.
const MOST_REPAIRS: usize = 50;
const MOST_BYTES_REPARSED: usize = 16 << 20;

/// Under these, brackets are part of a text, as in `argument-hint: [@file]`.
const TEXT_KEYS: [&str; 7] =
    ["name", "description", "compatibility", "license", "argument-hint", "instructions", "text"];

/// A value that YAML cannot read without quotes, around it or inside it.
pub struct Unquoted {
    /// In the region.
    pub span: Span,
    pub text: String,
    key: String,
    /// The character that YAML tripped over.
    culprit: usize,
    /// A later line of it, or the line after it, could be a key that is indented too far.
    may_hold_a_key: bool,
    meant: Meant,
}

enum Meant {
    Text,
    /// With the items that lack quotes, in the region.
    List(Vec<Span>),
    Mapping,
    /// A value and then another key, which starts at this offset of the region and belongs in this column.
    TwoLines {
        key: usize,
        indent: usize,
    },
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

pub fn offset_of(error: &ScanError, text: &str) -> usize {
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
    // As in `description: Sorts mail.metadata:`, with that key's own members below.
    let opens_a_block =
        first_line.ends_with(':') && matches!(lost_break::find(first_line, text), Some(LostBreak::Likely(_)));
    for next in text[span.end..].split('\n').skip(1).filter(|next| !next.trim().is_empty()) {
        if next.len() - next.trim_start_matches(' ').len() <= indent || next.trim_start().starts_with('#') {
            break;
        }
        may_hold_a_key |= entry(next).is_some();
        if !opens_a_block && entry(next).is_some_and(|(key, _)| !key.starts_with(char::is_uppercase)) {
            break;
        }
        let line = span_of(next.trim_ascii(), text);
        span = if span.is_empty() { line } else { span.start..line.end };
    }
    let written = &text[span.clone()];
    let culprit = span.start + culprit(written)?;
    // On a line of its own, `two words: *.ts` may be a key and its value.
    may_hold_a_key |= first_line.is_empty() && written.lines().next().is_some_and(|line| line.contains(':'));
    let lacking = |items: Vec<&str>, is_in_brackets: bool| {
        let items = items.into_iter().filter(|item| lacks_quotes(item, is_in_brackets));
        Some(items.map(|item| span_of(item, text)).collect::<Vec<_>>()).filter(|items| !items.is_empty())
    };
    let lost_break = lost_break::find(written, text).filter(|_| !written.starts_with('{'));
    may_hold_a_key |= lost_break.is_some();
    let meant = match (collections::enclosed(written), collections::block_items(written)) {
        _ if let Some(LostBreak::Likely(at)) = lost_break => Meant::TwoLines { key: span.start + at, indent },
        _ if TEXT_KEYS.contains(&key) => Meant::Text,
        (Some(list), _) if list.starts_with('[') => {
            Meant::List(lacking(collections::flow_items(list), true)?)
        }
        (Some(mapping), _) if mapping.contains(':') => Meant::Mapping,
        (_, Some(items)) if first_line.is_empty() => Meant::List(lacking(items, false)?),
        _ => Meant::Text,
    };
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
        meant,
    })
}

/// The key and the rest of a line such as `  - key: rest`.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.trim_start_matches([' ', '-']).split_once(':')?;
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'));
    (is_key && (rest.trim().is_empty() || rest.starts_with([' ', '\t']))).then(|| (key, rest.trim_ascii()))
}

/// Where a value that was meant as text stops being plain YAML.
fn culprit(value: &str) -> Option<usize> {
    let count = |brackets: [char; 2]| value.matches(brackets).count();
    let header = value.lines().next()?.split(" #").next()?.trim_end();
    match value.chars().next()? {
        '|' | '>' if header.len() <= 3 && !header.contains(' ') => None,
        _ if collections::enclosed(value).is_some() => Some(0),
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

fn lacks_quotes(item: &str, is_in_brackets: bool) -> bool {
    let is_plain = !item.starts_with(['"', '\'', '[', '{']);
    // With a colon, an item is a mapping.
    is_plain && (culprit(item) == Some(0) || is_in_brackets && item.contains(['[', '{']))
}

/// Whether quotes could turn into text what was meant as YAML: a comment, an anchor, an alias, a tag,
/// a collection, or the punctuation of one.
fn may_be_syntax(written: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    let count = |brackets: [char; 2]| written.matches(brackets).count();
    written.strip_prefix('*').is_some_and(|name| !name.is_empty() && is_name(name))
        || written.starts_with(['"', '\'', '|', '>', '-', '?', '!', '&']) && culprit(written) == Some(0)
        || written.starts_with(['[', '{']) && written.contains(',')
        || collections::enclosed(written).is_some()
        || written.contains(" #")
        || written.contains("\t#")
        || written.ends_with(',')
        || count([']', '}']) > count(['[', '{'])
}

impl Unquoted {
    /// If not, nothing is known of the value, and no rule should look at it.
    pub fn is_text(&self) -> bool {
        matches!(self.meant, Meant::Text)
    }

    pub fn finding(&self, source: &str, base: usize) -> Finding {
        match &self.meant {
            Meant::Text => self.finding_for_text(source, base),
            Meant::List(items) => self.finding_for_list(items, source, base),
            &Meant::TwoLines { key, indent } => finding_for_two_lines(source, base + key, indent),
            Meant::Mapping => codes::UNQUOTED_VALUE
                .at(
                    base + self.culprit..base + self.culprit + 1,
                    format!("Something in {} needs quotes", quote(&self.key)),
                )
                .help(
                    "Put each text between the braces in quotes or, if it is all one text, the whole value.",
                ),
        }
    }

    fn finding_for_list(&self, items: &[Span], source: &str, base: usize) -> Finding {
        let items: Vec<Span> = items.iter().map(|item| base + item.start..base + item.end).collect();
        let first = &source[items[0].clone()];
        let at = if culprit(first) == Some(0) { 0 } else { first.find(['[', '{']).unwrap_or(0) };
        let message = format!(
            "The item {} of {} needs quotes, since {} means something to YAML here",
            quote(first),
            quote(&self.key),
            character(first[at..].chars().next().unwrap_or_default())
        );
        // With a comma or a blank in it, what looks like one item may be two, and with a last colon a key.
        let is_doubtful = |item: &str| {
            may_be_syntax(item)
                || item.ends_with(':')
                || item.contains(|c: char| c == ',' || c.is_whitespace())
        };
        let is_safe = !self.may_hold_a_key && !items.iter().any(|item| is_doubtful(&source[item.clone()]));
        let (place, title) = (
            items[0].start + at,
            if items.len() == 1 { "Put the item in quotes" } else { "Put the items in quotes" },
        );
        let edits = items.into_iter().map(|item| Edit::Source(item.clone(), quoted(&source[item])));
        codes::UNQUOTED_VALUE.at(place..place + 1, message).repair(title, is_safe, edits.collect())
    }

    fn finding_for_text(&self, source: &str, base: usize) -> Finding {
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
        let is_doubtful = self.may_hold_a_key || may_be_syntax(written);
        let edit = Edit::Source(span.clone(), quoted(written));
        codes::UNQUOTED_VALUE.at(culprit..culprit + 1, message).repair(
            "Put the value in quotes",
            !is_doubtful,
            vec![edit],
        )
    }
}

fn finding_for_two_lines(source: &str, at: usize, indent: usize) -> Finding {
    let key = source[at..].split(':').next().unwrap_or_default();
    let line_break = if source[line_end(source, at)..].starts_with("\r\n") { "\r\n" } else { "\n" };
    let gap = source[..at].trim_end_matches([' ', '\t']).len()..at;
    codes::UNQUOTED_VALUE
        .at(
            at..at + key.len(),
            format!("{} looks like a key that has lost the line break before it", quote(key)),
        )
        .help("If it is part of the text, put the whole value in quotes.")
        .suggest("Start a new line here", Edit::Source(gap, [line_break, &" ".repeat(indent)].concat()))
}
