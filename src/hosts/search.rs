//! The folders of a machine in which a host looks for skills, in the order in which their skills count.

use serde::{Deserialize, Serialize};

use super::{Parents, SHARED_SKILLS, SkillHost, Skip};

/// Where a skill was found: in the project, in the home folder, or in a folder that the caller named.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SkillScope {
    Project,
    Home,
    Folder,
}

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    /// The working folder and those above it, up to the top of its repository or of the disk.
    pub ancestors: Vec<String>,
    pub is_in_repository: bool,
    pub home: String,
    /// The value of the host's variable for its part of the home folder.
    #[serde(default)]
    pub moved_home: Option<String>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SearchedFolder {
    pub path: String,
    /// As the table has it, or empty if the caller named it.
    pub name: String,
    pub scope: SkillScope,
}

impl SkillHost {
    pub fn home_variable(self) -> Option<&'static str> {
        self.profile().home_variable.map(|(variable, _)| variable)
    }

    pub fn ignore_files(self) -> &'static [&'static str] {
        self.profile().ignore_files
    }

    pub fn search(self, machine: &Machine) -> Vec<SearchedFolder> {
        let host = self.profile();
        let folder = |top: &str, below: &str, name: &str, scope| SearchedFolder {
            path: format!("{}/{below}", top.trim_end_matches(['/', '\\'])),
            name: name.into(),
            scope,
        };
        let at_home = |&name: &&'static str| {
            let below_moved =
                host.home_variable.and_then(|(_, part)| name.strip_prefix(part)?.strip_prefix('/'));
            let (top, below) = machine.moved_home.as_ref().zip(below_moved).unwrap_or((&machine.home, name));
            // The table's rules for this name are about a project.
            let name = if host.skips.contains(&Skip::InProjects(name)) { host.own_folder() } else { name };
            folder(top, below, name, SkillScope::Home)
        };
        let home: Vec<SearchedFolder> = host.home.iter().map(at_home).collect();

        let mut names: Vec<&str> =
            host.all_folders().filter(|name| !host.skips.contains(&Skip::InProjects(name))).collect();
        names.sort_by_key(|&name| host.prefers_shared && name != SHARED_SKILLS);
        let is_read_above = |name: &str| match host.parents {
            Parents::None => false,
            Parents::InRepository => machine.is_in_repository,
            Parents::All => true,
            Parents::AllForShared => name == SHARED_SKILLS,
        };
        let mut folders = Vec::new();
        for (height, top) in machine.ancestors.iter().enumerate() {
            let read = names.iter().filter(|name| height == 0 || is_read_above(name));
            folders.extend(read.map(|name| folder(top, name, name, SkillScope::Project)));
        }
        // Outside a repository the way up passes the home folder, whose skills are no project's.
        let is_at_home = |path: &str| {
            host.home.iter().any(|name| folder(&machine.home, name, name, SkillScope::Home).path == path)
        };
        folders.retain(|own| !is_at_home(&own.path));
        [folders, home].concat()
    }
}
