//! Cuts the body into paragraphs and ordered blocks. Rasa scans it as plain text, so a code fence
//! shelters nothing.

use super::codes;
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::lines::lines;
use crate::base::text::{Span, span_of};
use crate::formats::rasa_scope::is_word_character;
use crate::syntax::document::NodeId;
use crate::syntax::yaml::Reader;

pub const OPENING: &str = ":::ordered_block";

#[derive(Default)]
pub struct Body<'a> {
    pub paragraphs: Vec<Span>,
    pub blocks: Vec<Block<'a>>,
    /// Something that was meant as a block has been reported.
    pub has_unread_block: bool,
}

pub struct Block<'a> {
    pub id: Option<&'a str>,
    pub opening: Span,
    pub tree: NodeId,
}

pub fn read<'a>(source: &'a str, region: Span, reader: &mut Reader<'a>, out: &mut Findings) -> Body<'a> {
    let mut body = Body::default();
    let mut lines = lines(&source[region]).peekable();
    let mut is_in_paragraph = false;
    while let Some(line) = lines.next() {
        let Some(attributes) = line.trim_start().strip_prefix(OPENING).map(str::trim) else {
            let span = span_of(line.trim(), source);
            match body.paragraphs.last_mut().filter(|_| is_in_paragraph && !span.is_empty()) {
                Some(paragraph) => paragraph.end = span.end,
                None if span.is_empty() => {}
                None => body.paragraphs.push(span.clone()),
            }
            is_in_paragraph = !span.is_empty();
            continue;
        };
        is_in_paragraph = false;
        let opening = span_of(line.trim(), source);
        let start = span_of(line, source).end;
        let mut end = start;
        while let Some(inner) =
            lines.next_if(|inner| inner.trim_end() != ":::" && !inner.starts_with(OPENING))
        {
            end = span_of(inner, source).end;
        }
        let id = attributes.strip_prefix("id=").filter(|id| is_id(id));
        if lines.next_if(|closing| closing.trim_end() == ":::").is_none() {
            // Rasa reads on to the end of the next block, if there is one, and then fails on its YAML.
            let finding =
                codes::UNREAD_BLOCK.at(opening, "This block is never closed, so Rasa does not run its steps");
            out.add(
                finding
                    .help("End it with a line that holds only :::, with no indentation.")
                    .only_warn_if(lines.peek().is_none()),
            );
            body.has_unread_block = true;
        } else if id.is_none() && !attributes.is_empty() {
            let finding = codes::UNREAD_BLOCK
                .at(
                    Place::Source(span_of(attributes, source)),
                    "Rasa cannot read this id, and takes the whole block for prose",
                )
                .help("Write id=NAME, with no quotes and no spaces.")
                .only_warn_if(true);
            let meant = Some(attributes.trim_start_matches("id").trim_matches([' ', '=', ':', '"', '\'']))
                .filter(|id| is_id(id));
            out.add(match meant {
                Some(id) => finding.replace_with(&format!("id={id}"), false),
                None => finding,
            });
            body.has_unread_block = true;
        } else {
            let tree = reader.read(opening.clone(), start..end, Some(&source[opening.clone()]), out);
            body.has_unread_block |= id.is_none();
            body.blocks.push(Block { id, opening, tree });
        }
    }
    body
}

fn is_id(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| is_word_character(c) || c == '-')
}
