//! Loads the skills of one folder.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::files::{audited, forbids_the_model, is_private};
use super::skill::Loaded;
use super::{SkillProblem, SkillSet};
use crate::base::codes::UNREADABLE;
use crate::base::diagnostics::{Finding, Severity};
use crate::base::index::with_prefix;
use crate::base::paths::{file_name, join, parent};
use crate::base::text::invisible::is_unprintable;
use crate::base::text::phrase::{escape, quote};
use crate::check::codes::project::{COLLISION, LINK, NOT_ENTERED};
use crate::check::uses::has_a_description;
use crate::formats::agent_skill::codes::{INVALID_NAME, NOT_FOUND};
use crate::hosts::SkillHost;
use crate::hosts::loading::SkillsFolder;
use crate::hosts::paths::{SKILL_FILE, is_skill_file_name};
use crate::hosts::search::{SearchedFolder, SkillScope};

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FoundFile {
    /// From the folder that is searched, with `/`.
    pub path: String,
    /// As the caller would write it.
    pub full_path: String,
    #[serde(default)]
    pub is_link: bool,
    /// By one of the host's own ignore files.
    #[serde(default)]
    pub is_ignored: bool,
    /// The caller named this very file as a skill.
    #[serde(default)]
    pub is_named: bool,
}

/// Gives the bytes of the file at a position, or why there are none.
type Read<'a> = &'a dyn Fn(usize) -> Result<Vec<u8>, String>;

impl SkillSet {
    pub fn add_unreadable(&mut self, path: &str, cause: &str) {
        self.add_finding(path, UNREADABLE.at(0..0, format!("This cannot be read: {}", escape(cause))));
    }

    /// `sort` is what it is, such as a link in a loop.
    pub fn add_unsearched(&mut self, path: &str, sort: &str) {
        let mut finding = NOT_ENTERED.at(0..0, format!("This was not searched, since it is {sort}"));
        finding.severity = Severity::Warning;
        self.add_finding(path, finding);
    }

    /// Folders are added in the order in which their skills count.
    pub fn add_folder(&mut self, folder: &SearchedFolder, files: &[FoundFile], read: Read) {
        // A host's rules for places are about its own folders.
        let finder =
            if folder.scope == SkillScope::Folder { SkillHost::Generic } else { self.host }.profile();
        let heeded = files.iter().filter(|file| !file.is_ignored);
        let skills = SkillsFolder::new(&folder.name, heeded.map(|file| file.path.as_str()));
        let by_path: BTreeMap<String, usize> = files.iter().map(|file| file.path.clone()).zip(0..).collect();
        // Beside a file that is named, the others are only its own.
        let has_a_named = files.iter().any(|file| file.is_named);
        let mut order: Vec<usize> =
            (0..files.len()).filter(|&at| files[at].is_named == has_a_named).collect();
        // In a repository, the deeper of two skills of one name is mostly a copy or a translation.
        let depth =
            |at: usize| (folder.scope == SkillScope::Folder).then(|| files[at].path.matches('/').count());
        let names = |at: usize| files[at].path.split('/');
        order.sort_by(|&a, &b| depth(a).cmp(&depth(b)).then_with(|| names(a).cmp(names(b))));
        for at in order {
            let file = &files[at];
            if file.is_named || !file.is_ignored && skills.is_found(finder, &file.path, file.is_link) {
                let is_lone = file_name(&file.path) != SKILL_FILE;
                let prefix = join(parent(&file.path), "");
                let others = with_prefix(&by_path, prefix.clone());
                let others = others.filter(|&(_, &other)| other != at && !is_lone).map(|(_, &other)| other);
                let others: Vec<(&str, usize)> =
                    others.map(|other| (&files[other].path[prefix.len()..], other)).collect();
                self.add_skill(folder.scope, files, at, &others, read);
            } else if is_skill_file_name(&file.path) && !skills.is_in_a_skill(&file.path) {
                self.add_finding(&file.full_path, self.not_found(file));
            }
        }
    }

    fn not_found(&self, file: &FoundFile) -> Finding {
        let title = self.host.profile().title;
        let message = match file_name(&file.path) {
            _ if file.is_ignored => format!("An ignore file hides this skill from {title}"),
            SKILL_FILE => format!("This skill lies where {title} does not find it"),
            name => format!("Hosts look for {SKILL_FILE}, and do not find {}", quote(name)),
        };
        NOT_FOUND.at(0..0, message)
    }

    /// `others` has its other files: the path of each from its folder, and its position.
    fn add_skill(
        &mut self,
        scope: SkillScope,
        files: &[FoundFile],
        at: usize,
        others: &[(&str, usize)],
        read: Read,
    ) {
        let FoundFile { full_path: path, is_link, is_named, .. } = &files[at];
        let content = match read(at) {
            Ok(content) => content,
            Err(cause) => return self.add_unreadable(path, &cause),
        };
        if file_name(path) != SKILL_FILE && !is_named && !has_a_description(&content) {
            return;
        }
        let mut loaded = match Loaded::new(self.host, path, scope, &content) {
            Ok(loaded) => loaded,
            Err(cause) => return self.add_problem(path, *cause),
        };
        if let Some(mut finding) = objection(&loaded, *is_link) {
            finding.severity = Severity::Error;
            return self.add_finding(path, finding);
        }
        if let Some(&first) = self.by_name.get(&loaded.skill.name) {
            return self.add_shadowed(&loaded, first);
        }
        for &(own_path, other) in others {
            let full_path = &files[other].full_path;
            let Ok(content) = read(other).map_err(|cause| self.add_unreadable(full_path, &cause)) else {
                continue;
            };
            match audited(own_path, &content) {
                Ok(warnings) => loaded.skill.warnings.extend(SkillProblem::all(full_path, warnings)),
                Err(error) => return self.add_problem(full_path, *error),
            }
            if forbids_the_model(self.host, own_path, &content) {
                (loaded.skill.model_invocable, loaded.skill.tokens.listed) = (false, 0);
            }
            loaded.files.extend((!is_private(own_path)).then(|| own_path.into()));
        }
        self.by_name.insert(loaded.skill.name.clone(), self.skills.len());
        self.skills.push(loaded);
    }

    /// An install for several hosts leaves copies and links, which are no problem.
    fn add_shadowed(&mut self, loaded: &Loaded, first: usize) {
        let Loaded { skill, body, .. } = &self.skills[first];
        if skill.frontmatter != loaded.skill.frontmatter || *body != loaded.body {
            let message =
                format!("The skill {} of {} is loaded instead", quote(&skill.name), escape(&skill.path));
            self.add_finding(&loaded.skill.path, COLLISION.at(0..0, message).help("Rename one of them."));
        }
    }
}

/// What no check of the text shows.
fn objection(loaded: &Loaded, is_link: bool) -> Option<Finding> {
    let name = &loaded.skill.name;
    if name.is_empty() || name.contains(is_unprintable) {
        return Some(
            INVALID_NAME.at(0..0, format!("A model cannot ask for a skill by the name {}", quote(name))),
        );
    }
    // Otherwise a stranger's repository could put any file of the user's into the prompt.
    (is_link && !loaded.is_described)
        .then(|| LINK.at(0..0, "This is a link to a file that does not describe a skill"))
}
