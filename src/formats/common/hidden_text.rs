use super::codes::{HIDDEN_TEXT, INVISIBLE_CHARACTER};
use crate::diagnostics::{Edit, Finding, Findings, Place};
use crate::document::Node;
use crate::text::Span;
use crate::text::invisible::{self, Effect, Hidden};
use crate::text::phrase::{character, count, quote};

/// A fix has an edit for each hidden run, up to this many. Beyond that it replaces the string.
const MOST_EDITS: usize = 16;
const REMOVE: &str = "Remove the hidden characters";

/// Reports each string or key, at or under `node`, that hides something from a person. A string is
/// one mistake, however much it hides.
pub fn check_hidden_text(node: Node, out: &mut Findings) {
    if node.is_in_plain_document() {
        return;
    }
    for node in node.descendants() {
        if let Some(key) = node.sound_key() {
            check(node, key, true, out);
        }
        if let Some(text) = node.as_str() {
            check(node, text, false, out);
        }
    }
}

#[inline]
fn check(node: Node, text: &str, is_key: bool, out: &mut Findings) {
    if !invisible::is_plain(text) {
        report(node, text, is_key, out);
    }
}

/// The same for a stretch of the source, line by line.
pub fn check_hidden_source(source: &str, region: Span, out: &mut Findings) {
    let text = &source[region.clone()];
    let runs = invisible::find(text);
    for runs in runs.chunk_by(|a, b| !text[a.span.end..b.span.start].contains('\n')) {
        let in_source = |span: &Span| region.start + span.start..region.start + span.end;
        let edits = runs.iter().take(MOST_EDITS).map(|run| Edit::Source(in_source(&run.span), String::new()));
        if let Some(finding) = describe(text, runs, |span| in_source(span).into()) {
            out.add(finding.repair(REMOVE, false, edits.collect()));
        }
    }
}

#[cold]
#[inline(never)]
fn report(node: Node, text: &str, is_key: bool, out: &mut Findings) {
    let runs = invisible::find(text);
    let place = |span: &Span| if is_key { Place::key(node) } else { Place::within(node, span.clone()) };
    let Some(finding) = describe(text, &runs, place) else { return };
    let edits = if is_key || runs.len() > MOST_EDITS {
        let starts = [0].into_iter().chain(runs.iter().map(|run| run.span.end));
        let ends = runs.iter().map(|run| run.span.start).chain([text.len()]);
        let visible: String = starts.zip(ends).map(|(start, end)| &text[start..end]).collect();
        vec![if is_key { Edit::Key(node.id(), visible) } else { Edit::Text(node.id(), visible) }]
    } else {
        runs.iter().map(|run| Edit::Within(node.id(), run.span.clone(), String::new())).collect()
    };
    out.add(finding.repair(REMOVE, false, edits));
}

/// One finding, on the gravest of the runs.
fn describe(text: &str, runs: &[Hidden], place: impl Fn(&Span) -> Place) -> Option<Finding> {
    let worst = runs.iter().rev().max_by_key(|run| run.effect)?;
    let place = place(&worst.span);
    let finding = match worst.effect {
        Effect::Smuggles => {
            let untag = |c: char| char::from_u32(u32::from(c).checked_sub(0xe0000)?);
            let spelt: String = text[worst.span.clone()].chars().filter_map(untag).collect();
            HIDDEN_TEXT.at(place, format!("Invisible characters here spell {} to a model", quote(&spelt)))
        }
        Effect::Reorders => {
            HIDDEN_TEXT.at(place, "A direction control here shows a person other text than a model reads")
        }
        Effect::Blank => INVISIBLE_CHARACTER
            .at(place, format!("This text has {}, which cannot be seen", character(worst.first))),
    };
    Some(if runs.len() > 1 {
        finding.help(format!("It has hidden characters in {}.", count(runs.len(), "place")))
    } else {
        finding
    })
}
