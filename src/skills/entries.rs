//! What each entry of a skills-lock.json says of where its skill can be found.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::text::phrase::quote;
use crate::formats::git_skill::{GitSource, check_name, folder_in_repository};
use crate::formats::vercel_lock::folder_name;
use crate::syntax::document::Node;
use crate::syntax::json;

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SkillsLockEntry {
    /// That of its folder in the project. It is empty if the key gives none that can be used.
    pub name: String,
    pub key: String,
    pub hash: String,
    /// Its `path` is the folder of the skill, if the lock has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<GitSource>,
    /// Why there is no `source`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

pub fn entries_of(lock: &[u8]) -> Vec<SkillsLockEntry> {
    let mut names = BTreeSet::new();
    let mut read = |entry: Node| {
        let key = entry.key().unwrap_or_default();
        let name = folder_name(key);
        let named = check_name(&name).and_then(|()| match names.insert(name.clone()) {
            true => Ok(name),
            false => Err(format!("Another entry is installed in the folder {} too", quote(&name))),
        });
        let source = named.clone().and_then(|_| source_of(entry));
        SkillsLockEntry {
            name: named.unwrap_or_default(),
            key: key.into(),
            hash: entry.str("computedHash").unwrap_or_default().to_ascii_lowercase(),
            fault: source.as_ref().err().cloned(),
            source: source.ok(),
        }
    };
    json::peek(lock, |root| root.each("skills").map(&mut read).collect()).unwrap_or_default()
}

/// The text of the lock without the skill of this name, if it has that.
pub fn without_entry(lock: &str, name: &str) -> Option<String> {
    let entry = entries_of(lock.as_bytes()).into_iter().find(|entry| entry.name == name)?;
    json::without_member(lock, "skills", &entry.key)
}

fn source_of(entry: Node) -> Result<GitSource, String> {
    let written = entry.str("sourceUrl").or(entry.str("source")).unwrap_or_default();
    let text = match entry.str("sourceType").unwrap_or_default() {
        _ if entry.str("computedHash").is_none_or(str::is_empty) => {
            return Err("Its entry has no hash".into());
        }
        "github" => written.into(),
        "git" | "gitlab" if GitSource::is_unmistakable(written) => written.into(),
        "git" | "gitlab" => return Err(format!("The lock does not say which host has {}", quote(written))),
        "local" if GitSource::parse(written, None).is_ok_and(|source| source.is_local) => written.into(),
        "local" => format!("./{written}"),
        "node_modules" => format!("./node_modules/{written}"),
        _ => {
            return Err(format!(
                "It came from {}, which is not a git repository and has no history",
                quote(written)
            ));
        }
    };
    let source = GitSource::parse(&text, entry.str("ref").filter(|reference| !reference.is_empty()))?;
    // A skill on the user's own disk may have a path that means nothing here.
    let path = entry.str("skillPath").and_then(|path| folder_in_repository(path).ok());
    Ok(GitSource { path: path.or(source.path), ..source })
}
