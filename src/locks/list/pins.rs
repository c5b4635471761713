//! What the locks of a project say about each skill, by the name of its folder.

use std::collections::BTreeMap;

use super::{SkillFile, SkillState};
use crate::base::paths::{file_name, join, tidy};
use crate::base::secrets::without_credentials;
use crate::formats::capability::{FILE_NAME, Manifest, sha256};
use crate::formats::capability_lock::Lock;
use crate::formats::vercel_lock::{folder_name, hash};
use crate::hosts::paths::CAPABILITIES_FOLDER;
use crate::syntax::document::Node;
use crate::syntax::json;

pub struct Pin {
    pub source: String,
    content: Content,
}

enum Content {
    /// The SHA-256 of each path.
    Files(BTreeMap<String, String>),
    /// The one hash that a skills-lock.json has, if it has any.
    Folder(Option<String>),
}

#[derive(Default)]
pub struct Pins {
    pub skills: BTreeMap<String, Pin>,
    /// The version and the hash of each locked capability whose manifest has not been seen.
    pub awaited: BTreeMap<String, (String, String)>,
}

impl Pins {
    /// Where both locks have a skill, ours counts.
    pub fn of(lock: &[u8], skills_lock: &[u8]) -> Self {
        let mut pins = Self::default();
        json::peek(skills_lock, |root| {
            for entry in root.each("skills") {
                let source = without_credentials(entry.str("source").unwrap_or_default());
                let content = Content::Folder(entry.str("computedHash").map(String::from));
                pins.skills.insert(folder_name(entry.key().unwrap_or_default()), Pin { source, content });
            }
        });
        if let Some(lock) = json::peek(lock, Lock::of) {
            for (name, pin) in lock.skills {
                let source = format!("{}#{}", without_credentials(&pin.git), pin.commit);
                pins.skills.insert(name, Pin { source, content: Content::Files(pin.files) });
            }
            pins.awaited =
                lock.capabilities.into_iter().map(|(id, pin)| (id, (pin.version, pin.sha256))).collect();
        }
        pins
    }

    pub fn manifest_paths(&self) -> Vec<String> {
        self.awaited.keys().map(|id| format!("{CAPABILITIES_FOLDER}/{id}/{FILE_NAME}")).collect()
    }

    /// A manifest that is not the locked one is passed by.
    pub fn add_manifest(&mut self, root: Node) {
        let manifest = Manifest::of(root);
        if self.awaited.get(manifest.id).map(|(_, sha256)| sha256) != sha256(root).as_ref() {
            return;
        }
        self.awaited.remove(manifest.id);
        for folder in manifest.skills.iter().map(|folder| tidy(folder)) {
            let prefix = join(&folder, "");
            let file = |entry: Node| {
                Some((
                    tidy(entry.str("path")?).strip_prefix(&prefix)?.to_owned(),
                    entry.str("sha256")?.to_owned(),
                ))
            };
            let content = Content::Files(root.each("files").filter_map(file).collect());
            let name = file_name(if folder.is_empty() { manifest.id } else { &folder });
            self.skills.insert(
                name.into(),
                Pin { source: format!("{}@{}", manifest.id, manifest.version), content },
            );
        }
    }
}

impl Pin {
    pub fn judge(&self, files: &[SkillFile]) -> SkillState {
        match &self.content {
            Content::Files(pinned) => {
                let is_pinned = |file: &&SkillFile| pinned.get(&file.path) == Some(&file.sha256);
                let has_all = files.iter().filter(is_pinned).count() == pinned.len();
                let has_more = files.iter().any(|file| !is_pinned(&file) && !file.is_generated());
                if has_all && !has_more { SkillState::Locked } else { SkillState::Edited }
            }
            Content::Folder(pinned) => {
                let own = files.iter().filter(|file| !file.is_generated());
                let own = own
                    .map(|file| hash::File { path: (&file.path).into(), id: "", bytes: &file.bytes })
                    .collect();
                match pinned.as_ref().and_then(|pinned| hash::Hasher::default().compare(own, pinned)) {
                    Some(_) => SkillState::Locked,
                    None => SkillState::Unverified,
                }
            }
        }
    }
}
