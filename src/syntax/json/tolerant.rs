//! Reads JSON as people write it, and notes where each value stands.

use bumpalo::Bump;

use super::tokens::{Token, Tokens};
use super::{codes, numbers};
use crate::base::diagnostics::{Edit, Finding, Findings};
use crate::base::limits::MAX_NESTING;
use crate::base::source::{empty, too_deep};
use crate::base::text::Span;
use crate::base::text::phrase::quote;
use crate::syntax::document::{Builder, Document, NodeId, Spans, Value};

/// The tree as far as it could be read, the spans of its nodes, and what stopped the reading.
pub fn read<'a>(
    source: &'a str,
    is_jsonc: bool,
    likely_count: usize,
    arena: &'a Bump,
    slips: &mut Findings,
) -> (Document<'a>, Vec<Spans>, Option<Finding>) {
    let mut reader = Reader {
        tokens: Tokens::new(source, is_jsonc, arena, slips),
        spans: Vec::with_capacity(likely_count),
        builder: Builder::with_capacity(likely_count),
        token: Token::End,
        span: 0..0,
        previous: 0..0,
    };
    let fault = reader.document().err();
    (reader.builder.finish(), reader.spans, fault)
}

/// Each `Err` here is a fault after which the reading cannot go on.
struct Reader<'a, 's, 'f> {
    tokens: Tokens<'a, 's, 'f>,
    builder: Builder<'a>,
    spans: Vec<Spans>,
    token: Token<'a>,
    span: Span,
    /// The span of the token before.
    previous: Span,
}

type Key<'a> = Option<(&'a str, Span)>;

impl<'a> Reader<'a, '_, '_> {
    fn document(&mut self) -> Result<(), Finding> {
        self.advance()?;
        if self.token == Token::End {
            return Err(empty());
        }
        self.value(None, 0)?;
        if self.token == Token::End {
            return Ok(());
        }
        let finding = codes::SYNTAX
            .at(self.span.clone(), "There is more text after the end of the document")
            .related(self.previous.clone(), "it ends here")
            .help("A JSON file holds one value. Look for a bracket that closes too early, or text pasted twice.");
        Err(finding)
    }

    fn advance(&mut self) -> Result<(), Finding> {
        let (token, span) = self.tokens.next()?;
        self.token = token;
        self.previous = std::mem::replace(&mut self.span, span);
        Ok(())
    }

    fn slip(&mut self, finding: Finding) {
        self.tokens.slips.add(finding);
    }

    fn push(&mut self, key: Key<'a>, value: Value<'a>) -> NodeId {
        let (key, key_span) = key.unzip();
        self.spans.push(Spans::new(key_span, self.span.clone()));
        self.builder.push(key, value)
    }

    fn value(&mut self, key: Key<'a>, depth: usize) -> Result<(), Finding> {
        match self.token {
            Token::Mark('{' | '[') if depth == MAX_NESTING => {
                return Err(too_deep(self.span.clone()));
            }
            Token::Mark(opening @ ('{' | '[')) => {
                let id = self.push(key, if opening == '{' { Value::Object } else { Value::List });
                let outcome = self.contents(if opening == '{' { '}' } else { ']' }, depth + 1);
                // Also after a fault, since the part that was read still tells the kind.
                self.builder.close(id);
                self.spans[id.index()].extend_to(self.span.end);
                outcome?;
            }
            Token::Scalar(value @ Value::Number(number)) => {
                let id = self.push(key, value);
                let written = &self.tokens.source[self.span.clone()];
                numbers::note_lost_digits(&mut self.builder, id, written, number);
            }
            Token::Scalar(value) => _ = self.push(key, value),
            Token::Garbled(text) => {
                let id = self.push(key, Value::Text(text));
                self.builder.reject(id);
            }
            Token::Word(word) => {
                let value = self.foreign_literal(word)?;
                self.push(key, value);
            }
            Token::Mark(_) | Token::End => return Err(self.expected("a value")),
        }
        self.advance()
    }

    /// Reads from an opening bracket up to its `closing` one.
    fn contents(&mut self, closing: char, depth: usize) -> Result<(), Finding> {
        let opening = self.span.clone();
        self.advance()?;
        while !self.is_closed(closing, &opening)? {
            let key = if closing == '}' { Some(self.key()?) } else { None };
            self.value(key, depth)?;
            if !self.is_closed(closing, &opening)? {
                self.separator(closing, &opening)?;
            }
        }
        Ok(())
    }

    fn is_closed(&self, closing: char, opening: &Span) -> Result<bool, Finding> {
        match self.token {
            Token::Mark(mark) if mark == closing => Ok(true),
            Token::Mark('}' | ']') | Token::End => Err(self.unclosed(closing, opening)),
            _ => Ok(false),
        }
    }

    fn separator(&mut self, closing: char, opening: &Span) -> Result<(), Finding> {
        let after_value = self.previous.end..self.previous.end;
        match self.token {
            Token::Mark(',') => {
                let comma = self.span.clone();
                self.advance()?;
                if self.token == Token::Mark(closing) && !self.tokens.is_jsonc {
                    let finding = codes::TRAILING_COMMA
                        .at(comma.clone(), "JSON does not allow a comma after the last item");
                    self.slip(finding.fix("Remove the comma", Edit::Source(comma, String::new())));
                }
            }
            // What was read as an item is the next key of the object around the list.
            Token::Mark(':') if closing == ']' => return Err(self.unclosed(closing, opening)),
            _ if self.tokens.slips.is_flooded() && self.starts_an_entry(closing) => {}
            _ if self.starts_an_entry(closing) => {
                let last = self.tokens.source.floor_char_boundary(self.previous.end - 1)..self.previous.end;
                let finding = codes::MISSING_COMMA.at(last, "A comma is missing after this value");
                self.slip(finding.fix("Add the comma", Edit::Source(after_value, ",".into())));
            }
            _ if self.tokens.source[..self.span.start].ends_with('"') => {
                let finding = codes::SYNTAX
                    .at(
                        self.span.start - 1..self.span.start,
                        "This quote ends the string, but the text goes on",
                    )
                    .help("A quote inside a string is written \\\".");
                return Err(finding);
            }
            _ => return Err(self.expected(&format!("\",\" or \"{closing}\""))),
        }
        Ok(())
    }

    /// Whether the token plainly begins a new member or item, so that only a comma is wanting.
    fn starts_an_entry(&self, closing: char) -> bool {
        let source = self.tokens.source;
        match self.token {
            Token::Scalar(Value::Text(_)) if closing == '}' => {
                source[self.span.end..].trim_start().starts_with(':')
            }
            Token::Mark('{' | '[') => closing == ']',
            Token::Scalar(Value::Text(_)) => self.previous.end < self.span.start,
            Token::Scalar(_) => closing == ']' && source[self.previous.end..self.span.start].contains('\n'),
            _ => false,
        }
    }

    fn key(&mut self) -> Result<(&'a str, Span), Finding> {
        let span = self.span.clone();
        let (key, is_bare) = match self.token {
            Token::Scalar(Value::Text(key)) | Token::Garbled(key) => (key, false),
            Token::Word(_) | Token::Scalar(_) => (&self.tokens.source[span.clone()], true),
            _ => return Err(self.expected("a key in double quotes")),
        };
        self.advance()?;
        if self.token != Token::Mark(':') {
            return Err(
                codes::SYNTAX.at(span, format!("Expected \":\" and a value after the key {}", quote(key)))
            );
        }
        if is_bare {
            let finding =
                codes::QUOTES.at(span.clone(), format!("The key {} needs double quotes", quote(key)));
            self.slip(finding.fix("Add the quotes", Edit::Source(span.clone(), format!("\"{key}\""))));
        }
        self.advance()?;
        Ok((key, span))
    }

    /// Reads `True` or `None`, as Python prints them. Any other bare word is a fault.
    fn foreign_literal(&mut self, word: &str) -> Result<Value<'a>, Finding> {
        let (value, spelling) = match word.to_ascii_lowercase().as_str() {
            "true" => (Value::Boolean(true), "true"),
            "false" => (Value::Boolean(false), "false"),
            "null" | "none" => (Value::Null, "null"),
            _ => {
                let is_numeric =
                    word.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit());
                let help = if matches!(word.trim_start_matches(['-', '+']), "NaN" | "Infinity") {
                    "JSON has no such number. Write a finite one, or leave the key out."
                } else if is_numeric {
                    "A number is written like 12, -3 or 0.5. Anything else needs double quotes."
                } else {
                    "Text needs double quotes."
                };
                return Err(codes::SYNTAX
                    .at(self.span.clone(), format!("{} is not a JSON value", quote(word)))
                    .help(help));
            }
        };
        let finding = codes::LITERAL.at(self.span.clone(), format!("JSON spells {word} as {spelling}"));
        self.slip(
            finding.fix(format!("Change to {spelling}"), Edit::Source(self.span.clone(), spelling.into())),
        );
        Ok(value)
    }

    fn unclosed(&self, closing: char, opening: &Span) -> Finding {
        let kind = if closing == '}' { "object" } else { "array" };
        let finding = match self.token {
            Token::End => codes::SYNTAX
                .at(self.previous.clone(), format!("The file ends before an {kind} is closed"))
                .help(format!("A \"{closing}\" is missing, or the file was cut short.")),
            _ => codes::SYNTAX
                .at(self.span.clone(), format!("Expected \"{closing}\" to close an {kind} before this")),
        };
        finding.related(opening.clone(), "it is opened here")
    }

    fn expected(&self, wanted: &str) -> Finding {
        match self.token {
            Token::End => {
                codes::SYNTAX.at(self.previous.clone(), format!("The file ends where {wanted} should follow"))
            }
            _ => {
                let found = quote(self.tokens.source[self.span.clone()].trim_matches('"'));
                codes::SYNTAX.at(self.span.clone(), format!("Expected {wanted}, but found {found}"))
            }
        }
    }
}
