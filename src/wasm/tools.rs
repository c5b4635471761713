//! The boundary of the second module, `capsift/tools`. With the feature `tools` it takes the place of the rest.

mod panic;

use wasm_bindgen::prelude::*;

use crate::Diagnostic;
use crate::guard::{self, Effort, Side, Written};

#[wasm_bindgen(start)]
fn start() {
    panic::set_hook();
}

/// A host need not pass more than one unit beyond this to get the refusal.
#[wasm_bindgen(js_name = maxDocumentBytes)]
pub fn max_document_bytes() -> usize {
    crate::limits::MAX_DOCUMENT_BYTES
}

#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> usize {
    core::arch::wasm32::memory_size::<0>() << 16
}

/// A text comes with a flag that is false if it is no JSON, but the cause why a value could not be written as that.
/// `attempt` counts the times that the call was stopped. A result is the diagnostics as JSON, if there are any.
#[wasm_bindgen]
pub struct Guard(guard::Guard);

#[wasm_bindgen]
impl Guard {
    #[wasm_bindgen(constructor)]
    pub fn new(asserts_formats: bool, compiles_ahead: bool) -> Self {
        Self(guard::Guard::new(asserts_formats, compiles_ahead))
    }

    pub fn add(
        &mut self,
        name: Option<String>,
        input: Option<String>,
        input_is_json: bool,
        output: Option<String>,
        output_is_json: bool,
    ) {
        let written =
            |text: Option<String>, is_json| text.map(|text| if is_json { Ok(text) } else { Err(text) });
        self.0.add(name, written(input, input_is_json), written(output, output_is_json));
    }

    pub fn problems(&self, position: usize, attempt: u8) -> Option<String> {
        to_json(&self.0.problems(position, effort(attempt)))
    }

    pub fn check(
        &self,
        name: &str,
        is_output: bool,
        text: &str,
        is_json: bool,
        attempt: u8,
    ) -> Option<String> {
        let side = if is_output { Side::Output } else { Side::Input };
        let json: Written<&str> = if is_json { Ok(text) } else { Err(text.into()) };
        to_json(&self.0.check(name, side, json, effort(attempt)))
    }
}

fn effort(attempt: u8) -> Effort {
    match attempt {
        0 => Effort::EveryMistake,
        1 => Effort::FirstMistake,
        _ => Effort::None,
    }
}

fn to_json(diagnostics: &[Diagnostic]) -> Option<String> {
    (!diagnostics.is_empty()).then(|| serde_json::to_string(diagnostics).expect("results are plain data"))
}
