//! What a command runs, and which of its words say where it connects to.

use super::is_among;
use crate::base::text::is_identifier;
use crate::check::safety::programs::{DOWNLOADERS, is_one_of, name};

/// Each runs the command that follows its options.
const WRAPPERS: &str =
    "sudo doas env exec nohup time timeout gtimeout nice xargs setsid stdbuf caffeinate command";
/// The options of those that take a value.
const WRAPPER_OPTIONS: &str = "-u -g -n -I -P -L -d -k -s --user";
/// The options of curl and wget whose values are no address to connect to.
const DATA_OPTIONS: &str = "-A -b -c -d -D -e -F -H -m -o -T -u -w -X --connect-timeout --cookie --data --data-binary \
    --data-raw --data-urlencode --form --header --json --max-time --output --referer --request --retry --user \
    --user-agent --write-out";

/// Splits a word such as `NAME=value` or `NAME+=(value)`.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word.split_once('=')?;
    let name = name.trim_end_matches('+').split('[').next()?;
    is_identifier(name).then_some((name, value))
}

/// The wrappers that a command starts with, and then the program with its arguments.
pub fn unwrap<'a, 'b>(mut words: &'b [&'a str]) -> (Vec<&'a str>, &'b [&'a str]) {
    let mut wrappers = Vec::new();
    loop {
        words = match words {
            ["command", "-v" | "-V", ..] => return (wrappers, &[]),
            ["$", rest @ ..] => rest,
            [word, rest @ ..] if assignment(word).is_some() => rest,
            [word, rest @ ..] if is_among(WRAPPERS, name(word)) => {
                wrappers.push(*word);
                // The first word after the options of `timeout` is the time, which may be a variable.
                let is_timed =
                    word.ends_with("timeout") && rest.first().is_some_and(|next| !next.starts_with('-'));
                &rest[usize::from(is_timed)..]
            }
            _ if wrappers.is_empty() => return (wrappers, words),
            [option, _, rest @ ..] if is_among(WRAPPER_OPTIONS, option) => rest,
            [word, rest @ ..] if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => rest,
            _ => return (wrappers, words),
        }
    }
}

pub fn is_downloader(program: &str) -> bool {
    is_one_of(program, &DOWNLOADERS)
}

/// The arguments that a program connects to, if they are URLs.
pub fn addresses<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let Some(program) = words.first() else { return Vec::new() };
    let is_client = is_downloader(program)
        || match name(program) {
            "git" => words.iter().any(|word| is_among("clone fetch pull push ls-remote submodule", word)),
            name => is_among("http https pip pipx uv uvx npm npx pnpm bun bunx open xdg-open websocat", name),
        };
    let pairs = words.array_windows().filter(|[option, _]| is_client && !is_among(DATA_OPTIONS, option));
    pairs.map(|[_, word]| *word).collect()
}
