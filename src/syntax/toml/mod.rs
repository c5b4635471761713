//! Reads TOML into a [`Document`], with the `toml` crate.

pub mod codes;
mod notation;

use std::borrow::Cow;

use bumpalo::Bump;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::base::diagnostics::{Diagnostic, Finding, Findings};
use crate::base::limits::{MAX_NESTING, MAX_SETTINGS_BYTES};
use crate::base::source::{too_deep, too_much};
use crate::base::text::Span;
use crate::base::text::phrase::{escape, quote};
use crate::syntax::document::{Builder, Document, Layout, Spans, Value};
use crate::syntax::locate::Locator;

pub struct Toml<'a> {
    source: &'a str,
    /// As much of the tree as could be read.
    pub document: Document<'a>,
    spans: Vec<Spans>,
}

/// Only the first fault is returned, since the later ones mostly follow from it.
pub fn read<'a>(source: &'a str, arena: &'a Bump) -> (Toml<'a>, Option<Finding>) {
    let is_too_much = source.len() > MAX_SETTINGS_BYTES;
    let refusal = if is_too_much { Some(too_much("TOML", 0..0)) } else { too_deep_at(source).map(too_deep) };
    if refusal.is_some() {
        return (Toml { source, document: Builder::default().finish(), spans: Vec::new() }, refusal);
    }
    let (root, errors) = DeTable::parse_recoverable(source);
    let first = errors.iter().min_by_key(|error| error.span().map_or(usize::MAX, |span| span.start));
    let fault = first.map(|error| describe(error, source));
    let mut reader = Reader { arena, builder: Builder::default(), spans: Vec::new(), fault };
    reader.value(None, Spanned::new(0..0, DeValue::Table(root.into_inner())));
    (Toml { source, document: reader.builder.finish(), spans: reader.spans }, reader.fault)
}

/// The crate limits the dots of a key and the brackets around a value, but not their product, and a tree that deep
/// overflows the stack when it is dropped.
fn too_deep_at(source: &str) -> Option<Span> {
    // Each open bracket has the token that closes it, and the depth inside it.
    let (mut open, mut depth) = (Vec::new(), 0);
    for token in Source::new(source).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket => open.push((TokenKind::RightCurlyBracket, depth + 1)),
            TokenKind::LeftSquareBracket => open.push((TokenKind::RightSquareBracket, depth + 1)),
            TokenKind::Comma => depth = 0,
            TokenKind::Newline if open.is_empty() => depth = 0,
            kind => _ = open.pop_if(|(closing, _)| *closing == kind),
        }
        depth = depth.max(open.last().map_or(0, |&(_, inside)| inside));
        if depth > MAX_NESTING {
            return Some(token.span().start()..token.span().end());
        }
    }
    None
}

fn describe(error: &toml::de::Error, source: &str) -> Finding {
    let span = error.span().unwrap_or_default();
    let span = source.floor_char_boundary(span.start)..source.ceil_char_boundary(span.end);
    let is_a_word = source[span.clone()].starts_with(char::is_alphabetic);
    let unquoted = |span| {
        let finding = codes::SYNTAX.at(span, "Text must be in quotes");
        finding.help("Without them TOML takes only numbers, dates, true and false.")
    };
    match error.message() {
        "duplicate key" => codes::SYNTAX
            .at(span.clone(), format!("{} is defined twice", quote(&source[span])))
            .help("Keep one, or combine them."),
        // The crate takes `npx` for a misspelt `nan`, and `tidy` for `true`.
        "string values must be quoted, expected literal string" => unquoted(span),
        cause
            if is_a_word && (cause.starts_with("invalid float") || cause.starts_with("invalid boolean")) =>
        {
            unquoted(span)
        }
        cause => codes::SYNTAX.at(span, format!("This is not TOML: {}", escape(cause))),
    }
}

struct Reader<'a> {
    arena: &'a Bump,
    builder: Builder<'a>,
    spans: Vec<Spans>,
    fault: Option<Finding>,
}

impl<'a> Reader<'a> {
    fn value(&mut self, key: Option<Spanned<Cow<'a, str>>>, value: Spanned<DeValue<'a>>) {
        let span = value.span();
        let own = match value.get_ref() {
            DeValue::String(text) => Value::Text(self.keep(text)),
            DeValue::Integer(whole) => {
                let number = i64::from_str_radix(whole.as_str(), whole.radix()).unwrap_or_else(|_| {
                    self.fault.get_or_insert_with(|| {
                        codes::SYNTAX.at(span.clone(), "This number does not fit in TOML's 64 bits")
                    });
                    0
                });
                Value::Number(number as f64)
            }
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Value::Boolean(*flag),
            DeValue::Datetime(_) => Value::Date,
            DeValue::Array(_) => Value::List,
            DeValue::Table(_) => Value::Object,
        };
        self.spans.push(Spans::new(key.as_ref().map(Spanned::span), span));
        let id = self.builder.push(key.map(|key| self.keep(key.get_ref())), own);
        match value.into_inner() {
            DeValue::Array(items) => items.into_iter().for_each(|item| self.value(None, item)),
            DeValue::Table(table) => {
                // The crate orders members by their names, and findings speak of the earlier and the later.
                let mut members = Vec::from_iter(table);
                members.sort_by_key(|(key, _)| key.span().start);
                members.into_iter().for_each(|(key, member)| self.value(Some(key), member));
            }
            _ => return,
        }
        self.builder.close(id);
    }

    fn keep(&self, text: &Cow<'a, str>) -> &'a str {
        match *text {
            Cow::Borrowed(text) => text,
            Cow::Owned(ref text) => self.arena.alloc_str(text),
        }
    }
}

impl Toml<'_> {
    /// The keys and strings in double quotes, which may have escapes, in the order of the text.
    pub fn escaped_strings(&self) -> Vec<Span> {
        let all = self.spans.iter().flat_map(|spans| spans.key().into_iter().chain([spans.value()]));
        let mut escaped: Vec<Span> = all
            .filter(|span| self.source.get(span.clone()).is_some_and(|written| written.starts_with('"')))
            .collect();
        escaped.sort_by_key(|span| span.start);
        escaped
    }

    pub fn diagnostics(&self, findings: Findings) -> Vec<Diagnostic> {
        if findings.is_empty() {
            return Vec::new();
        }
        Locator::new(self.source, Layout::scattered(&self.document, &self.spans), &notation::TomlNotation)
            .diagnostics(findings)
    }
}
