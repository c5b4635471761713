//! Follows an expression back to the strings that it may start with, and notes what they name.

use std::collections::BTreeMap;

use super::lexer::Kind;
use super::names::{Binding, Names, Scope};
use super::syntax::Code;
use crate::check::uses::address::{self, Address};
use crate::check::uses::program::addresses;
use crate::check::uses::seen::Seen;
use crate::check::uses::shell::Shell;
use crate::check::uses::{CONNECT, is_among};

const DEEPEST: usize = 24;
/// Keeps the time linear, however the names of a script refer to each other.
const STEPS_PER_TOKEN: usize = 4;
/// These give their first argument, in another form.
const CONVERTERS: &str = "str String list tuple Path URL Request which whichSync urljoin expanduser fspath";
/// These methods and properties keep the start of their string or list.
const KEEPERS: &str = "strip rstrip trim format replace split concat copy slice toString href full_url values \
    filter some every forEach map";
/// What stands in a list of arguments for one that is no plain string.
const UNKNOWN_WORD: &str = "$_";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    Program,
    Url,
    Host,
    Variable,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Search {
    wanted: Wanted,
    /// Whether the value is a collection, any of whose items is what is wanted.
    is_of_items: bool,
}

pub struct Values<'a, 'r, 's> {
    code: &'r Code<'a>,
    names: &'r Names<'a>,
    pub seen: &'r mut Seen<'s>,
    /// Whether each expression and each name has led to something.
    followed: BTreeMap<(usize, Search), bool>,
    looked_up: BTreeMap<(&'a str, Scope, Search), bool>,
    depth: usize,
    steps_left: usize,
}

impl<'a, 'r, 's> Values<'a, 'r, 's> {
    pub fn new(code: &'r Code<'a>, names: &'r Names<'a>, seen: &'r mut Seen<'s>) -> Self {
        let steps_left = code.tokens.len() * STEPS_PER_TOKEN;
        Self {
            code,
            names,
            seen,
            followed: BTreeMap::new(),
            looked_up: BTreeMap::new(),
            depth: 0,
            steps_left,
        }
    }

    /// False if nothing is known of the expression at a position.
    pub fn follow(&mut self, at: usize, wanted: Wanted) -> bool {
        self.expression(at, Search { wanted, is_of_items: false })
    }

    fn take_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn expression(&mut self, at: usize, search: Search) -> bool {
        if let Some(&found) = self.followed.get(&(at, search)) {
            return found;
        }
        if self.depth == DEEPEST || !self.take_step() {
            return false;
        }
        // An expression that leads back to itself adds nothing.
        self.followed.insert((at, search), false);
        self.depth += 1;
        let found =
            self.code.alternatives(at).into_iter().filter(|&start| self.operand(start, search)).count();
        self.depth -= 1;
        self.followed.insert((at, search), found > 0);
        found > 0
    }

    fn any(&mut self, starts: Vec<usize>, search: Search) -> bool {
        starts.into_iter().filter(|&start| self.expression(start, search)).count() > 0
    }

    fn operand(&mut self, at: usize, search: Search) -> bool {
        let code = self.code;
        // Of `folder / "name"`, only the end names the program.
        if let (Wanted::Program, &[.., sign, name]) = (search.wanted, &code.expression(at)[..])
            && code.word(sign) == "/"
        {
            return code.string(name).is_some_and(|name| self.seen.program(name));
        }
        match (code.kind(at), code.word(at)) {
            (Kind::Text, _) if code.word(code.after(at) + 1) == "join" => {
                self.expression(code.after(at) + 3, search)
            }
            (Kind::Text, _) => self.string(at, search.wanted),
            (Kind::Open, _) => self.collection(at, search),
            (_, "await" | "new" | "*" | ".") => self.expression(at + 1, search),
            (Kind::Name, _) => self.chain(at, search),
            _ => false,
        }
    }

    fn collection(&mut self, open: usize, search: Search) -> bool {
        let (code, items) = (self.code, self.code.items(open));
        let single = Search { is_of_items: false, ..search };
        match (code.word(open), &items[..]) {
            ("(", &[only]) => self.expression(only, search),
            _ if search.is_of_items => {
                let value = |item: usize| {
                    if code.word(code.after(item)) == ":" { code.after(item) + 1 } else { item }
                };
                self.any(items.into_iter().map(value).collect(), single)
            }
            ("{", _) => {
                let keys = [
                    ("url", Wanted::Url),
                    ("hostname", Wanted::Host),
                    ("host", Wanted::Host),
                    ("cmd", Wanted::Program),
                ];
                let fitting = keys
                    .into_iter()
                    .filter(|(_, own)| (*own == Wanted::Program) == (search.wanted == Wanted::Program));
                fitting
                    .filter_map(|(key, own)| Some((code.named(open, key)?, own)))
                    .any(|(at, own)| self.follow(at, own))
            }
            _ if search.wanted == Wanted::Program => self.command(&items),
            _ => items.first().is_some_and(|&first| self.expression(first, search)),
        }
    }

    /// Reads a program with its arguments.
    pub fn command(&mut self, items: &[usize]) -> bool {
        let code = self.code;
        let Some(&first) = items.first() else { return false };
        let plain = |item: usize| code.string(item).filter(|_| code.expression(item).len() == 1);
        if plain(first).is_none_or(|program| program.contains([' ', '{'])) {
            return self.follow(first, Wanted::Program);
        }
        let words: Vec<&str> = items.iter().map(|&item| plain(item).unwrap_or(UNKNOWN_WORD)).collect();
        let (mut shell, addresses) = (Shell::default(), addresses(&words));
        let is_named = shell.run_words(words.clone(), self.seen);
        let is_address = |at: &usize| addresses.contains(&words[*at]) && !words[at - 1].starts_with("-H");
        let has_host =
            (1..items.len()).filter(is_address).filter(|&at| self.follow(items[at], Wanted::Url)).count() > 0;
        if let Some(download) = shell.lost_download.filter(|_| !has_host) {
            self.seen.unknown(CONNECT, download);
        }
        is_named
    }

    fn string(&mut self, at: usize, wanted: Wanted) -> bool {
        let (code, text) = (self.code, self.code.tokens[at].text);
        let has_holes = code.after(at) > at + 1;
        if has_holes && text.trim_start_matches('$').starts_with('{') {
            let is_folder = text.split_once('}').is_some_and(|(_, rest)| rest.starts_with('/'));
            if wanted != Wanted::Program || !is_folder {
                return wanted != Wanted::Variable && self.follow(at + 2, wanted);
            }
        }
        match wanted {
            // The path of an application has spaces, and no arguments.
            Wanted::Program if text.contains(".app/") || text.ends_with(".exe") => self.seen.program(text),
            Wanted::Program => {
                let mut shell = Shell::default();
                let is_named = shell.run_line(text, self.seen);
                shell.lost_download.into_iter().for_each(|download| self.seen.unknown(CONNECT, download));
                is_named
            }
            Wanted::Variable => self.seen.variable(text),
            Wanted::Host => {
                !text.contains('@') && self.seen.host(text.split(':').next().unwrap_or_default(), text)
            }
            Wanted::Url => match address::read(text, self.seen) {
                Address::Read => true,
                Address::Filled(_) => has_holes && self.follow(at + 2, Wanted::Host),
                // A page asks its own server.
                Address::None => !code.is_python && text.starts_with(['/', '.']) && text.len() > 1,
            },
        }
    }

    /// Reads `a.b(c)[d]` by its last link that is more than a conversion.
    fn chain(&mut self, start: usize, mut search: Search) -> bool {
        let code = self.code;
        let mut links = code.expression(start);
        let is_link = |&at: &usize| {
            at == start || matches!(code.word(at), "." | "(" | "[") || code.before(at, 1) == "."
        };
        links.truncate(links.iter().take_while(|at| is_link(at)).count());
        links.retain(|&at| code.word(at) != ".");
        while let Some(at) = links.pop() {
            let (name, receiver) = (code.word(at), code.receiver(at));
            let call = (code.word(at + 1) == "(").then_some(at + 1);
            let argument = |position| call.and_then(|open| code.argument(open, position, ""));
            match (name, receiver) {
                ("(", _) => {}
                ("[", _) if code.before(at, 1) == "environ" || code.before(at, 1) == "env" => return false,
                ("[", _) => match code.string(at + 1) {
                    Some(key) => return self.name(key, Scope::Member, search),
                    None => search.is_of_items = search.wanted != Wanted::Program || code.word(at + 1) != "0",
                },
                ("executable", Some("sys")) | ("execPath", Some("process")) => {
                    return self.seen.program_at(if code.is_python { "python" } else { "node" }, name);
                }
                (_, Some("env" | "args" | "argv")) if call.is_none() => return false,
                ("join" | "resolve", Some("path")) if search.wanted == Wanted::Program => {
                    let name = call.and_then(|open| code.string(*code.items(open).last()?));
                    return name.is_some_and(|name| self.seen.program(name));
                }
                ("find", Some(_)) => search.is_of_items = true,
                ("get", Some(table))
                    if table != "environ" && call.is_some_and(|open| code.string(open + 1).is_none()) =>
                {
                    search.is_of_items = true;
                }
                ("get" | "getenv", _) => {
                    return argument(1).is_some_and(|default| self.expression(default, search));
                }
                ("split", Some("shlex")) => {
                    return argument(0).is_some_and(|line| self.expression(line, search));
                }
                (_, Some(_)) if is_among(KEEPERS, name) => {}
                _ if call.is_some() && is_among(CONVERTERS, name) => {
                    // The base of `new URL(path, base)` comes second.
                    let first = argument(1)
                        .filter(|_| name == "URL")
                        .or(call.and_then(|open| code.argument(open, 0, "url")));
                    return first.is_some_and(|first| self.expression(first, search));
                }
                _ if call.is_some() => return self.name(name, Scope::Result, search),
                (_, Some(_)) if self.names.has(name, Scope::Member) => {
                    return self.name(name, Scope::Member, search);
                }
                (_, Some(_)) => return self.name(name, Scope::Global, search),
                (_, None) => return self.name(name, self.names.scope_of(name, at), search),
            }
        }
        false
    }

    fn name(&mut self, name: &'a str, scope: Scope, search: Search) -> bool {
        if let Some(&found) = self.looked_up.get(&(name, scope, search)) {
            return found;
        }
        self.looked_up.insert((name, scope, search), false);
        let (code, names, mut found) = (self.code, self.names, false);
        let bound = |name, scope| names.bindings.get(&(name, scope)).into_iter().flatten();
        for &binding in bound(name, scope) {
            found |= match binding {
                Binding::Value(at) => self.expression(at, search),
                Binding::Item(at) => self.expression(at, Search { is_of_items: true, ..search }),
                Binding::Parameter { function, position } => {
                    let calls = bound(function, Scope::Call).take_while(|_| self.take_step());
                    let arguments = calls.filter_map(|call| match *call {
                        Binding::Value(open) => code.argument(open, position, name),
                        _ => None,
                    });
                    let arguments = arguments.collect();
                    self.any(arguments, search)
                }
            };
        }
        self.looked_up.insert((name, scope, search), found);
        found
    }
}
