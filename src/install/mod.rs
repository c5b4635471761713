//! Decides what installing some capabilities does to a project.
//!
//! A host gives the manifests and the record of the last install, says what it finds in [`Installation::folders`], and
//! carries out the [`Plan`].

mod layout;
mod plan;
mod record;

use std::collections::{BTreeMap, BTreeSet};

pub use layout::{Places, WantedFile};
pub use plan::{Change, Plan};
use record::Record;

pub struct Installation {
    places: Places,
    wanted: BTreeMap<String, WantedFile>,
    /// The capability of each skill, under its name in lower case.
    skills: BTreeMap<String, String>,
    record: Record,
    /// What the lock had before. A clone has no record of the files that git gave it.
    replaced: BTreeMap<String, WantedFile>,
    /// The folders of capabilities that are there, though no lock or record speaks of them.
    unlocked: BTreeSet<String>,
    /// What their manifests list, for every host. They may have come with a clone, or be the user's own work.
    unlocked_files: BTreeMap<String, WantedFile>,
    found: BTreeMap<String, Found>,
}

struct Found {
    /// Empty for what is not a regular file.
    sha256: String,
    is_executable: Option<bool>,
}

impl Installation {
    /// A record that cannot be read counts as none, so only the manifests then tell which files are ours.
    pub fn new(places: Places, record: &[u8]) -> Self {
        let record = Record::read(record, &places);
        let (wanted, replaced) = (BTreeMap::new(), BTreeMap::new());
        let (skills, unlocked, unlocked_files, found) = Default::default();
        Self { places, record, wanted, replaced, skills, unlocked, unlocked_files, found }
    }

    /// Takes the manifests that were added so far for those that the lock is about to lose.
    pub fn replace(&mut self) {
        self.replaced = std::mem::take(&mut self.wanted);
        self.skills = BTreeMap::new();
    }

    /// Tells of a folder that lies where the capability `id` would, with the manifest in it if there is one.
    pub fn add_unlocked(&mut self, id: &str, manifest: &[u8]) {
        let mut own =
            Self::new(Places { skills: self.places.all_skills.clone(), ..self.places.clone() }, b"");
        if own.add(manifest).is_ok() {
            self.unlocked_files.extend(own.wanted);
        }
        self.unlocked.insert(format!("{}/{id}", self.places.capabilities));
    }

    /// Those that are to hold a capability or a skill, or may have held one.
    pub fn folders(&self) -> Vec<String> {
        let mut folders = self.own_folders();
        self.unlocked_files
            .keys()
            .filter_map(|path| self.places.folder_of(path))
            .for_each(|path| _ = folders.insert(path.into()));
        folders.into_iter().collect()
    }

    /// Those in which every file is accounted for.
    fn own_folders(&self) -> BTreeSet<String> {
        let paths =
            self.wanted.keys().chain(self.replaced.keys()).map(String::as_str).chain(self.record.paths());
        paths
            .filter_map(|path| self.places.folder_of(path))
            .map(String::from)
            .chain(self.unlocked.iter().cloned())
            .collect()
    }

    /// `sha256` is empty for a link, or anything else that is neither a file nor a folder.
    pub fn found(&mut self, path: &str, sha256: &str, is_executable: Option<bool>) {
        self.found.insert(path.into(), Found { sha256: sha256.into(), is_executable });
    }
}
