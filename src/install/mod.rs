//! Decides what installing some packages does to a project, whatever their source.
//!
//! A host gives the packages and the record of the last install, says what it finds in [`Installation::folders`], shows
//! each of [`Installation::unaudited`], and carries out the [`Plan`]. A plan writes no file that was not audited.

mod attributes;
mod audit;
mod changes;
mod copies;
mod faults;
mod layout;
mod plan;
mod record;
mod skills;
mod update;

use std::collections::{BTreeMap, BTreeSet};

pub use audit::Concern;
pub use changes::{Action, Change, State};
pub use layout::{Places, WantedFile};
pub use plan::{Plan, Stop};
use record::Record;
use serde::Deserialize;
pub use update::{LockUpdate, SkillPins, Wishes, policy_of};

use crate::base::diagnostics::Level;
use crate::base::index::with_prefix;
use crate::base::limits::MAX_DOCUMENT_BYTES;
use crate::base::{Digest, Misuse};
use crate::check::Options;

#[derive(Deserialize, Clone, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct InstallSettings {
    pub places: Places,
    /// The project's own, which can lower what the audit finds.
    pub rules: BTreeMap<String, Level>,
    pub purpose: Purpose,
    pub lock: LockOrigin,
    /// Whether a file of the user's may be replaced or removed.
    pub force: bool,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// The project is to hold what its lock has.
    #[default]
    Install,
    /// The same, and no installed file may differ.
    Frozen,
    /// Nothing is written, and all that is there is audited.
    Verify,
    /// Only the lock is written, so only what it gains is audited.
    Lock,
    /// A broker's files are added. No lock has them.
    Sift,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum LockOrigin {
    #[default]
    Own,
    /// A skills-lock.json, whose project is to gain nothing but its skills.
    Foreign,
    /// A skills-lock.json that is being turned into ours.
    Imported,
}

#[derive(Default)]
pub struct Installation {
    settings: InstallSettings,
    record: Record,
    sifted: record::Hashes,
    wanted: BTreeMap<String, WantedFile>,
    /// The packages that the lock does not have yet.
    gained: BTreeSet<String>,
    /// The package of each skill, under its name in lower case.
    skills: BTreeMap<String, String>,
    /// The files of each skill as they would lie in the other folders of its hosts.
    spare: BTreeMap<String, WantedFile>,
    /// The same, of what the lock had before.
    replaced_spare: BTreeMap<String, WantedFile>,
    /// What the lock had before. A clone has no record of the files that git gave it.
    replaced: BTreeMap<String, WantedFile>,
    /// The folders of capabilities and skills that are there, though no lock or record speaks of them.
    unlocked: BTreeSet<String>,
    /// What their manifests list, for every host. They may have come with a clone, or be the user's own work.
    unlocked_files: BTreeMap<String, WantedFile>,
    /// The folders of skills from git in which nothing is changed. Until the survey ends, those that may be such.
    kept: BTreeSet<String>,
    /// What the record has of skills that this install does not speak of.
    left_alone: record::Hashes,
    found: BTreeMap<String, Found>,
    audit: audit::Progress,
}

type Adding<'a> = &'a dyn Fn(&mut Installation) -> Result<(), String>;

#[derive(Default)]
struct Found {
    /// Empty for what is not a regular file.
    sha256: String,
    is_executable: Option<bool>,
    is_emptied: bool,
    has_other_line_ends: bool,
}

impl Installation {
    /// A record that cannot be read counts as none, so only the manifests then tell which files are ours.
    pub fn new(settings: InstallSettings, record: &[u8], sifted: &[u8]) -> Result<Self, Misuse> {
        Options { rules: settings.rules.clone(), ..Options::default() }.verify()?;
        let (record, sifted) =
            (Record::read(record, &settings.places), record::read_sifted(sifted, &settings.places));
        Ok(Self { record, sifted, settings, ..Self::default() })
    }

    pub fn places(&self) -> &Places {
        &self.settings.places
    }

    /// Tells of a manifest that the lock is about to lose or, before a broker's files are added, of one that it has.
    pub fn add_replaced(&mut self, manifest: &[u8]) {
        self.note_replaced(&|alone| alone.add(manifest, false));
    }

    fn note_replaced(&mut self, add: Adding) {
        let old = self.alone_with(add, &self.places().skills);
        self.replaced.extend(old.wanted);
        self.replaced_spare.extend(old.spare);
        // A copy for a host that the project no longer names is at least named.
        self.unlocked_files.extend(self.alone_with(add, &self.places().all_skills).wanted);
    }

    /// Tells of a folder that lies where the capability `id` would, with the manifest in it if there is one.
    pub fn add_unlocked(&mut self, id: &str, manifest: &[u8]) {
        let folder = format!("{}/{id}", self.places().capabilities);
        if self.sifted.keys().all(|path| self.places().folder_of(path) != Some(&folder)) {
            let files =
                self.alone_with(&|alone| alone.add(manifest, false), &self.places().all_skills).wanted;
            self.unlocked_files.extend(files);
            self.unlocked.insert(folder);
        }
    }

    /// What a package would put in a project whose hosts read `skills`.
    fn alone_with(&self, add: Adding, skills: &[String]) -> Self {
        let mut alone = Self::default();
        alone.settings.places = Places { skills: skills.into(), ..self.places().clone() };
        add(&mut alone).map(|()| alone).unwrap_or_default()
    }

    /// The paths to look in: the folders that are to hold a capability or a skill, or may have held one. Of a
    /// broker's skill, only its own files.
    pub fn folders(&self) -> BTreeSet<&str> {
        if self.settings.purpose == Purpose::Sift {
            return self.wanted.keys().map(String::as_str).chain(self.superseded()).collect();
        }
        let others = self.unlocked_files.keys().chain(self.spare.keys()).chain(self.replaced_spare.keys());
        self.own_folders()
            .into_iter()
            .chain(others.filter_map(|path| self.places().folder_of(path)))
            .chain(self.spent_links())
            .collect()
    }

    /// Those in which every file is accounted for.
    fn own_folders(&self) -> BTreeSet<&str> {
        let paths = self.wanted.keys().chain(self.replaced.keys()).chain(self.record.files.keys());
        let folders = paths.filter_map(|path| self.places().folder_of(path));
        folders.chain(self.unlocked.iter().map(String::as_str)).collect()
    }

    /// What a broker gave earlier, of the skills and capabilities that it now gives again.
    fn superseded(&self) -> impl Iterator<Item = &str> {
        let is_renewed = |folder: &str| {
            ["SKILL.md", "capability.json"]
                .iter()
                .any(|name| self.wanted.contains_key(&format!("{folder}/{name}")))
        };
        let paths = self.sifted.keys().map(String::as_str);
        paths.filter(move |path| self.places().folder_of(path).is_some_and(is_renewed))
    }

    /// Whether the lock has put files in the folder of the skill or the capability that `path` lies in.
    pub fn is_locked(&self, path: &str) -> bool {
        self.places()
            .folder_of(path)
            .is_some_and(|folder| has_below(&self.record.files, folder) || has_below(&self.replaced, folder))
    }

    /// `sha256` is empty for a link, or anything else that is neither a file nor a folder. If this gives true, the
    /// host shows the file to [`Self::examine`].
    pub fn found(&mut self, path: &str, sha256: &str, is_executable: Option<bool>) -> bool {
        self.found.insert(path.into(), Found { sha256: sha256.into(), is_executable, ..Found::default() });
        let mut known = self.versions_of(path).peekable();
        !sha256.is_empty() && known.peek().is_some() && known.all(|file| file.sha256 != sha256)
    }

    /// Tells damage from an edit. A power cut leaves a file empty or full of zeros, and git changes line endings.
    pub fn examine(&mut self, path: &str, bytes: &[u8]) {
        let is_known = |text: String| {
            let sha256 = Digest::of(text.as_bytes());
            self.versions_of(path).any(|file| file.sha256 == sha256)
        };
        let unix = str::from_utf8(bytes).map(|text| text.replace("\r\n", "\n"));
        let has_other_line_ends =
            unix.is_ok_and(|unix| is_known(unix.replace('\n', "\r\n")) || is_known(unix));
        if let Some(found) = self.found.get_mut(path) {
            found.is_emptied = bytes.len() <= MAX_DOCUMENT_BYTES && bytes.iter().all(|&byte| byte == 0);
            found.has_other_line_ends = has_other_line_ends;
        }
    }

    fn versions_of(&self, path: &str) -> impl Iterator<Item = &WantedFile> {
        [&self.wanted, &self.replaced, &self.spare, &self.replaced_spare]
            .map(|files| files.get(path))
            .into_iter()
            .flatten()
    }
}

/// Whether any of the paths lies in `folder`.
fn has_below<T>(paths: &BTreeMap<String, T>, folder: &str) -> bool {
    with_prefix(paths, format!("{folder}/")).next().is_some()
}
