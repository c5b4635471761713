//! Turns findings about nodes into diagnostics about text. No secret of the document gets past here.

use crate::base::diagnostics::{Diagnostic, Edit, Finding, Findings, Fix, Place, Related, Repair, TextEdit};
use crate::base::secrets::Secrets;
use crate::base::text::Span;
use crate::base::text::lines::Lines;
use crate::syntax::document::{Layout, NodeId};

/// Where a string is not written as its value, finding a part of it takes a scan. Past this offset
/// the whole string stands for the part.
pub const FARTHEST_PART: usize = 16 * 1024;

/// What differs between the syntaxes that a document can be written in.
pub trait Notation {
    /// What stands for a list or an object that has no key.
    fn opening(&self, source: &str, value: Span) -> Span;

    /// Where part of a string's value is written.
    fn span_within(&self, source: &str, layout: &Layout, string: NodeId, part: Span) -> Span;

    /// An edit as replacements in the source, or `None` if it cannot be made without loss.
    fn replacements(&self, source: &str, layout: &Layout, edit: Edit) -> Option<Vec<(Span, String)>>;
}

pub struct Locator<'a> {
    source: &'a str,
    lines: Lines<'a>,
    layout: Layout<'a>,
    notation: &'a dyn Notation,
    secrets: Secrets,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a str, layout: Layout<'a>, notation: &'a dyn Notation) -> Self {
        Self { source, lines: Lines::new(source), layout, notation, secrets: Secrets::of(source) }
    }

    /// In the order of the text, with the count of any that were left out at the end.
    pub fn diagnostics(&self, findings: Findings) -> Vec<Diagnostic> {
        let (findings, summary) = findings.finish();
        let mut diagnostics: Vec<Diagnostic> =
            findings.into_iter().map(|finding| self.diagnostic(finding)).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.unwrap_or_default().start);
        diagnostics.extend(summary.map(|summary| self.diagnostic(summary)));
        diagnostics
    }

    fn diagnostic(&self, finding: Finding) -> Diagnostic {
        let finding = finding.into_details();
        let related = finding.related.map(|(place, label)| Related {
            message: label.into(),
            pointer: self.pointer(&place),
            range: Some(self.lines.range(self.span(&place))),
        });
        Diagnostic {
            code: finding.rule.code.into(),
            severity: finding.severity,
            message: self.masked(&finding.message),
            pointer: self.pointer(&finding.place),
            range: Some(self.lines.range(self.span(&finding.place))),
            help: finding.help.map(|help| self.masked(&help)),
            related: related.into_iter().collect(),
            fix: finding.repair.and_then(|repair| self.fix(repair)),
        }
    }

    fn masked(&self, text: &str) -> String {
        self.secrets.mask(text).into_owned()
    }

    fn pointer(&self, place: &Place) -> String {
        self.masked(&self.layout.pointer(match place {
            Place::Value(id) | Place::Key(id) | Place::Within(id, _) => *id,
            Place::Source(span) => self.layout.node_at(span.start),
        }))
    }

    fn span(&self, place: &Place) -> Span {
        match *place {
            Place::Value(id) => {
                let spans = self.layout.spans(id);
                let has_children = self.layout.document().node(id).children().next().is_some();
                let is_document = id == NodeId::ROOT || self.layout.is_a_later_tree(id);
                match spans.key() {
                    Some(key) if has_children || spans.value().is_empty() => key,
                    None if has_children || is_document => self.notation.opening(self.source, spans.value()),
                    _ => spans.value(),
                }
            }
            Place::Key(id) => self.layout.spans(id).key().unwrap_or_else(|| self.span(&Place::Value(id))),
            Place::Within(id, ref part) => {
                self.notation.span_within(self.source, &self.layout, id, part.clone())
            }
            Place::Source(ref span) => span.clone(),
        }
    }

    fn fix(&self, repair: Repair) -> Option<Fix> {
        let safe = repair.is_safe && !repair.edits.iter().any(|edit| self.reaches_other_values(edit));
        let mut edits = Vec::new();
        for edit in repair.edits {
            for (span, new_text) in self.notation.replacements(self.source, &self.layout, edit)? {
                edits.extend(self.around_secrets(span, &new_text)?);
            }
        }
        Some(Fix { title: self.masked(&repair.title), safe, edits })
    }

    /// One replacement as several that leave each secret where it is, since stars would be written into the file.
    /// `None` if it moves or changes one.
    fn around_secrets(&self, mut old: Span, new_text: &str) -> Option<Vec<TextEdit>> {
        let edit = |span, text: &str| TextEdit { range: self.lines.range(span), new_text: text.into() };
        let (mut edits, mut copied) = (Vec::new(), 0);
        for secret in self.secrets.find(new_text) {
            let kept = old.start + self.source[old.clone()].find(&new_text[secret.clone()])?;
            edits.push(edit(old.start..kept, &new_text[copied..secret.start]));
            (old.start, copied) = (kept + secret.len(), secret.end);
        }
        edits.push(edit(old, &new_text[copied..]));
        Some(edits)
    }

    /// Rules see neither the aliases of a value, nor what a repeated key hides in it.
    fn reaches_other_values(&self, edit: &Edit) -> bool {
        let node = |id| self.layout.document().node(id);
        match *edit {
            Edit::Source(..) => false,
            Edit::Key(id, _) => node(self.layout.parent(id)).is_aliased(),
            Edit::Text(id, _)
            | Edit::Literal(id, _)
            | Edit::Within(id, ..)
            | Edit::Quote(id)
            | Edit::Enlist(id)
            | Edit::Remove(id) => node(id).is_partly_aliased() || node(id).hides_a_member(),
        }
    }
}
