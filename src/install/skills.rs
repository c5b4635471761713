//! Skills from git in a project: where their files land, and which folders are left as they are.

use std::collections::BTreeSet;
use std::mem::take;

use super::{Installation, LockOrigin, Purpose, State, WantedFile, has_below};
use crate::base::limits::MAX_INSTALLED_FILES;
use crate::base::paths::{file_name, is_within, join};
use crate::formats::capability_lock::SkillPin;
use crate::formats::git_skill::{check_name, check_paths};
use crate::hosts::paths::SKILL_FILE;

impl Installation {
    /// Takes in a skill, or says why it cannot be installed. `is_gained` is whether the lock lacks this pin so far.
    pub fn add_skill(&mut self, name: &str, pin: &SkillPin, is_gained: bool) -> Result<(), String> {
        let refusal = |cause: String| format!("The skill {name} cannot be installed. {cause}.");
        check_name(name).and(check_paths(pin.files.keys().map(String::as_str).collect())).map_err(refusal)?;
        if let Some(other) = self.skills.insert(name.into(), name.into()) {
            return Err(refusal(format!("The capability {other} has a skill of that name")));
        }
        let file = |(path, sha256): (&String, &String)| WantedFile {
            capability: name.into(),
            source: path.clone(),
            sha256: sha256.clone(),
            size: 0,
            executable: pin.executable.contains(path),
        };
        let files: Vec<WantedFile> = pin.files.iter().map(file).collect();
        self.place_skill(name, files.iter().map(|file| (file, &*file.source)));
        if self.wanted.len() > MAX_INSTALLED_FILES {
            return Err(refusal("With it there would be more than 100,000 files".into()));
        }
        self.gained.extend(is_gained.then(|| name.into()));
        if !is_gained || self.settings.lock == LockOrigin::Imported {
            let places = &self.settings.places;
            self.kept.extend(places.skills.iter().map(|base| places.skill_folder(base, name)));
        }
        Ok(())
    }

    /// Tells of a pin that the lock is about to lose or, before a broker's files are added, of one that it has.
    pub fn add_replaced_skill(&mut self, name: &str, pin: &SkillPin) {
        self.note_replaced(&|alone| alone.add_skill(name, pin, false));
    }

    /// Nothing is done to the skill of this name, even if an earlier install wrote it.
    pub fn leave_alone(&mut self, name: &str) {
        let places = &self.settings.places;
        let is_its =
            |path: &str| places.all_skills.iter().any(|base| is_within(path, &format!("{base}/{name}")));
        let (its, others) = take(&mut self.record.files).into_iter().partition(|(path, _)| is_its(path));
        self.record.files = others;
        self.left_alone.extend::<super::record::Hashes>(its);
    }

    /// A copy that came with a clone, or from another tool, may have been edited or reformatted. It then stays whole,
    /// since the locked files would not fit in among the others.
    pub(super) fn choose_kept(&mut self) {
        let candidates = take(&mut self.kept);
        let is_foreign = |folder: &&str| {
            let is_a_copy = [folder.to_string(), join(folder, SKILL_FILE)]
                .iter()
                .any(|path| self.found.contains_key(path));
            candidates.contains(*folder)
                && is_a_copy
                && !has_below(&self.record.files, folder)
                && !has_below(&self.replaced, folder)
        };
        let counts = |path: &&String| {
            self.settings.lock == LockOrigin::Foreign
                || candidates.contains(*path)
                || self.decide(path).is_some_and(|(state, _)| state == State::Edited)
        };
        let paths = self.found.keys().filter(|_| !self.settings.force).filter(counts);
        let folders: BTreeSet<&str> =
            paths.map(|path| self.places().folder_of(path).unwrap_or(path)).collect();
        self.kept = folders.into_iter().filter(is_foreign).map(String::from).collect();
    }

    /// The links to copies that go, which would be left leading nowhere.
    pub(super) fn spent_links(&self) -> impl Iterator<Item = &str> {
        let goes = |folder: &str| {
            (has_below(&self.record.files, folder) || has_below(&self.replaced, folder))
                && !has_below(&self.wanted, folder)
        };
        let links = self.places().links.iter().filter(|_| self.settings.purpose == Purpose::Install);
        links
            .filter(move |(link, target)| file_name(link) == file_name(target) && goes(target))
            .map(|(link, _)| &**link)
    }

    pub(super) fn is_kept(&self, path: &str) -> bool {
        !self.kept.is_empty() && self.kept.contains(self.places().folder_of(path).unwrap_or(path))
    }
}
