//! What a skill uses, in the words of a capability's permissions. It is what was seen, and no proof.

mod address;
mod code;
mod page;
mod program;
mod seen;
mod shell;
mod sources;
mod tokens;

pub use page::{has_a_description, with_frontmatter};
use seen::Seen;
use serde::Serialize;
use shell::Shell;
use sources::{Language, Sources};
pub use sources::{may_have_uses, unread_programs};
pub use tokens::{Tokens, tokens_of};

pub const SPAWN: &str = "process:spawn";
pub const CONNECT: &str = "net:connect";
pub const READ_ENV: &str = "env:read";
pub const GRANT: &str = "host:grant";

#[derive(Serialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Use {
    /// `process:spawn`, `net:connect`, `env:read` or `host:grant`.
    pub id: String,
    /// The program, the host, the variable or the tool. Absent if the text does not tell which.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// From the skill's folder.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// One use for each id and scope, sorted by them. The paths of `files` start at the skill's folder.
pub fn uses_of(files: &[(&str, &[u8])]) -> Vec<Use> {
    let sources = Sources::of(files);
    let mut seen = Seen::new(&sources.text, files.iter().map(|(path, _)| *path));
    let (mut shell, mut code) = (Shell::default(), Vec::new());
    for (language, text) in sources.iter() {
        match language {
            Language::Shell => shell.add_script(text),
            Language::Page => page::read(text, &mut shell, &mut seen),
            _ => code.push((language, text)),
        }
    }
    code.extend(shell.read(&mut seen));
    for language in [Language::Python, Language::JavaScript] {
        let texts = code.iter().filter(|(own, _)| *own == language).map(|(_, text)| *text);
        code::read(language, &texts.collect::<Vec<_>>(), &mut seen);
    }
    let place = sources.locator();
    let located = seen.finish().map(|((id, scope), offset)| {
        let (path, line) = place(offset);
        Use { id: id.into(), scope, path: path.into(), line }
    });
    located.collect()
}

/// Whether a word is in a list that spaces part.
fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|one| one == word)
}
