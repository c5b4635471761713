//! What a person should know of a skill before the lock takes it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::folder::{Folder, is_skill_file};
use super::patch::patch;
use super::siblings::{SiblingCall, calls};
use crate::base::diagnostics::{Category, Diagnostic, Level, Severity};
use crate::check::uses::{Tokens, Use, tokens_of, unread_programs, uses_of};
use crate::check::{Options, reference, validate};
use crate::formats::Kind;
use crate::formats::capability_lock::Permission;

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct ReviewRequest {
    pub name: String,
    /// What the lock has for the version that this replaces.
    pub approved: Vec<Permission>,
    /// Whether another lock of the team's has this very version.
    pub is_approved: bool,
    /// The other skills of its repository that the project will not have.
    pub siblings: BTreeSet<String>,
    pub rules: BTreeMap<String, Level>,
    pub patch: bool,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SkillReview {
    pub tokens: Tokens,
    /// Of the version that it replaces, if that could be had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens_before: Option<Tokens>,
    pub uses: Vec<ReviewedUse>,
    /// The new or changed programs whose uses cannot be read, such as those in Ruby. They need approval.
    pub unread: Vec<String>,
    /// The skills that it newly calls on, and that the project will not have.
    pub calls: Vec<SiblingCall>,
    /// The new mistakes in its SKILL.md. They stop nothing, unlike those of safety, which the audit has.
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReviewedUse {
    #[serde(flatten)]
    pub seen: Use,
    pub is_new: bool,
}

/// `old` is empty if there is no such version, or its files cannot be had.
pub fn review(request: &ReviewRequest, new: &Folder, old: &Folder) -> SkillReview {
    let (files, before) = (new.contents(), skill_file(old));
    let own = skill_file(new).unwrap_or_default();
    let olds: BTreeMap<&str, &[u8]> = old.contents().into_iter().collect();
    let changed = || files.iter().filter(|(path, bytes)| olds.get(path) != Some(bytes));
    // A use with no scope says too little to approve another, even one of its own kind in another file.
    let unscoped =
        |id: &str, file| uses_of(&[file]).into_iter().find(|seen| seen.id == id && seen.scope.is_none());
    let elsewhere = |id: &str| {
        let had_none = |path: &str| {
            olds.get_key_value(path).is_none_or(|(path, bytes)| unscoped(id, (*path, *bytes)).is_none())
        };
        changed().find_map(|&file| unscoped(id, file).filter(|_| had_none(file.0)))
    };
    let mark = |seen: Use| {
        let is_known = request.approved.iter().any(|old| old.id == seen.id && old.scope == seen.scope);
        match (is_known && seen.scope.is_none()).then(|| elsewhere(&seen.id)).flatten() {
            Some(seen) => ReviewedUse { seen, is_new: !request.is_approved },
            None => ReviewedUse { seen, is_new: !request.is_approved && !is_known },
        }
    };
    let known = before.map(|before| mistakes(request, before)).unwrap_or_default();
    let mut diagnostics = mistakes(request, own);
    diagnostics.retain(|found| known.iter().all(|old| old.message != found.message));
    let called_before = calls(&old.contents(), &request.siblings);
    let mut calls = calls(&files, &request.siblings);
    calls.retain(|call| called_before.iter().all(|old| old.name != call.name));
    let unread = BTreeSet::from_iter(unread_programs(&files));
    SkillReview {
        tokens: tokens_of(own),
        tokens_before: before.map(tokens_of),
        uses: uses_of(&files).into_iter().map(mark).collect(),
        unread: changed()
            .filter(|(path, _)| unread.contains(path))
            .map(|(path, _)| path.to_string())
            .collect(),
        calls,
        diagnostics,
        patch: request.patch.then(|| patch(&request.name, old, new)),
    }
}

fn skill_file(folder: &Folder) -> Option<&[u8]> {
    folder.entries().iter().find(|entry| is_skill_file(&entry.path)).map(|entry| folder.content(entry))
}

fn mistakes(request: &ReviewRequest, skill_file: &[u8]) -> Vec<Diagnostic> {
    let path = Some(format!("{}/SKILL.md", request.name));
    let options = Options { path, rules: request.rules.clone(), ..Options::of(Kind::AgentSkill) };
    let counts = |found: &Diagnostic| {
        found.severity != Severity::Info && reference::category_of(&found.code) != Some(Category::Safety)
    };
    let all = validate(skill_file, &options).diagnostics.into_iter();
    all.filter(counts).map(|found| Diagnostic { fix: None, ..found }).collect()
}
