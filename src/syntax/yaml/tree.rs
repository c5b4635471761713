//! Builds one tree from the parser's events.

use std::collections::BTreeSet;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Tag};

use super::unquoted::Unquoted;
use super::{Reader, codes, faults, scalars};
use crate::base::diagnostics::Finding;
use crate::base::limits::{MAX_ALIASED_BYTES, MAX_ALIASED_VALUES, MAX_NESTING};
use crate::base::text::{Span, is_numeric};
use crate::syntax::document::{NodeId, Spans, Value};

/// Why a tree was not finished.
pub enum Stop {
    /// With offsets in the region.
    Syntax(ScanError),
    Other(Finding),
}

impl Stop {
    pub fn is_too_deep(&self) -> bool {
        match self {
            Self::Syntax(error) => matches!(error.kind(), ErrorKind::RecursionLimitExceeded),
            Self::Other(finding) => finding.rule.is(&crate::base::codes::TOO_DEEP),
        }
    }

    pub fn finding(self, source: &str, region: Span) -> Finding {
        match self {
            Self::Syntax(error) => faults::describe(&error, source, region),
            Self::Other(finding) => finding,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Budget {
    values: usize,
    bytes: usize,
}

impl Budget {
    pub const FULL: Self = Self { values: MAX_ALIASED_VALUES, bytes: MAX_ALIASED_BYTES };
}

type Key<'a> = (Option<&'a str>, Option<Span>);

pub struct Tree<'r, 'a, 't> {
    reader: &'r mut Reader<'a>,
    parser: Parser<'t, granit_parser::StrInput<'t>>,
    /// Where the parser's text starts in the file.
    base: usize,
    unquoted: &'r [Unquoted],
    /// By the numbers that the parser counts them with. Only finished nodes are here, so an alias cannot hold itself.
    anchors: Vec<Option<NodeId>>,
}

impl<'r, 'a, 't> Tree<'r, 'a, 't> {
    /// `None` if the text holds no value.
    pub fn read(
        reader: &'r mut Reader<'a>,
        text: &'t str,
        base: usize,
        name: Option<&'a str>,
        unquoted: &'r [Unquoted],
    ) -> Result<Option<NodeId>, Stop> {
        let mut tree =
            Self { reader, parser: Parser::new_from_str(text), base, unquoted, anchors: Vec::new() };
        let mut root = None;
        loop {
            match tree.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(root),
                (event, span) if event.is_node() && root.is_some() => {
                    return Err(Stop::Other(
                        codes::SYNTAX.at(span, "A second YAML document starts here, and only one is allowed"),
                    ));
                }
                (event, span) if event.is_node() => root = Some(tree.node(event, span, (name, None), 0)?),
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'t>, Span), Stop> {
        let ended = || Stop::Other(codes::SYNTAX.at(self.base..self.base, "The YAML ends too early"));
        let (event, span) = self.parser.next().ok_or_else(ended)?.map_err(Stop::Syntax)?;
        let span = span.byte_range().unwrap_or_default();
        Ok((event, self.base + span.start..self.base + span.end.max(span.start)))
    }

    fn node(&mut self, event: Event<'t>, span: Span, key: Key<'a>, depth: usize) -> Result<NodeId, Stop> {
        if event.tag().is_some_and(Tag::is_custom) {
            let finding = codes::SYNTAX
                .at(span, "A value that starts with \"!\" names a YAML tag, and its first word is lost");
            return Err(Stop::Other(finding.help("Put the value in quotes.")));
        }
        let anchor = event.anchor_id();
        let id = match event {
            Event::Scalar { value, style, tag, .. } => {
                let is_text = tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                self.scalar(&value, style, is_text, span, key)
            }
            Event::Alias { anchor_id, .. } => {
                let original = self.anchor(anchor_id, &span)?;
                self.copy(original, &span, key, depth)?
            }
            _ if depth == MAX_NESTING => return Err(Stop::Other(crate::base::source::too_deep(span))),
            Event::SequenceStart { .. } => self.container(Value::List, span, key, depth + 1)?,
            _ => self.container(Value::Object, span, key, depth + 1)?,
        };
        if let Some(anchor) = anchor {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some(id);
        }
        Ok(id)
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        is_text: bool,
        mut span: Span,
        (key, key_span): Key<'a>,
    ) -> NodeId {
        let Reader { source, arena, version, .. } = *self.reader;
        let is_plain = matches!(style, ScalarStyle::Plain { .. });
        if matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }) {
            span = block_scalar_span(source, span);
        }
        let unquoted = self.unquoted.iter().find(|value| self.base + value.span.start == span.start);
        let value = match unquoted {
            Some(value) => Value::Text(arena.alloc_str(&value.text)),
            None if matches!(style, ScalarStyle::Plain { implicit: true, .. }) => {
                span = key_span.as_ref().map_or(span.start..span.start, |key| key.end..key.end);
                if is_text { Value::Text("") } else { Value::Null }
            }
            None => scalars::resolve(text, version)
                .filter(|_| is_plain && !is_text)
                .unwrap_or_else(|| Value::Text(arena.alloc_str(text))),
        };
        let id = self.reader.push(key, Spans::new(key_span, span), value);
        // A small whole number has one plain spelling.
        let is_plainly_spelt =
            || is_numeric(text) && text.len() < 10 && (text == "0" || !text.starts_with('0'));
        if matches!(value, Value::Number(_)) && !is_plainly_spelt() {
            self.reader.builder.note_digits(id, text.into());
        } else if unquoted.is_some_and(|value| !value.is_text()) {
            self.reader.builder.reject(id);
        }
        id
    }

    fn container(
        &mut self,
        kind: Value<'a>,
        span: Span,
        (key, key_span): Key<'a>,
        depth: usize,
    ) -> Result<NodeId, Stop> {
        let is_flow = self.reader.source[span.clone()].starts_with(['[', '{']);
        let id = self.reader.push(key, Spans::new(key_span.clone(), span.clone()), kind);
        let mut merged = Vec::new();
        let mut end = span.end;
        loop {
            let child = match self.next()? {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, closing) => {
                    end = if is_flow { closing.end } else { end };
                    break;
                }
                (event, span) if kind == Value::List => self.node(event, span, (None, None), depth)?,
                (Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }, _) if value == "<<" => {
                    self.mappings_to_merge(&mut merged)?;
                    continue;
                }
                (Event::Scalar { value, .. }, key_span) => {
                    let key = (Some(&*self.reader.arena.alloc_str(&value)), Some(key_span));
                    let (event, span) = self.next()?;
                    self.node(event, span, key, depth)?
                }
                (_, span) => {
                    let finding =
                        codes::SYNTAX.at(span, "YAML reads this as a key, and a key must be plain text");
                    return Err(Stop::Other(
                        finding.help("If it is part of a value, as in {{name}}, put that value in quotes."),
                    ));
                }
            };
            end = end.max(self.reader.spans[child.index()].value().end);
        }
        self.merge(id, &merged, depth)?;
        self.reader.builder.close(id);
        let first_key = self.reader.spans.get(id.index() + 1).and_then(Spans::key).filter(|_| !is_flow);
        self.reader.spans[id.index()] =
            Spans::new(key_span, first_key.map_or(span.start, |key| key.start)..end);
        Ok(id)
    }

    /// Reads the value of a `<<` key: an alias, or a list of them.
    fn mappings_to_merge(&mut self, merged: &mut Vec<(NodeId, Span)>) -> Result<(), Stop> {
        let mut is_in_list = false;
        loop {
            match self.next()? {
                (Event::Alias { anchor_id, .. }, span) => merged.push((self.anchor(anchor_id, &span)?, span)),
                (Event::SequenceStart { .. }, _) if !is_in_list => is_in_list = true,
                (Event::SequenceEnd { .. }, _) => is_in_list = false,
                (_, span) => {
                    return Err(Stop::Other(
                        codes::SYNTAX.at(span, "\"<<\" takes an alias, or a list of aliases"),
                    ));
                }
            }
            if !is_in_list {
                return Ok(());
            }
        }
    }

    /// Adds the members of `merged` that the open mapping does not have.
    fn merge(&mut self, mapping: NodeId, merged: &[(NodeId, Span)], depth: usize) -> Result<(), Stop> {
        if merged.is_empty() {
            return Ok(());
        }
        let mut keys =
            self.reader.builder.children_so_far(mapping).filter_map(|(_, key)| key).collect::<BTreeSet<_>>();
        for (original, alias) in merged {
            let members: Vec<_> = self.reader.builder.children(*original).collect();
            self.spend(members.len(), 0, alias)?;
            for (member, key) in
                members.into_iter().filter(|(_, key)| key.is_some_and(|key| keys.insert(key)))
            {
                self.copy(member, alias, (key, None), depth)?;
            }
        }
        Ok(())
    }

    fn anchor(&mut self, anchor: usize, alias: &Span) -> Result<NodeId, Stop> {
        let unusable = || {
            Stop::Other(
                codes::SYNTAX
                    .at(alias.clone(), "This alias refers to a key, or to a value that holds the alias"),
            )
        };
        let original = self.anchors.get(anchor).copied().flatten().ok_or_else(unusable)?;
        self.reader.builder.note_aliased(original);
        Ok(original)
    }

    /// Every node of a copy stands where its alias does.
    fn copy(
        &mut self,
        original: NodeId,
        alias: &Span,
        (key, key_span): Key<'a>,
        depth: usize,
    ) -> Result<NodeId, Stop> {
        let value = self.reader.builder.value(original);
        let length = if let Value::Text(text) = value { text.len() } else { 0 };
        self.spend(1, length + key.map_or(0, str::len), alias)?;
        let id = self.reader.push(key, Spans::new(key_span, alias.clone()), value);
        self.reader.builder.inherit(id, original);
        if matches!(value, Value::List | Value::Object) {
            if depth == MAX_NESTING {
                return Err(Stop::Other(crate::base::source::too_deep(alias.clone())));
            }
            for (child, key) in self.reader.builder.children(original).collect::<Vec<_>>() {
                self.copy(child, alias, (key, None), depth + 1)?;
            }
            self.reader.builder.close(id);
        }
        Ok(id)
    }

    fn spend(&mut self, values: usize, bytes: usize, alias: &Span) -> Result<(), Stop> {
        let budget = &mut self.reader.alias_budget;
        let Some((values, bytes)) = budget.values.checked_sub(values).zip(budget.bytes.checked_sub(bytes))
        else {
            let message = format!(
                "Aliases expand past the limit of {MAX_ALIASED_VALUES} values or {} MiB",
                MAX_ALIASED_BYTES >> 20
            );
            return Err(Stop::Other(codes::TOO_MANY_ALIASES.at(alias.clone(), message)));
        };
        *budget = Budget { values, bytes };
        Ok(())
    }
}

/// From the `|` or `>` to the last of the text. The parser's span starts at the text, if there is any.
fn block_scalar_span(source: &str, span: Span) -> Span {
    let before = source[..span.start].trim_end_matches([' ', '\t']);
    let start = if before.ends_with(['\n', '\r']) && !source[span.clone()].trim().is_empty()
        || !source[span.start..].starts_with(['|', '>'])
    {
        let header = before.trim_end().rsplit(['\n', '\r']).next().unwrap_or_default();
        let code = header.split(" #").next().unwrap_or(header);
        code.rfind(['|', '>']).map_or(span.start, |at| crate::base::text::span_of(code, source).start + at)
    } else {
        span.start
    };
    start..source[..span.end].trim_end().len().max(start)
}
