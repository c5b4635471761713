use wasm_bindgen::prelude::*;

use super::{Outcome, misuse, read_options, to_json};
use crate::{FolderEntry, Misuse, publish};

#[wasm_bindgen]
pub fn verify(manifest: &[u8], entries: &str, options: Option<String>) -> Outcome {
    Ok(to_json(&crate::verify(manifest, &read_entries(entries)?, &read_options(options)?)))
}

#[wasm_bindgen(js_name = verifyLocked)]
pub fn verify_locked(manifest: &[u8], lock: &[u8]) -> Outcome<Option<String>> {
    Ok(crate::verify_locked(manifest, lock)?.map(|report| to_json(&report)))
}

#[wasm_bindgen(js_name = rewriteFiles)]
pub fn rewrite_files(manifest: &[u8], entries: &str) -> Outcome<Option<String>> {
    Ok(crate::rewrite_files(manifest, &read_entries(entries)?))
}

#[wasm_bindgen(js_name = whyLeftOut)]
pub fn why_left_out(path: &str, is_ignored: bool) -> Option<String> {
    publish::why_left_out(path, is_ignored).map(String::from)
}

#[wasm_bindgen(js_name = manifestPaths)]
pub fn manifest_paths(manifest: &[u8]) -> String {
    to_json(&publish::manifest_paths(manifest))
}

#[wasm_bindgen(js_name = auditForPublishing)]
pub fn audit_for_publishing(path: &str, bytes: &[u8], options: Option<String>) -> Outcome {
    Ok(to_json(&publish::audit(path, bytes, &read_options(options)?)))
}

#[wasm_bindgen]
pub fn placeholders() -> String {
    to_json(&publish::PLACEHOLDERS)
}

fn read_entries(json: &str) -> Outcome<Vec<FolderEntry>> {
    serde_json::from_str(json).map_err(|error| misuse("files", &error))
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Digest(crate::Digest);

#[wasm_bindgen]
impl Digest {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, chunk: &[u8]) {
        self.0.update(chunk);
    }

    pub fn hex(&self) -> String {
        self.0.hex()
    }
}

#[wasm_bindgen]
pub struct Download(crate::Download);

#[wasm_bindgen]
impl Download {
    #[wasm_bindgen(constructor)]
    pub fn new(sha256: &str, size: f64) -> Outcome<Self> {
        if size < 0.0 || size.fract() != 0.0 {
            return Err(Misuse("The size of a resource must be a whole number of bytes".into()).into());
        }
        Ok(Self(crate::Download::new(sha256, size as u64)?))
    }

    pub fn update(&mut self, chunk: &[u8]) -> bool {
        self.0.update(chunk)
    }

    pub fn verdict(&self) -> String {
        to_json(&self.0.verdict())
    }
}

#[wasm_bindgen(js_name = isCopyOf)]
pub fn is_copy_of(copy: &str, source: &str) -> bool {
    let read = |files| serde_json::from_str(files).ok();
    read(copy).zip(read(source)).is_some_and(|(copy, source)| crate::is_copy_of(&copy, &source))
}
