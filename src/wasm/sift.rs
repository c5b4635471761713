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

    pub fn add(&mut self, path: &str, content: &[u8]) {
        self.0.add(path, content);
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

    pub fn sift(&self, request: &str) -> Outcome {
        Ok(to_json(&self.0.sift(request)?))
    }

    pub fn install(&self, request: &str, content_base: Option<String>) -> Outcome {
        Ok(to_json(&self.0.install(request, content_base.as_deref())?))
    }

    #[wasm_bindgen(js_name = fileOf)]
    pub fn file_of(&self, id: &str) -> Option<usize> {
        self.0.file_of(id)
    }
}
