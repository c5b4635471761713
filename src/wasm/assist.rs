//! Hover and completion, for a file among those of a project.

use wasm_bindgen::prelude::*;

use super::project::Project;
use super::{Outcome, read_options, to_json};
use crate::{Position, assist};

#[wasm_bindgen]
impl Project {
    pub fn hover(&self, source: &[u8], line: u32, character: u32, options: Option<String>) -> Outcome {
        Ok(to_json(&assist::hover(source, Position { line, character }, &read_options(options)?, &self.0)))
    }

    pub fn complete(&self, source: &[u8], line: u32, character: u32, options: Option<String>) -> Outcome {
        Ok(to_json(&assist::complete(source, Position { line, character }, &read_options(options)?, &self.0)))
    }
}
