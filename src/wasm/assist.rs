//! Hover, completion, links and the uses of names, for a file among those of a project.

use wasm_bindgen::prelude::*;

use super::project::Project;
use super::{Outcome, read_options, to_json};
use crate::base::paths;
use crate::formats::rasa_model::locate;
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

    #[wasm_bindgen(js_name = findLinks)]
    pub fn find_links(&self, source: &[u8], options: Option<String>) -> Outcome {
        Ok(to_json(&assist::find_links(source, &read_options(options)?, &self.0)))
    }

    #[wasm_bindgen(js_name = completePath)]
    pub fn complete_path(
        &self,
        source: &[u8],
        line: u32,
        character: u32,
        options: Option<String>,
    ) -> Outcome {
        let position = Position { line, character };
        Ok(to_json(&assist::complete_path(source, position, &read_options(options)?, &self.0)))
    }

    /// Only what the calls above have wanted to know, which is quicker to tell than all `questions`.
    #[wasm_bindgen(js_name = openQuestions)]
    pub fn open_questions(&mut self) -> String {
        to_json(&self.0.open_questions())
    }

    /// Whether it knows of something at this path.
    pub fn has(&self, path: &str) -> bool {
        self.0.bundle().has("", &paths::tidy(path))
    }

    pub fn forget(&mut self, path: &str) {
        self.0.forget(path);
    }

    /// The root of the Rasa project that a file at this path would be a part of.
    #[wasm_bindgen(js_name = rasaRootOf)]
    pub fn rasa_root_of(path: &str) -> Option<String> {
        locate(&paths::tidy(path)).map(|(root, _)| root.into())
    }

    pub fn complete(&self, source: &[u8], line: u32, character: u32, options: Option<String>) -> Outcome {
        Ok(to_json(&assist::complete(source, Position { line, character }, &read_options(options)?, &self.0)))
    }
}
