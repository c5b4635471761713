//! Cuts text into tokens with `jsonc-parser`'s scanner, and reports what is not quite JSON.

use std::borrow::Cow;

use bumpalo::Bump;
use jsonc_parser::tokens::Token as Scanned;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{codes, strings};
use crate::base::codes::ENCODING;
use crate::base::diagnostics::{Edit, Finding, Findings};
use crate::base::text::lines::line_end;
use crate::base::text::phrase::character;
use crate::base::text::{BOM, Span};
use crate::syntax::document::Value;

const JSON_ONLY: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// One of `{}[],:`.
    Mark(char),
    Scalar(Value<'a>),
    /// A string that has been reported, and whose value is only a guess.
    Garbled(&'a str),
    /// Text outside quotes that is no JSON value.
    Word(&'a str),
    End,
}

pub struct Tokens<'a, 's, 'f> {
    pub source: &'a str,
    /// Whether comments and trailing commas are allowed.
    pub is_jsonc: bool,
    pub slips: &'s mut Findings<'f>,
    arena: &'a Bump,
    scanner: Scanner<'a>,
    /// Where the scanner's text starts, and where its last token ended.
    base: usize,
    offset: usize,
}

impl<'a, 's, 'f> Tokens<'a, 's, 'f> {
    pub fn new(source: &'a str, is_jsonc: bool, arena: &'a Bump, slips: &'s mut Findings<'f>) -> Self {
        let base = if source.starts_with(BOM) { BOM.len() } else { 0 };
        Self {
            source,
            is_jsonc,
            slips,
            arena,
            scanner: Scanner::new(&source[base..], &JSON_ONLY),
            base,
            offset: base,
        }
    }

    pub fn next(&mut self) -> Result<(Token<'a>, Span), Finding> {
        loop {
            let scanned = self.scanner.scan();
            let span = self.base + self.scanner.token_start()..self.base + self.scanner.token_end();
            self.check_gap(self.offset..span.start);
            self.offset = span.end;
            let written = &self.source[span.clone()];
            let token = match scanned {
                Ok(None) => Some(Token::End),
                Ok(Some(Scanned::CommentLine(_) | Scanned::CommentBlock(_))) => self.comment(span.clone()),
                Ok(Some(Scanned::String(text)))
                    if crate::base::text::all_bytes(written, |byte| byte >= b' ') =>
                {
                    Some(Token::Scalar(Value::Text(self.keep(text))))
                }
                Ok(Some(Scanned::Number(digits))) if !self.continues_as_word(span.end) => {
                    digits.parse().ok().map(|number| Token::Scalar(Value::Number(number)))
                }
                Ok(Some(Scanned::Boolean(flag))) if !self.continues_as_word(span.end) => {
                    Some(Token::Scalar(Value::Boolean(flag)))
                }
                Ok(Some(Scanned::Null)) if !self.continues_as_word(span.end) => {
                    Some(Token::Scalar(Value::Null))
                }
                Ok(Some(_)) if matches!(written, "{" | "}" | "[" | "]" | "," | ":") => {
                    written.chars().next().map(Token::Mark)
                }
                _ => self.irregular(span.start)?,
            };
            if let Some(token) = token {
                return Ok((token, span.start..self.offset));
            }
        }
    }

    /// Reads by hand what the scanner refused or was too kind to, and starts it again after that.
    #[cold]
    fn irregular(&mut self, start: usize) -> Result<Option<Token<'a>>, Finding> {
        let rest = &self.source[start..];
        let first = rest.chars().next().unwrap_or_default();
        let (token, end) = match first {
            '"' | '\'' | '“' | '”' | '‘' | '’' => {
                let string = strings::read_irregular(self.source, start, self.slips)?;
                let text = self.keep(string.text.into());
                (
                    Some(if string.is_garbled {
                        Token::Garbled(text)
                    } else {
                        Token::Scalar(Value::Text(text))
                    }),
                    string.end,
                )
            }
            '#' => {
                let end = line_end(self.source, start);
                (self.comment(start..end), end)
            }
            '/' if rest.starts_with("/*") => {
                return Err(codes::SYNTAX.at(start..start + 2, "This comment is never closed"));
            }
            '`' if rest.starts_with("```") => {
                let finding = codes::SYNTAX.at(
                    start..line_end(self.source, start),
                    "This is a Markdown code fence, and not part of the JSON",
                );
                return Err(finding.help("Remove the fence lines from both ends."));
            }
            '\0' => {
                let finding = ENCODING
                    .at(
                        start..start + 1,
                        "The file holds a zero byte, so its encoding is probably UTF-16, not UTF-8",
                    )
                    .help("Save it as UTF-8.");
                return Err(finding);
            }
            _ if is_word_character(first) => {
                let word = rest.split(|c| !is_word_character(c)).next().unwrap_or(rest);
                (Some(Token::Word(word)), start + word.len())
            }
            _ => {
                let message = format!("JSON does not allow {} here", character(first));
                return Err(codes::SYNTAX.at(start..start + first.len_utf8(), message));
            }
        };
        (self.base, self.offset) = (end, end);
        self.scanner = Scanner::new(&self.source[end..], &JSON_ONLY);
        Ok(token)
    }

    fn continues_as_word(&self, offset: usize) -> bool {
        self.source[offset..].starts_with(is_word_character)
    }

    fn keep(&self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        }
    }

    /// Reports a comment, which is no token.
    fn comment(&mut self, span: Span) -> Option<Token<'a>> {
        if self.slips.is_flooded() || self.is_jsonc && self.source[span.start..].starts_with('/') {
            return None;
        }
        let before = self.source[..span.start].trim_end_matches([' ', '\t']);
        let mut removed = before.len()..span.end;
        if before.ends_with('\n') || before.trim_start_matches(BOM).is_empty() {
            let after = &self.source[span.end..];
            match ["\r\n", "\n"].into_iter().find(|line_break| after.starts_with(line_break)) {
                Some(line_break) => removed.end += line_break.len(),
                None => removed.start = span.start,
            }
        }
        let message =
            if self.is_jsonc { "A comment starts with // here" } else { "JSON does not allow comments" };
        let finding = codes::COMMENT.at(span, message);
        self.slips.add(finding.suggest("Remove the comment", Edit::Source(removed, String::new())));
        None
    }

    /// The scanner skips all of Unicode's white space. JSON has only four such characters.
    fn check_gap(&mut self, gap: Span) {
        let is_odd = |byte: u8| !matches!(byte, b' ' | b'\n' | b'\r' | b'\t');
        let Some(at) = self.source.as_bytes()[gap.clone()].iter().copied().position(is_odd) else { return };
        let written = &self.source[gap.start + at..gap.end];
        let first = written.chars().next().unwrap_or_default();
        let plain: String =
            written.chars().map(|c| if c.is_ascii() && !is_odd(c as u8) { c } else { ' ' }).collect();
        let start = gap.start + at;
        let message = format!("This blank is {}, which JSON does not count as a space", character(first));
        let finding = codes::ODD_SPACE.at(start..start + first.len_utf8(), message);
        self.slips.add(finding.fix("Use plain spaces", Edit::Source(start..gap.end, plain)));
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '+' | '.' | '$')
}
