//! What may be published: which files of a folder are left out, and what in the others stops a release.

use std::collections::BTreeSet;

use serde::Serialize;

use super::safety::SECRET_RULES;
use super::{Options, Report, Run};
use crate::base::diagnostics::{Findings, Level, Severity};
use crate::base::paths::{ancestors, file_name, holds_credentials, is_litter, tidy};
use crate::base::source;
use crate::base::text::span_of;
use crate::check::codes::publish as codes;
use crate::formats::capability;
use crate::syntax::document::Node;
use crate::syntax::json;

/// What `capsift init` writes where only the author knows the answer.
pub const PLACEHOLDERS: [(&str, &str); 6] = [
    ("description", "Say what this skill does, and when a model should use it."),
    ("steps", "Write the steps here. Put longer material in files beside this one, and link to them."),
    ("summary", "Say what this capability gives an agent."),
    ("license", "LicenseRef-choose-a-licence"),
    ("purpose", "Say what this plugin is for."),
    ("author", "Your name"),
];

/// Why a file or a folder is not shared with others. `is_ignored` is whether git ignores it and does not track it.
pub fn why_left_out(path: &str, is_ignored: bool) -> Option<&'static str> {
    let by_name = |name: &str| match name {
        "__pycache__" => Some("it is Python's cache"),
        _ if is_litter(name) => Some("a file manager wrote it"),
        _ => holds_credentials(name).then_some("such a file holds credentials"),
    };
    path.split('/').find_map(by_name).or(is_ignored.then_some("git ignores it"))
}

/// The paths that a manifest speaks of, with the folders on the way to them.
#[derive(Serialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ManifestPaths {
    /// Those in `files`.
    #[cfg_attr(target_family = "wasm", tsify(type = "string[]"))]
    pub listed: BTreeSet<String>,
    /// Those that it cannot work without, such as the program of a tool. As npm does with a package's `main`, they
    /// are published though git ignores them.
    #[cfg_attr(target_family = "wasm", tsify(type = "string[]"))]
    pub needed: BTreeSet<String>,
}

pub fn manifest_paths(manifest: &[u8]) -> ManifestPaths {
    let with_folders = |paths: Vec<String>| -> BTreeSet<String> {
        paths.iter().flat_map(|path| ancestors(path).chain([&**path])).map(String::from).collect()
    };
    let read = |root: Node| ManifestPaths {
        listed: with_folders(
            root.each("files").filter_map(|file| Some(tidy(file.str("path")?).into())).collect(),
        ),
        needed: with_folders(
            [capability::referenced_paths(root), capability::UNLISTED.map(String::from).into()].concat(),
        ),
    };
    json::peek(manifest, read).unwrap_or_default()
}

/// The errors that keep one file from being published. A secret is one, unless `options` lower its rule.
pub fn audit(path: &str, bytes: &[u8], options: &Options) -> Report {
    let mut options = Options { rules: options.rules.clone(), ..Options::default() };
    for rule in SECRET_RULES {
        options.rules.entry(rule.code.into()).or_insert(Level::Error);
    }
    let text = source::shown(bytes);
    let rest = Run::new(&options).report_in(&text, |out| check_placeholders(path, &text, out));
    let Report { kind, mut diagnostics, .. } = super::audit::audit(path, bytes, &options.rules).with(&rest);
    diagnostics.retain(|found| found.severity == Severity::Error);
    Report::new(kind, diagnostics)
}

fn check_placeholders(path: &str, text: &str, out: &mut Findings) {
    let written_by_init: &[&str] = match file_name(path) {
        "SKILL.md" => &["description", "steps"],
        capability::FILE_NAME => &["summary", "license"],
        "plugin.json" => &["purpose", "author"],
        _ => &[],
    };
    for (name, placeholder) in PLACEHOLDERS.iter().filter(|(name, _)| written_by_init.contains(name)) {
        let Some(found) = text.matches(placeholder).next() else { continue };
        let (message, help) = match *name {
            "license" => {
                ("No licence has been chosen", "Name one by its SPDX id, such as \"MIT\" or \"Apache-2.0\".")
            }
            _ => ("This is still the text that \"capsift init\" wrote", "Write your own."),
        };
        out.add(codes::PLACEHOLDER.at(span_of(found, text), message).help(help));
    }
}
