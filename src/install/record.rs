//! What capsift has written in a project, which is how it tells its own files from the user's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Places;
use crate::base::paths::Hazard::{Absolute, GoesUp, Untidy};
use crate::base::paths::hazard;

/// For each path, the hashes that are ours, with spaces between. While an install runs, that is the old one and the new.
pub type Hashes = BTreeMap<String, String>;

#[derive(Serialize, Deserialize, Clone, Default, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    installed_version: u32,
    /// Names the engine and the rules under which `files` passed the audit, so that it need not be repeated.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub audited_with: String,
    /// What the lock has.
    pub files: Hashes,
    /// What a broker gave.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sifted: Hashes,
}

impl Record {
    /// The file may have come with a clone, so it is believed only about the folders that installs use.
    pub fn read(source: &[u8], places: &Places) -> Self {
        let text = String::from_utf8_lossy(source);
        let mut record: Self =
            serde_json::from_str(text.trim_start_matches(crate::base::text::BOM)).unwrap_or_default();
        record.keep_within(places);
        record
    }

    pub fn keep_within(&mut self, places: &Places) {
        let is_unsafe =
            |path: &str| path.contains('\\') || matches!(hazard(path), Some(Absolute | GoesUp | Untidy));
        for hashes in [&mut self.files, &mut self.sifted] {
            hashes.retain(|path, _| places.folder_of(path).is_some() && !is_unsafe(path));
        }
    }

    pub fn into_text(self) -> String {
        serde_json::to_string_pretty(&Self { installed_version: 1, ..self }).expect("a record is plain data")
            + "\n"
    }
}

pub fn has(hashes: &Hashes, path: &str, sha256: &str) -> bool {
    !sha256.is_empty() && hashes.get(path).is_some_and(|own| own.contains(sha256))
}
