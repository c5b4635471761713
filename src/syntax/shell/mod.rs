//! Just enough of the shell's syntax to tell a command from the text that it quotes.
//!
//! No text is refused, and the time is linear. `tokens` is the one reader of quotes, escapes and comments. A `Script` is
//! a view of its tokens for a text that is known to be shell, `commands` parses all of such a text, and `pipeline`
//! parses a command out of any text.

mod commands;

pub use commands::{Expansion, commands, expansions};

use crate::base::text::{Span, is_identifier, span_of};

/// What the shell acts on when it stands outside quotes.
pub fn is_operator(c: char) -> bool {
    matches!(c, ';' | '&' | '|' | '<' | '>' | '(' | ')' | '$' | '`' | '\\' | '"' | '\'' | '\n' | '\r')
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// One character that the shell may act on, or a run of letters and digits.
    Code,
    /// A backslash, and the character after it.
    Escaped,
    /// With its quotes. One that is not closed takes the rest of the text.
    Quoted { is_closed: bool },
    /// A comment, the lines of a here-document, or an escaped line break.
    Ignored,
}

/// Cuts any text into tokens, which cover all of it.
fn tokens(text: &str) -> impl Iterator<Item = (Token, &str)> {
    let (mut at, mut here_ends) = (0, Vec::new());
    // The last character, where it was code. All that is ignored counts as a space.
    let mut last = Some(' ');
    std::iter::from_fn(move || {
        let rest = &text[at..];
        let c = rest.chars().next()?;
        let (token, length) = match c {
            '\\' if rest.starts_with("\\\n") => (Token::Ignored, 2),
            '\\' if rest.starts_with("\\\r\n") => (Token::Ignored, 3),
            '\\' => (Token::Escaped, 1 + rest[1..].chars().next().map_or(0, char::len_utf8)),
            '\'' | '"' => {
                let closed = quoted_length(rest);
                (Token::Quoted { is_closed: closed.is_some() }, closed.unwrap_or(rest.len()))
            }
            '#' if matches!(last, Some(' ' | '\t' | '\n' | ';')) => {
                (Token::Ignored, rest.find('\n').unwrap_or(rest.len()))
            }
            '\n' if !here_ends.is_empty() => {
                (Token::Ignored, here_documents_length(rest, here_ends.drain(..)))
            }
            '<' if last != Some('<') => {
                here_ends.extend(here_document_end(rest));
                (Token::Code, 1)
            }
            _ => (Token::Code, rest.bytes().take_while(u8::is_ascii_alphanumeric).count().max(c.len_utf8())),
        };
        last = match token {
            Token::Code => Some(c),
            Token::Ignored => Some(' '),
            _ => None,
        };
        at += length;
        Some((token, &rest[..length]))
    })
}

/// A simple command. Its words are as they were written, and a substitution is within one word.
#[derive(Default, Debug)]
pub struct Command<'a> {
    pub words: Vec<&'a str>,
    /// Each operator, such as `2>` or `<<<`, with the word after it.
    pub redirections: Vec<(&'a str, &'a str)>,
}

/// The commands of the pipeline that `text` starts with.
///
/// The text may start within a substitution or a Markdown code span, and go on as prose. So a bracket or a backtick that
/// closes nothing ends a command, and `\|`, as a Markdown table has it, is a pipe.
pub fn pipeline(text: &str) -> Vec<Command<'_>> {
    let mut parser = Parser { text, ..Parser::default() };
    // Whether the command has been closed by a bracket, after which only a pipe goes on.
    let mut is_closed = false;
    let (mut depth, mut is_in_backticks) = (0_usize, false);
    for (token, part) in tokens(text) {
        let span = span_of(part, text);
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let is_in_word = parser.word.is_some();
        match part {
            "\n" if parser.awaits_command() => {}
            "\n" => break,
            // A quote within a word is an apostrophe, or ends the string that holds the command. No later line closes it.
            _ if token != Token::Ignored
                && is_in_word
                && part.contains('\n')
                && !before.ends_with(['=', '$']) =>
            {
                if !is_closed {
                    parser.extend(span.start..span.start + 1);
                }
                break;
            }
            _ if depth > 0 || is_in_backticks => {
                depth = (depth + usize::from(part == "(")).saturating_sub(usize::from(part == ")"));
                is_in_backticks &= part != "`";
                parser.extend(span);
            }
            " " | "\t" | "\r" => parser.end_word(),
            _ if token == Token::Ignored => parser.end_word(),
            "|" if after.starts_with('|') => break,
            "|" | "\\|" => {
                parser.end_command();
                is_closed = false;
            }
            ")" => is_closed = true,
            _ if is_closed => break,
            "&" if before.ends_with('|') => {}
            "<" | ">" if !after.starts_with('(') => parser.redirect(span),
            "&" if before.ends_with(['<', '>']) || after.starts_with('>') => parser.redirect(span),
            "&" | ";" => break,
            "`" if !after
                .starts_with(|c: char| c.is_alphanumeric() || c == '/' || c == ' ' && !is_in_word) =>
            {
                break;
            }
            "`" => {
                is_in_backticks = true;
                parser.extend(span);
            }
            // A subshell is read as its first command.
            "(" if parser.awaits_command() => {}
            "(" => {
                if !before.ends_with(['$', '<', '>']) {
                    parser.end_word();
                }
                depth = 1;
                parser.extend(span);
            }
            _ => parser.extend(span),
        }
    }
    parser.end_command();
    parser.commands
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    commands: Vec<Command<'a>>,
    command: Command<'a>,
    word: Option<Span>,
    /// The redirection that the next word is for.
    operator: Option<Span>,
}

impl Parser<'_> {
    fn awaits_command(&self) -> bool {
        self.word.is_none() && self.command.words.is_empty()
    }

    fn extend(&mut self, part: Span) {
        self.word.get_or_insert(part.clone()).end = part.end;
    }

    fn redirect(&mut self, sign: Span) {
        let descriptor =
            self.word.take_if(|word| matches!(self.text.as_bytes()[word.clone()], [b'0'..=b'9']));
        self.end_word();
        self.operator.get_or_insert(descriptor.unwrap_or(sign.clone())).end = sign.end;
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take().map(|word| &self.text[word]) else { return };
        match self.operator.take() {
            Some(operator) => self.command.redirections.push((&self.text[operator], word)),
            None => self.command.words.push(word),
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.operator = None;
        self.commands.push(std::mem::take(&mut self.command));
    }
}

/// A script with all that is not shell syntax blanked out, and every offset unchanged.
pub struct Script {
    /// Quoted and escaped bytes are `_`. Comments and here-documents are spaces.
    pub code: String,
    pub has_open_quote: bool,
}

impl Script {
    pub fn new(text: &str) -> Self {
        let mut script = Self { code: String::with_capacity(text.len()), has_open_quote: false };
        for (token, part) in tokens(text) {
            script.has_open_quote |= token == Token::Quoted { is_closed: false };
            match token {
                Token::Code => script.code += part,
                Token::Ignored => script.code += &" ".repeat(part.len()),
                Token::Escaped | Token::Quoted { .. } => script.code += &"_".repeat(part.len()),
            }
        }
        script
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
    let quoted = tokens(text).filter(|(token, _)| matches!(token, Token::Quoted { .. }));
    quoted.map(|(_, part)| span_of(part, text)).collect()
}

fn without_keywords(mut command: &str) -> &str {
    while let Some(("if" | "then" | "else" | "elif" | "do" | "while" | "until" | "!" | "{", rest)) =
        command.trim_start().split_once(' ')
    {
        command = rest;
    }
    command.trim()
}

/// The length of the quoted text that `rest` starts with, quotes included. A substitution has quotes of its own.
fn quoted_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    if bytes[0] == b'\'' {
        return Some(memchr::memchr(b'\'', &bytes[1..])? + 2);
    }
    let (mut at, mut depth) = (1, 0_usize);
    loop {
        match bytes.get(at)? {
            b'"' if depth == 0 => return Some(at + 1),
            b'\\' => at += 1,
            b'$' if bytes.get(at + 1) == Some(&b'(') => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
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
    fn a_pipeline_has_words_and_redirections() {
        let commands = pipeline("a 'b | c' \"$(d \"e f\")\" `g h` 2>&1 |\n  i <(j k) >> l; m");
        let parts: Vec<_> =
            commands.iter().map(|command| (&command.words[..], &command.redirections[..])).collect();
        assert_eq!(
            parts,
            [
                (&["a", "'b | c'", "\"$(d \"e f\")\"", "`g h`"][..], &[("2>&", "1")][..]),
                (&["i", "<(j k)"], &[(">>", "l")])
            ]
        );
    }

    #[test]
    fn a_command_may_span_lines() {
        assert_eq!(Script::new("a &&\n  b \\\n  c |\n  d\n").statement_count(), 1);
        assert_eq!(Script::new("for f in a b; do\n  touch $f\ndone").statement_count(), 1);
    }
}
