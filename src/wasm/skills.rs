use wasm_bindgen::prelude::*;

use super::{Outcome, parsed, to_json};
use crate::formats::git_skill::{identity, is_commit};
use crate::skills::{self, TreeEntry};
use crate::{GitSource, Misuse, limits};

#[wasm_bindgen(js_name = parseSource)]
pub fn parse_source(text: &str, reference: Option<String>) -> Outcome {
    Ok(to_json(&GitSource::parse(text, reference.as_deref()).map_err(sentence)?))
}

/// Whether the text cannot be a capability's id.
#[wasm_bindgen(js_name = isSource)]
pub fn is_source(text: &str) -> bool {
    GitSource::is_unmistakable(text)
}

/// The short name of a repository.
#[wasm_bindgen(js_name = sourceName)]
pub fn source_name(git: &str) -> String {
    identity(git)
}

#[wasm_bindgen(js_name = isCommit)]
pub fn is_a_commit(text: &str) -> bool {
    is_commit(text)
}

#[wasm_bindgen(js_name = refuseSource)]
pub fn refuse_source(requirements: &str, git: &str) -> Option<String> {
    skills::policy::refuse_source(&crate::policy_of(requirements), git)
}

#[wasm_bindgen(js_name = refuseUnread)]
pub fn refuse_unread(requirements: &str, name: &str, path: &str) -> Option<String> {
    skills::policy::refuse_unread(&crate::policy_of(requirements), name, path)
}

/// `names` has one on each line.
#[wasm_bindgen(js_name = chooseRef)]
pub fn choose_ref(wanted: &str, names: &str) -> String {
    to_json(&skills::choose_ref(wanted, &names.lines().collect::<Vec<_>>()))
}

#[wasm_bindgen(js_name = skillsLockEntries)]
pub fn skills_lock_entries(lock: &[u8]) -> String {
    to_json(&skills::entries_of(lock))
}

#[wasm_bindgen(js_name = withoutEntry)]
pub fn without_entry(lock: &str, name: &str) -> Option<String> {
    skills::without_entry(lock, name)
}

/// `paths` are parted by zero bytes.
#[wasm_bindgen(js_name = candidateFolders)]
pub fn candidate_folders(name: &str, paths: &str) -> String {
    to_json(&skills::candidate_folders(name, &paths.split('\0').collect::<Vec<_>>()))
}

#[wasm_bindgen(js_name = declaredName)]
pub fn declared_name(skill_file: &[u8]) -> String {
    skills::declared_name(skill_file)
}

#[wasm_bindgen(js_name = skillLimits)]
pub fn skill_limits() -> String {
    to_json(&[limits::MAX_BUNDLE_FILES, limits::MAX_INSTALLED_BYTES, limits::MAX_SEARCHED_VERSIONS])
}

#[wasm_bindgen]
pub struct SkillDiscovery(skills::Discovery);

#[wasm_bindgen]
impl SkillDiscovery {
    #[wasm_bindgen(constructor)]
    pub fn new(entries: &str, selection: &str) -> Outcome<Self> {
        let entries: Vec<TreeEntry> = parsed("entries", entries)?;
        Ok(Self(skills::Discovery::new(&entries, parsed("selection", selection)?)))
    }

    pub fn wanted(&self) -> String {
        to_json(&self.0.wanted())
    }

    #[wasm_bindgen(js_name = likelyFolders)]
    pub fn likely_folders(&self) -> String {
        to_json(&self.0.likely_folders())
    }

    pub fn give(&mut self, id: &str, content: &[u8]) {
        self.0.give(id, content);
    }

    pub fn chosen(&self) -> String {
        to_json(&self.0.chosen())
    }

    pub fn all(&self) -> String {
        to_json(&self.0.all())
    }

    pub fn names(&self) -> String {
        to_json(&self.0.names())
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct SkillFolder(skills::Folder);

#[wasm_bindgen]
impl SkillFolder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set(&mut self, entries: &str, is_a_copy: bool) -> Outcome {
        Ok(to_json(&self.0.set(parsed("entries", entries)?, is_a_copy)))
    }

    pub fn give(&mut self, id: &str, content: Vec<u8>) {
        self.0.give(id, content);
    }

    pub fn compare(&mut self, hash: &str) -> String {
        to_json(&self.0.compare(hash))
    }

    pub fn hash(&mut self) -> String {
        self.0.hash()
    }

    pub fn holds(&self, pin: &str) -> Outcome<bool> {
        Ok(self.0.holds(&parsed("pin", pin)?))
    }

    pub fn files(&self, is_by_hash: bool) -> String {
        to_json(&self.0.files(is_by_hash))
    }

    pub fn review(&self, request: &str, old: &Self) -> Outcome {
        Ok(to_json(&skills::review(&parsed("request", request)?, &self.0, &old.0)))
    }
}

fn sentence(fault: String) -> Misuse {
    Misuse(format!("{fault}."))
}
