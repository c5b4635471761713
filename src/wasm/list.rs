use wasm_bindgen::prelude::*;

use super::{Outcome, parsed, to_json};
use crate::SkillFile;

#[wasm_bindgen]
pub struct Listing {
    listing: crate::Listing,
    /// Those of the next skill.
    files: Vec<SkillFile>,
}

#[wasm_bindgen]
impl Listing {
    #[wasm_bindgen(constructor)]
    pub fn new(lock: &[u8], skills_lock: &[u8]) -> Self {
        Self { listing: crate::Listing::new(lock, skills_lock), files: Vec::new() }
    }

    pub fn folders() -> String {
        to_json(&crate::Listing::folders())
    }

    #[wasm_bindgen(js_name = hostsFinding)]
    pub fn hosts_finding(folder: &str, pages: &str) -> Outcome {
        Ok(to_json(&crate::Listing::hosts_finding(folder, &parsed::<Vec<_>>("pages", pages)?)))
    }

    #[wasm_bindgen(js_name = manifestPaths)]
    pub fn manifest_paths(&self) -> String {
        to_json(&self.listing.manifest_paths())
    }

    #[wasm_bindgen(js_name = addManifest)]
    pub fn add_manifest(&mut self, manifest: &[u8]) {
        self.listing.add_manifest(manifest);
    }

    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, path: String, sha256: String, bytes: Vec<u8>) {
        self.files.push(SkillFile { path, sha256, bytes });
    }

    /// Takes the files that were added since the last skill.
    #[wasm_bindgen(js_name = addSkill)]
    pub fn add_skill(&mut self, definition: &str, hosts: &str) -> Outcome<()> {
        self.listing.add(definition, &parsed::<Vec<_>>("hosts", hosts)?, std::mem::take(&mut self.files));
        Ok(())
    }

    #[wasm_bindgen(js_name = addMissing)]
    pub fn add_missing(&mut self) {
        self.listing.add_missing();
    }

    pub fn retain(&mut self, names: &str) -> Outcome<()> {
        Ok(self.listing.retain(&parsed::<Vec<_>>("names", names)?)?)
    }

    pub fn skills(&self) -> String {
        to_json(&self.listing.skills())
    }
}
