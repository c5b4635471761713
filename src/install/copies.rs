//! A skill may also lie in the own folder of one of its hosts, where an earlier install put it, and that host then loads
//! it. A check takes it where it is. An install removes it only if it is known to be ours, and otherwise names it.

use std::collections::BTreeSet;
use std::mem::take;

use super::{Installation, Purpose, WantedFile, has_below};
use crate::base::paths::file_name;

impl Installation {
    /// Call it once, when all that is in [`Self::folders`] has been told.
    pub fn finish_survey(&mut self) {
        self.take_spare_copies();
        self.choose_kept();
    }

    fn take_spare_copies(&mut self) {
        let places = self.settings.places.clone();
        let folders =
            self.spare.keys().chain(self.replaced_spare.keys()).filter_map(|path| places.folder_of(path));
        let held: BTreeSet<String> =
            folders.filter(|folder| has_below(&self.found, folder)).map(String::from).collect();
        let is_held = |(path, _): &(String, WantedFile)| {
            places.folder_of(path).is_some_and(|folder| held.contains(folder))
        };
        self.replaced.extend(take(&mut self.replaced_spare).into_iter().filter(is_held));
        let spare = take(&mut self.spare).into_iter().filter(is_held);
        if !matches!(self.settings.purpose, Purpose::Verify | Purpose::Frozen) {
            self.unlocked_files.extend(spare);
            return self.unlocked.extend(held);
        }
        self.wanted.extend(spare);
        if held.is_empty() {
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
