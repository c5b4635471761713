//! What is known of the tree that a project lies in.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::paths::join;
use crate::formats::Sort;

pub enum Content {
    Folder,
    /// A file whose bytes are not kept.
    Unread,
    Bytes(Vec<u8>),
}

/// Paths are tidy. A folder is there if it was supplied, or if anything is in it.
#[derive(Default)]
pub struct Files {
    entries: BTreeMap<String, Content>,
    asked: BTreeSet<String>,
}

impl Files {
    pub fn insert(&mut self, path: &str, content: Content) {
        self.entries.insert(path.into(), content);
    }

    /// True the first time for a path that is not known as a file.
    pub fn is_open_question(&mut self, path: &str) -> bool {
        self.sort_of(path) != Some(Sort::File) && self.asked.insert(path.into())
    }

    pub fn bytes(&self, path: &str) -> Option<&[u8]> {
        if let Content::Bytes(bytes) = self.entries.get(path)? { Some(bytes) } else { None }
    }

    pub fn sort_of(&self, path: &str) -> Option<Sort> {
        match self.entries.get(path) {
            Some(Content::Folder) => Some(Sort::Folder),
            Some(_) => Some(Sort::File),
            None => self.below(path).next().map(|_| Sort::Folder),
        }
    }

    pub fn has_file(&self, folder: &str, name: &str) -> bool {
        self.sort_of(&join(folder, name)) == Some(Sort::File)
    }

    pub fn folders_in(&self, folder: &str) -> BTreeSet<&str> {
        let first_folder = |(rest, content): (&'_ str, &Content)| {
            rest.find('/').or(matches!(content, Content::Folder).then_some(rest.len()))
        };
        self.below(folder).filter_map(|entry| Some(&entry.0[..first_folder(entry)?])).collect()
    }

    /// All under a folder, each by its path from there.
    fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &Content)> + use<'_> {
        let prefix = format!("{folder}/");
        self.entries
            .range(prefix.clone()..)
            .map_while(move |(path, content)| Some((path.strip_prefix(&prefix)?, content)))
    }
}
