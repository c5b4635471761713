//! One version of a skill's folder, as git has it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::Digest;
use crate::base::limits::MAX_BUNDLE_FILES;
use crate::base::paths::is_left_by_use;
use crate::base::paths::{follow, is_within, parent};
use crate::base::text::phrase::quote;
use crate::formats::capability_lock::SkillPin;
use crate::formats::git_skill::check_paths;
use crate::formats::vercel_lock::hash::{File, HashMatch, Hasher, is_hashed_by_cli};
use crate::hosts::paths::{SKILL_FILE, is_skill_file_name};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
/// How many links may lead to each other.
const MOST_HOPS: usize = 8;

#[derive(Deserialize, Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct TreeEntry {
    pub path: String,
    pub kind: EntryKind,
    /// Names its content.
    pub id: String,
}

#[derive(Deserialize, Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    File,
    Executable,
    Link,
    Submodule,
}

/// A file as it is to be installed.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SkillFile {
    pub path: String,
    pub id: String,
    pub sha256: String,
    pub executable: bool,
}

/// It can be given one version after another, and then holds only what the last has.
#[derive(Default)]
pub struct Folder {
    entries: Vec<TreeEntry>,
    contents: BTreeMap<String, Vec<u8>>,
    hasher: Hasher,
}

impl Folder {
    /// Gives the ids of the contents that it lacks. `is_a_copy` is whether these are the files of an installed skill.
    pub fn set(&mut self, mut entries: Vec<TreeEntry>, is_a_copy: bool) -> BTreeSet<&str> {
        entries.retain(|entry| !(is_a_copy && entry.path.split('/').any(is_left_by_use)));
        self.entries = entries;
        let blobs = self.entries.iter().filter(|entry| entry.kind != EntryKind::Submodule);
        let mut ids: BTreeSet<&str> = blobs.map(|entry| &*entry.id).collect();
        self.contents.retain(|id, _| ids.remove(&**id));
        ids
    }

    pub fn give(&mut self, id: &str, content: Vec<u8>) {
        self.contents.insert(id.into(), content);
    }

    /// Whether this is what the `computedHash` of a skills-lock.json names.
    pub fn compare(&mut self, hash: &str) -> Option<HashMatch> {
        self.hasher.compare(hashed(&self.entries, &self.contents), hash)
    }

    /// Its own `computedHash`.
    pub fn hash(&mut self) -> String {
        self.hasher.hash(hashed(&self.entries, &self.contents))
    }

    /// Whether this has each file of the pin.
    pub fn holds(&self, pin: &SkillPin) -> bool {
        let Ok(files) = self.without_links() else { return false };
        let is_there = |(path, sha256): (&String, &String)| {
            files.get(path).is_some_and(|entry| Digest::of(self.content(entry)) == *sha256)
        };
        // SKILL.md is the likeliest to differ, and sorts early.
        pin.files.iter().all(is_there)
    }

    /// Why it cannot be installed, or its files. With `is_by_hash`, only those that a `computedHash` vouches for.
    pub fn files(&self, is_by_hash: bool) -> Result<Vec<SkillFile>, String> {
        check_paths(self.entries.iter().map(|entry| &*entry.path).collect())?;
        let files = self.without_links()?;
        check_paths(files.keys().map(String::as_str).collect())?;
        if !files.keys().any(|path| is_skill_file(path)) {
            return Err(format!("it has no {SKILL_FILE}"));
        }
        let describe = |(path, entry): (String, &TreeEntry)| match self.content(entry) {
            _ if entry.kind == EntryKind::Submodule => {
                Err(format!("{} is a submodule, whose files are in another repository", quote(&path)))
            }
            content if content.starts_with(LFS_POINTER) && content.len() < 1024 => Err(format!(
                "{} is a pointer of Git LFS, which keeps the file itself elsewhere",
                quote(&path)
            )),
            content => Ok(SkillFile {
                path,
                id: entry.id.clone(),
                sha256: Digest::of(content),
                executable: entry.kind == EntryKind::Executable,
            }),
        };
        files.into_iter().filter(|(path, _)| !is_by_hash || is_hashed_by_cli(path)).map(describe).collect()
    }

    /// Each path with its content.
    pub(super) fn contents(&self) -> Vec<(&str, &[u8])> {
        self.entries.iter().map(|entry| (&*entry.path, self.content(entry))).collect()
    }

    pub(super) fn entries(&self) -> &[TreeEntry] {
        &self.entries
    }

    pub(super) fn content(&self, entry: &TreeEntry) -> &[u8] {
        self.contents.get(&entry.id).map_or(&[], Vec::as_slice)
    }

    /// A link becomes a copy of what it leads to, since not every system has links.
    fn without_links(&self) -> Result<BTreeMap<String, &TreeEntry>, String> {
        let own: BTreeMap<&str, &TreeEntry> =
            self.entries.iter().map(|entry| (&*entry.path, entry)).collect();
        let mut pending: Vec<_> = self.entries.iter().map(|entry| (entry.path.clone(), entry, 0)).collect();
        let mut files = BTreeMap::new();
        while let Some((path, entry, hops)) = pending.pop() {
            if entry.kind != EntryKind::Link {
                files.insert(path, entry);
                continue;
            }
            let text = String::from_utf8_lossy(self.content(entry));
            let refusal =
                |fault: &str| format!("{} is a link to {}, {fault}", quote(&entry.path), quote(&text));
            let target = follow(parent(&entry.path), &text).ok_or_else(|| refusal("outside the skill"))?;
            let below = own.range(&*target..).take_while(|(path, _)| path.starts_with(&target));
            let before = pending.len();
            for (inner, &entry) in below.filter(|(path, _)| is_within(path, &target)) {
                pending.push((format!("{path}{}", &inner[target.len()..]), entry, hops + 1));
            }
            if pending.len() == before {
                return Err(refusal("which is not there"));
            }
            let is_endless = hops == MOST_HOPS || is_within(&entry.path, &target);
            if is_endless || files.len() + pending.len() > MAX_BUNDLE_FILES {
                return Err(refusal("which makes a loop, or too many files"));
            }
        }
        Ok(files)
    }
}

/// The `skills` CLI hashes no link.
fn hashed<'a>(entries: &'a [TreeEntry], contents: &'a BTreeMap<String, Vec<u8>>) -> Vec<File<'a>> {
    let files = entries.iter().filter(|entry| matches!(entry.kind, EntryKind::File | EntryKind::Executable));
    files
        .filter_map(|TreeEntry { path, id, .. }| {
            Some(File { path: path.into(), id, bytes: contents.get(id)? })
        })
        .collect()
}

/// For a path from the folder of a skill.
pub fn is_skill_file(path: &str) -> bool {
    is_skill_file_name(path) && parent(path).is_empty()
}
