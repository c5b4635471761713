use wasm_bindgen::prelude::*;

use super::{Outcome, misuse, to_json};
use crate::base::range;
use crate::formats::capability;
use crate::syntax::json;
use crate::{Places, SkillHost};

#[wasm_bindgen]
pub struct Installation(crate::Installation);

#[wasm_bindgen]
impl Installation {
    /// Takes the fields of [`Places`], with its lists as JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(capabilities: String, skills: &str, all_skills: &str, record: &[u8]) -> Outcome<Self> {
        let places = Places { capabilities, skills: strings(skills)?, all_skills: strings(all_skills)? };
        Ok(Self(crate::Installation::new(places, record)))
    }

    /// Why it cannot be installed, if it cannot.
    pub fn add(&mut self, manifest: &[u8]) -> Option<String> {
        self.0.add(manifest).err()
    }

    #[wasm_bindgen(js_name = addUnlocked)]
    pub fn add_unlocked(&mut self, id: &str, manifest: &[u8]) {
        self.0.add_unlocked(id, manifest);
    }

    pub fn replace(&mut self) {
        self.0.replace();
    }

    pub fn folders(&self) -> String {
        to_json(&self.0.folders())
    }

    pub fn found(&mut self, path: &str, sha256: &str, is_executable: Option<bool>) {
        self.0.found(path, sha256, is_executable);
    }

    pub fn plan(&self, is_forced: bool) -> String {
        to_json(&self.0.plan(is_forced))
    }
}

/// The fewest folders that reach the hosts. Without a list, every folder that an install may have written.
#[wasm_bindgen(js_name = skillFolders)]
pub fn skill_folders(hosts: Option<String>) -> Outcome {
    let hosts: Option<Vec<SkillHost>> =
        hosts.map(|json| serde_json::from_str(&json)).transpose().map_err(|error| misuse("hosts", &error))?;
    Ok(to_json(&hosts.map_or_else(crate::all_skill_folders, |hosts| crate::skill_folders(&hosts))))
}

/// The hash that a lock would have of a manifest.
#[wasm_bindgen(js_name = manifestHash)]
pub fn manifest_hash(manifest: &[u8]) -> Option<String> {
    json::peek(manifest, capability::sha256)?
}

/// The highest of some versions that is no prerelease.
#[wasm_bindgen(js_name = newestVersion)]
pub fn newest_version(versions: &str) -> Outcome<Option<String>> {
    Ok(range::newest(strings(versions)?))
}

fn strings(json: &str) -> Outcome<Vec<String>> {
    serde_json::from_str(json).map_err(|error| misuse("list", &error))
}
