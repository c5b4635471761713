//! A document's folder, as its host loads it.

use crate::base::paths::{file_name, join, parent};
use crate::hosts::paths::host_folder_of;
use crate::hosts::plugin::Plugin;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum FileKind {
    File,
    Folder,
}

/// The files around a document. What is not known yet reads as absent, and the document is checked again once it is.
pub trait Tree {
    /// Letter case counts, as it does on Linux.
    fn file_kind(&self, path: &str) -> Option<FileKind>;
    /// The first names in a folder, in order. Rules list one only to guess a name or to go through a small one.
    fn names_in(&self, folder: &str) -> Vec<&str>;
    fn all_names_in(&self, folder: &str) -> Vec<&str> {
        self.names_in(folder)
    }
    /// The name in a folder that differs from this one in letter case at most.
    fn in_any_case(&self, folder: &str, name: &str) -> Option<&str>;
    fn bytes(&self, path: &str) -> Option<&[u8]>;
    /// `None` where files have no modes.
    fn is_executable(&self, path: &str) -> Option<bool>;
    fn is_link(&self, path: &str) -> bool;
    /// Whether git ignores the path, and does not track it either.
    fn is_git_ignored(&self, _path: &str) -> bool {
        false
    }
    /// The bytes of a file that a stranger's text names, if it is among what the user asked for.
    fn checked_bytes(&self, _path: &str) -> Option<&[u8]> {
        None
    }
    /// Has a file checked, though a walk may have passed it by.
    fn include(&self, path: &str);
    /// Has a file added as a walk would add it, unless one has.
    fn read_too(&self, _path: &str) {}
}

#[derive(Clone, Copy)]
pub struct Bundle<'a> {
    pub files: &'a dyn Tree,
    /// The Claude Code plugin that the document is a part of.
    pub plugin: Option<&'a Plugin>,
    /// Whether the document is a skill that `.claude/skills` links to.
    pub is_linked_for_claude: bool,
}

impl<'a> Bundle<'a> {
    pub fn of(files: &'a dyn Tree, plugin: Option<&'a Plugin>, path: &str) -> Self {
        let (folder, host) = (parent(path), host_folder_of(path));
        let project = host.map_or(parent(parent(folder)), parent);
        let link = || join(project, &join(".claude/skills", file_name(folder)));
        let may_be_linked =
            file_name(path) == "SKILL.md" && plugin.is_none() && file_name(parent(folder)) == "skills";
        let is_linked_for_claude =
            may_be_linked && files.file_kind(&link()).is_some() && files.is_link(&link());
        Self { files, plugin, is_linked_for_claude }
    }

    pub fn has(self, folder: &str, path: &str) -> bool {
        self.files.file_kind(&join(folder, path)).is_some()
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
