//! Cuts Python or JavaScript into tokens, as far as it takes to tell code from strings and comments.

use crate::check::uses::is_among;

/// Strings within the holes of strings are read this deep.
const DEEPEST_HOLE: usize = 8;
/// Looking further for the end of a regular expression would take quadratic time on one long line.
const LONGEST_PATTERN: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Name,
    /// A string, without its quotes. Each of its holes follows it, as code between `{` and `}`.
    Text,
    Open,
    Close,
    /// The end of a statement of Python. Its text is the indentation of the next.
    Newline,
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The last token of what this one starts: the closing bracket, the end of a string's last hole, or itself.
    pub last: usize,
}

pub fn add_tokens<'a>(text: &'a str, is_python: bool, tokens: &mut Vec<Token<'a>>) {
    let mut lexer = Lexer { is_python, tokens };
    lexer.push(Kind::Newline, &text[..0]);
    lexer.code(text, 0);
}

struct Lexer<'a, 't> {
    is_python: bool,
    tokens: &'t mut Vec<Token<'a>>,
}

impl<'a> Lexer<'a, '_> {
    fn push(&mut self, kind: Kind, text: &'a str) -> usize {
        let at = self.tokens.len();
        self.tokens.push(Token { kind, text, last: at });
        at
    }

    /// In a hole, it stops before the brace that closes it. Gives the rest.
    fn code(&mut self, mut rest: &'a str, holes: usize) -> &'a str {
        let mut open = Vec::new();
        let comment = if self.is_python { "#" } else { "//" };
        while let Some(c) = rest.chars().next() {
            let run = |passes: fn(char) -> bool| rest.find(|c| !passes(c)).unwrap_or(rest.len());
            let (kind, length) = match c {
                '\n' if self.is_python && open.is_empty() => {
                    let next = rest[1..].trim_start_matches([' ', '\t']);
                    if !next.starts_with(['\n', '\r', '#']) {
                        self.push(Kind::Newline, &rest[1..rest.len() - next.len()]);
                    }
                    (None, 1)
                }
                '\\' => {
                    (None, 1 + rest[1..].bytes().take(2).take_while(|byte| b"\r\n".contains(byte)).count())
                }
                _ if c.is_whitespace() => (None, c.len_utf8()),
                _ if rest.starts_with(comment) && (holes == 0 || !self.is_python) => {
                    (None, run(|c| c != '\n'))
                }
                '/' if !self.is_python && rest.starts_with("/*") => {
                    (None, rest.find("*/").map_or(rest.len(), |end| end + 2))
                }
                '/' if !self.is_python && self.awaits_operand() => (Some(Kind::Other), pattern_length(rest)),
                '"' | '\'' | '`' => {
                    rest = self.string(rest, holes);
                    continue;
                }
                '(' | '[' | '{' => {
                    open.push(self.tokens.len());
                    (Some(Kind::Open), 1)
                }
                '}' if holes > 0 && open.is_empty() => break,
                ')' | ']' | '}' => {
                    let at = self.tokens.len();
                    open.pop().into_iter().for_each(|start| self.tokens[start].last = at);
                    (Some(Kind::Close), 1)
                }
                '?' if rest.starts_with("?.") => (None, 1),
                '=' | '!' | '<' | '>' | '+' | '-' | '|' | '&' | '?' => {
                    (Some(Kind::Other), run(|c| "=!<>+-|&?".contains(c)))
                }
                _ if is_in_name(c) => (Some(Kind::Name), run(is_in_name)),
                _ => (Some(Kind::Other), c.len_utf8()),
            };
            if let Some(kind) = kind {
                self.push(kind, &rest[..length]);
            }
            rest = &rest[length..];
        }
        rest
    }

    fn awaits_operand(&self) -> bool {
        self.tokens.last().is_none_or(|last| match last.kind {
            Kind::Name => is_among("return typeof case", last.text),
            Kind::Text | Kind::Close => false,
            _ => last.text != "<",
        })
    }

    /// Gives what follows the string.
    fn string(&mut self, text: &'a str, holes: usize) -> &'a str {
        let is_triple = self.is_python && (text.starts_with("\"\"\"") || text.starts_with("'''"));
        let (quote, body) = text.split_at(if is_triple { 3 } else { 1 });
        let prefix = self.tokens.pop_if(|last| {
            last.kind == Kind::Name
                && last.text.as_bytes().as_ptr_range().end == text.as_ptr()
                && is_among("f r b u fr rf br rb", &last.text.to_ascii_lowercase())
        });
        let is_template = quote == "`" && !self.is_python;
        let hole = match prefix {
            _ if holes == DEEPEST_HOLE => None,
            Some(prefix) if prefix.text.contains(['f', 'F']) => Some("{"),
            _ => is_template.then_some("${"),
        };
        let own = self.push(Kind::Text, body);
        // A hole of Python's cannot pass the end of its string, whatever its format holds.
        let mut rest = if is_template { body } else { &body[..string_length(body, quote)] };
        while let Some(hole) = hole.filter(|_| !(rest.is_empty() || is_template && rest.starts_with('`'))) {
            rest = match rest.strip_prefix(hole) {
                Some(inner) if self.is_python && inner.starts_with('{') => &inner[1..],
                Some(inner) => self.hole(&rest[hole.len() - 1..][..1], inner, holes),
                None => skip(rest, if rest.starts_with('\\') && is_template { 2 } else { 1 }),
            };
        }
        let length =
            if is_template && hole.is_some() { body.len() - rest.len() } else { string_length(body, quote) };
        self.tokens[own] = Token { kind: Kind::Text, text: &body[..length], last: self.tokens.len() - 1 };
        body[length..].strip_prefix(quote).unwrap_or(&body[length..])
    }

    fn hole(&mut self, brace: &'a str, inner: &'a str, holes: usize) -> &'a str {
        let open = self.push(Kind::Open, brace);
        let rest = self.code(inner, holes + 1);
        self.tokens[open].last = self.push(Kind::Close, &rest[..rest.len().min(1)]);
        skip(rest, 1)
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn skip(text: &str, characters: usize) -> &str {
    &text[text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)..]
}

/// A string in plain quotes ends with its line at the latest.
fn string_length(body: &str, quote: &str) -> usize {
    let (bytes, mut at) = (body.as_bytes(), 0);
    let ends_with_line = matches!(quote, "\"" | "'");
    while at < bytes.len()
        && !bytes[at..].starts_with(quote.as_bytes())
        && !(ends_with_line && bytes[at] == b'\n')
    {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

/// Of a regular expression with its slashes, or 1 if there is none.
fn pattern_length(text: &str) -> usize {
    let (mut is_escaped, mut is_in_class) = (false, false);
    let end = text.bytes().skip(1).take(LONGEST_PATTERN).take_while(|&byte| byte != b'\n').position(|byte| {
        if std::mem::take(&mut is_escaped) {
            return false;
        }
        is_escaped = byte == b'\\';
        is_in_class = byte == b'[' || is_in_class && byte != b']';
        byte == b'/' && !is_in_class
    });
    end.map_or(1, |end| end + 2)
}
