//! Every simple command of a text that is known to be shell.

use super::{Command, Parser, Token, tokens};
use crate::base::text::span_of;

/// Each level reads its text again, so deeper substitutions are left as words.
const DEEPEST_SUBSTITUTION: usize = 8;
const KEYWORDS: [&str; 9] = ["if", "then", "else", "elif", "do", "while", "until", "!", "{"];

/// The commands, with those in substitutions, and without the keywords before them or the patterns of a `case`.
///
/// The definition of a function is its name and `()`. A here-document is the word of a second `<<`, after its end word.
pub fn commands(text: &str) -> Vec<Command<'_>> {
    let mut all = Vec::new();
    add_commands(text, DEEPEST_SUBSTITUTION, &mut all);
    all
}

fn add_commands<'a>(text: &'a str, levels: usize, all: &mut Vec<Command<'a>>) {
    for command in outermost(text) {
        for expansion in expansions(&command) {
            if let (Expansion::Commands(inner), 1..) = (expansion, levels) {
                add_commands(inner, levels - 1, all);
            }
        }
        all.push(command);
    }
}

fn outermost(text: &str) -> Vec<Command<'_>> {
    let mut parser = Parser { text, ..Parser::default() };
    let (mut depth, mut is_in_backticks, mut is_in_pattern) = (0_usize, false, false);
    // The command whose here-document starts on the next line.
    let mut reader = None;
    for (token, part) in tokens(text) {
        let span = span_of(part, text);
        let (before, after) = (&text[..span.start], &text[span.end..]);
        if depth > 0 || is_in_backticks {
            depth += usize::from(matches!(part, "(" | "{"));
            depth = depth.saturating_sub(usize::from(matches!(part, ")" | "}")));
            is_in_backticks &= part != "`";
            parser.extend(span);
            continue;
        }
        if token == Token::Ignored || matches!(part, " " | "\t" | "\r" | "\n" | ";") {
            parser.end_word();
            match parser.command.words[..] {
                [word] if KEYWORDS.contains(&word) => parser.command.words.clear(),
                ["case", _, "in"] | ["esac"] => {
                    is_in_pattern = parser.command.words.len() > 1;
                    parser.end_command();
                }
                ["function", name, "{"] => {
                    parser.command.words = vec![name, "()"];
                    parser.end_command();
                }
                _ => {}
            }
        }
        let is_in_test = matches!(parser.command.words[..], ["[[", .., last] if last != "]]")
            || parser.command.words == ["[["];
        match part {
            _ if token == Token::Ignored && part.starts_with('\n') => {
                parser.end_command();
                let command = reader.take().and_then(|at: usize| parser.commands.get_mut(at));
                command.into_iter().for_each(|command| command.redirections.push(("<<", part)));
            }
            _ if token == Token::Ignored => {}
            " " | "\t" | "\r" => {}
            "\n" if is_in_test
                && parser.command.words.last().is_some_and(|last| last.ends_with(['&', '|'])) => {}
            "\n" => parser.end_command(),
            ")" if is_in_pattern => {
                (parser.word, parser.command, is_in_pattern) = (None, Command::default(), false);
            }
            "|" | "(" if is_in_pattern => {}
            "&" | "|" | "(" | ")" | "<" | ">" if is_in_test && !before.ends_with(['$', ']']) => {
                parser.extend(span);
            }
            "<" | ">" if !after.starts_with('(') => {
                if before.ends_with('<') {
                    reader = Some(parser.commands.len());
                }
                parser.redirect(span);
            }
            "&" if before.ends_with(['<', '>']) || after.starts_with('>') => parser.redirect(span),
            ")" if before.ends_with('(') => {}
            ";" | "&" | "|" | ")" => {
                is_in_pattern |= part == ";" && after.starts_with([';', '&']);
                parser.end_command();
            }
            "(" if after.starts_with(')') && !before.ends_with(['=', '$']) => {
                parser.end_word();
                parser.command.words =
                    parser.command.words.last().map_or(Vec::new(), |name| vec![name, "()"]);
                parser.end_command();
            }
            "(" if parser.awaits_command() && !after.starts_with('(') => {}
            _ => {
                depth = usize::from(part == "(" || part == "{" && before.ends_with('$'));
                is_in_backticks = part == "`";
                parser.extend(span);
            }
        }
    }
    parser.end_command();
    parser.commands.retain(|command| !command.words.is_empty());
    parser.commands
}

pub enum Expansion<'a> {
    Variable(&'a str),
    Commands(&'a str),
}

/// What the shell fills into a command, but not into the commands within it.
pub fn expansions<'a>(command: &Command<'a>) -> Vec<Expansion<'a>> {
    let mut found = Vec::new();
    command.words.iter().for_each(|word| add_expansions(word, false, &mut found));
    let mut is_end_quoted = false;
    for &(operator, word) in &command.redirections {
        match word.starts_with('\n') {
            true if is_end_quoted => {}
            is_document => add_expansions(word, is_document, &mut found),
        }
        is_end_quoted |= operator == "<<" && word.contains(['\'', '"', '\\']);
    }
    found
}

fn add_expansions<'a>(word: &'a str, is_document: bool, found: &mut Vec<Expansion<'a>>) {
    let (mut rest, mut is_quoted) = (word, is_document);
    while let Some(at) = rest.find(['\\', '\'', '"', '`', '$', '<']) {
        let (mark, after) = (rest.as_bytes()[at], &rest[at + 1..]);
        let length = match mark {
            b'\\' => after.chars().next().map_or(0, char::len_utf8),
            b'\'' if !is_quoted => after.find('\'').map_or(after.len(), |end| end + 1),
            b'"' => {
                is_quoted = is_document || !is_quoted;
                0
            }
            b'`' => {
                let inner = after.split('`').next().unwrap_or_default();
                found.push(Expansion::Commands(inner));
                after.len().min(inner.len() + 1)
            }
            b'$' | b'<'
                if after.starts_with('(') && !after.starts_with("((") && (mark == b'$' || !is_quoted) =>
            {
                let inner = in_brackets(&after[1..]);
                found.push(Expansion::Commands(inner));
                inner.len() + 1
            }
            b'$' => {
                let name = after.strip_prefix('{').unwrap_or(after);
                let length =
                    name.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
                found.extend((length > 0).then(|| Expansion::Variable(&name[..length])));
                usize::from(after.starts_with('$'))
            }
            _ => 0,
        };
        rest = &after[length..];
    }
}

/// The text up to the first bracket that closes nothing.
fn in_brackets(text: &str) -> &str {
    let mut depth = 1_usize;
    let end = tokens(text).find(|&(_, part)| {
        depth = depth + usize::from(part == "(") - usize::from(part == ")");
        depth == 0
    });
    end.map_or(text, |(_, part)| &text[..span_of(part, text).start])
}
