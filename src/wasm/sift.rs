use wasm_bindgen::prelude::*;

use super::{Outcome, from_json, misuse, to_json};

#[wasm_bindgen(js_name = filterSift)]
pub fn filter_sift(manifest: &[u8], options: Option<String>) -> Outcome {
    Ok(to_json(&crate::filter_sift(manifest, &from_json(options)?)?))
}

#[wasm_bindgen(js_name = planInstall)]
pub fn plan_install(response: &[u8], options: &str) -> Outcome {
    let options = serde_json::from_str(options).map_err(|error| misuse("options", &error))?;
    Ok(to_json(&crate::plan_install(response, &options)))
}

#[wasm_bindgen]
#[derive(Default)]
pub struct CatalogBuilder(crate::CatalogBuilder);

#[wasm_bindgen]
impl CatalogBuilder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = isDefinition)]
    pub fn is_definition(name: &str) -> bool {
        crate::CatalogBuilder::is_definition(name)
    }

    /// Changes with the engine, and so with what it makes of a file.
    pub fn edition() -> String {
        env!("SOURCE_HASH").into()
    }

    /// `neighbours` has a zero between its paths.
    pub fn analyze(path: &str, content: &[u8], neighbours: &str) -> Vec<u8> {
        crate::CatalogBuilder::analyze(path, content, &neighbours.split_terminator('\0').collect::<Vec<_>>())
    }

    pub fn add(&mut self, path: &str, sha256: String, size: usize, analysis: Vec<u8>) {
        self.0.add(path, sha256, size, analysis);
    }

    pub fn finish(self, options: Option<String>) -> Outcome<CatalogIndex> {
        Ok(CatalogIndex(self.0.finish(&from_json(options)?)?))
    }
}

#[wasm_bindgen]
pub struct CatalogIndex(crate::Catalog);

#[wasm_bindgen]
impl CatalogIndex {
    pub fn artifacts(&self) -> String {
        to_json(&self.0.artifacts())
    }

    pub fn skipped(&self) -> String {
        to_json(&self.0.skipped)
    }

    pub fn passages(&self) -> String {
        self.0.passages()
    }

    #[wasm_bindgen(js_name = setVectors)]
    pub fn set_vectors(&mut self, vectors: Vec<f32>) -> Outcome<()> {
        Ok(self.0.set_vectors(vectors)?)
    }

    #[wasm_bindgen(js_name = textOf)]
    pub fn text_of(request: &str) -> Outcome {
        Ok(crate::Catalog::text_of(request)?)
    }

    pub fn query(&self, request: &str, options: Option<String>, vector: Vec<f32>) -> Outcome {
        Ok(to_json(&self.0.query(request, from_json(options)?, vector)?))
    }

    pub fn install(&self, request: &str) -> Outcome {
        Ok(to_json(&self.0.install(request)?))
    }

    pub fn renamed(skill: &[u8], name: &str) -> Vec<u8> {
        crate::Catalog::renamed(skill, name)
    }

    #[wasm_bindgen(js_name = fileOf)]
    pub fn file_of(&self, id: &str) -> Option<usize> {
        self.0.file_of(id)
    }
}

/// What the protocol has a broker spend if the request names no budget.
#[wasm_bindgen(js_name = defaultBudget)]
pub fn default_budget() -> f64 {
    crate::DEFAULT_BUDGET
}

/// The protocol's name for a host. What is no host stays as it is, for the check of the message to refuse.
#[wasm_bindgen(js_name = siftHost)]
pub fn sift_host(name: &str) -> String {
    let host = serde_json::from_value::<crate::SkillHost>(name.into()).map(crate::SiftHost::from);
    host.map_or_else(|_| name.into(), |host| to_json(&host).replace('"', ""))
}
