//! Just enough of the shell's syntax to tell a command from the text that it quotes.

use crate::base::text::{Span, is_identifier, span_of};

/// What the shell acts on when it stands outside quotes.
pub fn is_operator(c: char) -> bool {
    matches!(c, ';' | '&' | '|' | '<' | '>' | '(' | ')' | '$' | '`' | '\\' | '"' | '\'' | '\n' | '\r')
}

/// A script with all that is not shell syntax blanked out, and every offset unchanged.
pub struct Script {
    /// Quoted and escaped bytes are `_`. Comments and here-documents are spaces.
    pub code: String,
    pub has_open_quote: bool,
}

impl Script {
    pub fn new(text: &str) -> Self {
        let mut code = String::with_capacity(text.len());
        let mut has_open_quote = false;
        let mut here_ends: Vec<&str> = Vec::new();
        while let Some(c) = text[code.len()..].chars().next() {
            let rest = &text[code.len()..];
            let (length, blank) = match c {
                '\\' if rest.starts_with("\\\n") => (2, " "),
                '\\' => (1 + rest[1..].chars().next().map_or(0, char::len_utf8), "_"),
                '\'' | '"' => {
                    let closed = quoted_length(rest, c);
                    has_open_quote |= closed.is_none();
                    (closed.unwrap_or(rest.len()), "_")
                }
                '#' if code.is_empty() || code.ends_with([' ', '\t', '\n', ';']) => {
                    (rest.find('\n').unwrap_or(rest.len()), " ")
                }
                '\n' if !here_ends.is_empty() => (here_documents_length(rest, here_ends.drain(..)), " "),
                _ => {
                    if !code.ends_with('<') {
                        here_ends.extend(here_document_end(rest));
                    }
                    code.push(c);
                    continue;
                }
            };
            code += &blank.repeat(length);
        }
        Self { code, has_open_quote }
    }

    /// Each simple command, without the keywords that may stand before it.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.code
            .split([';', '&', '|', '\n', '(', ')'])
            .map(without_keywords)
            .filter(|command| !command.is_empty())
    }

    /// The lines that start a command whose failure nothing looks at, unless it is the last.
    pub fn statement_count(&self) -> usize {
        let mut depth = 0_usize;
        let mut count = 0;
        for line in self.code.lines().map(str::trim).filter(|line| !line.is_empty()) {
            for word in line.split([' ', '\t', ';']) {
                match word {
                    "if" | "for" | "while" | "until" | "case" | "{" | "(" => depth += 1,
                    "fi" | "done" | "esac" | "}" | ")" => depth = depth.saturating_sub(1),
                    _ => {}
                }
            }
            count += usize::from(depth == 0 && !line.ends_with(['&', '|']));
        }
        count
    }

    /// The program of a command, and then its arguments up to any redirection.
    pub fn words(&self, command: &str) -> Vec<Span> {
        let is_prefix = |word: &&str| {
            *word == "exec" || word.split_once('=').is_some_and(|(name, _)| is_identifier(name))
        };
        let words = command.split_ascii_whitespace().skip_while(is_prefix);
        words.take_while(|word| !word.contains(['<', '>'])).map(|word| self.span_of(word)).collect()
    }

    pub fn span_of(&self, part: &str) -> Span {
        span_of(part, &self.code)
    }
}

/// A word as the program gets it, if it has no quotes of its own.
pub fn unquoted(word: &str) -> String {
    word.replace(['"', '\''], "")
}

/// Each stretch of `text` that is in quotes, with them.
pub fn quotations(text: &str) -> Vec<Span> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(at) =
        text.as_bytes().get(from..).and_then(|rest| memchr::memchr3(b'"', b'\'', b'\\', rest))
    {
        let start = from + at;
        from = match text.as_bytes()[start] {
            b'\\' => start + 2,
            quote => {
                let end =
                    quoted_length(&text[start..], quote.into()).map_or(text.len(), |length| start + length);
                found.push(start..end);
                end
            }
        };
    }
    found
}

fn without_keywords(mut command: &str) -> &str {
    while let Some(("if" | "then" | "else" | "elif" | "do" | "while" | "until" | "!" | "{", rest)) =
        command.trim_start().split_once(' ')
    {
        command = rest;
    }
    command.trim()
}

/// The length of the quoted text that `rest` starts with, quotes included.
fn quoted_length(rest: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let (end, _) = rest.char_indices().skip(1).find(|&(_, c)| {
        let closes = c == quote && !is_escaped;
        is_escaped = quote == '"' && c == '\\' && !is_escaped;
        closes
    })?;
    Some(end + 1)
}

/// The word that ends the here-document that `rest` opens.
fn here_document_end(rest: &str) -> Option<&str> {
    let word = rest.strip_prefix("<<")?.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    word.split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .filter(|word| word.starts_with(char::is_alphabetic))
}

/// From the line break that `rest` starts with to the end of the last closing word.
fn here_documents_length<'a>(rest: &str, ends: impl Iterator<Item = &'a str>) -> usize {
    let mut lines = rest.lines();
    let last = ends.map(|end| lines.find(|line| line.trim() == end)).last().flatten();
    last.map_or(rest.len(), |line| span_of(line, rest).end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_not_code() {
        let script = Script::new(
            "echo 'a; [[' \"é\\\"\" \\; # source x\ncat <<'EOF' > f\nsource y\nEOF\nif ls; then pwd; fi",
        );
        let first_words: Vec<_> = script.commands().filter_map(|command| command.split(' ').next()).collect();
        assert_eq!(first_words, ["echo", "cat", "ls", "pwd", "fi"]);
        assert_eq!(script.statement_count(), 3);
    }

    #[test]
    fn a_command_may_span_lines() {
        assert_eq!(Script::new("a &&\n  b \\\n  c |\n  d\n").statement_count(), 1);
        assert_eq!(Script::new("for f in a b; do\n  touch $f\ndone").statement_count(), 1);
    }
}
