//! `capsift.config.json`, checked like any other file so that its mistakes have lines too.

use std::collections::BTreeMap;

use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use crate::base::diagnostics::{Category, Findings, Level, Place, Severities};
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::base::source;
use crate::base::text::BOM;
use crate::check::{Report, reference};
use crate::schema;
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;
use crate::syntax::json;

pub const FILE_NAME: &str = "capsift.config.json";

#[derive(Serialize, Deserialize, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    pub strict: bool,
    pub rules: BTreeMap<String, Level>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<ConfigOverride>,
    /// Patterns in the syntax of .gitignore.
    pub ignore: Vec<String>,
    pub rasa_version: Option<crate::formats::rasa_model::RasaVersion>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hosts: Vec<crate::hosts::SkillHost>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allow_keys: Vec<String>,
    /// From the folder of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
}

/// Rules for the files that some patterns match.
#[derive(Serialize, Deserialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ConfigOverride {
    pub files: Vec<String>,
    pub rules: BTreeMap<String, Level>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct ConfigResult {
    /// Null if the file has an error.
    pub config: Option<Config>,
    pub report: Report,
}

pub fn read_config(source: &[u8]) -> ConfigResult {
    let (text, undecodable) = source::decode(source);
    let arena = Bump::new();
    let mut out = Findings::new(Severities::DEFAULT, MAX_DIAGNOSTICS);
    let (json, fault) = json::read(&text, &arena, &mut out);
    match (undecodable.or(fault), json.document.root()) {
        (None, Some(root)) => {
            json.check_pitfalls(&mut out);
            Checker::new(&mut out).check(root, &compiled::CONFIG);
            root.each("overrides").chain([root]).for_each(|owner| check_codes(owner, &mut out));
        }
        (fault, _) => fault.into_iter().for_each(|fault| out.insist(fault)),
    }
    let report = Report::new(None, json.diagnostics(out));
    let config = report.valid.then(|| serde_json::from_str(text.trim_start_matches(BOM)).ok()).flatten();
    ConfigResult { config, report }
}

/// The configuration that came with a skill or a repository. It can neither hide files or findings, nor quieten a rule of safety.
pub fn read_guest_config(source: &[u8]) -> ConfigResult {
    let mut result = read_config(source);
    if let Some(config) = &mut result.config {
        config.ignore.clear();
        config.baseline = None;
        for rules in config.overrides.iter_mut().map(|one| &mut one.rules).chain([&mut config.rules]) {
            rules.retain(|code, level| {
                *level == Level::Error || reference::category_of(code) != Some(Category::Safety)
            });
        }
    }
    result
}

fn check_codes(config: Node, out: &mut Findings) {
    for setting in config.get("rules").into_iter().flat_map(Node::children) {
        if let Some(code) = setting.key().filter(|code| !reference::is_code(code) && !out.is_full()) {
            let finding = schema::codes::UNKNOWN_KEY.at(Place::key(setting), reference::unknown_code(code));
            out.add(finding.help("\"capsift explain\" lists the codes."));
        }
    }
}
