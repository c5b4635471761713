//! Reads YAML into a [`Document`], with `granit-parser`.
//!
//! One file may hold several pieces of YAML, such as frontmatter and blocks. Each becomes a tree of
//! its own in one document, and all offsets are those of the file.

pub mod codes;
mod collections;
mod faults;
mod lost_break;
mod notation;
mod scalars;
mod tree;
mod unquoted;

use bumpalo::Bump;
use notation::YamlNotation;
pub use notation::quoted;
pub use scalars::{Version, is_text};
use tree::Tree;

use crate::base::diagnostics::{Diagnostic, Edit, Finding, Findings, Place};
use crate::base::limits::{MAX_COUNTED, MAX_SETTINGS_BYTES};
use crate::base::source::too_much;
use crate::base::text::Span;
use crate::base::text::phrase::quote;
use crate::syntax::document::{Builder, Document, Layout, Node, NodeId, Spans, Value};
use crate::syntax::locate::{Locator, Notation};

pub struct Reader<'a> {
    source: &'a str,
    arena: &'a Bump,
    version: Version,
    /// Python's readers refuse more tabs than others do, and less indentation.
    is_in_python: bool,
    builder: Builder<'a>,
    spans: Vec<Spans>,
    /// What aliases may still copy, in this file.
    alias_budget: tree::Budget,
    bytes_read: usize,
}

pub struct Yaml<'a> {
    pub source: &'a str,
    pub document: Document<'a>,
    spans: Vec<Spans>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, arena: &'a Bump, version: Version) -> Self {
        Self {
            source,
            arena,
            version,
            is_in_python: version == Version::V1_1,
            builder: Builder::default(),
            spans: Vec::new(),
            alias_budget: tree::Budget::FULL,
            bytes_read: 0,
        }
    }

    /// As ruamel reads YAML 1.2, with the scanner of PyYAML.
    pub fn in_python(self) -> Self {
        Self { is_in_python: true, ..self }
    }

    /// Reads `region` as one more tree, which `opening` stands for in messages. No text is an empty
    /// mapping. A tree that cannot be read is rejected.
    pub fn read(&mut self, opening: Span, region: Span, name: Option<&'a str>, out: &mut Findings) -> NodeId {
        let was_within_the_limit = self.bytes_read <= MAX_SETTINGS_BYTES;
        self.bytes_read += region.len();
        if self.bytes_read > MAX_SETTINGS_BYTES {
            if was_within_the_limit {
                out.insist(too_much("YAML", opening.clone()));
            }
            return self.push_unread(opening, name);
        }
        let (first, budget) = (self.spans.len(), self.alias_budget);
        let text = &self.source[region.clone()];
        let mut outcome = Tree::read(self, text, region.start, name, &[]);
        if outcome.as_ref().is_err_and(|stop| !stop.is_too_deep()) {
            self.alias_budget = budget;
            self.truncate(first);
            let (masked, unquoted) = unquoted::mask_unquoted_values(text);
            outcome = Tree::read(self, &masked, region.start, name, &unquoted);
            unquoted.iter().for_each(|value| out.add(value.finding(self.source, region.start)));
        }
        let root = match outcome {
            Ok(Some(root)) => root,
            Ok(None) => self.push(name, Spans::new(None, opening.clone()), Value::Object),
            Err(stop) => {
                self.truncate(first);
                out.insist(stop.finding(self.source, region.clone()));
                return self.push_unread(opening, name);
            }
        };
        if self.is_in_python {
            faults::check_tabs(self.source, region.clone(), &self.spans[first..], out);
        } else {
            faults::check_quoted_lines(self.source, &self.spans[first..], out);
        }
        if !opening.is_empty() {
            self.spans[first] = Spans::new(None, opening.start..region.end);
        }
        root
    }

    /// Stands in for a tree that is not there.
    pub fn push_unread(&mut self, opening: Span, name: Option<&'a str>) -> NodeId {
        let root = self.push(name, Spans::new(None, opening), Value::Null);
        self.builder.reject(root);
        root
    }

    pub fn finish(self) -> Yaml<'a> {
        Yaml { source: self.source, document: self.builder.finish(), spans: self.spans }
    }

    fn push(&mut self, key: Option<&'a str>, spans: Spans, value: Value<'a>) -> NodeId {
        self.spans.push(spans);
        self.builder.push(key, value)
    }

    fn truncate(&mut self, length: usize) {
        self.builder.truncate(length);
        self.spans.truncate(length);
    }
}

impl Yaml<'_> {
    pub fn spans(&self, node: Node) -> &Spans {
        &self.spans[node.id().index()]
    }

    /// Whether YAML 1.1 reads the key of a member as text, as the tree has every key.
    pub fn is_text_key(&self, member: Node) -> bool {
        self.spans(member).key().is_none_or(|key| is_text(&self.source[key]))
    }

    /// Where each place is written, without quotes, and whether it is written there for this place alone.
    pub fn spans_of(&self, places: &mut dyn Iterator<Item = &Place>) -> Vec<(Span, bool)> {
        let layout = Layout::new(&self.document, (&self.spans).into());
        let locate = |place: &Place| {
            let (span, whole) = match *place {
                Place::Source(ref span) => return (span.clone(), true),
                Place::Key(id) => {
                    (layout.spans(id).key().unwrap_or(layout.spans(id).value()), layout.parent(id))
                }
                Place::Within(id, ref part) => {
                    (YamlNotation.span_within(self.source, &layout, id, part.clone()), id)
                }
                Place::Value(id) => {
                    let length = self.document.node(id).as_str().map_or(0, str::len);
                    (YamlNotation.span_within(self.source, &layout, id, 0..length), id)
                }
            };
            let bare = self.source[span].trim_matches(['"', '\'']);
            (crate::base::text::span_of(bare, self.source), !self.document.node(whole).is_aliased())
        };
        places.map(locate).collect()
    }

    /// PyYAML keeps the last of two equal keys without a word; most other readers refuse the file.
    pub fn check_repeated_keys(&self, are_tolerated: bool, out: &mut Findings) {
        // Their severity depends on the host, so the findings cannot say when there are enough.
        for (earlier, later) in self.document.repeated_keys().take(MAX_COUNTED + 1) {
            let finding = codes::DUPLICATE_KEY
                .at(
                    Place::key(later),
                    format!("The key {} is repeated", quote(later.key().unwrap_or_default())),
                )
                .related(
                    Place::key(earlier),
                    if are_tolerated { "this one is ignored" } else { "first used here" },
                )
                .only_warn_if(are_tolerated);
            out.add(if earlier.fingerprint() == later.fingerprint() {
                // Quotes and tags count for some readers: `1` is not `"1"`, and `yes` is not `"yes"`.
                let written = |member| &self.source[self.spans(member).whole()];
                let is_exact = written(earlier) == written(later);
                finding.repair("Remove the repeat", is_exact, vec![Edit::Remove(later.id())])
            } else {
                finding.help("The two values differ. Keep one, or combine them.")
            });
        }
    }

    /// A comment that directly follows an unquoted value, and may have been meant as part of it.
    pub fn cut_by_comment(&self, node: Node) -> Option<Finding> {
        let value = self.spans(node).value();
        let is_plain = !self.source[value.clone()].starts_with(['"', '\'', '|', '>', '[', '{', '*']);
        let after = self.source[value.end..].trim_start_matches([':', ' ', '\t']);
        let comment =
            Some(after).filter(|after| is_plain && after.starts_with('#'))?.split(['\r', '\n']).next()?;
        let comment = crate::base::text::span_of(comment.trim_end(), self.source);
        let whole = if value.is_empty() { comment.start } else { value.start }..comment.end;
        let finding = codes::CUT_BY_COMMENT
            .at(
                comment.start..comment.start + 1,
                format!("This \"#\" starts a comment, so {} ends before it", quote(node.key()?)),
            )
            .suggest("Put it all in quotes", Edit::Source(whole.clone(), quoted(&self.source[whole])));
        Some(finding)
    }

    /// As [`Self::cut_by_comment`], for a value that may well have a comment: "#5" is none, and "# 5" is.
    pub fn check_uncut(&self, node: Node, out: &mut Findings) {
        let is_joined = |finding: &Finding| matches!(&finding.place, Place::Source(mark) if !self.source[mark.end..].starts_with(char::is_whitespace));
        self.cut_by_comment(node).filter(is_joined).into_iter().for_each(|finding| out.add(finding));
    }

    /// The keys and values in double quotes that have escapes, in the order of the text.
    pub fn escaped_scalars(&self) -> Vec<Span> {
        let leaves = self.spans.iter().enumerate().flat_map(|(at, own)| {
            let is_leaf = self.spans.get(at + 1).is_none_or(|next| next.whole().start >= own.value().end);
            [own.key(), is_leaf.then(|| own.value())]
        });
        let is_escaped = |text: &str| text.starts_with('"') && text.contains('\\');
        leaves.flatten().filter(|span| is_escaped(&self.source[span.clone()])).collect()
    }

    pub fn diagnostics(&self, findings: Findings) -> Vec<Diagnostic> {
        if findings.is_empty() {
            return Vec::new();
        }
        let layout = Layout::new(&self.document, (&self.spans).into());
        Locator::new(self.source, layout, &YamlNotation).diagnostics(findings)
    }
}
