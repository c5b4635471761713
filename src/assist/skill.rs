//! Tells which part of a skill file the cursor is in. A part that is not closed yet runs on.

use super::outline::{Cursor, Outline, Part, ROOT, Spot, Syntax};
use super::yaml;
use crate::base::text::lines::{line_end, lines};
use crate::base::text::{BOM, span_of};
use crate::formats::rasa_project::vocabulary::BLOCK_OPENING;

pub fn spot(text: &str, offset: usize) -> Option<Spot<'_>> {
    let line_start = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let line = &text[line_start..line_end(text, offset)];
    if line.trim_start_matches(BOM).trim() == "---" || is_block_fence(line) {
        return None;
    }
    let holds = |region: &&str| {
        let span = span_of(region, text);
        (span.start..=span.end).contains(&offset)
    };
    let (syntax, region) = match frontmatter(text).filter(holds) {
        Some(region) => (Syntax::Frontmatter, region),
        None => match lines(&text[..line_start]).filter(|line| is_block_fence(line)).last() {
            Some(fence) if fence.contains(BLOCK_OPENING) => {
                (Syntax::Block, until(text, fence, is_block_fence))
            }
            _ => {
                let cursor = Cursor { entry: ROOT, part: Part::Value, span: span_of(line, text) };
                return Some(Spot { text, offset, syntax: Syntax::Prose, outline: Outline::new(), cursor });
            }
        },
    };
    let (outline, cursor) = yaml::scan(text, region, Some(offset));
    Some(Spot { text, offset, syntax, outline, cursor: cursor? })
}

/// From the line break of its opening line.
pub fn frontmatter(text: &str) -> Option<&str> {
    let is_fence = |line: &str| line.trim() == "---";
    let first = lines(text.trim_start_matches(BOM)).find(|line| !line.trim().is_empty())?;
    is_fence(first).then(|| until(text, first, is_fence))
}

pub fn block_ids(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter_map(|line| line.trim().strip_prefix(BLOCK_OPENING)?.trim_start().strip_prefix("id="))
}

fn is_block_fence(line: &str) -> bool {
    line.trim_end() == ":::" || line.trim_start().starts_with(BLOCK_OPENING)
}

fn until<'a>(text: &'a str, opening: &str, is_closing: fn(&str) -> bool) -> &'a str {
    let rest = &text[span_of(opening.trim_end(), text).end..];
    &rest[..lines(rest).find(|line| is_closing(line)).map_or(rest.len(), |line| span_of(line, rest).start)]
}
