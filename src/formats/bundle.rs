//! A document's folder, as its host loads it.

use super::claude_plugin::Plugin;
use crate::base::paths::join;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Sort {
    File,
    Folder,
}

/// The files around a document. What is not known yet reads as absent, and the document is checked again once it is.
pub trait Tree {
    /// Letter case counts, as it does on Linux.
    fn sort_of(&self, path: &str) -> Option<Sort>;
    /// The names in a folder, in order.
    fn names_in(&self, folder: &str) -> Vec<&str>;
    /// The name in a folder that differs from this one in letter case at most.
    fn in_any_case(&self, folder: &str, name: &str) -> Option<&str>;
    fn bytes(&self, path: &str) -> Option<&[u8]>;
    /// `None` where files have no modes.
    fn is_executable(&self, path: &str) -> Option<bool>;
    fn is_link(&self, path: &str) -> bool;
    /// Has a file checked, though a walk may have passed it by.
    fn include(&self, path: &str);
}

#[derive(Clone, Copy)]
pub struct Bundle<'a> {
    pub files: &'a dyn Tree,
    /// The Claude Code plugin that the document is a part of.
    pub plugin: Option<&'a Plugin>,
}

impl Bundle<'_> {
    pub fn has(self, folder: &str, path: &str) -> bool {
        self.files.sort_of(&join(folder, path)).is_some()
    }

    /// A relative path that is not there, in the letter case in which it is.
    pub fn in_true_case(self, folder: &str, path: &str) -> Option<String> {
        let (mut place, mut steps) = (folder.to_owned(), Vec::new());
        for step in path.split('/') {
            let is_fine = matches!(step, "" | "." | "..") || self.has(&place, step);
            let step = if is_fine { step } else { self.files.in_any_case(&place, step)? };
            place = crate::base::paths::follow(&place, step)?;
            steps.push(step);
        }
        Some(steps.join("/"))
    }
}
