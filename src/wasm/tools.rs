//! The boundary of the second module, `capsift/tools`. With the feature `tools` it takes the place of the rest.

mod memory;
mod panic;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::Diagnostic;
use crate::guard::{self, Call, Effort, Listing, Provider, Side, Written};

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
    pub fn new(asserts_formats: bool) -> Self {
        Self(guard::Guard::new(asserts_formats))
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

    #[wasm_bindgen(js_name = expectMore)]
    pub fn expect_more(&mut self) {
        self.0.expect_more();
    }

    /// Of the list as a whole.
    #[wasm_bindgen(js_name = reviewList)]
    pub fn review_list(&self, providers: &str) -> Option<String> {
        to_json(&[self.0.list_problems(), self.0.review_count(&parsed::<Vec<Provider>>(providers))].concat())
    }

    pub fn problems(&self, position: usize, listing: &str, attempt: u8) -> Option<String> {
        memory::make_room();
        to_json(&self.0.obstacles(position, &parsed(listing), effort(attempt)))
    }

    pub fn review(&self, position: usize, listing: &str, providers: &str, attempt: u8) -> Option<String> {
        memory::make_room();
        let (listing, providers): (Listing, Vec<Provider>) = (parsed(listing), parsed(providers));
        to_json(&self.0.review(position, &listing, &providers, effort(attempt)))
    }

    pub fn offer(&self, position: usize, listing: &str, request: &str, attempt: u8) -> String {
        memory::make_room();
        written(&self.0.offer(position, &parsed(listing), &parsed(request), effort(attempt)))
    }

    #[expect(clippy::too_many_arguments, reason = "an object would cost more than the check")]
    pub fn accept(
        &self,
        name: &str,
        text: &str,
        is_json: bool,
        is_cut_short: bool,
        is_strict: bool,
        may_repair: bool,
        attempt: u8,
    ) -> String {
        memory::make_room();
        let arguments = if is_json { Ok(text) } else { Err(text.into()) };
        written(
            &self.0.accept(Call { name, arguments, is_cut_short, is_strict, may_repair }, effort(attempt)),
        )
    }

    pub fn check(
        &self,
        name: &str,
        is_output: bool,
        text: &str,
        is_json: bool,
        attempt: u8,
    ) -> Option<String> {
        memory::make_room();
        let side = if is_output { Side::Output } else { Side::Input };
        let json: Written<&str> = if is_json { Ok(text) } else { Err(text.into()) };
        to_json(&self.0.check(name, side, json, effort(attempt)))
    }
}

/// Gives diagnostics the ranges that their pointers have in `text`.
#[wasm_bindgen]
pub fn locate(text: &str, diagnostics: &str) -> String {
    written(&guard::locate(text, parsed(diagnostics)))
}

fn effort(attempt: u8) -> Effort {
    match attempt {
        0 => Effort::EveryMistake,
        1 => Effort::FirstMistake,
        _ => Effort::None,
    }
}

fn to_json(diagnostics: &[Diagnostic]) -> Option<String> {
    (!diagnostics.is_empty()).then(|| written(&diagnostics))
}

fn written(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("results are plain data")
}

fn parsed<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the package has checked its arguments")
}
