//! What a text may be that has no file name, such as a paste. A host goes by the name, so many kinds look alike.

use super::markdown::{self, Told};
use super::{Detected, detect};
use crate::base::text::BOM;
use crate::base::text::lines::lines;
use crate::formats::{Kind, Origin};
use crate::syntax::json;

const MARKDOWN: [Kind; 7] = [
    Kind::AgentSkill,
    Kind::RasaSkill,
    Kind::Subagent,
    Kind::SlashCommand,
    Kind::Rule,
    Kind::PromptFile,
    Kind::Instructions,
];
const YAML: [Kind; 3] = [Kind::RasaMemory, Kind::RasaResponses, Kind::OpenaiYaml];

/// The likeliest first. It is empty for JSON whose keys leave no doubt, or tell nothing.
pub fn possible_kinds(text: &str) -> Vec<Kind> {
    let text = text.trim_start_matches(BOM).trim_start();
    let outer: Vec<&str> =
        lines(text).filter(|line| !line.starts_with([' ', '\t', '#'])).map(str::trim).collect();
    let outer: Vec<&str> = outer.into_iter().filter(|line| !line.is_empty()).collect();
    let has = |key: &str| outer.iter().any(|line| key_of(line, ':') == Some(key));
    let is_toml = |line: &&str| {
        key_of(line, '=').is_some() || line.strip_prefix('[').and_then(|rest| key_of(rest, ']')).is_some()
    };
    let is_yaml = |line: &&str| key_of(line, ':').is_some() || line.starts_with("- ");
    let with_first = |first: Kind, all: &[Kind]| {
        [first].into_iter().chain(all.iter().copied().filter(|&kind| kind != first)).collect()
    };

    if outer.first().is_some_and(is_toml) {
        return vec![Kind::CodexConfig];
    }
    if text.starts_with(['{', '/'])
        || text.strip_prefix('[').is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    {
        let detected = json::peek(text.as_bytes(), |root| detect(Some(root), "", None, Origin::Named));
        return match detected {
            // Each host has these files, with keys and variables of its own.
            Some(
                Detected::Kind(kind @ (Kind::McpConfig | Kind::Hooks))
                | Detected::Guess(kind @ (Kind::McpConfig | Kind::Hooks)),
            ) => {
                vec![kind, Kind::HostConfig]
            }
            _ => Vec::new(),
        };
    }
    let document = outer.strip_prefix(&["---"]).unwrap_or(&outer);
    // With a description it is rather a skill that has lost its lines of dashes.
    if document.first().is_some_and(|line| key_of(line, ':').is_some())
        && document.iter().all(is_yaml)
        && !has("description")
    {
        let first = match () {
            _ if has("responses") => Kind::RasaResponses,
            _ if has("interface") || has("policy") => Kind::OpenaiYaml,
            _ => Kind::RasaMemory,
        };
        return with_first(first, &YAML);
    }
    let first = match markdown::detect(text, "skill.md", false) {
        Some(Told::Surely(Kind::RasaSkill)) => Kind::RasaSkill,
        _ if has("permissionMode") || has("disallowedTools") || has("maxTurns") => Kind::Subagent,
        _ if has("name") => Kind::AgentSkill,
        _ if ["globs", "alwaysApply", "applyTo", "paths"].into_iter().any(has) => Kind::Rule,
        _ if has("argument-hint")
            || has("description") && outer.first() == Some(&"---")
            || text.contains("$ARGUMENTS") =>
        {
            Kind::SlashCommand
        }
        _ => Kind::AgentSkill,
    };
    with_first(first, &MARKDOWN)
}

/// The word that a line starts with, if `sign` follows it.
fn key_of(line: &str, sign: char) -> Option<&str> {
    let key = line.split_once(sign)?.0.trim_end();
    let is_a_word = key.chars().all(|c| c.is_alphanumeric() || "_-.\"".contains(c));
    (is_a_word && key.starts_with(char::is_alphabetic) && (sign != ']' || line.ends_with(']'))).then_some(key)
}
