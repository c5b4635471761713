//! The uses of shell scripts, and of the commands in a page or in another script's strings.

use std::collections::{BTreeMap, BTreeSet};

use super::address::{self, Address};
use super::program::{addresses, assignment, is_downloader, unwrap};
use super::seen::Seen;
use super::sources::Language;
use super::{CONNECT, SPAWN, is_among};
use crate::base::paths::file_name;
use crate::check::safety::programs::{Code, code_of, name, runs_code};
use crate::syntax::shell::{Command, Expansion, commands, expansions};

/// How many variables, or shells within shells, are followed.
const DEEPEST: usize = 6;
const DECLARERS: &str = "export local readonly declare typeset";
/// These set the variables that they name.
const SETTERS: &str = "read mapfile readarray getopts local declare typeset";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    Program,
    Url,
    Host,
}

/// A script, or all the commands of a page.
#[derive(Default)]
struct Unit<'a> {
    commands: Vec<Command<'a>>,
    /// What a page cannot name is a placeholder, and no use.
    is_page: bool,
}

#[derive(Default)]
pub struct Shell<'a> {
    units: Vec<Unit<'a>>,
    functions: BTreeSet<&'a str>,
    /// The functions that download, and so may be given a URL.
    downloaders: BTreeSet<&'a str>,
    /// What each unit assigns to each variable, with where it does.
    values: BTreeMap<(&'a str, usize), Vec<&'a str>>,
    /// Whether a variable of a unit has led to something.
    followed: BTreeMap<(&'a str, usize, Wanted), bool>,
    /// Where each line lies that was given to an inner shell. Nested ones are reached in many ways, and read once.
    lines_run: BTreeSet<(usize, usize)>,
    /// The Python and JavaScript that commands hold.
    snippets: Vec<(Language, &'a str)>,
    /// The unit being read.
    unit: usize,
    includes_others: bool,
    /// Whether such a function was given a URL, which accounts for the download in it.
    has_passed_url: bool,
    /// The first download whose address was not found.
    pub lost_download: Option<&'a str>,
}

impl<'a> Shell<'a> {
    pub fn add_script(&mut self, text: &'a str) {
        self.add(Unit { commands: commands(text), is_page: false });
    }

    pub fn add_page(&mut self, blocks: &[&'a str]) {
        self.add(Unit { commands: blocks.iter().flat_map(|block| commands(block)).collect(), is_page: true });
    }

    fn add(&mut self, unit: Unit<'a>) {
        let number = self.units.len();
        let mut assign = |name, value| self.values.entry((name, number)).or_default().push(value);
        let mut function = None;
        for command in &unit.commands {
            match command.words[..] {
                [name, "()"] | ["function", name] => _ = self.functions.insert(*function.insert(name)),
                ["}", ..] => function = None,
                ["for" | "select", name, "in", ref values @ ..] => {
                    values.iter().for_each(|value| assign(name, *value))
                }
                ["printf", "-v", name, ..] => assign(name, &name[..0]),
                _ => {}
            }
            let program = unwrap(&command.words).1.first().copied().unwrap_or_default();
            if is_downloader(program) || self.downloaders.contains(program) {
                self.downloaders.extend(function);
            }
            let (declares, sets) = (is_among(DECLARERS, program), is_among(SETTERS, program));
            for word in command.words.iter().filter(|_| declares || sets || program.is_empty()) {
                match assignment(word) {
                    // What is appended does not start the value.
                    Some((name, value)) => {
                        assign(name, if word[name.len()..].starts_with('+') { &value[..0] } else { value })
                    }
                    None if sets => assign(word, &word[..0]),
                    None => {}
                }
            }
        }
        self.units.push(unit);
    }

    /// Gives the code in other languages that the commands hold.
    pub fn read(mut self, seen: &mut Seen) -> Vec<(Language, &'a str)> {
        for (number, unit) in std::mem::take(&mut self.units).iter().enumerate() {
            self.unit = number;
            self.includes_others =
                unit.commands.iter().any(|command| matches!(command.words[0], "source" | "."));
            for command in &unit.commands {
                self.read_variables(command, seen);
                let is_named = unit.is_page && is_prose(command, seen) || self.run(command, DEEPEST, seen);
                if !is_named && !unit.is_page {
                    seen.unknown(SPAWN, command.words[0]);
                }
            }
            let is_excused = std::mem::take(&mut self.has_passed_url) || unit.is_page;
            if let Some(download) = self.lost_download.take().filter(|_| !is_excused) {
                seen.unknown(CONNECT, download);
            }
        }
        self.snippets
    }

    /// The unit whose assignments of a variable hold here.
    fn owner_of(&self, variable: &'a str) -> Option<usize> {
        let elsewhere =
            || self.values.range((variable, 0)..=(variable, usize::MAX)).next().map(|(key, _)| key.1);
        match self.values.contains_key(&(variable, self.unit)) {
            true => Some(self.unit),
            false => elsewhere().filter(|_| self.includes_others),
        }
    }

    /// A variable in capitals comes from the environment if nothing sets it, or if it is tested before anything does.
    fn read_variables(&self, command: &Command<'a>, seen: &mut Seen) {
        if let ["printenv", variable] = command.words[..] {
            seen.variable(bare(variable));
        }
        for expansion in expansions(command) {
            let Expansion::Variable(variable) = expansion else { continue };
            let (before, after) = seen.around(variable);
            let is_tested = before.ends_with('{')
                && after.trim_start_matches(':').starts_with(['-', '=', '?', '+'])
                || ["-z ", "-n "].iter().any(|test| before.trim_end_matches(['$', '{', '"']).ends_with(test));
            let first_value = self.owner_of(variable).map(|owner| self.values[&(variable, owner)][0]);
            let is_inherited = first_value.is_none_or(|value| {
                is_tested && seen.offset_of(variable) < seen.offset_of(value) + value.len()
            });
            if is_inherited && variable.len() > 1 && !variable.contains(|c: char| c.is_ascii_lowercase()) {
                seen.variable(variable);
            }
        }
    }

    /// Reads a line that another language hands to a shell. False if a program in it has no name.
    pub fn run_line(&mut self, line: &'a str, seen: &mut Seen) -> bool {
        self.run_all(line, DEEPEST, seen)
    }

    /// The same for a program with its arguments.
    pub fn run_words(&mut self, words: Vec<&'a str>, seen: &mut Seen) -> bool {
        self.run(&Command { words, redirections: Vec::new() }, DEEPEST, seen)
    }

    fn run_all(&mut self, line: &'a str, depth: usize, seen: &mut Seen) -> bool {
        if !self.lines_run.insert((line.as_ptr().addr(), line.len())) {
            return true;
        }
        let all = if depth == 0 { Vec::new() } else { commands(line) };
        all.iter().filter(|command| self.run(command, depth - 1, seen)).count() == all.len().max(1)
    }

    /// False if the program is only known when the command runs.
    fn run(&mut self, command: &Command<'a>, depth: usize, seen: &mut Seen) -> bool {
        let (wrappers, words) = unwrap(&command.words);
        wrappers.iter().for_each(|wrapper| _ = seen.program(bare(wrapper)));
        let Some(&program) = words.first() else { return true };
        let urls = if self.downloaders.contains(program) { words[1..].to_vec() } else { addresses(words) };
        let found = urls.iter().filter(|word| self.follow(word, Wanted::Url, depth, seen)).count();
        // `command curl` passes over a function of that name.
        if self.functions.contains(program) && !wrappers.contains(&"command") {
            self.has_passed_url |= found > 0;
            return true;
        }
        if found == 0 && is_downloader(program) && !words.contains(&"--version") {
            self.lost_download.get_or_insert(program);
        }
        if let Some(at) = words.iter().position(|word| program == "find" && word.starts_with("-exec")) {
            return words.get(at + 1).is_none_or(|word| self.follow(word, Wanted::Program, depth, seen));
        }
        let inner = Command { words: words.to_vec(), redirections: command.redirections.clone() };
        let document = command.redirections.iter().map(|(_, word)| *word).find(|word| word.starts_with('\n'));
        let code = match code_of(&inner) {
            Some(Code::Argument(code)) => Some(unquoted(code)),
            Some(Code::Input) => document,
            Some(Code::File(_)) if Language::of_interpreter(program) == Some(Language::Shell) => return true,
            _ => None,
        };
        match (Language::of_interpreter(program), code) {
            (Some(Language::Shell), Some(code)) => return self.run_all(code, depth, seen),
            (None, Some(code)) if program == "eval" => return self.run_all(code, depth, seen),
            (Some(language), Some(code)) => self.snippets.push((language, code)),
            _ => {}
        }
        if let (true, Some(module)) =
            (name(program) == "python", words.iter().position(|word| *word == "http.server"))
        {
            let bound = words.array_windows().find(|[option, _]| matches!(*option, "--bind" | "-b"));
            seen.host(bound.map_or("0.0.0.0", |[_, host]| bare(host)), words[module]);
        }
        self.follow(program, Wanted::Program, depth, seen) || !program.contains(['$', '`', '{'])
    }

    /// Notes what a word names, through the variables that it starts with. False if it names nothing.
    fn follow(&mut self, word: &'a str, wanted: Wanted, depth: usize, seen: &mut Seen) -> bool {
        let word = bare(word);
        let is_in_a_folder =
            wanted == Wanted::Program && word.contains('/') && !file_name(word).contains(['$', '}', ')']);
        if word.starts_with('$') && !is_in_a_folder {
            return depth > 0 && self.follow_variable(word, wanted, depth - 1, seen);
        }
        match wanted {
            Wanted::Program => {
                seen.program(word.strip_prefix('\\').filter(|rest| !rest.starts_with('n')).unwrap_or(word))
            }
            Wanted::Host => seen.host(word, word),
            Wanted::Url => match address::read(word, seen) {
                Address::Read => true,
                Address::Filled(host) => self.follow(host, Wanted::Host, depth, seen),
                Address::None if word.starts_with("localhost:") => seen.host("localhost", word),
                Address::None => {
                    let remote = word.strip_prefix("git@").and_then(|rest| rest.split_once(':'));
                    remote.is_some_and(|(host, _)| seen.host(host, word))
                }
            },
        }
    }

    fn follow_variable(&mut self, word: &'a str, wanted: Wanted, depth: usize, seen: &mut Seen) -> bool {
        if let Some(lookup) = ["$(command -v ", "$(which "].iter().find_map(|start| word.strip_prefix(start))
        {
            return wanted == Wanted::Program
                && seen.program(lookup.split([' ', ')']).next().unwrap_or_default());
        }
        let inner = word[1..].trim_start_matches('{');
        let (variable, rest) = inner
            .split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(inner.len()));
        let default =
            rest.strip_prefix(":-").or(rest.strip_prefix(":=")).and_then(|rest| rest.split('}').next());
        let has_default = default.is_some_and(|default| self.follow(default, wanted, depth, seen));
        let Some(owner) = self.owner_of(variable) else { return has_default };
        let key = (variable, owner, wanted);
        if !self.followed.contains_key(&key) {
            self.followed.insert(key, false);
            let values = self.values[&(variable, owner)].clone();
            let found =
                values.into_iter().filter(|value| self.follow_value(value, wanted, depth, seen)).count();
            self.followed.insert(key, found > 0);
        }
        has_default || self.followed[&key]
    }

    /// A value may be an array, or a whole command.
    fn follow_value(&mut self, value: &'a str, wanted: Wanted, depth: usize, seen: &mut Seen) -> bool {
        let array = value.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        match (wanted, array) {
            (Wanted::Program, None) if !bare(value).starts_with(['$', '/']) => {
                self.run_all(unquoted(value), depth, seen)
            }
            (Wanted::Program, Some(words)) => words
                .split_ascii_whitespace()
                .next()
                .is_some_and(|first| self.follow(first, wanted, depth, seen)),
            (_, Some(words)) => {
                words.split_ascii_whitespace().filter(|word| self.follow(word, wanted, depth, seen)).count()
                    > 0
            }
            (_, None) => self.follow(value, wanted, depth, seen),
        }
    }
}

/// Whether a line of a page's block is output, a path, a slash command or a synopsis such as `start|stop`.
fn is_prose(command: &Command, seen: &Seen) -> bool {
    let Some(&program) = unwrap(&command.words).1.first() else { return false };
    let (before, after) = seen.around(program);
    let is_choice = before.strip_suffix('|').is_some_and(|before| before.ends_with(char::is_alphanumeric))
        && !runs_code(program);
    let is_slash_command = program.strip_prefix('/').is_some_and(|rest| !rest.contains('/'));
    let is_file =
        [".md", ".json", ".txt", ".yaml", ".yml"].iter().any(|extension| program.ends_with(extension));
    let is_path = command.words.len() == 1 && program.contains('/') && !program.starts_with("./");
    let is_assigned = command.words.get(1).is_some_and(|next| *next == "=");
    is_choice
        || is_slash_command
        || is_file
        || is_path
        || is_assigned
        || after.starts_with('>')
        || program.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit())
        || program.starts_with(['"', '\'']) && !program.contains('/')
}

fn bare(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

/// Without one pair of quotes, since those within belong to the code.
fn unquoted(word: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| word.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(word)
}
