//! Which hosts find a skill, by where it lies in a project.

use super::paths::{ends_with, is_prompt};
use super::table::PROFILES;
use super::{Depth, Profile, SHARED_SKILLS, SkillHost, Skip};
use crate::base::paths::{ancestors, file_name, parent};

/// Every folder in which some host looks for skills.
pub fn searched_folders() -> Vec<&'static str> {
    let folders: std::collections::BTreeSet<&str> = PROFILES.iter().flat_map(Profile::all_folders).collect();
    folders.into_iter().collect()
}

/// The hosts that take the file at this path, from the top of a project, for the definition of a skill.
pub fn hosts_finding(path: &str) -> Vec<SkillHost> {
    SkillHost::ALL.iter().copied().filter(|host| finds(host.profile(), path)).collect()
}

fn finds(host: &Profile, path: &str) -> bool {
    if file_name(path) != "SKILL.md" {
        return host.loads_lone_files && is_prompt(path) && parent(path) == host.own_folder();
    }
    host.all_folders().any(|folder| {
        let Some(rest) = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')) else {
            return false;
        };
        let is_in_reach = match (rest.matches('/').count(), host.depth) {
            (1, _) => !host.reserved_names.contains(&parent(rest)),
            (0, Depth::ZeroOrOne) | (_, Depth::Any) => true,
            _ => false,
        };
        is_in_reach && skip_of(host, folder, parent(rest)).is_none()
    })
}

/// Why a host passes by the skill at `below` in one of a project's folders of skills, such as `.agents/skills`.
pub fn skip_of(host: &Profile, skills: &str, below: &str) -> Option<Skip> {
    let has_a_dot_folder = || below.split('/').any(|name| name.starts_with('.'));
    host.skips.iter().copied().find(|&skip| match skip {
        Skip::DotFolders => has_a_dot_folder(),
        Skip::OwnDotFolders => parent(skills) == parent(host.own_folder()) && has_a_dot_folder(),
        Skip::Folder(skipped) => below.split('/').any(|name| name == skipped),
        Skip::DeeperThan(most) => below.split('/').count() > most,
        Skip::InProjects(folder) => folder == skills,
        // A path does not show it.
        Skip::LinkedFiles => false,
    })
}

/// Pi takes any Markdown file for a skill in a folder of `.agents/skills` that has no SKILL.md.
pub fn loads_by_any_name(host: &Profile, path: &str) -> bool {
    let is_in_a_folder = ancestors(parent(path)).any(|above| ends_with(above, SHARED_SKILLS));
    host.loads_lone_files && path.ends_with(".md") && is_in_a_folder
}
