use wasm_bindgen::prelude::*;

use super::memory::make_room;
use super::{Outcome, from_json, misuse, parsed, to_json};
use crate::base::range;
use crate::formats::capability;
use crate::syntax::json;
use crate::{LockUpdate, SkillHost};

#[wasm_bindgen]
pub struct Installation(crate::Installation);

#[wasm_bindgen]
impl Installation {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: String, record: &[u8], sifted: &[u8]) -> Outcome<Self> {
        Ok(Self(crate::Installation::new(from_json(Some(settings))?, record, sifted)?))
    }

    /// Why it cannot be installed, if it cannot.
    pub fn add(&mut self, manifest: &[u8], is_gained: bool) -> Option<String> {
        make_room();
        self.0.add(manifest, is_gained).err()
    }

    #[wasm_bindgen(js_name = addReplaced)]
    pub fn add_replaced(&mut self, manifest: &[u8]) {
        self.0.add_replaced(manifest);
    }

    /// Why it cannot be installed, if it cannot.
    #[wasm_bindgen(js_name = addSkill)]
    pub fn add_skill(&mut self, name: &str, pin: &str, is_gained: bool) -> Outcome<Option<String>> {
        make_room();
        Ok(self.0.add_skill(name, &parsed("pin", pin)?, is_gained).err())
    }

    #[wasm_bindgen(js_name = addReplacedSkill)]
    pub fn add_replaced_skill(&mut self, name: &str, pin: &str) -> Outcome<()> {
        self.0.add_replaced_skill(name, &parsed("pin", pin)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = leaveAlone)]
    pub fn leave_alone(&mut self, name: &str) {
        self.0.leave_alone(name);
    }

    #[wasm_bindgen(js_name = auditReplaced)]
    pub fn audit_replaced(&mut self, name: &str, path: &str, bytes: &[u8]) {
        self.0.audit_replaced(name, path, bytes);
    }

    #[wasm_bindgen(js_name = addUnlocked)]
    pub fn add_unlocked(&mut self, id: &str, manifest: &[u8]) {
        self.0.add_unlocked(id, manifest);
    }

    pub fn folders(&self) -> String {
        to_json(&self.0.folders())
    }

    pub fn found(&mut self, path: &str, sha256: &str, is_executable: Option<bool>) -> bool {
        make_room();
        self.0.found(path, sha256, is_executable)
    }

    pub fn examine(&mut self, path: &str, bytes: &[u8]) {
        self.0.examine(path, bytes);
    }

    #[wasm_bindgen(js_name = finishSurvey)]
    pub fn finish_survey(&mut self) {
        self.0.finish_survey();
    }

    pub fn unaudited(&self) -> String {
        to_json(&self.0.unaudited())
    }

    pub fn audit(&mut self, capability: &str, path: &str, sha256: &str, bytes: &[u8]) {
        self.0.audit(capability, path, sha256, bytes);
    }

    pub fn plan(&self) -> String {
        to_json(&self.0.plan())
    }

    pub fn attributes(&self, folder: &str, old: &[u8]) -> Option<String> {
        self.0.attributes(folder, old)
    }
}

#[wasm_bindgen]
pub struct Delivery(crate::Delivery);

#[wasm_bindgen]
impl Delivery {
    #[wasm_bindgen(constructor)]
    pub fn new(writes: String, project: String, installation: &mut Installation) -> Outcome<Self> {
        Ok(Self(crate::Delivery::new(
            from_json(Some(writes))?,
            from_json(Some(project))?,
            &mut installation.0,
        )))
    }

    #[wasm_bindgen(js_name = addManifest)]
    pub fn add_manifest(&mut self, artifact: &str, manifest: &[u8]) {
        self.0.add_manifest(artifact, manifest);
    }

    pub fn judge(&self, installation: &Installation) -> String {
        to_json(&self.0.judge(&installation.0))
    }
}

/// What must be found out first. See [`LockUpdate`].
#[wasm_bindgen(js_name = planUpdate)]
pub fn plan_update(requirements: &str, lock: Option<String>, wishes: String) -> Outcome {
    Ok(to_json(&LockUpdate::new(requirements, lock.as_deref(), from_json(Some(wishes))?)?.request()))
}

/// `resolved` is the new lock if `is_solved`, and otherwise the explanation.
#[wasm_bindgen(js_name = settleUpdate)]
pub fn settle_update(
    requirements: &str,
    lock: Option<String>,
    wishes: String,
    resolved: &str,
    is_solved: bool,
    new_pins: Option<String>,
) -> Outcome {
    let update = LockUpdate::new(requirements, lock.as_deref(), from_json(Some(wishes))?)?;
    let new_pins = new_pins.map(|pins| parsed("pins", &pins)).transpose()?;
    Ok(to_json(&update.settle(if is_solved { Ok(resolved) } else { Err(resolved) }, new_pins.as_ref())))
}

/// The fewest folders that reach the hosts. Without a list, every folder that an install may have written.
#[wasm_bindgen(js_name = skillFolders)]
pub fn skill_folders(hosts: Option<String>) -> Outcome {
    let hosts: Option<Vec<SkillHost>> = hosts.map(|json| parsed("hosts", &json)).transpose()?;
    Ok(to_json(&hosts.map_or_else(crate::all_skill_folders, |hosts| crate::skill_folders(&hosts))))
}

/// `is_there` is asked about folders of the project.
#[wasm_bindgen(js_name = hostsPresent)]
pub fn hosts_present(
    #[wasm_bindgen(unchecked_param_type = "(folder: string) => boolean")] is_there: &js_sys::Function,
) -> String {
    to_json(&crate::hosts_present(|folder| {
        is_there.call1(&JsValue::NULL, &folder.into()) == Ok(JsValue::TRUE)
    }))
}

/// All the folders that a host can be given its skills in, with its own first.
#[wasm_bindgen(js_name = foldersOfHost)]
pub fn folders_of_host(host: &str) -> Outcome {
    let host: SkillHost = serde_json::from_value(host.into()).map_err(|error| misuse("host", &error))?;
    Ok(to_json(&host.profile().project_folders().collect::<Vec<_>>()))
}

/// The hash that a lock would have of a manifest.
#[wasm_bindgen(js_name = manifestHash)]
pub fn manifest_hash(manifest: &[u8]) -> Option<String> {
    json::peek(manifest, capability::sha256)?
}

/// The highest of some versions that is no prerelease.
#[wasm_bindgen(js_name = newestVersion)]
pub fn newest_version(versions: &str) -> Outcome<Option<String>> {
    Ok(range::newest(parsed("list", versions)?))
}
