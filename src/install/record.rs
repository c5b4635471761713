//! What capsift has written in a project, which is how it tells its own files from the user's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Places;
use crate::base::paths::Hazard::{Absolute, GoesUp, Untidy};
use crate::base::paths::hazard;
use crate::base::text::BOM;

/// For each path, the hashes that are ours, with spaces between. While an install runs, that is the old one and the new.
pub type Hashes = BTreeMap<String, String>;

/// What the lock has put in this clone.
#[derive(Serialize, Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    installed_version: u32,
    /// Names the engine and the rules under which `files` passed the audit, so that it need not be repeated.
    pub audited_with: String,
    pub files: Hashes,
}

impl Record {
    pub fn read(source: &[u8], places: &Places) -> Self {
        let text = String::from_utf8_lossy(source);
        let record: Self = serde_json::from_str(text.trim_start_matches(BOM)).unwrap_or_default();
        Self { files: within(record.files, places), ..record }
    }

    pub fn text(files: Hashes, audited_with: String) -> String {
        let record = Self { installed_version: 1, audited_with, files };
        serde_json::to_string_pretty(&record).expect("a record is plain data") + "\n"
    }
}

/// What brokers gave, a line for each hash as `sha256sum` writes them. No lock has those files, so this list is
/// committed in its place, and lines let git merge it.
pub fn read_sifted(source: &[u8], places: &Places) -> Hashes {
    let mut files = Hashes::new();
    for (sha256, path) in String::from_utf8_lossy(source).lines().filter_map(|line| line.split_once("  ")) {
        add(&mut files, path, sha256.trim_start_matches(BOM));
    }
    within(files, places)
}

pub fn sifted_text(files: &Hashes) -> String {
    files
        .iter()
        .flat_map(|(path, own)| own.split(' ').map(move |sha256| format!("{sha256}  {path}\n")))
        .collect()
}

/// A record may have come with a clone, so it is believed only about the folders that installs use.
pub fn within(mut files: Hashes, places: &Places) -> Hashes {
    let is_unsafe =
        |path: &str| path.contains('\\') || matches!(hazard(path), Some(Absolute | GoesUp | Untidy));
    files.retain(|path, _| places.folder_of(path).is_some() && !is_unsafe(path));
    files
}

pub fn add(files: &mut Hashes, path: &str, sha256: &str) {
    let own = files.entry(path.into()).or_default();
    if !own.contains(sha256) {
        *own = format!("{own} {sha256}").trim_start().into();
    }
}

pub fn has(hashes: &Hashes, path: &str, sha256: &str) -> bool {
    !sha256.is_empty() && hashes.get(path).is_some_and(|own| own.contains(sha256))
}
