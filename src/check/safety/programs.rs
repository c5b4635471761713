//! What well-known programs do with their arguments.

use crate::base::paths::file_name;
use crate::base::text::is_identifier;
use crate::syntax::shell::{Command, unquoted};

const SHELLS: [&str; 9] = ["sh", "bash", "zsh", "dash", "ash", "ksh", "fish", "pwsh", "powershell"];
const INTERPRETERS: [&str; 5] = ["python", "node", "perl", "ruby", "php"];
const EVALUATORS: [&str; 3] = ["eval", "iex", "invoke-expression"];
const INCLUDERS: [&str; 2] = ["source", "."];
const WRAPPERS: [&str; 7] = ["sudo", "doas", "env", "exec", "command", "nohup", "busybox"];
const PRINTERS: [&str; 3] = ["cat", "echo", "printf"];
pub const DOWNLOADERS: [&str; 7] =
    ["curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod", "downloadstring"];

/// Where a command takes the code that it runs from.
#[derive(Clone, Copy, PartialEq)]
pub enum Code<'a> {
    Input,
    Argument(&'a str),
    File(&'a str),
}

/// The name of the program in a word, without its folder, its version, and the marks of the text around it.
pub fn name(word: &str) -> &str {
    let is_mark = |c| matches!(c, '"' | '\'' | '\\' | '`' | ',' | '*' | '<');
    let name = file_name(word.trim_start_matches(is_mark).split(is_mark).next().unwrap_or_default());
    let stem =
        name.strip_suffix(".exe").unwrap_or(name).trim_end_matches(|c: char| c == '.' || c.is_ascii_digit());
    if stem.is_empty() { name } else { stem }
}

pub fn is_one_of(word: &str, programs: &[&str]) -> bool {
    let name = name(word);
    programs.iter().any(|program| name.eq_ignore_ascii_case(program))
}

pub fn is_shell(word: &str) -> bool {
    is_one_of(word, &SHELLS)
}

pub fn is_printer(word: &str) -> bool {
    is_one_of(word, &PRINTERS)
}

pub fn runs_code(word: &str) -> bool {
    let name = name(word);
    let mut programs = SHELLS.iter().chain(&INTERPRETERS).chain(&EVALUATORS).chain(&INCLUDERS);
    programs.any(|program| name.eq_ignore_ascii_case(program))
}

/// The program and its arguments, without `sudo`, `env` and their like.
pub fn unwrapped<'a, 'b>(command: &'b Command<'a>) -> &'b [&'a str] {
    let is_assignment = |word: &str| word.split_once('=').is_some_and(|(name, _)| is_identifier(name));
    let mut words = &command.words[..];
    loop {
        words = match words {
            ["-u" | "-g" | "--user", _, rest @ ..] => rest,
            [word, rest @ ..]
                if is_one_of(word, &WRAPPERS) || word.starts_with('-') || is_assignment(word) =>
            {
                rest
            }
            _ => return words,
        }
    }
}

pub fn code_of<'a>(command: &Command<'a>) -> Option<Code<'a>> {
    let (program, mut arguments) =
        unwrapped(command).split_first().filter(|(program, _)| runs_code(program))?;
    // In `run("… | python", check=True)` the command ends with the string that holds it.
    if !program.starts_with(['"', '\'']) && program.contains(['"', '\'', ',', '*']) {
        arguments = &[];
    }
    let takes_code = |option: &str| match option.to_ascii_lowercase().as_str() {
        "-command" | "--eval" | "--print" => true,
        _ if option.starts_with("--") || option.len() > 5 => false,
        _ if is_shell(program) => option.contains('c'),
        _ => option.contains(['c', 'e', 'm', 'p', 'r']),
    };
    let code = loop {
        arguments = match arguments {
            [code, ..] if is_one_of(program, &EVALUATORS) => break Code::Argument(code),
            [] | ["-" | "-s" | "--" | "/dev/stdin", ..] => break Code::Input,
            [option, code, ..] if option.starts_with('-') && *code != "-" && takes_code(option) => {
                break Code::Argument(code);
            }
            ["-o" | "-euo" | "-ExecutionPolicy", _, rest @ ..] => rest,
            [option, rest @ ..] if option.starts_with('-') => rest,
            [file, ..] => break Code::File(file),
        }
    };
    let redirected = command.redirections.iter().find_map(|&(operator, word)| match operator {
        "<<<" => Some(Code::Argument(word)),
        // `sh</code>` is HTML.
        "<" if word != "/code" => Some(Code::File(word)),
        _ => None,
    });
    Some(redirected.filter(|_| code == Code::Input).unwrap_or(code))
}

/// Whether the command runs what is piped to it. Words after a shell or `iex` that name no script are taken for prose.
pub fn runs_input(command: &Command) -> bool {
    let Some((program, code)) = unwrapped(command).first().zip(code_of(command)) else { return false };
    match code {
        Code::Input if is_one_of(program, &INCLUDERS) => command.words.contains(&"/dev/stdin"),
        _ if is_one_of(program, &EVALUATORS) => name(program) != "eval",
        Code::Input => true,
        Code::File(word) => is_shell(program) && !word.trim_end_matches('.').contains(['.', '/', '$']),
        Code::Argument(_) => false,
    }
}

pub fn is_address(word: &str) -> bool {
    word.contains(['.', '$']) && !word.contains("...") && word != "." || word.contains("://")
}

/// The file that a pipeline leaves its download or its decoded text in.
pub fn saved_file(pipeline: &[Command]) -> Option<String> {
    let redirected = |command: &Command| {
        let mut outputs =
            command.redirections.iter().filter(|(operator, _)| matches!(*operator, ">" | ">>" | "1>"));
        let file = match unwrapped(command) {
            ["tee", .., file] => file,
            _ => outputs.next()?.1,
        };
        Some(unquoted(file)).filter(|file| file != "/dev/null")
    };
    let file = named_output(&pipeline.first()?.words).or_else(|| pipeline.iter().find_map(redirected))?;
    Some(file.trim_start_matches("./").to_owned()).filter(|file| !file.is_empty())
}

/// The file that the options of a download name, or that it names after its address.
fn named_output(words: &[&str]) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    let is_wget = is_one_of(program, &["wget"]);
    let letter = if is_wget { 'O' } else { 'o' };
    let mut keeps_name = is_wget;
    for (at, argument) in arguments.iter().enumerate() {
        let letters = argument.strip_prefix('-').filter(|letters| !letters.starts_with('-'));
        let (option, value) = argument.split_once('=').unwrap_or((argument, ""));
        let is_long = ["--output", "--output-document", "-OutFile"]
            .iter()
            .any(|long| option.eq_ignore_ascii_case(long));
        let attached = if is_long {
            Some(value)
        } else {
            letters.and_then(|letters| Some(letters.split_once(letter)?.1))
        };
        if let Some(attached) = attached {
            let file = if attached.is_empty() { arguments.get(at + 1)? } else { attached };
            return Some(unquoted(file)).filter(|file| file != "-");
        }
        keeps_name |= *argument == "--remote-name" || letters.is_some_and(|letters| letters.contains('O'));
    }
    let address = arguments
        .iter()
        .rfind(|word| keeps_name && !word.starts_with('-') && is_address(word) && word.contains('/'))?;
    Some(file_name(unquoted(address).split(['?', '#']).next()?).to_owned())
}
