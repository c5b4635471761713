use wasm_bindgen::prelude::*;

use super::{Outcome, misuse, to_json};
use crate::{Registry, Request};

#[wasm_bindgen]
extern "C" {
    /// See [`Registry`]. Its lists are JSON.
    #[wasm_bindgen(
        typescript_type = "{ versions(id: string): string | undefined; manifest(id: string, position: number): Uint8Array; dependencies(id: string, position: number): string; ids(): string; isEmpty(): boolean }"
    )]
    pub type HostRegistry;

    #[wasm_bindgen(method, js_name = versions)]
    fn host_versions(this: &HostRegistry, id: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = manifest)]
    fn host_manifest(this: &HostRegistry, id: &str, position: usize) -> Vec<u8>;
    #[wasm_bindgen(method, js_name = dependencies)]
    fn host_dependencies(this: &HostRegistry, id: &str, position: usize) -> String;
    #[wasm_bindgen(method, js_name = ids)]
    fn host_ids(this: &HostRegistry) -> String;
    #[wasm_bindgen(method, js_name = isEmpty)]
    fn host_is_empty(this: &HostRegistry) -> bool;
}

impl Registry for HostRegistry {
    fn versions(&self, id: &str) -> Option<Vec<String>> {
        Some(serde_json::from_str(&self.host_versions(id)?).unwrap_or_default())
    }

    fn manifest(&self, id: &str, position: usize) -> String {
        // A manifest past the size limit arrives cut, perhaps within a character.
        String::from_utf8_lossy(&self.host_manifest(id, position)).into_owned()
    }

    fn dependencies(&self, id: &str, position: usize) -> String {
        self.host_dependencies(id, position)
    }

    fn ids(&self) -> Vec<String> {
        serde_json::from_str(&self.host_ids()).unwrap_or_default()
    }

    fn is_empty(&self) -> bool {
        self.host_is_empty()
    }
}

fn read_request(json: &str) -> Outcome<Request> {
    serde_json::from_str(json).map_err(|error| misuse("request", &error))
}

/// Nothing if the search needs an id that has not been fetched.
#[wasm_bindgen]
pub fn resolve(request: &str, registry: &HostRegistry) -> Outcome<Option<String>> {
    Ok(crate::resolve(&read_request(request)?, registry)?.map(|resolution| to_json(&resolution)))
}

#[wasm_bindgen(js_name = holdsManifests)]
pub fn holds_manifests(name: &str, source: &[u8]) -> bool {
    crate::holds_manifests(name, source)
}

#[wasm_bindgen(js_name = isCapabilityId)]
pub fn is_capability_id(id: &str) -> bool {
    crate::is_capability_id(id)
}

#[wasm_bindgen(js_name = whyWithoutId)]
pub fn why_without_id(source: &str, manifest: &[u8]) -> String {
    to_json(&crate::why_without_id(source, manifest))
}

#[wasm_bindgen(js_name = manifestSpans)]
pub fn manifest_spans(list: &[u8]) -> String {
    to_json(&crate::manifest_spans(list))
}

#[wasm_bindgen]
pub struct Prefetch(crate::Prefetch);

#[wasm_bindgen]
impl Prefetch {
    #[wasm_bindgen(constructor)]
    pub fn new(request: &str, is_thorough: bool) -> Outcome<Self> {
        Ok(Self(crate::Prefetch::new(read_request(request)?, is_thorough)?))
    }

    #[wasm_bindgen(js_name = forHints)]
    pub fn for_hints(request: &str) -> Outcome<Self> {
        Ok(Self(crate::Prefetch::for_hints(read_request(request)?)?))
    }

    pub fn wanted(&mut self, registry: &HostRegistry) -> String {
        to_json(&self.0.wanted(registry))
    }
}

#[wasm_bindgen]
pub struct SpecGraph(crate::SpecGraph);

#[wasm_bindgen]
impl SpecGraph {
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str) -> Self {
        Self(crate::SpecGraph::new(source))
    }

    pub fn wanted(&mut self) -> String {
        to_json(&self.0.wanted())
    }

    pub fn supply(&mut self, source: &str, bytes: &[u8]) {
        self.0.supply(source, Ok(bytes));
    }

    pub fn fail(&mut self, source: &str, cause: &str) {
        self.0.supply(source, Err(cause));
    }

    pub fn finish(self) -> String {
        to_json(&self.0.finish())
    }
}
