//! Which hosts find a skill, by where it lies in a folder of skills.

use std::collections::BTreeSet;

use super::paths::{SKILL_FILE, ends_with};
use super::table::PROFILES;
use super::{Depth, Profile, SHARED_SKILLS, Skip};
use crate::base::paths::{ancestors, file_name, parent};

/// Every folder in which some host looks for skills.
pub fn searched_folders() -> Vec<&'static str> {
    let folders: BTreeSet<&str> = PROFILES.iter().flat_map(Profile::all_folders).collect();
    folders.into_iter().collect()
}

/// A folder of skills, and which of the folders in it have a SKILL.md.
pub struct SkillsFolder<'a> {
    /// As the table has it, such as `.agents/skills`.
    name: &'a str,
    skills: BTreeSet<&'a str>,
}

impl<'a> SkillsFolder<'a> {
    /// `paths` are those of the files below it.
    pub fn new(name: &'a str, paths: impl Iterator<Item = &'a str>) -> Self {
        Self { name, skills: paths.filter(|path| file_name(path) == SKILL_FILE).map(parent).collect() }
    }

    /// Whether a host takes the file at this path for the definition of a skill, if it has the keys of one.
    pub fn is_found(&self, host: &Profile, path: &str, is_link: bool) -> bool {
        let (folder, name) = (parent(path), file_name(path));
        let is_in_reach = match (path.matches('/').count(), host.depth) {
            // Such a file lies just in the host's own folder, or further down the shared one.
            _ if name != SKILL_FILE => {
                let is_a_page = name.ends_with(".md") && !name.starts_with('.');
                host.loads_lone_files && is_a_page && folder.is_empty() != (self.name == SHARED_SKILLS)
            }
            (1, _) => !host.reserved_names.contains(&folder),
            (0, Depth::ZeroOrOne) | (_, Depth::Any) => true,
            _ => false,
        };
        is_in_reach
            && skip_of(host, self.name, folder).is_none()
            && !(is_link && host.skips.contains(&Skip::LinkedFiles))
            && !(host.skips.contains(&Skip::InsideSkills) && self.is_in_a_skill(path))
    }

    /// Whether a file belongs to a skill that it does not itself define.
    pub fn is_in_a_skill(&self, path: &str) -> bool {
        let own = usize::from(file_name(path) == SKILL_FILE);
        ancestors(path).skip(own).any(|folder| self.skills.contains(folder))
    }
}

/// Why a host passes by the skill at `below` in a folder of skills, such as `.agents/skills`.
pub fn skip_of(host: &Profile, skills: &str, below: &str) -> Option<Skip> {
    let has_a_dot_folder = || below.split('/').any(|name| name.starts_with('.'));
    host.skips.iter().copied().find(|&skip| match skip {
        Skip::DotFolders => has_a_dot_folder(),
        Skip::OwnDotFolders => {
            skills != SHARED_SKILLS && !host.borrows.contains(&skills) && has_a_dot_folder()
        }
        Skip::Folder(skipped) => below.split('/').any(|name| name == skipped),
        Skip::DeeperThan(most) => below.split('/').count() > most,
        Skip::InProjects(folder) => folder == skills,
        // A path does not show these.
        Skip::LinkedFiles | Skip::InsideSkills => false,
    })
}

/// Pi takes any Markdown file for a skill in a folder of `.agents/skills` that has no SKILL.md.
pub fn loads_by_any_name(host: &Profile, path: &str) -> bool {
    let is_in_a_folder = ancestors(parent(path)).any(|above| ends_with(above, SHARED_SKILLS));
    host.loads_lone_files && path.ends_with(".md") && is_in_a_folder
}
