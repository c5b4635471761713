//! What is known of the tree that a project lies in, and what is still to be asked about it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Serialize;

use crate::base::index::Hashed;
use crate::base::paths::{ancestors, file_name, is_markdown, join, parent};
use crate::formats::rasa_model::{RasaVersion, Summary};
use crate::formats::{FileKind, Tree};
use crate::hosts::paths::SKILL_FILE;

const MOST_NAMES_LISTED: usize = 1000;
const DEEPEST_INCLUDED: usize = 4;

/// A path that the host should look at.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub path: String,
    pub need: Need,
}

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// Whether there is a file, or else the names in the folder.
    Presence,
    /// The bytes of a file too, and its mode.
    Content,
    /// A stranger's text names it. The host adds it as a file that was found, if it is among what the user asked for.
    Check,
    /// Whether git ignores it and does not track it. A host with no git does nothing.
    Ignored,
}

#[derive(Default)]
pub struct Entry {
    pub is_folder: bool,
    pub is_link: bool,
    pub is_executable: Option<bool>,
    pub is_git_ignored: bool,
    pub was_added: bool,
    /// They are kept only where a rule needs them.
    pub bytes: Option<Vec<u8>>,
    /// Of a file of Rasa's, as one release reads it. An edit to another file then does not cost a reading of this one.
    summary: RefCell<Option<(Option<RasaVersion>, Rc<Summary>)>>,
}

/// Paths are tidy. A folder is there if it was supplied, or if anything is in it.
#[derive(Default)]
pub struct Files {
    /// The entries of each folder, under [`key`].
    folders: BTreeMap<Hashed, BTreeMap<String, Entry>>,
    asked: [BTreeSet<Hashed>; 4],
    /// What rules have wanted to know since the last questions.
    open: RefCell<Vec<Question>>,
    included: RefCell<BTreeSet<String>>,
    /// It grows whenever an entry may have changed.
    pub revision: u64,
}

/// Names that differ only in case lie together.
fn key(name: &str) -> String {
    let mut key = [name, "\0", name].concat();
    key[..name.len()].make_ascii_lowercase();
    key
}

impl Files {
    pub fn entry(&mut self, path: &str) -> &mut Entry {
        for folder in ancestors(path).filter(|folder| !folder.is_empty()) {
            if std::mem::replace(&mut self.own_entry(folder).is_folder, true) {
                break;
            }
        }
        self.revision += 1;
        let entry = self.own_entry(path);
        entry.summary.take();
        entry
    }

    /// `read` is called only if the file has changed since the last time.
    pub fn summary(
        &self,
        path: &str,
        version: Option<RasaVersion>,
        read: impl FnOnce() -> Summary,
    ) -> Rc<Summary> {
        let Some(entry) = self.get(path) else { return read().into() };
        let kept = entry.summary.take().filter(|(own, _)| *own == version);
        let summary = kept.map_or_else(|| read().into(), |(_, summary)| summary);
        entry.summary.replace(Some((version, Rc::clone(&summary))));
        summary
    }

    fn own_entry(&mut self, path: &str) -> &mut Entry {
        self.folders.entry(parent(path).into()).or_default().entry(key(file_name(path))).or_default()
    }

    fn get(&self, path: &str) -> Option<&Entry> {
        self.folders.get(&parent(path).into())?.get(&key(file_name(path)))
    }

    /// As far as is known, without asking.
    pub fn known_kind(&self, path: &str) -> Option<FileKind> {
        let is_folder = path.is_empty() || self.get(path)?.is_folder;
        Some(if is_folder { FileKind::Folder } else { FileKind::File })
    }

    pub fn known_bytes(&self, path: &str) -> Option<&[u8]> {
        self.get(path)?.bytes.as_deref()
    }

    pub fn has_file(&self, folder: &str, name: &str) -> bool {
        self.known_kind(&join(folder, name)) == Some(FileKind::File)
    }

    pub fn folders_in(&self, folder: &str) -> Vec<&str> {
        self.starting(folder, String::new())
            .filter(|(_, entry)| entry.is_folder)
            .map(|(name, _)| name)
            .collect()
    }

    pub fn files_in(&self, folder: &str) -> Vec<&str> {
        self.starting(folder, String::new())
            .filter(|(_, entry)| !entry.is_folder)
            .map(|(name, _)| name)
            .collect()
    }

    /// The files below a folder that a walk has added.
    pub fn added_below(&self, root: &str, enters: impl Fn(&str) -> bool) -> Vec<String> {
        let (mut folders, mut added) = (vec![root.to_owned()], Vec::new());
        while let Some(folder) = folders.pop() {
            for (name, entry) in self.starting(&folder, String::new()) {
                let path = join(&folder, name);
                if entry.was_added {
                    added.push(path);
                } else if entry.is_folder && enters(&path) {
                    folders.push(path);
                }
            }
        }
        added
    }

    /// The names in a folder whose keys start so.
    fn starting(&self, folder: &str, prefix: String) -> impl Iterator<Item = (&str, &Entry)> + use<'_> {
        let entries = self.folders.get(&folder.into()).map(|entries| entries.range::<String, _>(&prefix..));
        let alike = entries.into_iter().flatten().take_while(move |(key, _)| key.starts_with(&prefix));
        alike.map(|(key, entry)| (&key[key.len() / 2 + 1..], entry))
    }

    fn listing(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        if self.file_kind(folder).is_some() {
            self.ask(folder, Need::Presence);
        }
        self.starting(folder, String::new()).map(|(name, _)| name)
    }

    pub fn was_asked(&self, path: &str, need: Need) -> bool {
        self.asked[need as usize].contains(&path.into())
    }

    /// Notes a question, unless the answer is known.
    pub fn ask(&self, path: &str, need: Need) {
        let is_known = match (need, self.get(path)) {
            (Need::Check | Need::Ignored, _) => false,
            (_, None) => self.was_asked(parent(path), Need::Presence),
            (Need::Presence, Some(entry)) => !entry.is_folder,
            (Need::Content, Some(entry)) => entry.bytes.is_some(),
        };
        if !is_known && !self.was_asked(path, need) {
            self.open.borrow_mut().push(Question { path: path.into(), need });
        }
    }

    /// Takes note that all in a folder is known.
    pub fn mark_listed(&mut self, folder: &str) {
        self.entry(folder).is_folder = true;
        self.asked[Need::Presence as usize].insert(folder.into());
    }

    /// It grows whenever something is asked.
    pub fn open_count(&self) -> usize {
        self.open.borrow().len()
    }

    pub fn take_questions(&mut self) -> Vec<Question> {
        let mut questions = self.open.take();
        questions.retain(|question| self.asked[question.need as usize].insert(question.path.as_str().into()));
        questions
    }

    /// The files that documents have named as parts of themselves.
    pub fn included(&self) -> std::cell::Ref<'_, BTreeSet<String>> {
        self.included.borrow()
    }

    fn include_within(&self, path: &str, depth: usize) {
        if self.known_kind(path) != Some(FileKind::Folder) {
            self.included.borrow_mut().insert(path.into());
        } else if depth < DEEPEST_INCLUDED
            && self.get(&join(path, SKILL_FILE)).is_some_and(|file| file.was_added)
        {
            // A walk has read all of this skill.
        } else if depth > 0 && !self.is_link(path) {
            let inner = self
                .names_in(path)
                .into_iter()
                .filter(|name| !name.starts_with('.'))
                .map(|name| join(path, name));
            let wanted =
                inner.filter(|path| is_markdown(path) || self.known_kind(path) == Some(FileKind::Folder));
            wanted.for_each(|path| self.include_within(&path, depth - 1));
        }
    }
}

impl Tree for Files {
    /// It goes by the names in each folder on the way, since some systems find a file in any letter case.
    fn file_kind(&self, path: &str) -> Option<FileKind> {
        let kind = self.known_kind(path);
        if kind.is_none() && !self.was_asked(parent(path), Need::Presence) {
            // A path that shares no folder with the project is asked for as it is.
            let nearest = ancestors(path).find(|folder| self.known_kind(folder).is_some());
            let is_apart = nearest.is_none_or(str::is_empty) && !parent(path).is_empty();
            self.ask(if is_apart { path } else { nearest.unwrap_or_default() }, Need::Presence);
        }
        kind
    }

    fn names_in(&self, folder: &str) -> Vec<&str> {
        self.listing(folder).take(MOST_NAMES_LISTED).collect()
    }

    fn all_names_in(&self, folder: &str) -> Vec<&str> {
        self.listing(folder).collect()
    }

    fn in_any_case(&self, folder: &str, name: &str) -> Option<&str> {
        self.file_kind(&join(folder, name));
        self.starting(folder, name.to_ascii_lowercase() + "\0").next().map(|(name, _)| name)
    }

    fn bytes(&self, path: &str) -> Option<&[u8]> {
        if self.file_kind(path)? == FileKind::File {
            self.ask(path, Need::Content);
        }
        self.known_bytes(path)
    }

    fn is_executable(&self, path: &str) -> Option<bool> {
        self.bytes(path);
        self.get(path)?.is_executable
    }

    fn is_link(&self, path: &str) -> bool {
        self.get(path).is_some_and(|entry| entry.is_link)
    }

    fn is_git_ignored(&self, path: &str) -> bool {
        self.ask(path, Need::Ignored);
        self.get(path).is_some_and(|entry| entry.is_git_ignored)
    }

    fn checked_bytes(&self, path: &str) -> Option<&[u8]> {
        self.read_too(path);
        self.get(path).filter(|entry| entry.was_added).and_then(|_| self.bytes(path))
    }

    fn include(&self, path: &str) {
        self.include_within(path, DEEPEST_INCLUDED);
    }

    fn read_too(&self, path: &str) {
        if self.get(path).is_some_and(|entry| !entry.was_added) {
            self.ask(path, Need::Check);
        }
    }
}
