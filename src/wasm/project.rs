use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::memory::make_room;
use super::{Outcome, read_options, to_json};
use crate::check::bundle;
use crate::{Options, Origin};

#[wasm_bindgen]
#[derive(Default)]
pub struct Project(pub(super) crate::Project, LastOptions);

/// Nearly every file of a walk has the options of the one before it.
#[derive(Default)]
struct LastOptions {
    json: Option<String>,
    options: Options,
}

impl LastOptions {
    fn read(&mut self, json: Option<String>) -> Outcome<&Options> {
        if json != self.json {
            *self = Self { options: read_options(json.clone())?, json };
        }
        Ok(&self.options)
    }
}

#[wasm_bindgen]
impl Project {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn wants(path: &str) -> bool {
        crate::Project::wants(path)
    }

    pub fn add(&mut self, path: &str, source: &[u8], options: Option<String>, is_named: bool) -> Outcome<()> {
        make_room();
        self.0.add(path, source, self.1.read(options)?, if is_named { Origin::Named } else { Origin::Found });
        Ok(())
    }

    pub fn source(&self, path: &str) -> Option<Uint8Array> {
        self.0.source(path).map(Uint8Array::from)
    }

    #[wasm_bindgen(js_name = addUnreadable)]
    pub fn add_unreadable(&mut self, path: &str, cause: &str) {
        self.0.add_unreadable(path, cause);
    }

    #[wasm_bindgen(js_name = addNotEntered)]
    pub fn add_not_entered(&mut self, path: &str, description: &str, options: Option<String>) -> Outcome<()> {
        self.0.add_not_entered(path, description, &read_options(options)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = addOverfull)]
    pub fn add_overfull(&mut self, path: &str, options: Option<String>) -> Outcome<()> {
        self.0.add_overfull(path, &read_options(options)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = addLink)]
    pub fn add_link(&mut self, path: &str, real: &str, leaves_the_walk: bool) {
        self.0.add_link(path, real, leaves_the_walk);
    }

    #[wasm_bindgen(js_name = addSymlink)]
    pub fn add_symlink(
        &mut self,
        path: &str,
        target: &str,
        fault: Option<String>,
        options: Option<String>,
    ) -> Outcome<()> {
        self.0.add_symlink(path, target, fault, &read_options(options)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = supplyFile)]
    pub fn supply_file(&mut self, path: &str, source: Option<Box<[u8]>>, is_executable: Option<bool>) {
        self.0.supply_file(path, source.as_deref(), is_executable);
    }

    #[wasm_bindgen(js_name = supplyIgnored)]
    pub fn supply_ignored(&mut self, path: &str) {
        self.0.supply_ignored(path);
    }

    #[wasm_bindgen(js_name = supplyFolder)]
    pub fn supply_folder(&mut self, path: &str) {
        self.0.supply_folder(path);
    }

    #[wasm_bindgen(js_name = supplyName)]
    pub fn supply_name(&mut self, path: &str, is_folder: bool, is_link: bool) {
        self.0.supply_name(path, is_folder, is_link);
    }

    pub fn fix(&self, source: &[u8], options: Option<String>) -> Outcome {
        Ok(to_json(&self.0.fix(source, &read_options(options)?)))
    }

    #[wasm_bindgen(js_name = verifySkills)]
    pub fn verify_skills(&self, lock: &[u8], path: &str, home: &str) -> String {
        to_json(&crate::verify_skills(lock, path, home, &self.0))
    }

    pub fn questions(&mut self) -> String {
        make_room();
        to_json(&self.0.questions())
    }

    pub fn check(&self) -> String {
        make_room();
        to_json(&self.0.check())
    }
}

#[wasm_bindgen(js_name = isDefinition)]
pub fn is_definition(name: &str) -> bool {
    bundle::is_definition(name)
}

#[wasm_bindgen(js_name = pluginManifests)]
pub fn plugin_manifests() -> String {
    to_json(&crate::hosts::plugin::MANIFESTS)
}

#[wasm_bindgen(js_name = hostDepth)]
pub fn host_depth(path: &str) -> usize {
    bundle::host_depth(path)
}

#[wasm_bindgen(js_name = isVendored)]
pub fn is_vendored(path: &str) -> bool {
    bundle::is_vendored(path)
}

/// A path as the questions of a project have it.
#[wasm_bindgen(js_name = tidyPath)]
pub fn tidy_path(path: &str) -> String {
    crate::base::paths::tidy(path).into()
}

#[wasm_bindgen(js_name = maxBundleFiles)]
pub fn max_bundle_files() -> usize {
    crate::limits::MAX_BUNDLE_FILES
}
