//! The files beside a skill or a manifest. They are of no format, but a model may read or run any of them.

use std::collections::{BTreeMap, BTreeSet};

use super::{FileReport, Origin, Project, is_sure};
use crate::base::diagnostics::Severity;
use crate::base::paths::{ancestors, file_name, is_markdown, parent};
use crate::check::bundle::is_definition;
use crate::check::{Options, Run};
use crate::formats::Kind;
use crate::formats::codes::instructions::HOME_PATH;
use crate::hosts::paths::{ends_with, kind_in_settings};
use crate::hosts::plugin::MANIFESTS;

/// No skill names more files than this, and each is a question to the host.
const MOST_MENTIONS: usize = 1000;

/// The files that the text of the skill at `path` names, of those that a walk of its folder would not come across.
pub fn mentions(text: &str, path: &str, origin: Origin) -> Vec<String> {
    if origin == Origin::Found && memchr::memmem::find(text.as_bytes(), b"../").is_none() {
        return Vec::new();
    }
    let lines = text.lines().filter(|line| origin == Origin::Named || line.contains("../"));
    let words =
        lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || "()[]<>\"'`*#,;|".contains(c)));
    let is_wanted = |word: &&str| match word.starts_with("../") {
        true => is_markdown(word),
        false => origin == Origin::Named && file_name(word).contains('.') && !word.contains([':', '\\']),
    };
    let names: BTreeSet<&str> =
        words.map(|word| word.trim_end_matches(['.', ':'])).filter(is_wanted).collect();
    let paths = names.into_iter().filter_map(|name| crate::base::paths::follow(parent(path), name));
    paths.filter(|mentioned| mentioned != path).take(MOST_MENTIONS).collect()
}

/// What the safety pass finds in a file of no sure format, if anything.
pub fn check(key: &str, path: &str, source: &[u8], options: &Options) -> Option<FileReport> {
    let report = (!options.schema_only).then(|| Run { path: key, ..Run::new(options) }.companion(source))?;
    (!report.diagnostics.is_empty()).then(|| FileReport { path: path.into(), report })
}

/// Adds what the safety pass found in each file that is in a bundle or a plugin, or that a document or the user names.
pub fn report(project: &Project, mentioned: BTreeSet<String>, reports: &mut BTreeMap<String, FileReport>) {
    let defines_a_bundle = |(key, file): &(&String, &FileReport)| {
        is_definition(file_name(key))
            && matches!(file.report.kind, Some(Kind::AgentSkill | Kind::RasaSkill | Kind::Capability))
    };
    let bundles: BTreeSet<String> =
        reports.iter().filter(defines_a_bundle).map(|(key, _)| parent(key).into()).collect();
    let is_read = |key: &str| {
        mentioned.contains(key)
            || project.files.included().contains(key)
            || project.checked.get(key).is_some_and(|file| file.origin == Origin::Named)
            || kind_in_settings(key) == Some(Kind::Hooks)
            || ancestors(key).any(|folder| bundles.contains(folder))
    };
    let mut plugins = BTreeSet::new();
    for key in project.checked.keys() {
        let manifest = MANIFESTS.iter().find(|manifest| ends_with(key, manifest));
        plugins.extend(
            manifest.map(|manifest| key[..key.len() - manifest.len()].trim_end_matches('/').to_owned()),
        );
    }
    let counts = |key: &str| is_read(key) || ancestors(key).any(|folder| plugins.contains(folder));
    let unsure = project
        .waiting()
        .filter(|(key, _)| !reports.get(*key).is_some_and(|file| is_sure(&file.report)) && counts(key));
    let late: Vec<(&str, FileReport)> = unsure
        .filter_map(|(key, file)| {
            Some((key, check(key, &file.path, project.files.known_bytes(key)?, &file.options)?))
        })
        .collect();
    let early =
        project.companions.iter().map(|(key, report)| (key.as_str(), report)).filter(|(key, _)| counts(key));
    for (key, companion) in early.chain(late.iter().map(|(key, report)| (*key, report))) {
        let mut companion = companion.clone();
        // The rest of a plugin may be a whole repository, so only what is unsafe there is worth a line.
        if !is_read(key) {
            let diagnostics = &mut companion.report.diagnostics;
            diagnostics.retain(|found| found.severity != Severity::Info && found.code != HOME_PATH.code);
            if diagnostics.is_empty() {
                continue;
            }
        }
        match reports.get_mut(key) {
            Some(own) => own.report = own.report.with(&companion.report),
            None => _ = reports.insert(key.into(), companion),
        }
    }
}
