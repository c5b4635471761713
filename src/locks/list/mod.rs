//! The skills that a project's hosts find, each with its source, its state, its cost and its uses.

mod pins;

use std::collections::{BTreeMap, BTreeSet};

use pins::Pins;
use serde::Serialize;

use crate::base::paths::{file_name, is_litter, parent};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::base::{Digest, Misuse};
use crate::check::uses::{
    Tokens, Use, has_a_description, may_have_uses, tokens_of, unread_programs, uses_of, with_frontmatter,
};
use crate::hosts::SkillHost;
use crate::hosts::loading::{SkillsFolder, searched_folders};
use crate::hosts::paths::SKILL_FILE;
use crate::syntax::json;

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SkillState {
    /// Its files are those that a lock pins.
    Locked,
    Edited,
    /// A skills-lock.json has it, with no hash or another. That is no proof of an edit, since a copy leaves files out.
    Unverified,
    /// A lock has it, and no folder does.
    Missing,
    Unlocked,
}

#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ListedSkill {
    pub name: String,
    /// The folder of each copy and link that has the same files.
    pub paths: Vec<String>,
    /// Those that look for skills there.
    pub hosts: Vec<SkillHost>,
    /// `URL#COMMIT`, a capability's `ID@VERSION`, or the source in a skills-lock.json.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    pub state: SkillState,
    pub tokens: Tokens,
    pub uses: Vec<Use>,
    /// The programs whose uses cannot be read, such as those in Ruby.
    pub unread: Vec<String>,
}

pub struct SkillFile {
    /// From the skill's folder.
    pub path: String,
    /// Empty if the file could not be read.
    pub sha256: String,
    pub bytes: Vec<u8>,
}

impl SkillFile {
    /// Whether the host could not read it, or found it too large to hand over.
    fn is_withheld(&self) -> bool {
        self.bytes.is_empty() && self.sha256 != Digest::of(b"")
    }

    /// Whether running the skill, or looking at its folder, leaves such a file.
    fn is_generated(&self) -> bool {
        self.path.split('/').any(|name| matches!(name, "__pycache__" | "node_modules") || is_litter(name))
    }
}

pub struct Listing {
    pins: Pins,
    /// By the name of the folder, and the number of the variant of its files.
    skills: BTreeMap<(String, usize), ListedSkill>,
    /// The number for each hash of a skill's files. They count from 1, in the order in which they came.
    variants: BTreeMap<String, usize>,
    /// The pins that some folder has answered to.
    present: BTreeSet<String>,
}

impl Listing {
    /// Takes a capabilities.lock.json and a skills-lock.json, each valid or empty.
    pub fn new(lock: &[u8], skills_lock: &[u8]) -> Self {
        Self {
            pins: Pins::of(lock, skills_lock),
            skills: BTreeMap::new(),
            variants: BTreeMap::new(),
            present: BTreeSet::new(),
        }
    }

    pub fn folders() -> Vec<&'static str> {
        searched_folders()
    }

    /// The hosts that find each of the pages below one of those folders: its path from there, and whether it is a link.
    pub fn hosts_finding(folder: &str, pages: &[(String, bool)]) -> Vec<Vec<SkillHost>> {
        let skills = SkillsFolder::new(folder, pages.iter().map(|(path, _)| path.as_str()));
        let hosts_of = |(path, is_link): &(String, bool)| {
            let finds = |host: &SkillHost| {
                host.profile().all_folders().any(|read| read == folder)
                    && skills.is_found(host.profile(), path, *is_link)
            };
            SkillHost::ALL.iter().copied().filter(finds).collect()
        };
        pages.iter().map(hosts_of).collect()
    }

    /// Where the manifests of the locked capabilities are. Add them before any skill.
    pub fn manifest_paths(&self) -> Vec<String> {
        self.pins.manifest_paths()
    }

    pub fn add_manifest(&mut self, manifest: &[u8]) {
        json::peek(manifest, |root| self.pins.add_manifest(root));
    }

    /// `definition` is the path of its SKILL.md, or of the one file that it is.
    pub fn add(&mut self, definition: &str, hosts: &[SkillHost], mut files: Vec<SkillFile>) {
        let is_lone = file_name(definition) != SKILL_FILE;
        if is_lone && !hosts.is_empty() && !files.iter().any(|file| has_a_description(&file.bytes)) {
            return;
        }
        let place = if is_lone { definition } else { parent(definition) };
        let place = if place.is_empty() { "." } else { place };
        let folder = file_name(place).trim_end_matches(".md");
        let pin = self.pins.skills.get(folder).filter(|_| searched_folders().contains(&parent(place)));
        self.present.extend(pin.map(|_| folder.to_owned()));

        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let mut digest = Digest::default();
        for file in files.iter().filter(|file| !file.is_generated()) {
            digest.update(format!("{}\0{}\0", file.path, file.sha256).as_bytes());
        }
        let next = self.variants.len() + 1;
        let variant = *self.variants.entry(digest.hex()).or_insert(next);
        let skill = self
            .skills
            .entry((folder.into(), variant))
            .or_insert_with(|| describe(folder, definition, &files));
        if let Some(pin) = pin.filter(|_| skill.source.is_none()) {
            (skill.source, skill.state) = (Some(pin.source.clone()), pin.judge(&files));
        }
        if !skill.paths.iter().any(|known| known == place) {
            skill.paths.push(place.into());
        }
        skill.hosts = SkillHost::ALL
            .iter()
            .copied()
            .filter(|host| hosts.contains(host) || skill.hosts.contains(host))
            .collect();
    }

    /// Adds what a lock has and no folder had. A capability without its manifest stands for its skills.
    pub fn add_missing(&mut self) {
        let skills = self.pins.skills.iter().filter(|(name, _)| !self.present.contains(*name));
        let capabilities = self.pins.awaited.iter().map(|(id, (version, _))| (id, format!("{id}@{version}")));
        for (name, source) in skills.map(|(name, pin)| (name, pin.source.clone())).chain(capabilities) {
            let skill =
                ListedSkill { source: Some(source), state: SkillState::Missing, ..describe(name, "", &[]) };
            self.skills.insert((name.clone(), 0), skill);
        }
    }

    /// Keeps the skills of these names, which may also be those of their folders.
    pub fn retain(&mut self, names: &[String]) -> Result<(), Misuse> {
        let known = || self.skills.iter().flat_map(|((folder, _), skill)| [skill.name.as_str(), folder]);
        if let Some(name) = names.iter().find(|name| known().all(|known| known != *name)) {
            let advice = match spelling::guess(name, known()) {
                Some(guess) => format!("Did you mean {}?", quote(guess.word)),
                None => "\"capsift list\" shows them all.".into(),
            };
            return Err(Misuse(format!("This project has no skill {}. {advice}", quote(name))));
        }
        self.skills.retain(|(folder, _), skill| names.contains(folder) || names.contains(&skill.name));
        Ok(())
    }

    /// In the order of their folders' names.
    pub fn skills(&self) -> Vec<&ListedSkill> {
        self.skills.values().collect()
    }
}

fn describe(folder: &str, definition: &str, files: &[SkillFile]) -> ListedSkill {
    let own = file_name(definition);
    let page = files.iter().find(|file| file.path == own).map_or(&[][..], |file| &file.bytes);
    let name =
        with_frontmatter(&String::from_utf8_lossy(page), |keys, _, _| Some(keys?.str("name")?.to_owned()));
    // A skill that is one file is read as the SKILL.md that it stands for.
    let read =
        files.iter().map(|file| (if file.path == own { "SKILL.md" } else { &file.path }, &*file.bytes));
    let read: Vec<_> = read.collect();
    let unread = BTreeSet::from_iter(unread_programs(&read));
    let is_unread = |file: &&SkillFile| {
        !file.is_generated()
            && (unread.contains(&*file.path) || file.is_withheld() && may_have_uses(&file.path))
    };
    let mut uses = uses_of(&read);
    uses.iter_mut().filter(|used| used.path == "SKILL.md").for_each(|used| used.path = own.into());
    ListedSkill {
        name: name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| folder.into()),
        paths: Vec::new(),
        hosts: Vec::new(),
        source: None,
        state: SkillState::Unlocked,
        tokens: tokens_of(page),
        uses,
        unread: files.iter().filter(is_unread).map(|file| file.path.clone()).collect(),
    }
}
