//! Many files at once, as a folder walk finds them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::diagnostics::Report;
use crate::options::Options;
use crate::validate::{self, Run};

/// How a file came to be checked.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Origin {
    /// The user asked for it, so it fails if it is not ours.
    Named,
    /// A walk came across it, so it is passed by if it is not ours.
    Found,
}

#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct FileReport {
    pub path: String,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ProjectReport {
    /// True if every file is valid.
    pub valid: bool,
    /// In the order of their paths. Files of no known kind have none.
    pub reports: Vec<FileReport>,
}

#[derive(Default)]
pub struct Project {
    reports: BTreeMap<String, Report>,
}

impl Project {
    /// Whether a walk should read the file at `path`.
    pub fn wants(path: &str) -> bool {
        path.ends_with(".json") && crate::paths::file_name(path) != crate::config::FILE_NAME
    }

    /// Adds or replaces a file. False if it is of no interest, so that the caller can drop it too.
    pub fn add(&mut self, path: &str, source: &[u8], options: &Options, origin: Origin) -> bool {
        if origin == Origin::Found && !Self::wants(path) {
            return false;
        }
        let report = Run { path, origin, ..Run::new(options) }.report(source);
        let is_of_interest = report.kind.is_some() || !report.diagnostics.is_empty();
        if is_of_interest {
            self.reports.insert(path.into(), report);
        }
        is_of_interest
    }

    pub fn add_unreadable(&mut self, path: &str, cause: &str) {
        self.reports.insert(path.into(), validate::unreadable(cause));
    }

    pub fn check(&self) -> ProjectReport {
        let reports: Vec<_> =
            self.reports.clone().into_iter().map(|(path, report)| FileReport { path, report }).collect();
        ProjectReport { valid: reports.iter().all(|file| file.report.valid), reports }
    }
}
