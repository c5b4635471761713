//! What capsift has written in a project, which is how it tells its own files from the user's.

use std::collections::BTreeMap;

use super::Places;
use crate::base::paths::hazard;
use crate::base::text::json_string;
use crate::syntax::json;

/// For each path, the hashes that are ours, with spaces between. While an install runs, that is the old one and the new.
#[derive(Default)]
pub struct Record(BTreeMap<String, String>);

impl Record {
    /// The file may have come with a clone, so it is believed only about the folders that installs use.
    pub fn read(source: &[u8], places: &Places) -> Self {
        let files = json::peek(source, |root| {
            let files =
                root.each_text("files").filter_map(|(node, hashes)| Some((node.key()?, hashes.to_owned())));
            files
                .filter(|(path, _)| places.folder_of(path).is_some() && !is_unsafe(path))
                .map(|(path, hash)| (path.into(), hash))
                .collect()
        });
        Self(files.unwrap_or_default())
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn hashes(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(String::as_str)
    }

    pub fn has(&self, path: &str, sha256: &str) -> bool {
        !sha256.is_empty() && self.hashes(path).is_some_and(|hashes| hashes.contains(sha256))
    }
}

fn is_unsafe(path: &str) -> bool {
    use crate::base::paths::Hazard::{Absolute, GoesUp, Untidy};
    path.contains('\\') || matches!(hazard(path), Some(Absolute | GoesUp | Untidy))
}

/// The text of a record, a file at a time.
#[derive(Default)]
pub struct Writer(String);

impl Writer {
    pub fn add(&mut self, path: &str, hashes: &str) {
        let comma = if self.0.is_empty() { "" } else { "," };
        self.0.extend([comma, "\n    ", &json_string(path), ": ", &json_string(hashes)]);
    }

    pub fn finish(self) -> String {
        ["{\n  \"installedVersion\": 1,\n  \"files\": {", &self.0, "\n  }\n}\n"].concat()
    }
}
