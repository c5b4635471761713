//! Which hosts find a skill, by where it lies in a project.

use super::paths::is_prompt;
use super::table::PROFILES;
use super::{Depth, Profile, SkillHost};
use crate::base::paths::{file_name, parent};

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
    let mut below = host.all_folders().filter_map(|folder| path.strip_prefix(folder)?.strip_prefix('/'));
    below.any(|rest| match (rest.matches('/').count(), host.depth) {
        (1, _) => !host.reserved_names.contains(&parent(rest)),
        (0, Depth::ZeroOrOne) | (_, Depth::Any) => true,
        _ => false,
    })
}
