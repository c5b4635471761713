use wasm_bindgen::prelude::*;

use super::{Outcome, read_report, to_json};
use crate::base::text::json_string;
use crate::syntax::json;

#[wasm_bindgen]
pub struct Baseline(crate::Baseline);

#[wasm_bindgen]
impl Baseline {
    /// Without a source it is empty.
    #[wasm_bindgen(constructor)]
    pub fn new(source: Option<Box<[u8]>>) -> Outcome<Self> {
        Ok(Self(source.map(|source| crate::Baseline::read(&source)).transpose()?.unwrap_or_default()))
    }

    pub fn text(&self) -> String {
        self.0.to_text()
    }

    pub fn forget(&mut self, folder: &str) -> usize {
        self.0.forget(folder)
    }

    pub fn accept(&mut self, path: &str, report: &str, source: &[u8]) -> Outcome<()> {
        self.0.accept(path, &read_report(report)?, source);
        Ok(())
    }

    pub fn hide(&mut self, path: &str, report: &str, source: &[u8]) -> Outcome {
        Ok(to_json(&self.0.hide(path, read_report(report)?, source)))
    }
}

/// The text of a configuration that names this baseline. One with no setting yet is written anew.
#[wasm_bindgen(js_name = withBaseline)]
pub fn with_baseline(config: &str, baseline: &str) -> String {
    let anew = || format!("{{\n  \"baseline\": {}\n}}\n", json_string(baseline));
    json::with_member(config, "baseline", &baseline).unwrap_or_else(anew)
}
