//! A skill may lie in other folders than the fewest that its hosts read, since an earlier install had other hosts or
//! gave each its own. An install moves it. A check, which must change nothing, takes it where it is.

use std::collections::BTreeSet;
use std::mem::take;

use super::{Found, Installation, Purpose, WantedFile, has_below, record};
use crate::base::paths::file_name;

impl Installation {
    /// Call it once, when all that is in [`Self::folders`] has been told.
    pub fn finish_survey(&mut self) {
        let places = self.settings.places.clone();
        // A skill of the user's may have the same name, but not the same SKILL.md.
        let is_ours = |(path, file): &(&String, &WantedFile)| {
            let is_it = |found: &Found| found.sha256 == file.sha256 || found.is_damaged;
            file_name(path) == "SKILL.md" && self.found.get(*path).is_some_and(is_it)
                || record::has(&self.record.files, path, &file.sha256)
        };
        let ours = self.spare.iter().chain(&self.replaced_spare).filter(is_ours);
        let held: BTreeSet<String> =
            ours.filter_map(|(path, _)| Some(places.folder_of(path)?.into())).collect();
        let is_held = |(path, _): &(String, WantedFile)| {
            places.folder_of(path).is_some_and(|folder| held.contains(folder))
        };
        let is_check = matches!(self.settings.purpose, Purpose::Verify | Purpose::Frozen);
        let files = if is_check { &mut self.wanted } else { &mut self.replaced };
        files.extend(take(&mut self.spare).into_iter().filter(is_held));
        self.replaced.extend(take(&mut self.replaced_spare).into_iter().filter(is_held));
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
