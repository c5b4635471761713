//! A skill may lie in other folders than the fewest that its hosts read, since an earlier install had other hosts or
//! gave each its own. An install moves it. A check, which must change nothing, takes it where it is.

use std::collections::BTreeSet;

use super::{Installation, Purpose, has_below, record};
use crate::base::paths::file_name;

impl Installation {
    /// Call it once, when all that is in [`Self::folders`] has been told.
    pub fn finish_survey(&mut self) {
        let places = self.settings.places.clone();
        let spare = std::mem::take(&mut self.spare);
        // A skill of the user's may have the same name, but not the same SKILL.md.
        let is_ours = |path: &str, sha256: &str| {
            self.found.get(path).is_some_and(|found| found.sha256 == sha256 && file_name(path) == "SKILL.md")
                || record::has(&self.record.files, path, sha256)
        };
        let held: BTreeSet<String> = spare
            .iter()
            .filter(|(path, file, _)| is_ours(path, &file.sha256))
            .filter_map(|(path, ..)| Some(places.folder_of(path)?.into()))
            .collect();
        let is_check = matches!(self.settings.purpose, Purpose::Verify | Purpose::Frozen);
        for (path, file, is_current) in spare {
            if places.folder_of(&path).is_some_and(|folder| held.contains(folder)) {
                let files = if is_check && is_current { &mut self.wanted } else { &mut self.replaced };
                files.entry(path).or_insert(file);
            }
        }
        if !is_check || held.is_empty() {
            return;
        }
        let is_there = |folder: &str| has_below(&self.wanted, folder) && has_below(&self.found, folder);
        let is_needless = |folder: &&str| {
            let name = file_name(folder);
            let is_served = |own: &Vec<String>| own.iter().any(|base| is_there(&format!("{base}/{name}")));
            !folder.starts_with(&places.capabilities)
                && !is_there(folder)
                && places.of_hosts.iter().all(is_served)
        };
        let folders: BTreeSet<&str> = self.wanted.keys().filter_map(|path| places.folder_of(path)).collect();
        let needless: BTreeSet<String> = folders.into_iter().filter(is_needless).map(String::from).collect();
        self.wanted.retain(|path, _| places.folder_of(path).is_none_or(|folder| !needless.contains(folder)));
    }
}
