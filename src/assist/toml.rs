//! The outline of the cursor's table, in TOML that may lack values, brackets or quotes.

use toml_parser::Source;
use toml_parser::lexer::TokenKind::{
    self, Atom, BasicString, Comma, Comment, Dot, Equals, LeftCurlyBracket, LeftSquareBracket, LiteralString,
    MlBasicString, MlLiteralString, Newline, RightCurlyBracket, RightSquareBracket, Whitespace,
};

use super::outline::{Cursor, ITEM, Outline, Part, ROOT, Spot, Syntax};
use crate::base::text::Span;

/// What the next word is. Each has the entry that holds it or, for a value, the one that it belongs to.
#[derive(Clone, Copy)]
enum Next {
    Header(usize),
    Key(usize),
    Value(usize),
    Item(usize),
    Nothing,
}

pub fn spot(text: &str, offset: usize) -> Option<Spot<'_>> {
    let tokens = tokens(text, offset)?;
    let (mut outline, mut cursor) = (Outline::new(), None);
    // `open` has what follows a comma in each bracket that is not yet closed.
    let (mut table, mut open, mut next) = (ROOT, Vec::new(), Next::Key(ROOT));
    for (at, (kind, span)) in tokens.iter().cloned().enumerate() {
        match (kind, next) {
            (Newline, _) if open.is_empty() => next = Next::Key(table),
            (LeftSquareBracket, Next::Key(_)) if cursor.is_some() => break,
            (LeftSquareBracket, Next::Key(_)) => {
                (outline, table, next) = (Outline::new(), ROOT, Next::Header(ROOT));
                open.clear();
            }
            (LeftSquareBracket | LeftCurlyBracket, Next::Value(entry) | Next::Item(entry)) => {
                let entry = if matches!(next, Next::Item(_)) { outline.push(entry, ITEM) } else { entry };
                next = if kind == LeftCurlyBracket { Next::Key(entry) } else { Next::Item(entry) };
                open.push(next);
            }
            (RightSquareBracket | RightCurlyBracket, _) => (_, next) = (open.pop(), Next::Nothing),
            (Comma, _) => next = open.last().copied().unwrap_or(Next::Nothing),
            (Atom, _) => {
                let word = text[span.clone()].trim_matches(['"', '\'']);
                let following = tokens.get(at + 1).map(|(kind, _)| *kind);
                let (entry, part);
                (entry, part, next) = match next {
                    Next::Header(parent) => {
                        table = outline.push(parent, word);
                        (table, Part::Table, Next::Header(table))
                    }
                    Next::Key(parent) => match (outline.push(parent, word), following) {
                        (entry, Some(Dot)) => (entry, Part::Table, Next::Key(entry)),
                        (entry, Some(Equals)) => (entry, Part::Key, Next::Value(entry)),
                        (entry, _) => (entry, Part::NewKey, Next::Nothing),
                    },
                    Next::Value(entry) => (entry, Part::Value, Next::Nothing),
                    Next::Item(list) => (outline.push(list, ITEM), Part::Value, Next::Nothing),
                    Next::Nothing => continue,
                };
                if (span.start..=span.end).contains(&offset) {
                    cursor = Some(Cursor { entry, part, span });
                }
            }
            _ => {}
        }
    }
    Some(Spot { text, offset, syntax: Syntax::Toml, outline, cursor: cursor? })
}

/// Strings count as atoms, and an empty one stands at a cursor that touches none. Nothing is offered in a
/// comment, or in a string of many lines.
fn tokens(text: &str, offset: usize) -> Option<Vec<(TokenKind, Span)>> {
    let mut tokens = Vec::new();
    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        match token.kind() {
            Comment | MlBasicString | MlLiteralString if (span.start..=span.end).contains(&offset) => {
                return None;
            }
            Comment | Whitespace => {}
            BasicString | LiteralString | MlBasicString | MlLiteralString => {
                // Just past a closing quote, the string is finished and nothing new can start.
                if span.end == offset && span.len() > 1 && text[span.clone()].ends_with(['"', '\'']) {
                    return None;
                }
                tokens.push((Atom, span));
            }
            kind => tokens.push((kind, span)),
        }
    }
    if !tokens.iter().any(|(kind, span)| *kind == Atom && (span.start..=span.end).contains(&offset)) {
        tokens.insert(tokens.partition_point(|(_, span)| span.start < offset), (Atom, offset..offset));
    }
    Some(tokens)
}
