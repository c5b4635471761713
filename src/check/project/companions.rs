//! The files beside a skill or a manifest. They are of no format, but a model may read or run any of them.

use std::collections::{BTreeMap, BTreeSet};

use super::{FileReport, Origin};
use crate::base::index::sort_by_number;
use crate::base::paths::{ancestors, file_name, is_markdown, parent};
use crate::check::Report;
use crate::check::bundle::is_definition;
use crate::formats::Kind;

/// No skill names more files than this, and each is a question to the host.
const MOST_MENTIONS: usize = 1000;

/// The files that the text of the skill at `path` names, of those that a walk of its folder would not come across.
pub fn mentions(text: &str, path: &str, origin: Origin) -> Vec<String> {
    if origin == Origin::Found && !text.contains("../") {
        return Vec::new();
    }
    let words = text.split(|c: char| c.is_whitespace() || "()[]<>\"'`*#,;|".contains(c));
    let is_wanted = |word: &&str| match word.starts_with("../") {
        true => is_markdown(word),
        false => origin == Origin::Named && file_name(word).contains('.') && !word.contains([':', '\\']),
    };
    let names: BTreeSet<&str> =
        words.map(|word| word.trim_end_matches(['.', ':'])).filter(is_wanted).collect();
    let paths = names.into_iter().filter_map(|name| crate::base::paths::follow(parent(path), name));
    paths.filter(|mentioned| mentioned != path).take(MOST_MENTIONS).collect()
}

/// Adds what the safety pass found in each file that is in a bundle, or that a skill or the user names.
pub fn report(
    companions: &BTreeMap<String, FileReport>,
    mentioned: &BTreeSet<&str>,
    reports: &mut BTreeMap<String, FileReport>,
) {
    let defines_a_bundle = |(key, file): &(&String, &FileReport)| {
        is_definition(file_name(key))
            && matches!(file.report.kind, Some(Kind::AgentSkill | Kind::RasaSkill | Kind::Capability))
    };
    let bundles: BTreeSet<String> =
        reports.iter().filter(defines_a_bundle).map(|(key, _)| parent(key).into()).collect();
    for (key, companion) in companions {
        if mentioned.contains(key.as_str()) || ancestors(key).any(|folder| bundles.contains(folder)) {
            let own = reports.entry(key.clone()).or_insert_with(|| companion.clone());
            own.report = combined(&own.report, &companion.report);
        }
    }
}

fn combined(own: &Report, other: &Report) -> Report {
    let mut diagnostics = own.diagnostics.clone();
    let is_new = |found: &&crate::base::diagnostics::Diagnostic| {
        !own.diagnostics.iter().any(|seen| seen.code == found.code && seen.range == found.range)
    };
    diagnostics.extend(other.diagnostics.iter().filter(is_new).cloned());
    if diagnostics.len() > own.diagnostics.len() {
        sort_by_number(&mut diagnostics, |found| found.range.unwrap_or_default().start.rank());
    }
    Report::new(own.kind, diagnostics)
}
