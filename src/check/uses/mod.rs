//! What a skill uses, in the words of a capability's permissions. It is what was seen, and no proof.

mod page;
mod tokens;

use serde::Serialize;
pub use tokens::{Tokens, tokens_of};

use super::safety::programs;
use crate::syntax::shell::Script;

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
    let mut uses = std::collections::BTreeMap::new();
    for (path, bytes) in files {
        let text = String::from_utf8_lossy(bytes);
        let mut add = |id: &str, scope: &str, at: usize| {
            uses.entry((id.to_owned(), scope.to_owned())).or_insert_with(|| Use {
                id: id.into(),
                scope: Some(scope.into()),
                path: (*path).into(),
                line: text[..at].matches('\n').count() as u32 + 1,
            });
        };
        if *path == "SKILL.md" {
            page::with_frontmatter(&text, |keys, _, _| {
                let tools = keys.and_then(|keys| keys.str("allowed-tools")).unwrap_or_default();
                for tool in crate::formats::instructions::tools::split(tools) {
                    add("host:grant", tool, text.find("allowed-tools").unwrap_or(0));
                }
            });
        } else if path.ends_with(".sh") {
            let script = Script::new(&text);
            for words in script.commands().map(|command| script.words(command)) {
                let Some(first) = words.first() else { continue };
                let name = programs::name(&text[first.clone()]);
                if name.bytes().all(|b| b.is_ascii_lowercase())
                    && !["echo", "cd", "cat", "set", "fi", "done"].contains(&name)
                {
                    add("process:spawn", name, first.start);
                }
                for word in words {
                    if let Some((_, rest)) = text[word.clone()].split_once("://") {
                        add(
                            "net:connect",
                            rest.split(['/', '"', '\'']).next().unwrap_or_default(),
                            word.start,
                        );
                    }
                }
            }
        }
    }
    uses.into_values().collect()
}
