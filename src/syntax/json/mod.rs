//! Reads JSON into a [`Document`].
//!
//! The strict reader takes good text as fast as it can, and keeps no positions: those are found when a
//! finding needs them. The tolerant reader runs only when it refuses. Both give the same tree.

mod canonical;
pub mod codes;
mod members;
mod notation;
mod numbers;
mod spans;
mod strict;
mod strings;
mod tokens;
mod tolerant;

use std::borrow::Cow;

use bumpalo::Bump;
pub use canonical::{canonical, written};
pub use members::{with_member, without_member};

use crate::base::diagnostics::{Diagnostic, Edit, Finding, Findings, Place, Rule, Severities};
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::base::text::phrase::quote;
use crate::base::text::{BOM, lines};
use crate::syntax::Syntax;
use crate::syntax::document::{Builder, Document, Layout, Node, NodeId, Spans};
use crate::syntax::locate::Locator;

pub struct Json<'a> {
    pub source: &'a str,
    /// As much of the tree as could be read.
    pub document: Document<'a>,
    spans: Option<Vec<Spans>>,
}

/// Reads `source`. Slips that leave the meaning plain, such as a trailing comma, go to `slips`; any
/// other fault ends the reading and is returned.
pub fn read<'a>(source: &'a str, arena: &'a Bump, slips: &mut Findings) -> (Json<'a>, Option<Finding>) {
    read_as(Syntax::Json, source, arena, slips)
}

/// As [`read`], in a syntax that may be JSON with comments.
pub fn read_as<'a>(
    syntax: Syntax,
    source: &'a str,
    arena: &'a Bump,
    slips: &mut Findings,
) -> (Json<'a>, Option<Finding>) {
    let count = likely_count(source);
    if let Some(document) = strict::read(source.strip_prefix(BOM).unwrap_or(source), count, arena) {
        return (Json { source, document, spans: None }, None);
    }
    let (document, spans, fault) = tolerant::read(source, syntax == Syntax::Jsonc, count, arena, slips);
    let fault = fault.map(|fault| conflict_markers(source).unwrap_or(fault));
    (Json { source, document, spans: Some(spans) }, fault)
}

/// Reads a document that is to be used, and not only checked. Any slip stops that, unless it is `forgiven`.
pub fn read_whole<'a>(
    source: &'a [u8],
    arena: &'a Bump,
    forgiven: &[&Rule],
) -> Result<Json<'a>, Vec<Diagnostic>> {
    let text = match crate::base::source::decode(source) {
        (Cow::Borrowed(text), None) => text,
        (text, cause) => return Err(Json::unread(&text).locate(cause)),
    };
    let mut out = Findings::new(Severities::DEFAULT, MAX_DIAGNOSTICS);
    let (json, fault) = read(text, arena, &mut out);
    fault.into_iter().for_each(|fault| out.insist(fault));
    let mut errors = json.diagnostics(out);
    errors.retain(|error| forgiven.iter().all(|rule| rule.code != error.code));
    if errors.is_empty() { Ok(json) } else { Err(errors) }
}

/// The errors of syntax in a text, and its repeated keys.
pub fn ambiguities(source: &[u8]) -> Vec<Diagnostic> {
    let arena = Bump::new();
    let repeats = |json: Json| {
        let mut out = Findings::new(Severities::DEFAULT, MAX_DIAGNOSTICS);
        json.check_pitfalls(&mut out);
        json.diagnostics(out)
    };
    read_whole(source, &arena, &[&codes::HALF_CHARACTER]).map_or_else(|errors| errors, repeats)
}

/// Looks at a document that is reported on elsewhere. `None` if it cannot be read.
pub fn peek<T>(source: &[u8], look: impl FnOnce(Node) -> T) -> Option<T> {
    let (text, arena) = (crate::base::source::decode(source).0, Bump::new());
    let (json, fault) = read(&text, &arena, &mut Findings::unheard());
    json.document.root().filter(|_| fault.is_none()).map(look)
}

/// Locates one more finding in a document that is reported on elsewhere.
pub fn remark(source: &str, describe: impl FnOnce(Node) -> Finding) -> Vec<Diagnostic> {
    let arena = Bump::new();
    let (json, _) = read(source, &arena, &mut Findings::unheard());
    json.locate(json.document.root().map(describe))
}

impl<'a> Json<'a> {
    /// For findings about a text that is not worth reading.
    pub fn unread(source: &'a str) -> Self {
        Self { source, document: Builder::default().finish(), spans: Some(Vec::new()) }
    }

    /// Reports what the grammar of JSON allows and its readers trip over.
    pub fn check_pitfalls(&self, out: &mut Findings) {
        self.bom().into_iter().for_each(|finding| out.add(finding));
        self.check_repeated_keys(out);
    }

    pub fn bom(&self) -> Option<Finding> {
        self.source.starts_with(BOM).then(|| {
            codes::BOM
                .at(0..BOM.len(), "The file starts with a byte order mark, which most JSON readers refuse")
                .help("Save it as UTF-8 without a BOM.")
                .suggest("Remove the byte order mark", Edit::Source(0..BOM.len(), String::new()))
        })
    }

    pub fn check_repeated_keys(&self, out: &mut Findings) {
        for (earlier, later) in self.document.repeated_keys() {
            if out.has_no_use_for(&codes::DUPLICATE_KEY) {
                break;
            }
            let key = quote(later.key().unwrap_or_default());
            let finding = codes::DUPLICATE_KEY
                .at(Place::key(later), format!("The key {key} is repeated"))
                .related(Place::key(earlier), "readers ignore this one");
            out.add(if earlier.fingerprint() == later.fingerprint() {
                finding.fix("Remove the repeat", Edit::Remove(later.id()))
            } else {
                finding.help("The two values differ. Keep one, or combine them.")
            });
        }
    }

    /// The strings whose value is a guess. Ask before a schema has marked other nodes.
    pub fn garbled(&self) -> Vec<Node<'_>> {
        let holders = self.spans.iter().flat_map(|_| self.root().descendants());
        holders.flat_map(Node::all_children).filter(|node| node.is_rejected()).collect()
    }

    /// Where each node stands, in the order of the nodes.
    pub fn spans(&self) -> Cow<'_, [Spans]> {
        self.spans.as_ref().map_or_else(|| spans::of_valid(self.source, &self.document).into(), Cow::from)
    }

    /// One finding, which no setting changes.
    pub fn locate(&self, finding: Option<Finding>) -> Vec<Diagnostic> {
        let mut out = Findings::new(Severities::DEFAULT, 1);
        finding.into_iter().for_each(|finding| out.insist(finding));
        self.diagnostics(out)
    }

    /// The value of a document that was read whole.
    pub fn root(&self) -> Node<'_> {
        self.document.node(NodeId::ROOT)
    }

    pub fn diagnostics(&self, findings: Findings) -> Vec<Diagnostic> {
        if findings.is_empty() {
            return Vec::new();
        }

        Locator::new(self.source, Layout::new(&self.document, self.spans()), &notation::JsonNotation)
            .diagnostics(findings)
    }
}

/// How many values to make room for. A tree that outgrows its room takes twice the memory, so a large and dense text is
/// counted first.
fn likely_count(text: &str) -> usize {
    const USUAL_BYTES_PER_VALUE: usize = 24;
    let (bytes, usual) = (text.as_bytes(), text.len() / USUAL_BYTES_PER_VALUE + 16);
    if bytes.len() < 1 << 22
        || b",[{".iter().map(|&mark| memchr::memchr_iter(mark, bytes).count()).sum::<usize>() < usual
    {
        return usual;
    }
    let (mut count, mut is_in_string, mut rest) = (1, false, bytes.iter());
    while let Some(byte) = rest.next() {
        match byte {
            b'\\' => _ = rest.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count.min(bytes.len() / 2 + 1)
}

/// Git's markers break the syntax in many places, and are one mistake.
fn conflict_markers(source: &str) -> Option<Finding> {
    let is_marker = |line: &&str| crate::base::text::conflict::is_marker(line);
    let start =
        crate::base::text::span_of(lines::lines(source.trim_start_matches(BOM)).find(is_marker)?, source)
            .start;
    let finding = codes::CONFLICT_MARKERS
        .at(start..lines::line_end(source, start), "The file holds a merge conflict that was never resolved")
        .help("Keep the lines that you want from each side, and delete the marker lines.");
    Some(finding)
}
