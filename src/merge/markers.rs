//! Takes a text with git's conflict markers apart into its sides.

use super::codes::BROKEN_MARKERS;
use crate::base::diagnostics::Finding;
use crate::base::text::conflict::{is_marker, marker};
use crate::base::text::lines::lines;
use crate::base::text::{BOM, Span, span_of};

/// Why we marked a conflict. A later merge of the marked text has no base, and learns it from the label.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Choice,
    /// Two upgrades, of which any strategy but `strict` takes the higher.
    Upgrade,
    Mixed,
}

impl Label {
    pub fn text(self) -> &'static str {
        match self {
            Self::Choice => "ours (needs a choice)",
            Self::Upgrade => "ours (one of two upgrades)",
            Self::Mixed => "ours (mixed by git)",
        }
    }

    fn of(opening: &str) -> Option<Self> {
        let all = [Self::Choice, Self::Upgrade, Self::Mixed];
        all.into_iter().find(|label| opening.trim_end().ends_with(label.text()))
    }
}

pub struct Sides {
    /// Only the styles diff3 and zdiff3 show it.
    pub base: Option<SideText>,
    pub ours: SideText,
    pub theirs: SideText,
}

/// The lines of the other sides are left blank, so that a position here is one in the marked text.
#[derive(Default)]
pub struct SideText {
    pub text: String,
    pub hunks: Vec<Hunk>,
}

/// What one side has between a pair of markers.
pub struct Hunk {
    pub span: Span,
    /// `None` if git marked it.
    pub label: Option<Label>,
}

impl SideText {
    pub fn hunk_texts(&self) -> impl Iterator<Item = &str> {
        self.hunks.iter().map(|hunk| &self.text[hunk.span.clone()])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Common,
    Ours,
    Base,
    Theirs,
}

/// Who marked the conflicts of a text.
#[derive(Clone, Copy, PartialEq)]
pub enum Markers {
    Git,
    /// All that lies outside them has been merged from whole files.
    Capsift,
}

pub fn markers_in(source: &[u8]) -> Option<Markers> {
    let text = crate::base::source::decode(source).0;
    let mut markers = lines(text.trim_start_matches(BOM)).filter(|line| is_marker(line)).peekable();
    markers.peek()?;
    let is_ours = markers.all(|line| !line.starts_with('<') || Label::of(line).is_some());
    Some(if is_ours { Markers::Capsift } else { Markers::Git })
}

/// `None` if there are no markers.
pub fn split(text: &str) -> Result<Option<Sides>, Finding> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let start = || SideText { text: text[..text.len() - body.len()].into(), ..SideText::default() };
    let mut sides = [(Part::Base, start()), (Part::Ours, start()), (Part::Theirs, start())];
    let (mut part, mut opening, mut has_bases) = (Part::Common, "", true);
    for line in lines(body) {
        let content = line.trim_end_matches(['\r', '\n']);
        // The base of a criss-cross merge can hold longer markers of its own.
        let own_size = marker(opening).map(str::len).filter(|_| part != Part::Common);
        let sign =
            marker(line).filter(|run| own_size.is_none_or(|size| size == run.len())).map(|run| &run[..1]);
        let next = match (part, sign) {
            (_, None) => part,
            (Part::Common, Some("<")) => Part::Ours,
            (Part::Ours, Some("|")) => Part::Base,
            (Part::Ours | Part::Base, Some("=")) => Part::Theirs,
            (Part::Theirs, Some(">")) => Part::Common,
            _ => return Err(broken(span_of(content, text), "This conflict marker is out of place")),
        };
        has_bases &= (part, next) != (Part::Ours, Part::Theirs);
        if (part, next) == (Part::Common, Part::Ours) {
            opening = content;
        }
        for (own, side) in &mut sides {
            let is_own = sign.is_none() && (part == Part::Common || part == *own);
            side.text += if is_own { line } else { &line[content.len()..] };
            let end = side.text.len();
            if next != part && next == *own {
                side.hunks.push(Hunk { span: end..end, label: Label::of(opening) });
            } else if let Some(hunk) = side.hunks.last_mut().filter(|_| is_own && part == *own) {
                hunk.span.end = end;
            }
        }
        part = next;
    }
    if part != Part::Common {
        return Err(broken(span_of(opening, text), "This conflict is never closed"));
    }
    let [base, ours, theirs] = sides.map(|(_, side)| side);
    Ok((!opening.is_empty()).then(|| Sides { base: has_bases.then_some(base), ours, theirs }))
}

fn broken(place: Span, message: &str) -> Finding {
    BROKEN_MARKERS.at(place, message).help("Each conflict needs <<<<<<<, ======= and >>>>>>>, in that order.")
}

/// Whether two texts offer the same two sides, whatever their style of markers, labels and line ends.
pub fn have_same_sides(a: &[u8], b: &[u8]) -> bool {
    let sides = |source: &[u8]| {
        let text = crate::base::source::decode(source).0;
        let both = split(&text).ok()?.map_or_else(
            || [text.to_string(), text.to_string()],
            |sides| [sides.ours.text, sides.theirs.text],
        );
        Some(both.map(|side| side.replace(['\r', '\n'], "")))
    };
    a == b || sides(a).is_some_and(|a| Some(a) == sides(b))
}
