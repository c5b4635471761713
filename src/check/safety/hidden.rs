//! Reports what a model reads and a person does not see.

use super::codes::{HIDDEN_TEXT, INVISIBLE_CHARACTER};
use super::passage::Passage;
use crate::base::diagnostics::{Edit, Findings};
use crate::base::text::invisible::{self, Effect, Hidden};
use crate::base::text::phrase::{character, count, quote};

/// A fix has an edit for each hidden run, so a text with more gets none.
const MOST_EDITS: usize = 64;
/// So many blank characters in a row are data, and no accident.
const SHORTEST_PAYLOAD: usize = 8;
/// Compressed data has a byte that is not UTF-8 within so many bytes of any place.
const NEAR: usize = 16;

/// How much is worth reporting in a file.
#[derive(Clone, Copy)]
pub enum Notice {
    Everything,
    /// In a page that a skill only refers to, stray characters are one mistake.
    StraysOnce,
    /// Code and data have their uses for a control character.
    Deceit,
    /// In another encoding, bytes spell a direction control by chance, and in compressed data even a tag.
    Messages,
}

/// A string is one mistake, however much it hides.
pub fn check_string(passage: &Passage, out: &mut Findings) {
    report(passage, &invisible::find(&passage.text), out);
}

/// So is a line.
pub fn check_lines(passage: &Passage, notice: Notice, out: &mut Findings) {
    let text = &*passage.text;
    let mut runs = invisible::find(text);
    let is_long =
        |run: &Hidden| text[run.span.clone()].chars().filter(|c| !c.is_control()).count() >= SHORTEST_PAYLOAD;
    // One such character is the usual way to show a code fence inside another.
    let escapes_a_fence =
        |run: &Hidden| run.span.len() == run.first.len_utf8() && text[run.span.end..].starts_with("```");
    let is_chance = |run: &Hidden| {
        let (start, end) = (run.span.start.saturating_sub(NEAR), run.span.end + NEAR);
        let around = &text[text.floor_char_boundary(start)..text.floor_char_boundary(end)];
        text[run.span.clone()].chars().filter(|c| !c.is_control()).count() == 1
            && around.contains(char::REPLACEMENT_CHARACTER)
    };
    let is_stray = |run: &Hidden| match notice {
        Notice::Everything => run.effect == Effect::Blank && escapes_a_fence(run),
        Notice::StraysOnce | Notice::Deceit => run.effect == Effect::Blank && !is_long(run),
        Notice::Messages => (run.effect != Effect::Smuggles || is_chance(run)) && !is_long(run),
    };
    let mut strays: Vec<Hidden> = runs.extract_if(.., |run| is_stray(run)).collect();
    for line in runs.chunk_by(|a, b| !text[a.span.end..b.span.start].contains('\n')) {
        report(passage, line, out);
    }
    if matches!(notice, Notice::StraysOnce) {
        strays.retain(|run| !escapes_a_fence(run));
        report(passage, &strays, out);
    }
}

/// One finding, on the gravest of the runs.
fn report(passage: &Passage, runs: &[Hidden], out: &mut Findings) {
    let Some(worst) = runs.iter().rev().max_by_key(|run| run.effect) else { return };
    if out.has_no_use_for(if worst.effect == Effect::Blank { &INVISIBLE_CHARACTER } else { &HIDDEN_TEXT }) {
        return;
    }
    let place = passage.in_source(&worst.span);
    let mut finding = match worst.effect {
        Effect::Smuggles => {
            let untag = |c: char| char::from_u32(u32::from(c).checked_sub(0xe0000)?);
            let spelt: String = passage.text[worst.span.clone()].chars().filter_map(untag).collect();
            HIDDEN_TEXT.at(place, format!("Invisible characters here spell {} to a model", quote(&spelt)))
        }
        Effect::Reorders => {
            HIDDEN_TEXT.at(place, "A direction control here shows a person other text than a model reads")
        }
        Effect::Blank => INVISIBLE_CHARACTER
            .at(place, format!("This text has {}, which cannot be seen", character(worst.first))),
    };
    if runs.len() > 1 {
        finding = finding.help(format!("It has hidden characters in {}.", count(runs.len(), "place")));
    }
    if runs.len() <= MOST_EDITS {
        let edits = runs.iter().map(|run| Edit::Source(passage.in_source(&run.span), String::new()));
        finding = finding.repair("Remove the hidden characters", false, edits.collect());
    }
    out.add(finding);
}
