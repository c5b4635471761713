use wasm_bindgen::prelude::*;

use super::{Outcome, parsed, read_options, read_report, to_json};

#[wasm_bindgen]
#[derive(Default)]
pub struct Unloaded(crate::Unloaded);

#[wasm_bindgen]
impl Unloaded {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: &str) -> bool {
        self.0.add(path)
    }

    #[wasm_bindgen(js_name = addManifest)]
    pub fn add_manifest(&mut self, path: &str, manifest: &[u8]) {
        self.0.add_manifest(path, manifest);
    }

    #[wasm_bindgen(js_name = placeOf)]
    pub fn place_of(&self, path: &str) -> Option<String> {
        self.0.place_of(path).map(String::from)
    }

    pub fn reduce(report: &str) -> Outcome {
        Ok(to_json(&crate::Unloaded::reduce(read_report(report)?)))
    }

    pub fn note(places: &str, files: usize, options: String) -> Outcome {
        let places: Vec<String> = parsed("places", places)?;
        Ok(to_json(&crate::Unloaded::note(&places, files, &read_options(Some(options))?)))
    }
}
