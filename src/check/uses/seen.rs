//! The uses that have been found so far, and what is not worth showing.

use std::collections::{BTreeMap, BTreeSet};

use super::{CONNECT, GRANT, READ_ENV, SPAWN, is_among};
use crate::base::paths::file_name;
use crate::base::secrets::mask;
use crate::base::text::{is_identifier, span_of};
use crate::formats::capability::permissions::is_scope;

/// The shell's own words, and the tools for text and files that every system has.
const TRIVIAL_PROGRAMS: &str = ". : [ [[ alias bg break builtin case cd command continue declare dirs disown done echo \
    esac eval exec exit export false fc fg fi for function getopts hash help history in jobs kill let local mapfile popd \
    print printf pushd pwd read readarray readonly return select set setopt shift shopt source test time trap true type typeset \
    ulimit umask unalias unset wait awk base64 basename bc cat chmod clear cmp column comm cp cut date df diff dirname du \
    egrep env expr file find fold getopt grep gtimeout gunzip gzip head hostname id less ln ls md5 md5sum mkdir mkfifo \
    mktemp more mv nice nl nohup nproc od paste printenv ps readlink realpath rev rm rmdir sed seq setsid sha1sum \
    sha256sum shasum sleep sort split stat stdbuf stty tac tail tar tee timeout touch tput tr tree tty uname uniq wc where \
    which whoami xargs xxd yes";
/// What every process has, and what a shell or a host fills in by itself.
const TRIVIAL_VARIABLES: &str = "APPDATA ARGUMENTS BASH BASHPID BASH_COMMAND BASH_LINENO BASH_REMATCH BASH_SOURCE \
    BASH_VERSINFO BASH_VERSION CLAUDE_PLUGIN_DATA CLAUDE_PLUGIN_ROOT CLAUDE_PROJECT_DIR CLAUDE_SESSION_ID \
    CLAUDE_SKILL_DIR COLUMNS EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME HOME HOSTNAME IFS LANG LC_ALL LINENO LOCALAPPDATA \
    NO_COLOR OLDPWD OPTARG OPTIND OSTYPE PATH PIPESTATUS PPID PWD RANDOM REPLY SECONDS SHELL SKILL_DIR TEMP TERM TMP TMPDIR UID USER \
    USERNAME USERPROFILE XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME ZSH_VERSION";
const LONGEST_NAME: usize = 100;

pub struct Seen<'a> {
    text: &'a str,
    /// The names of the skill's files. To run one is no use, since it is read too.
    own_files: BTreeSet<&'a str>,
    /// The first offset of each id and scope.
    uses: BTreeMap<(&'static str, Option<String>), usize>,
    /// The place of what is not written in the text as it is read, such as a string of YAML.
    pub stand_in: usize,
}

impl<'a> Seen<'a> {
    pub fn new(text: &'a str, paths: impl Iterator<Item = &'a str>) -> Self {
        Self { text, own_files: paths.map(file_name).collect(), uses: BTreeMap::new(), stand_in: 0 }
    }

    pub fn offset_of(&self, part: &str) -> usize {
        let is_within = self.text.as_bytes().as_ptr_range().contains(&part.as_ptr());
        if is_within { span_of(part, self.text).start } else { self.stand_in }
    }

    /// The text before a part, and the text after it.
    pub fn around(&self, part: &str) -> (&'a str, &'a str) {
        let start = self.offset_of(part);
        (&self.text[..start], self.text.get(start + part.len()..).unwrap_or_default())
    }

    fn add(&mut self, id: &'static str, scope: Option<String>, place: &str) {
        let offset = self.offset_of(place);
        let first = self.uses.entry((id, scope)).or_insert(offset);
        *first = offset.min(*first);
    }

    /// A name that looks like a secret is left out.
    fn add_name(&mut self, id: &'static str, name: &str, place: &str) {
        let scope = || if id == CONNECT { name.to_ascii_lowercase() } else { name.into() };
        self.add(id, (mask(name) == name && !looks_random(name)).then(scope), place);
    }

    pub fn unknown(&mut self, id: &'static str, place: &str) {
        self.add(id, None, place);
    }

    /// False if `path` names no program.
    pub fn program(&mut self, path: &str) -> bool {
        self.program_at(path, path)
    }

    pub fn program_at(&mut self, path: &str, place: &str) -> bool {
        let file = file_name(path);
        let name = file.strip_suffix(".exe").or(file.strip_suffix(".cmd")).unwrap_or(file);
        // A file of the skill cannot stand in for a program that is found by its name alone.
        let is_own =
            self.own_files.contains(file) && (file != path && !path.starts_with('/') || file.contains('.'));
        if is_own || is_among(TRIVIAL_PROGRAMS, name) {
            return true;
        }
        let is_name = name.len() <= LONGEST_NAME
            && name.contains(|c: char| c.is_ascii_alphabetic())
            && name.is_ascii()
            && name.split(' ').all(|word| is_scope(SPAWN, word));
        if is_name {
            self.add_name(SPAWN, name, place);
        }
        is_name
    }

    /// False if `name` is no host. Those that are reserved for examples are passed by.
    pub fn host(&mut self, name: &str, place: &str) -> bool {
        let name = name.trim_end_matches('.');
        let is_host = name.contains('.') && is_scope(CONNECT, name) || matches!(name, "localhost" | "::1");
        let mut labels = name.rsplit('.');
        let is_example = matches!(
            (labels.next(), labels.next()),
            (Some("example" | "invalid" | "test"), _) | (Some("com" | "org" | "net"), Some("example"))
        );
        if is_host && !is_example {
            self.add_name(CONNECT, name, place);
        }
        is_host
    }

    /// False if `name` is no variable.
    pub fn variable(&mut self, name: &str) -> bool {
        let is_name = is_identifier(name) && name.len() <= LONGEST_NAME;
        if is_name && !is_among(TRIVIAL_VARIABLES, name) {
            self.add_name(READ_ENV, name, name);
        }
        is_name
    }

    pub fn grant(&mut self, what: &str) {
        self.add(GRANT, Some(mask(what).into()), what);
    }

    pub fn finish(self) -> impl Iterator<Item = ((&'static str, Option<String>), usize)> {
        self.uses.into_iter()
    }
}

/// Whether a name has a long run of digits and letters in both cases, as a key of no known shape has.
fn looks_random(name: &str) -> bool {
    const SHORTEST_KEY: usize = 20;
    let classes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    let mut runs = name.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    runs.any(|run| run.len() >= SHORTEST_KEY && classes.iter().all(|is_of_class| run.iter().any(is_of_class)))
}
