//! What each name of a skill's scripts is given, wherever in its function that happens.

use std::collections::BTreeMap;

use super::lexer::Kind;
use super::syntax::Code;
use crate::check::uses::is_among;

/// Functions within functions are told apart this deep.
const DEEPEST_SCOPE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// A function or a file, by its number.
    Local(usize),
    /// The top of any file, for what is imported.
    Global,
    /// The members of all objects.
    Member,
    /// What the functions of a name return.
    Result,
    /// The calls of a name.
    Call,
}

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// The expression at a position. Of a call, it is the opening bracket.
    Value(usize),
    /// Each item of that expression.
    Item(usize),
    Parameter {
        function: &'a str,
        position: usize,
    },
}

#[derive(Default)]
pub struct Names<'a> {
    pub bindings: BTreeMap<(&'a str, Scope), Vec<Binding<'a>>>,
    /// The local scope of each token.
    scopes: Vec<usize>,
    /// The scope that each lies in.
    parents: Vec<Option<usize>>,
}

struct Function<'a> {
    name: &'a str,
    scope: usize,
    /// Of Python, the indentation of its `def`. Of JavaScript, the position after its body.
    end: usize,
}

impl<'a> Names<'a> {
    pub fn of(code: &Code<'a>) -> Self {
        let mut names = Self::default();
        (0..code.files.len()).for_each(|file| names.read_file(code, file));
        names
    }

    /// The nearest scope around a position that binds a name.
    pub fn scope_of(&self, name: &'a str, at: usize) -> Scope {
        let scopes = std::iter::successors(self.scopes.get(at).copied(), |&scope| self.parents[scope]);
        scopes.map(Scope::Local).find(|&scope| self.has(name, scope)).unwrap_or(Scope::Global)
    }

    pub fn first_binding(&self, name: &'a str, at: usize) -> Option<Binding<'a>> {
        self.bindings.get(&(name, self.scope_of(name, at)))?.first().copied()
    }

    pub fn has(&self, name: &'a str, scope: Scope) -> bool {
        self.bindings.contains_key(&(name, scope))
    }

    #[inline(never)]
    fn bind(&mut self, name: &'a str, scope: Scope, binding: Binding<'a>) {
        self.bindings.entry((name, scope)).or_default().push(binding);
    }

    fn open_scope(&mut self, parent: Option<usize>) -> usize {
        self.parents.push(parent);
        self.parents.len() - 1
    }

    fn read_file(&mut self, code: &Code<'a>, file: usize) {
        let top = self.open_scope(None);
        let (mut functions, mut class, mut indent) = (Vec::<Function>::new(), "", 0);
        for at in code.range_of(file) {
            if code.kind(at) == Kind::Newline {
                indent = code.tokens[at].text.len();
            }
            let has_ended = |function: &mut Function| match code.is_python {
                true => code.kind(at) == Kind::Newline && indent <= function.end,
                false => at >= function.end,
            };
            while functions.pop_if(has_ended).is_some() {}
            let scope = functions.last().map_or(top, |function| function.scope);
            self.scopes.push(scope);
            if let Some((name, end)) = function_at(code, at).filter(|_| functions.len() < DEEPEST_SCOPE) {
                let name = if matches!(name, "__init__" | "constructor") { class } else { name };
                let scope = self.open_scope(Some(scope));
                self.read_parameters(code, at, name, Scope::Local(scope));
                functions.push(Function { name, scope, end: if code.is_python { indent } else { end } });
                continue;
            }
            match code.word(at) {
                "class" => class = code.word(at + 1),
                "return" => {
                    let name = functions.last().map_or("", |function| function.name);
                    self.bind(name, Scope::Result, Binding::Value(at + 1));
                }
                "(" if code.kind(at - 1) == Kind::Name => {
                    self.bind(code.before(at, 1), Scope::Call, Binding::Value(at))
                }
                _ => self.read_binding(code, at, scope, functions.is_empty()),
            }
        }
    }

    fn read_parameters(&mut self, code: &Code<'a>, start: usize, function: &'a str, scope: Scope) {
        let parameters = if code.word(start) == "(" { code.items(start) } else { vec![start] };
        let own = parameters.into_iter().filter(|&item| !matches!(code.word(item), "self" | "cls"));
        for (position, item) in own.enumerate() {
            let parts = code.expression(item);
            let Some(&name) = parts.iter().find(|&&part| code.kind(part) == Kind::Name) else { continue };
            let is_callback = is_among("map forEach some every filter find", code.before(start, 2));
            let binding = match is_callback && position == 0 && code.before(start, 3) == "." {
                true => Binding::Item(start - 4),
                false => Binding::Parameter { function, position },
            };
            self.bind(code.word(name), scope, binding);
            if let Some(sign) = parts.iter().find(|&&part| code.word(part) == "=") {
                self.bind(code.word(name), scope, Binding::Value(sign + 1));
            }
        }
    }

    fn read_binding(&mut self, code: &Code<'a>, at: usize, scope: usize, is_at_top: bool) {
        let (before, next) = (code.before(at, 1), code.word(code.after(at)));
        if next == ":" && matches!(before, "{" | ",") && (!code.is_python || code.kind(at) == Kind::Text) {
            return self.bind(code.tokens[at].text, Scope::Member, Binding::Value(code.after(at) + 1));
        }
        let binding = match next {
            _ if code.kind(at) != Kind::Name => return,
            "=" if !code.is_python || !matches!(before, "(" | ",") => Binding::Value(at + 2),
            ":" if is_among(". const let var", before) || code.kind(at - 1) == Kind::Newline => {
                let sign = code.expression(at).into_iter().find(|&part| code.word(part) == "=");
                let Some(sign) = sign else { return };
                Binding::Value(sign + 1)
            }
            "in" if before == "for" => Binding::Item(at + 2),
            "of" => Binding::Item(at + 2),
            _ => return,
        };
        let name = code.word(at);
        self.bind(name, if before == "." { Scope::Member } else { Scope::Local(scope) }, binding);
        if is_at_top && before != "." {
            self.bind(name, Scope::Global, binding);
        }
    }
}

/// If the parameters of a function start here, its name and the position after its body.
fn function_at<'a>(code: &Code<'a>, at: usize) -> Option<(&'a str, usize)> {
    let is_bracket = code.word(at) == "(";
    if code.is_python {
        return (is_bracket && code.before(at, 2) == "def").then(|| (code.before(at, 1), 0));
    }
    let mut body = code.after(at);
    if is_bracket && code.word(body) == ":" {
        let is_body = |&part: &usize| {
            matches!(code.word(part), "{" | "=>") && !matches!(code.before(part, 1), ":" | "<")
        };
        body = code.expression(body).into_iter().find(is_body)?;
    }
    let assigned = |distance| {
        let distance = distance + usize::from(code.before(at, distance) == "async");
        if matches!(code.before(at, distance), "=" | ":") { code.before(at, distance + 1) } else { "" }
    };
    match (code.word(body), code.before(at, 1)) {
        ("=>", before) if is_bracket || code.kind(at) == Kind::Name && before != ":" => {
            Some((assigned(1), code.after(*code.expression(body + 1).last()?)))
        }
        ("{", "function") if is_bracket => Some((assigned(2), code.after(body))),
        ("{", name) if is_bracket && !is_among("if for while switch catch with await", name) => {
            Some((name, code.after(body)))
        }
        _ => None,
    }
}
