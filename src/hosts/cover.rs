//! Which folders an install writes skills into.

use super::table::PROFILES;
use super::{SHARED_SKILLS, SkillHost};
use crate::base::paths::parent;

/// The fewest folders of a project that together reach all the hosts, in the order of their names. Of several such
/// choices it is one with `.agents/skills`, and then the first by the table, whatever the order of `hosts`.
pub fn skill_folders(hosts: &[SkillHost]) -> Vec<&'static str> {
    let mut folders = cover(SkillHost::ALL.iter().copied().filter(|host| hosts.contains(host)).collect());
    folders.sort_unstable();
    folders
}

/// Every folder that an install may have written skills into, for any host.
pub fn all_skill_folders() -> Vec<&'static str> {
    let mut folders: Vec<&str> = PROFILES.iter().flat_map(|host| host.project_folders()).collect();
    folders.sort_unstable();
    folders.dedup();
    folders
}

/// The hosts that a project has folders for. `.github` says nothing of Copilot, nor `.agents` of skills.
pub fn hosts_present(is_there: impl Fn(&str) -> bool) -> Vec<SkillHost> {
    let mut signs = Vec::new();
    let is_present = |host: &SkillHost| {
        let own = host.profile().own_folder();
        let sign = Some(parent(own)).filter(|top| ![".github", ".agents"].contains(top)).unwrap_or(own);
        let is_first = !signs.contains(&sign);
        signs.push(sign);
        is_first && is_there(sign)
    };
    SkillHost::ALL.iter().copied().filter(is_present).collect()
}

/// Some folder of the first host is in every cover, so trying each of its few is exact.
fn cover(hosts: Vec<SkillHost>) -> Vec<&'static str> {
    let Some(first) = hosts.first() else { return Vec::new() };
    let covers = first.profile().project_folders().map(|folder| {
        let is_missed = |host: &SkillHost| host.profile().project_folders().all(|read| read != folder);
        [vec![folder], cover(hosts.iter().copied().filter(is_missed).collect())].concat()
    });
    covers.min_by_key(|folders| (folders.len(), !folders.contains(&SHARED_SKILLS))).unwrap_or_default()
}
