use js_sys::{Error, Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::{Outcome, from_json, parsed, to_json};
use crate::SkillHost;
use crate::agent::{self, FoundFile};

#[wasm_bindgen]
pub struct SkillSet {
    host: SkillHost,
    set: agent::SkillSet,
}

#[wasm_bindgen]
impl SkillSet {
    /// `host` is JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(host: &str) -> Outcome<Self> {
        let host = parsed("host", host)?;
        Ok(Self { host, set: agent::SkillSet::new(host) })
    }

    #[wasm_bindgen(js_name = homeVariable)]
    pub fn home_variable(&self) -> Option<String> {
        self.host.home_variable().map(String::from)
    }

    #[wasm_bindgen(js_name = ignoreFiles)]
    pub fn ignore_files(&self) -> String {
        to_json(&self.host.ignore_files())
    }

    pub fn search(&self, machine: &str) -> Outcome {
        Ok(to_json(&self.host.search(&parsed("machine", machine)?)))
    }

    #[wasm_bindgen(js_name = isPassedBy)]
    pub fn is_passed_by(name: &str) -> bool {
        crate::base::paths::is_left_by_use(name)
    }

    #[wasm_bindgen(js_name = isPrivate)]
    pub fn is_private(path: &str) -> bool {
        agent::is_private(path)
    }

    #[wasm_bindgen(js_name = addFolder)]
    pub fn add_folder(
        &mut self,
        folder: &str,
        files: &str,
        #[wasm_bindgen(unchecked_param_type = "(at: number) => Uint8Array | string")] read: &Function,
    ) -> Outcome<()> {
        let files: Vec<FoundFile> = parsed("files", files)?;
        let read = |at: usize| {
            let answer = read.call1(&JsValue::NULL, &at.into()).map_err(|_| String::new())?;
            answer.as_string().map_or_else(|| Ok(answer.unchecked_ref::<Uint8Array>().to_vec()), Err)
        };
        self.set.add_folder(&parsed("folder", folder)?, &files, &read);
        Ok(())
    }

    #[wasm_bindgen(js_name = addUnreadable)]
    pub fn add_unreadable(&mut self, path: &str, cause: &str) {
        self.set.add_unreadable(path, cause);
    }

    #[wasm_bindgen(js_name = addUnsearched)]
    pub fn add_unsearched(&mut self, path: &str, sort: &str) {
        self.set.add_unsearched(path, sort);
    }

    pub fn list(&self) -> String {
        to_json(&self.set.list())
    }

    pub fn problems(&self) -> String {
        to_json(&self.set.problems)
    }

    pub fn prompt(&self, options: Option<String>) -> Outcome {
        Ok(to_json(&self.set.prompt(&from_json(options)?)?))
    }

    pub fn tool(&self) -> String {
        to_json(&self.set.tool())
    }

    pub fn passages(&self) -> String {
        self.set.passages()
    }

    #[wasm_bindgen(js_name = setVectors)]
    pub fn set_vectors(&mut self, vectors: Vec<f32>) -> Outcome<()> {
        Ok(self.set.set_vectors(vectors)?)
    }

    #[wasm_bindgen(js_name = rankedPart)]
    pub fn ranked_part(request: &str) -> String {
        agent::ranked_part(request)
    }

    pub fn pick(&self, request: &str, vector: Vec<f32>) -> Outcome {
        Ok(to_json(&self.set.pick(request, vector)?))
    }

    pub fn body(&self, name: &str) -> Outcome {
        self.set.body(name).map(String::from).map_err(refusal)
    }

    #[wasm_bindgen(js_name = placeOf)]
    pub fn place_of(&self, name: &str, file: &str) -> Outcome {
        self.set.place_of(name, file).map_err(refusal)
    }

    #[wasm_bindgen(js_name = textOf)]
    pub fn text_of(file: &str, content: &[u8]) -> Outcome {
        agent::SkillSet::text_of(file, content).map_err(refusal)
    }

    #[wasm_bindgen(js_name = whyUnread)]
    pub fn why_unread(&self, name: &str, file: &str, cause: &str) -> String {
        self.set.why_unread(name, file, cause)
    }
}

fn refusal(message: String) -> JsValue {
    Error::new(&message).into()
}
