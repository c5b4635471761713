//! Cuts a condition into the tokens that Python would see.

use super::Mistake;
use crate::base::text::phrase::character;

const OPERATORS: [&str; 9] = ["===", "!==", "==", "!=", "<=", ">=", "<>", "&&", "||"];

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    /// An operator, a bracket or any other mark.
    Mark,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
}

pub struct Lexer<'a> {
    rest: &'a str,
    open_parentheses: usize,
    has_started: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(condition: &'a str) -> Self {
        Self { rest: condition, open_parentheses: 0, has_started: false }
    }

    pub fn next(&mut self) -> Result<Token<'a>, Mistake<'a>> {
        let has_broken_line = self.skip_blanks();
        let (kind, length) = self.measure()?;
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        if has_broken_line && self.has_started && self.open_parentheses == 0 && kind != TokenKind::End {
            let mistake = Mistake::new(text, "A condition cannot go on after a line break");
            return Err(mistake
                .help("Put all of it in parentheses, or fold the lines with \">\" in the place of \"|\"."));
        }
        self.has_started = true;
        self.open_parentheses =
            (self.open_parentheses + usize::from(text == "(")).saturating_sub(usize::from(text == ")"));
        Ok(Token { kind, text })
    }

    /// Skips spaces and comments. True if a line ended among them.
    fn skip_blanks(&mut self) -> bool {
        let mut has_broken_line = false;
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\x0c']);
            self.rest = match self.rest.as_bytes() {
                [b'#', ..] => self.rest.trim_start_matches(|c| c != '\n'),
                [b'\\', b'\n', ..] => &self.rest[2..],
                [b'\n' | b'\r', ..] => {
                    has_broken_line = true;
                    &self.rest[1..]
                }
                _ => return has_broken_line,
            };
        }
    }

    fn measure(&self) -> Result<(TokenKind, usize), Mistake<'a>> {
        let rest = self.rest;
        let word = rest.len() - rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let is_prefix =
            matches!(rest[..word].to_ascii_lowercase().as_str(), "" | "r" | "u" | "b" | "rb" | "br");
        Ok(match rest.as_bytes() {
            [] => (TokenKind::End, 0),
            _ if is_prefix && rest[word..].starts_with(['"', '\'']) => {
                (TokenKind::Text, word + string_length(&rest[word..])?)
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(rest)?),
            _ if word > 0 => (TokenKind::Word, word),
            _ => match (
                OPERATORS.iter().find(|operator| rest.starts_with(*operator)),
                rest.chars().next().unwrap_or_default(),
            ) {
                (Some(operator), _) => (TokenKind::Mark, operator.len()),
                (None, c) if c.is_ascii_graphic() => (TokenKind::Mark, 1),
                (None, c) => {
                    let mistake = Mistake::new(
                        &rest[..c.len_utf8()],
                        format!("A condition cannot have {} outside quotes", character(c)),
                    );
                    return Err(if "“”‘’".contains(c) {
                        mistake.help("Use straight quotes.")
                    } else {
                        mistake
                    });
                }
            },
        })
    }
}

fn string_length(rest: &str) -> Result<usize, Mistake<'_>> {
    let quote = if rest.starts_with("\"\"\"") || rest.starts_with("'''") { &rest[..3] } else { &rest[..1] };
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => _ = characters.next(),
            '\n' if quote.len() == 1 => break,
            _ if rest[at..].starts_with(quote) => return Ok(at + quote.len()),
            _ => {}
        }
    }
    Err(Mistake::new(quote, "This string is never closed"))
}

fn number_length(rest: &str) -> Result<usize, Mistake<'_>> {
    let is_hex = rest.starts_with("0x") || rest.starts_with("0X");
    let mut previous = ' ';
    let belongs = |c: char| {
        let is_exponent_sign =
            matches!(c, '+' | '-') && matches!(std::mem::replace(&mut previous, c), 'e' | 'E') && !is_hex;
        previous = c;
        c.is_alphanumeric() || c == '_' || c == '.' || is_exponent_sign
    };
    let text = &rest[..rest.len() - rest.trim_start_matches(belongs).len()];
    if is_number(&text.to_ascii_lowercase()) {
        return Ok(text.len());
    }
    Err(Mistake::new(text, format!("{} is not a number", crate::base::text::phrase::quote(text)))
        .help("If it is text, put it in quotes."))
}

fn is_number(text: &str) -> bool {
    let is_digits = |text: &str, radix| {
        text.split('_').all(|group| !group.is_empty() && group.chars().all(|c| c.is_digit(radix)))
    };
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return is_digits(digits.strip_prefix('_').unwrap_or(digits), radix);
        }
    }
    let (mantissa, exponent) =
        text.split_once('e').map_or((text, None), |(mantissa, exponent)| (mantissa, Some(exponent)));
    exponent.is_none_or(|exponent| is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent), 10))
        && match mantissa.split_once('.') {
            Some((whole, fraction)) => {
                [whole, fraction].iter().all(|part| part.is_empty() || is_digits(part, 10))
            }
            None => {
                is_digits(mantissa, 10)
                    && (exponent.is_some()
                        || !mantissa.starts_with('0')
                        || mantissa.trim_matches(['0', '_']).is_empty())
            }
        }
}
