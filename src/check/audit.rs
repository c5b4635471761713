//! The audit: what makes one file of a package unsafe. Every install and every release passes it.

use std::collections::BTreeMap;

use super::{Options, Project, Report, Run, reference, safety};
use crate::base::diagnostics::{Category, Diagnostic, Level, Severity};
use crate::base::paths::file_name;
use crate::formats::Origin;

/// The errors and warnings of safety. `path` is the file's in its package, and `rules` are the project's own.
pub fn audit(path: &str, bytes: &[u8], rules: &BTreeMap<String, Level>) -> Report {
    let options = Options { rules: rules.clone(), ..Options::default() };
    let run = Run { path, origin: Origin::Found, ..Run::new(&options) };
    let mut report = run.companion(bytes);
    // Only its format shows what a file hides in escapes, or which of its values is a secret.
    if Project::wants(file_name(path)) {
        report = run.report(bytes).with(&report);
        safety::drop_echoes(&mut report.diagnostics);
    }
    report.withhold_fixes();
    Report::new(report.kind, report.diagnostics.into_iter().filter(is_unsafe).collect())
}

pub fn is_unsafe(found: &Diagnostic) -> bool {
    found.severity != Severity::Info && reference::category_of(&found.code) == Some(Category::Safety)
}
