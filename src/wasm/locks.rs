use wasm_bindgen::prelude::*;

use super::{Outcome, from_json, to_json};
use crate::{Markers, MergeOutcome};

#[wasm_bindgen(js_name = mergeLocks, unchecked_return_type = "[string, string | null]")]
pub fn merge_locks(base: &[u8], ours: &[u8], theirs: &[u8], options: Option<String>) -> Outcome<JsValue> {
    Ok(with_text(crate::merge_locks(base, ours, theirs, &from_json(options)?)))
}

#[wasm_bindgen(js_name = mergeConflictedLock, unchecked_return_type = "[string, string | null]")]
pub fn merge_conflicted_lock(marked: &[u8], options: Option<String>) -> Outcome<JsValue> {
    Ok(with_text(crate::merge_conflicted_lock(marked, &from_json(options)?)))
}

/// The text goes beside the JSON, since escaping and parsing it would cost as much as the merge.
fn with_text(outcome: MergeOutcome) -> JsValue {
    let text = outcome.text.as_deref().map_or(JsValue::NULL, JsValue::from_str);
    js_sys::Array::of2(&to_json(&outcome).into(), &text).into()
}

#[wasm_bindgen(js_name = markersIn, unchecked_return_type = r#""git" | "capsift" | undefined"#)]
pub fn markers_in(text: &[u8]) -> Option<String> {
    crate::markers_in(text).map(|markers| if markers == Markers::Git { "git" } else { "capsift" }.into())
}

#[wasm_bindgen(js_name = haveSameSides)]
pub fn have_same_sides(a: &[u8], b: &[u8]) -> bool {
    crate::have_same_sides(a, b)
}

#[wasm_bindgen(js_name = lockFileNames)]
pub fn lock_file_names() -> String {
    to_json(&crate::lock_file_names())
}

#[wasm_bindgen]
pub struct HubComparison(crate::Outdated);

#[wasm_bindgen]
impl HubComparison {
    #[wasm_bindgen(constructor)]
    pub fn new(lock: &[u8]) -> Self {
        Self(crate::Outdated::of_lock(lock))
    }

    pub fn compare(&mut self, alias: &str, index: &[u8]) {
        self.0.compare(alias, index);
    }

    pub fn result(&self) -> String {
        to_json(&self.0)
    }
}
