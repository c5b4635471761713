//! The uses of Python and JavaScript: the calls that run, connect or read the environment, with what they are given.
//!
//! A string counts only if it leads to such a call, so a URL in a message or a namespace is no use.

mod lexer;
mod names;
mod syntax;
mod values;

use lexer::Kind;
use names::{Binding, Names, Scope};
use syntax::Code;
use values::{Values, Wanted};

use super::seen::Seen;
use super::sources::Language;
use super::{CONNECT, READ_ENV, SPAWN, is_among};

const HTTP_METHODS: &str = "get post put patch delete head request stream";
const HTTP_LIBRARIES: [&str; 5] = ["requests", "httpx", "aiohttp", "urllib3", "axios"];
/// A server that names no address takes connections on all.
const ANY_ADDRESS: &str = "0.0.0.0";

/// The scripts are read together, since they import from each other.
pub fn read(language: Language, texts: &[&str], seen: &mut Seen) {
    let code = Code::new(language == Language::Python, texts);
    let names = Names::of(&code);
    let mut values = Values::new(&code, &names, seen);
    for (number, &(_, text)) in code.files.iter().enumerate() {
        let file = File {
            code: &code,
            names: &names,
            has_processes: text.contains("child_process") || text.contains("from subprocess import"),
            has_http: HTTP_LIBRARIES.iter().any(|library| text.contains(library)),
        };
        for at in code.range_of(number).filter(|&at| code.kind(at) == Kind::Name) {
            file.read_environment(at, &mut values);
            if code.word(at + 1) == "(" && !file.is_definition(at) {
                file.read_process(at, &mut values);
                file.read_connection(at, &mut values);
                file.read_server(at, &mut values);
            }
        }
    }
}

struct File<'a, 'r> {
    code: &'r Code<'a>,
    names: &'r Names<'a>,
    /// Whether it imports what makes a plain `run` or `exec` start a process.
    has_processes: bool,
    has_http: bool,
}

impl File<'_, '_> {
    fn is_definition(&self, at: usize) -> bool {
        let code = self.code;
        matches!(code.before(at, 1), "def" | "function" | "class") || code.word(code.after(at + 1)) == "{"
    }

    /// Whether a name was given something that has `original` in it, as in `run = promisify(exec)`.
    fn is_alias(&self, name: &str, at: usize, original: &str) -> bool {
        let code = self.code;
        let Some(Binding::Value(value)) = self.names.first_binding(name, at) else { return false };
        let is_it = |&part: &usize| match code.word(part) {
            "promisify" => code
                .items(part + 1)
                .iter()
                .flat_map(|&item| code.expression(item))
                .any(|inner| code.word(inner).starts_with(original)),
            word => word == original && code.word(part + 1) != "(",
        };
        code.expression(value).iter().any(is_it)
    }

    /// Notes the value at a position, or else that the call at `at` has one that is not known.
    fn note(&self, at: usize, value: Option<usize>, wanted: Wanted, values: &mut Values) {
        if value.is_some_and(|value| !values.follow(value, wanted)) {
            let id = match wanted {
                Wanted::Program => SPAWN,
                Wanted::Url | Wanted::Host => CONNECT,
                Wanted::Variable => READ_ENV,
            };
            values.seen.unknown(id, self.code.word(at));
        }
    }

    fn read_environment(&self, at: usize, values: &mut Values) {
        let code = self.code;
        let (name, next, member) = (code.word(at), code.word(at + 1), code.word(at + 2));
        let is_environment = match name {
            "getenv" if next == "(" && !self.is_definition(at) => {
                return self.note(at, code.argument(at + 1, 0, "key"), Wanted::Variable, values);
            }
            "environ" => true,
            "env" => code.receiver(at).is_some_and(|owner| is_among("process Bun Deno meta", owner)),
            _ => false,
        };
        // A parameter that stands for the environment is told by the names that are read from it.
        let is_alias = name == "env" && !is_environment;
        let is_constant = |name: &str| name.len() > 2 && !name.contains(|c: char| c.is_ascii_lowercase());
        match (next, member) {
            _ if !is_environment && !is_alias || code.before(at, 3) == "delete" => {}
            (".", "get") if is_alias => {
                _ = code
                    .string(at + 4)
                    .filter(|name| is_constant(name))
                    .map(|name| values.seen.variable(name))
            }
            (".", "get" | "pop" | "setdefault") if is_environment => {
                self.note(
                    at,
                    code.argument(at + 3, 0, "").filter(|_| member == "get"),
                    Wanted::Variable,
                    values,
                );
            }
            (".", _)
                if !code.is_python
                    && !matches!(code.word(at + 3), "=" | "(")
                    && (is_environment || is_constant(member)) =>
            {
                values.seen.variable(member);
            }
            _ if is_alias => {}
            ("[", _) if code.word(code.after(at + 1)) != "=" => {
                self.note(at, Some(at + 2), Wanted::Variable, values)
            }
            _ if code.before(at, 3) == "in" => {
                let key = at.wrapping_sub(if code.before(at, 4) == "not" { 5 } else { 4 });
                code.string(key).into_iter().for_each(|name| _ = values.seen.variable(name));
            }
            // As in `const { A, B } = process.env`.
            _ if next != "." && code.before(at, 3) == "=" && code.before(at, 4) == "}" => {
                let open = (0..at)
                    .rev()
                    .take(100)
                    .find(|&open| code.word(open) == "{" && code.after(open) == at - 3);
                open.into_iter()
                    .flat_map(|open| code.items(open))
                    .for_each(|item| _ = values.seen.variable(code.word(item)));
            }
            _ => {}
        }
    }

    fn read_process(&self, at: usize, values: &mut Values) {
        let (code, name) = (self.code, self.code.word(at));
        let is_imported = self.has_processes && !self.names.has(name, Scope::Result);
        let runs = match (code.is_python, code.receiver(at)) {
            (true, Some("os")) => is_among("system popen execv execve execvp execvpe execl execlp", name),
            (true, Some("asyncio")) => name.starts_with("create_subprocess_"),
            (true, Some("pty" | "pexpect")) => name == "spawn",
            (true, owner) => {
                owner.map_or(is_imported, |owner| is_among("subprocess sp _subprocess", owner))
                    && is_among("run call check_call check_output Popen getoutput getstatusoutput", name)
            }
            (false, Some("Deno")) => name == "Command",
            (false, _) if is_among("execSync execFile execFileSync spawnSync execa execaSync", name) => true,
            (false, owner) => {
                owner.map_or(self.has_processes, |owner| is_among("cp child_process childProcess Bun", owner))
                    && (matches!(name, "exec" | "spawn") || self.is_alias(name, at, "exec"))
            }
        };
        let Some(program) = runs.then(|| code.argument(at + 1, 0, "args")).flatten() else { return };
        // JavaScript has the arguments in a list of their own.
        let list = code.argument(at + 1, 1, "").filter(|&list| !code.is_python && code.word(list) == "[");
        let items: Vec<usize> =
            [program].into_iter().chain(list.into_iter().flat_map(|list| code.items(list))).collect();
        if !values.command(&items) {
            values.seen.unknown(SPAWN, name);
        }
    }

    fn read_connection(&self, at: usize, values: &mut Values) {
        let (code, name, owner) = (self.code, self.code.word(at), self.code.receiver(at).unwrap_or_default());
        let argument = |position, name| code.argument(at + 1, position, name);
        let option = |names: &str| {
            let object = argument(0, "").filter(|&first| code.word(first) == "{");
            names.split(' ').find_map(|name| code.named(object.unwrap_or(at + 1), name))
        };
        let is_client = || {
            let owner = owner.to_ascii_lowercase();
            HTTP_LIBRARIES.contains(&&*owner)
                || !code.is_python && is_among("http https", &owner)
                || self.has_http && (owner.ends_with("session") || owner.ends_with("client"))
        };
        let (value, wanted) = match name {
            "urlopen" | "urlretrieve" | "goto" | "WebSocket" | "EventSource" | "axios" => {
                (argument(0, "url"), Wanted::Url)
            }
            "fetch"
                if !code.is_python
                    && is_among(". window globalThis", if owner.is_empty() { "." } else { owner }) =>
            {
                (argument(0, ""), Wanted::Url)
            }
            _ if !code.is_python && self.is_alias(name, at, "fetch") => (argument(0, ""), Wanted::Url),
            "open" if owner.ends_with("opener") => (argument(0, ""), Wanted::Url),
            "connect" | "connectOverCDP" | "connect_over_cdp"
                if is_among("websockets puppeteer chromium", owner) =>
            {
                (option("browserURL browserWSEndpoint").or(argument(0, "")), Wanted::Url)
            }
            "HTTPConnection" | "HTTPSConnection" | "create_connection" | "SMTP" | "SMTP_SSL"
            | "IMAP4_SSL" | "FTP" => (argument(0, "host"), Wanted::Host),
            "connect" | "connect_ex" if code.word(at + 2) == "(" => (Some(at + 2), Wanted::Host),
            _ if is_among(HTTP_METHODS, name) && is_client() => (
                argument(usize::from(code.is_python && matches!(name, "request" | "stream")), "url"),
                Wanted::Url,
            ),
            _ => {
                let service = match (owner, name) {
                    (_, "Anthropic" | "AsyncAnthropic") => "api.anthropic.com",
                    (_, "OpenAI" | "AsyncOpenAI") => "api.openai.com",
                    ("genai", "Client" | "GenerativeModel") | (_, "GoogleGenAI") => {
                        "generativelanguage.googleapis.com"
                    }
                    ("httpx", "Client" | "AsyncClient") | ("axios", "create") => "",
                    _ => return,
                };
                let base = option("base_url baseURL");
                if base.is_none() {
                    values.seen.host(service, name);
                }
                (base, Wanted::Url)
            }
        };
        self.note(at, value, wanted, values);
    }

    fn read_server(&self, at: usize, values: &mut Values) {
        let (code, name) = (self.code, self.code.word(at));
        let argument = |position, name| code.argument(at + 1, position, name);
        let (host, default) = match (name, code.receiver(at)) {
            ("listen", Some(_)) if !code.is_python => {
                let is_callback = |&host: &usize| is_among("( function async", code.word(host));
                let options = argument(0, "").filter(|&first| code.word(first) == "{");
                (
                    options.map_or(argument(1, "").filter(|host| !is_callback(host)), |open| {
                        code.named(open, "host")
                    }),
                    ANY_ADDRESS,
                )
            }
            ("serve", Some("Bun" | "Deno")) => (code.named(at + 2, "hostname"), ANY_ADDRESS),
            ("run", Some("uvicorn")) => (code.named(at + 1, "host"), "127.0.0.1"),
            ("run", Some("app")) if code.named(at + 1, "port").is_some() => {
                (code.named(at + 1, "host"), "127.0.0.1")
            }
            _ if code.is_python
                && code.word(at + 2) == "("
                && (name == "bind" || name.ends_with("Server")) =>
            {
                (Some(at + 3).filter(|&host| code.string(host) != Some("")), ANY_ADDRESS)
            }
            _ => return,
        };
        match host {
            Some(_) => self.note(at, host, Wanted::Host, values),
            None => _ = values.seen.host(default, name),
        }
    }
}
