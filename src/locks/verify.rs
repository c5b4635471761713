//! The locks of other tools against what is installed.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::limits::MAX_BUNDLE_FILES;
use crate::base::paths::{follow, is_left_by_use, parent, tidy};
use crate::check::Project;
use crate::formats::Bundle;
use crate::formats::common::skill_locks::{Installed, holds_a_skill};
use crate::formats::vercel_lock::{hash, installed};
use crate::syntax::document::Node;
use crate::syntax::json;

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct LockedSkill {
    pub key: String,
    pub state: Installed,
    /// Where it is or, if the lock says so, where it should be. Of several copies, the one that is furthest from the lock.
    pub folder: Option<String>,
}

/// For a valid lock of either kind. It holds once the project has no more questions. `home` is what `~` stands for.
pub fn verify_skills(lock: &[u8], path: &str, home: &str, project: &Project) -> Vec<LockedSkill> {
    let (path, bundle) = (tidy(path), project.bundle());
    let judge = |(entry, copies): (Node, Vec<String>)| {
        let (state, folder) = match entry.str("installed_path").map(tidy) {
            None => of_copies(entry, copies, bundle),
            Some(own) => {
                let folder = match own.strip_prefix("~/") {
                    Some(rest) => follow(&tidy(home), rest),
                    None => follow(parent(&path), &own).or(Some(own.into())),
                };
                let is_there = folder.as_ref().is_some_and(|folder| holds_a_skill(folder, bundle));
                (if is_there { Installed::Present } else { Installed::Missing }, folder)
            }
        };
        LockedSkill { key: entry.key().unwrap_or_default().into(), state, folder }
    };
    let states = |lock: Node| installed::copies(lock, &path, bundle).into_iter().map(judge).collect();
    json::peek(lock, states).unwrap_or_default()
}

/// Whether `copy` is what the `skills` CLI makes of `source`. Each has the SHA-256 of each path.
pub fn is_copy_of(copy: &BTreeMap<String, String>, source: &BTreeMap<String, String>) -> bool {
    let is_sound = |path: &String| match (copy.get(path), source.get(path)) {
        (Some(own), Some(original)) => own == original,
        (own, _) => path.split('/').any(is_left_by_use) || own.is_none() && hash::is_left_out_of_copies(path),
    };
    copy.keys().chain(source.keys()).all(is_sound)
}

fn of_copies(entry: Node, copies: Vec<String>, bundle: Bundle) -> (Installed, Option<String>) {
    let states: Vec<_> =
        copies.iter().map(|copy| installed::compare(entry, copy, MAX_BUNDLE_FILES, bundle)).collect();
    let Some(&state) = states.first() else { return (Installed::Missing, None) };
    // The copies were made from one source, so what sets one apart was done to it later.
    let sound = states.iter().position(|state| matches!(state, Installed::Same | Installed::LineEnds));
    let files_of = |at: usize| installed::files_of(&copies[at], MAX_BUNDLE_FILES, bundle);
    let odd = (0..copies.len()).find(|&at| match sound {
        Some(_) => states[at] == Installed::Different,
        None => at > 0 && files_of(at).zip(files_of(0)).is_some_and(|(own, first)| own != first),
    });
    (if odd.is_some() { Installed::Edited } else { state }, copies.into_iter().nth(odd.unwrap_or(0)))
}
