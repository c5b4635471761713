//! The folders in a repository's history that may have held a locked skill.

use std::collections::BTreeSet;

use super::Head;
use crate::base::paths::{file_name, parent};
use crate::formats::git_skill::TOP;
use crate::formats::vercel_lock::folder_name;
use crate::hosts::paths::is_skill_file_name;

/// The folders of those among `paths` that are a SKILL.md in a folder named like the skill, or at the top.
pub fn candidate_folders<'a>(name: &str, paths: &[&'a str]) -> BTreeSet<&'a str> {
    let folders = paths.iter().filter(|path| is_skill_file_name(path)).map(|path| parent(path));
    let alike = folders.filter(|folder| folder.is_empty() || folder_name(file_name(folder)) == name);
    alike.map(|folder| if folder.is_empty() { TOP } else { folder }).collect()
}

/// The name that a SKILL.md gives itself, as that of a folder.
pub fn declared_name(skill_file: &[u8]) -> String {
    Head::of(skill_file).name
}
