//! Hover, completion and the uses of names, for a file among those of a project.

use wasm_bindgen::prelude::*;

use super::project::Project;
use super::{Outcome, read_options, to_json};
use crate::{Position, assist};

#[wasm_bindgen]
impl Project {
    pub fn hover(&self, source: &[u8], line: u32, character: u32, options: Option<String>) -> Outcome {
        Ok(to_json(&assist::hover(source, Position { line, character }, &read_options(options)?, &self.0)))
    }

    #[wasm_bindgen(js_name = findUses)]
    pub fn find_uses(&self, source: &[u8], line: u32, character: u32, options: Option<String>) -> Outcome {
        Ok(to_json(&assist::find_uses(
            source,
            Position { line, character },
            &read_options(options)?,
            &self.0,
        )))
    }

    pub fn rename(
        &self,
        source: &[u8],
        line: u32,
        character: u32,
        options: Option<String>,
        name: &str,
    ) -> Outcome {
        Ok(to_json(&assist::rename(
            source,
            Position { line, character },
            name,
            &read_options(options)?,
            &self.0,
        )))
    }

    pub fn complete(&self, source: &[u8], line: u32, character: u32, options: Option<String>) -> Outcome {
        Ok(to_json(&assist::complete(source, Position { line, character }, &read_options(options)?, &self.0)))
    }
}
