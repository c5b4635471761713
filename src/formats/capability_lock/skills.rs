//! The entries of a lock for skills from git.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Permission, codes};
use crate::base::diagnostics::{Findings, Place};
use crate::formats::git_skill;
use crate::hosts::paths::SKILL_FILE;
use crate::syntax::document::Node;

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SkillPin {
    pub git: String,
    pub path: String,
    #[serde(rename = "ref", default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    pub commit: String,
    pub permissions: Vec<Permission>,
    /// The SHA-256 of each path.
    pub files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub executable: BTreeSet<String>,
}

impl SkillPin {
    pub fn of(entry: Node) -> Self {
        let text = |key| entry.str(key).unwrap_or_default().into();
        let file = |(node, sha256): (Node, &str)| Some((node.key()?.into(), sha256.into()));
        Self {
            git: text("git"),
            path: text("path"),
            reference: entry.str("ref").map(String::from),
            commit: text("commit"),
            permissions: entry.each("permissions").map(Permission::of).collect(),
            files: entry.each_text("files").filter_map(file).collect(),
            executable: entry.each_text("executable").map(|(_, path)| path.into()).collect(),
        }
    }
}

pub fn check(entry: Node, out: &mut Findings) {
    git_skill::check_entry(entry, &codes::INVALID_SKILL, out);
    let Some(files) = entry.get("files") else { return };
    let paths: Vec<&str> = files.all_children().filter_map(Node::key).collect();
    let has_its_file = paths.iter().any(|path| path.eq_ignore_ascii_case(SKILL_FILE));
    let fault = git_skill::check_paths(paths).err();
    if let Some(fault) =
        fault.or((!has_its_file).then(|| format!("There is no {SKILL_FILE} among these files")))
    {
        out.add(codes::INVALID_SKILL.at(Place::key(files), fault));
    }
}
