//! The locks of other tools against what is installed.

use serde::Serialize;

use crate::base::paths::{follow, parent, tidy};
use crate::check::Project;
use crate::formats::common::skill_locks::Installed;
use crate::formats::vercel_lock::installed;
use crate::syntax::json;

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct LockedSkill {
    pub key: String,
    pub state: Installed,
    /// Where it is or, if the lock says so, where it should be.
    pub folder: Option<String>,
}

/// For a valid lock of either kind. It holds once the project has no more questions. `home` is what `~` stands for.
pub fn verify_skills(lock: &[u8], path: &str, home: &str, project: &Project) -> Vec<LockedSkill> {
    let (path, bundle) = (tidy(path), project.bundle());
    let states = json::peek(lock, |lock| {
        let state = |(entry, folder): (crate::syntax::document::Node, Option<String>)| {
            let folder = match entry.str("installed_path").map(tidy) {
                None => folder,
                Some(own) if own.starts_with("~/") => follow(&tidy(home), &own[2..]),
                Some(own) => follow(parent(&path), &own).or(Some(own.into())),
            };
            let there = folder.as_deref().filter(|folder| bundle.files.sort_of(folder).is_some());
            LockedSkill {
                key: entry.key().unwrap_or_default().into(),
                state: installed::compare(entry, there, bundle),
                folder,
            }
        };
        installed::folders(lock, &path, bundle).into_iter().map(state).collect()
    });
    states.unwrap_or_default()
}
