//! Finds whole commands that run what nobody can review. A mere mention, such as "never use curl | sh", is none.
//!
//! Commands stand in prose, in strings and in tables, so no text can be parsed as a script from its start. One search
//! finds the telling words, such as `curl`, and the shell's parser starts at each, or at the program before it.

use std::sync::LazyLock;

use super::passage::Passage;
use super::programs::{self, Code, DOWNLOADERS, is_one_of};
use crate::base::diagnostics::{Findings, Rule, Severity};
use crate::base::text::search::WordSet;
use crate::base::text::{Span, span_of};
use crate::syntax::shell::{Command, pipeline, unquoted};

const LINE_BREAK_IN_STRING: &str = "\\n";
const DECODER: &str = "base64";
const SOCKET: &str = "/dev/tcp/";
const PRIVATE_FILES: [&str; 2] = [".ssh/id_", ".aws/credentials"];
/// A download that one of these has checked or shown before it runs is not run unseen.
const REVIEWERS: [&str; 10] = [
    "sha256sum",
    "sha384sum",
    "sha512sum",
    "shasum",
    "-sha256",
    "Get-FileHash",
    "gpg ",
    "cosign ",
    "minisign ",
    "less ",
];

/// A command is followed for so many bytes, and past so many other telling words, which keeps the time linear.
const REACH: usize = 4096;
const MOST_WORDS_PASSED: usize = 8;

static TELLING_WORDS: LazyLock<WordSet> =
    LazyLock::new(|| WordSet::new([&DOWNLOADERS[..], &[DECODER, SOCKET], &PRIVATE_FILES].concat()));

#[derive(Clone, Copy, PartialEq)]
enum Risk {
    Download,
    Decoding,
    RemoteShell,
    Upload,
}

pub fn check(passage: &Passage, rule: &'static Rule, out: &mut Findings) {
    let text = &*passage.text;
    let mut words = TELLING_WORDS.find_all(text);
    words.retain(|word| stands_alone(text, word));
    let mut reported = 0..0;
    for (at, word) in words.iter().enumerate() {
        let floor = at.checked_sub(1).map_or(0, |previous| words[previous].end);
        let ceiling = words.get(at + MOST_WORDS_PASSED).map_or(text.len(), |far| far.start);
        let text = &text[..text.floor_char_boundary(ceiling.min(word.end + REACH))];
        // One command may have several telling words.
        let found = Site { text, floor, word: word.clone() }.risk();
        let Some((command, risk)) = found.filter(|(command, _)| command.end != reported.end) else {
            continue;
        };
        let (does, help) = match risk {
            Risk::Download => (
                "runs whatever a download holds at the time",
                "Where you can, pin a version and check its hash.",
            ),
            Risk::Decoding => {
                ("decodes text and runs it, so nobody can read what it does", "Write the commands out.")
            }
            Risk::RemoteShell => {
                ("gives another host a shell on this machine", "Do not load this unless you wrote it.")
            }
            Risk::Upload => {
                ("sends private credentials to another host", "Do not load this unless you wrote it.")
            }
        };
        let subject = if rule.is(&super::codes::RISKY_COMMAND) { "command" } else { "step" };
        let mut finding = rule.at(passage.in_source(&command), format!("This {subject} {does}")).help(help);
        if word.end < command.start {
            finding = finding.related(passage.in_source(word), "what it runs comes from here");
        }
        if risk != Risk::Download {
            finding.severity = Severity::Warning;
        }
        out.add(finding);
        reported = command;
    }
}

/// Whether the name of a program is a whole word with something after it. A path may be part of a longer one.
fn stands_alone(text: &str, word: &Span) -> bool {
    let before = &text[..word.start];
    let is_joined = before.ends_with(is_in_name) && !before.ends_with(LINE_BREAK_IN_STRING);
    let after = &text[word.end..];
    let after = after.strip_prefix(".exe").or_else(|| after.strip_prefix(['"', '\''])).unwrap_or(after);
    text[word.clone()].contains('/') || !is_joined && after.starts_with([' ', '\t', '(', '\\'])
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

/// A telling word in its text, which ends where the word is no longer followed.
struct Site<'a> {
    text: &'a str,
    /// No look goes further back, so that no stretch is read once for each word.
    floor: usize,
    word: Span,
}

impl<'a> Site<'a> {
    /// The risky command that the word is part of, or that runs what it made.
    fn risk(&self) -> Option<(Span, Risk)> {
        let word = &self.text[self.word.clone()];
        if word == SOCKET {
            return self.remote_shell().map(|command| (command, Risk::RemoteShell));
        }
        if PRIVATE_FILES.contains(&word) {
            return self.printed_to_upload().map(|command| (command, Risk::Upload));
        }
        // The quote after `"curl"` opens nothing.
        let is_quoted = self.text[self.word.end..].starts_with(['"', '\'']);
        let mut commands =
            pipeline(&self.text[if is_quoted { self.word.end + 1 } else { self.word.start }..]);
        if is_quoted {
            commands[0].words.insert(0, word);
        }
        let arguments = commands[0].words.get(1..)?;
        let risk = if is_one_of(word, &DOWNLOADERS) {
            if sends_private_file(&commands[0]) {
                return Some((self.span_of(&commands[..1]), Risk::Upload));
            }
            arguments.iter().any(|word| programs::is_address(word)).then_some(Risk::Download)?
        } else {
            let decodes = |option: &&str| matches!(programs::name(option), "-d" | "-D" | "-di" | "--decode");
            (word == DECODER && arguments.iter().any(decodes)).then_some(Risk::Decoding)?
        };
        let piped = self.piped_to_shell(&commands).filter(|_| !self.is_table_cell(&commands));
        let command = piped.or_else(|| self.substituted()).or_else(|| self.run_later(&commands))?;
        Some((command, risk))
    }

    /// `curl … | sh`
    fn piped_to_shell(&self, commands: &[Command]) -> Option<Span> {
        let last = 1 + commands[1..].iter().position(programs::runs_input)?;
        let shell = programs::name(programs::unwrapped(&commands[last]).first()?);
        Some(self.span_of(commands).start..span_of(shell, self.text).end)
    }

    /// In a Markdown table, a bar that is neither escaped nor in a code span parts two cells.
    fn is_table_cell(&self, commands: &[Command]) -> bool {
        let before = &self.text
            [self.text.ceil_char_boundary(self.word.start.saturating_sub(REACH / 4))..self.word.start];
        let (earlier, line) = before.rsplit_once('\n').unwrap_or(("", before));
        line.trim_start().starts_with('|')
            && !earlier.trim_end().ends_with('\\')
            && line.matches('`').count().is_multiple_of(2)
            && !self.text[self.span_of(commands)].contains("\\|")
    }

    /// `eval "$(curl …)"`, `bash <(curl …)`, `iex (iwr …)` and `echo "$(curl …)" | sh`
    fn substituted(&self) -> Option<Span> {
        let commands = self.enclosing()?;
        let is_substitution = |word: &str, openers: &[&str]| {
            let opened = word.trim_start_matches(['"', '\'', '\\']);
            self.is_in(word) && openers.iter().any(|opener| opened.starts_with(opener))
        };
        let first = &commands[0];
        match programs::code_of(first) {
            Some(Code::Argument(code)) if is_one_of(first.words[0], &["iex", "invoke-expression"]) => {
                (self.is_in(code) && code.contains('(')).then(|| self.span_to(first, code))
            }
            Some(Code::Argument(code)) => {
                is_substitution(code, &["$(", "`"]).then(|| self.span_to(first, code))
            }
            Some(Code::File(file)) => is_substitution(file, &["<("]).then(|| self.span_to(first, file)),
            Some(Code::Input) => None,
            None if first.words.iter().any(|word| is_substitution(word, &["$(", "`", "<("])) => {
                self.piped_to_shell(&commands)
            }
            None => None,
        }
    }

    /// `curl -o a … && sh a`, and `a=$(curl …); eval "$a"`
    fn run_later(&self, commands: &[Command]) -> Option<Span> {
        let variable = self.assigned_variable();
        let name = variable.map(str::to_owned).or_else(|| programs::saved_file(commands))?;
        let start = self.span_of(&commands[..1]).end;
        let places =
            self.text[start..].match_indices(&name).map(|(at, _)| start + at..start + at + name.len());
        let mut places = places.filter(|place| !self.text[place.end..].starts_with(is_in_name)).peekable();
        let mut floor = start;
        let (command, needs_chmod) = loop {
            let word = places.next()?;
            let text = &self.text[..places.peek().map_or(self.text.len(), |next| next.start)];
            let site = Site { text, floor, word };
            if let Some(command) = site.run_by_name(&name, variable.is_some()) {
                break (command, false);
            } else if let Some(command) = site.as_program() {
                break (command, true);
            }
            floor = site.word.end;
        };
        let between = &self.text[start..command.start];
        let is_reviewed = REVIEWERS.iter().any(|reviewer| between.contains(reviewer));
        (!is_reviewed && (!needs_chmod || between.contains("chmod "))).then_some(command)
    }

    /// The variable in `name=$(curl …)`.
    fn assigned_variable(&self) -> Option<&'a str> {
        let before = self.line_before().trim_end();
        let assignment = before.strip_suffix("$(").or_else(|| before.strip_suffix('`'))?;
        let name = assignment.trim_end_matches('"').strip_suffix('=')?;
        name.rsplit(|c| !is_in_name(c)).next().filter(|name| !name.is_empty())
    }

    /// The command that runs the file or the variable that the word names.
    fn run_by_name(&self, name: &str, is_variable: bool) -> Option<Span> {
        let commands = self.enclosing()?;
        let is_it = |word: &str| {
            let word = unquoted(word);
            match is_variable {
                true => word.strip_prefix('$').is_some_and(|used| used.trim_matches(['{', '}']) == name),
                false => word.trim_start_matches("./").trim_end_matches(['.', ',']) == name,
            }
        };
        let first = &commands[0];
        match programs::code_of(first) {
            Some(Code::Argument(code)) => (is_variable && is_it(code)).then(|| self.span_to(first, code)),
            Some(Code::File(file)) => (!is_variable && is_it(file)).then(|| self.span_to(first, file)),
            Some(Code::Input) => None,
            None => {
                let prints_it = is_variable != is_one_of(first.words[0], &["cat"]);
                self.piped_to_shell(&commands)
                    .filter(|_| prints_it && first.words.iter().any(|word| is_it(word)))
            }
        }
    }

    /// The word, if it is a path in the place of a program.
    fn as_program(&self) -> Option<Span> {
        let before = self.text[self.floor..self.word.start].trim_end_matches('"');
        let is_path = before.ends_with("./") || self.text[self.word.clone()].contains(['/', '$']);
        let before = before.trim_end_matches("./").trim_end_matches("sudo ").trim_end_matches([' ', '\t']);
        (is_path && before.ends_with(['\n', ';', '&'])).then(|| self.word.clone())
    }

    /// `bash -i >& /dev/tcp/…`
    fn remote_shell(&self) -> Option<Span> {
        let shell = self.enclosing()?.swap_remove(0);
        let is_connected = shell.redirections.iter().any(|(_, target)| self.is_in(target));
        let is_interactive = programs::is_shell(shell.words[0]) && shell.words.contains(&"-i");
        (is_connected && is_interactive).then(|| self.span_of(&[shell]))
    }

    /// `cat ~/.ssh/id_rsa | curl …`, also where the key goes through a file or a variable on the same line.
    fn printed_to_upload(&self) -> Option<Span> {
        let commands = pipeline(&self.text[self.word.start..]);
        commands[0].words.first().filter(|file| is_private(file))?;
        let is_piped = commands[1..].iter().position(|command| {
            programs::unwrapped(command).first().is_some_and(|program| is_one_of(program, &DOWNLOADERS))
        });
        let printer = self.enclosing().filter(|commands| is_one_of(commands[0].words[0], &["cat"]));
        let start = printer.as_ref().map_or(self.word.start, |commands| self.span_of(commands).start);
        match is_piped {
            // With `-i`, ssh signs in with the key.
            Some(last) if !self.line_before().contains("-i ") => {
                Some(start..self.span_of(&commands[..last + 2]).end)
            }
            _ => {
                let line = self.text[self.word.end..].lines().next().filter(|_| printer.is_some())?;
                let sends = line.split([' ', ';', '&', '|', '(']).any(|word| is_one_of(word, &DOWNLOADERS));
                sends.then_some(start..self.word.end + line.trim_end().len())
            }
        }
    }

    /// The pipeline from the nearest program before the word that runs or prints its arguments. It has a first word.
    fn enclosing(&self) -> Option<Vec<Command<'a>>> {
        let parts = self.line_before().rsplit(LINE_BREAK_IN_STRING);
        let words = parts.flat_map(|part| part.rsplit(|c| !is_in_name(c) && c != '.'));
        let has_arguments =
            |word: &&str| self.text[span_of(word, self.text).end..].starts_with([' ', '\t', '(', '<']);
        let is_known = |word: &&str| programs::runs_code(word) || programs::is_printer(word);
        let programs = words.filter(has_arguments).filter(is_known);
        let parse = |program: &str| pipeline(&self.text[span_of(program, self.text).start..]);
        // In `eval "$(echo … | base64 -d)"` the nearest has the word in a later command, and not in an argument.
        programs.take(2).map(parse).find(|commands| {
            let first = &commands[0];
            let mut words = first.words.iter().chain(first.redirections.iter().map(|(_, target)| target));
            words.any(|word| self.is_in(word))
        })
    }

    /// The line up to the word, with the lines that go on into it.
    fn line_before(&self) -> &'a str {
        let before = &self.text[self.floor.min(self.word.start)..self.word.start];
        let mut breaks = before.rmatch_indices('\n').map(|(at, _)| at);
        let end = breaks.find(|&at| !before[..at].trim_end_matches('\r').ends_with(['\\', '(']));
        &before[end.map_or(0, |at| at + 1)..]
    }

    fn is_in(&self, part: &str) -> bool {
        span_of(part, self.text).contains(&self.word.start)
    }

    fn span_of(&self, commands: &[Command]) -> Span {
        let parts = commands.iter().flat_map(|command| {
            command.words.iter().chain(command.redirections.iter().map(|(_, target)| target))
        });
        let spans = parts.map(|part| span_of(part, self.text));
        spans.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end)).unwrap_or(self.word.clone())
    }

    /// From the program of a command to the end of one of its words.
    fn span_to(&self, command: &Command, word: &str) -> Span {
        span_of(command.words[0], self.text).start..span_of(word, self.text).end
    }
}

fn is_private(word: &str) -> bool {
    PRIVATE_FILES.iter().any(|name| word.contains(name)) && !word.contains(".pub")
}

/// Whether a private file is what a download tool sends, and not what it signs in with.
fn sends_private_file(command: &Command) -> bool {
    let is_sent = |pair: &[&str]| {
        let ways = ["@", "=<", "cat ", "--post-file", "--body-file", "--upload-file"];
        is_private(pair[1])
            && (ways.iter().any(|way| pair[1].contains(way))
                || matches!(pair[0], "-T" | "--post-file" | "--body-file" | "--upload-file" | "-InFile"))
    };
    command.words.windows(2).any(is_sent)
        || command.redirections.iter().any(|&(operator, file)| operator == "<" && is_private(file))
}
