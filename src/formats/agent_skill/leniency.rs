//! The breaches of the standard with which a host still loads a skill. If all its hosts do, the error is a warning.
//!
//! Gemini CLI is here by its source, and the others by the verdicts that tests/oracle has recorded.

use crate::base::diagnostics::Rule;
use crate::base::text::lines::lines;
use crate::hosts::Hosts;
use crate::hosts::SkillHost::{self, ClaudeCode, Codex, Copilot, Gemini, Opencode, Pi};
use crate::schema::codes::{LENGTH, MISSING_KEY, WRONG_TYPE};
use crate::syntax::document::{Document, Node, Value};
use crate::syntax::yaml::codes::{DUPLICATE_KEY, UNQUOTED_VALUE};

const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;
const ALL_LENIENT: &[SkillHost] = &[ClaudeCode, Codex, Copilot, Gemini, Opencode, Pi];
const NEED_NO_DESCRIPTION: &[SkillHost] = &[ClaudeCode, Copilot, Opencode];

fn are_among(hosts: Hosts, lenient: &[SkillHost]) -> bool {
    hosts.iter().all(|host| lenient.contains(&host))
}

pub fn of_name_mismatch(hosts: Hosts) -> bool {
    are_among(hosts, ALL_LENIENT)
}

pub fn of_invalid_name(hosts: Hosts, name: &str) -> bool {
    let suits_copilot = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.: ".contains(&byte));
    are_among(hosts, ALL_LENIENT) && (suits_copilot || !hosts.has(Copilot))
}

/// The rules to tolerate while the standard's keys are checked.
pub fn of_keys(hosts: Hosts, frontmatter: Node) -> &'static [&'static Rule] {
    static RULES: [&Rule; 3] = [&MISSING_KEY, &WRONG_TYPE, &LENGTH];
    let value = |key| frontmatter.member(key).map(Node::value);
    let by_name: &[SkillHost] = match value("name") {
        None => &[ClaudeCode, Codex, Copilot, Pi],
        Some(Value::Text(name)) if name.trim().is_empty() => &[ClaudeCode, Codex, Opencode, Pi],
        Some(Value::Text(name)) if name.chars().count() > LONGEST_NAME => &[ClaudeCode, Gemini, Opencode, Pi],
        Some(Value::Text(_)) => ALL_LENIENT,
        Some(Value::Number(_)) => &[ClaudeCode, Codex, Pi],
        Some(_) => &[ClaudeCode, Pi],
    };
    let by_description: &[SkillHost] = match value("description") {
        None => NEED_NO_DESCRIPTION,
        Some(Value::Text(text)) if text.trim().is_empty() => NEED_NO_DESCRIPTION,
        Some(Value::Text(text)) if text.chars().count() > LONGEST_DESCRIPTION => {
            &[ClaudeCode, Codex, Gemini, Opencode, Pi]
        }
        Some(Value::Text(_)) => ALL_LENIENT,
        Some(Value::Number(_)) => &[ClaudeCode, Codex],
        Some(Value::Null) => &[ClaudeCode],
        Some(_) => &[],
    };
    if are_among(hosts, by_name) && are_among(hosts, by_description) { &RULES } else { &[] }
}

/// The rules to tolerate while the YAML is read. Some hosts quote each line's value, and then try again.
pub fn of_yaml(hosts: Hosts, source: &str) -> &'static [&'static Rule] {
    static RULES: [&Rule; 1] = [&UNQUOTED_VALUE];
    if !are_among(hosts, &[ClaudeCode, Codex, Opencode]) {
        return &[];
    }
    let mut frontmatter = lines(source).skip(1).take_while(|line| line.trim_end() != "---");
    // OpenCode mends only a colon.
    let is_mended = |line: &str| {
        let value = line.split_once(": ").map_or("", |(_, value)| value);
        !line.starts_with([' ', '\t']) && (!hosts.has(Opencode) || value.starts_with(char::is_alphanumeric))
    };
    if frontmatter.all(is_mended) { &RULES } else { &[] }
}

/// The pointer to a key for whose value a host skips the skill, though the check only warns of it.
pub fn fatal_key(host: SkillHost, frontmatter: Node) -> Option<&'static str> {
    let value = |key| frontmatter.member(key).map(Node::value).filter(|value| *value != Value::Null);
    let is_no_flag = |key| value(key).is_some_and(|value| !matches!(value, Value::Boolean(_)));
    let short = frontmatter.member("metadata").and_then(|metadata| metadata.member("short-description"));
    Some(match host {
        Codex if value("metadata").is_some_and(|value| value != Value::Object) => "/metadata",
        Codex if short.is_some_and(|text| text.is_list() || text.is_object()) => {
            "/metadata/short-description"
        }
        Copilot if !matches!(value("allowed-tools"), None | Some(Value::Text(_) | Value::List)) => {
            "/allowed-tools"
        }
        Copilot if !matches!(value("argument-hint"), None | Some(Value::Text(_))) => "/argument-hint",
        Copilot if frontmatter.str("name").is_some_and(|name| !name.is_ascii()) => "/name",
        Copilot if is_no_flag("disable-model-invocation") => "/disable-model-invocation",
        Copilot if is_no_flag("user-invocable") => "/user-invocable",
        _ => return None,
    })
}

/// The rules to tolerate for repeated keys. Codex minds only those that it reads.
pub fn of_repeated_keys<'a>(hosts: Hosts, document: &'a Document<'a>) -> &'static [&'static Rule] {
    static RULES: [&Rule; 1] = [&DUPLICATE_KEY];
    let is_needed = |(node, _): (Node, Node)| matches!(node.key(), Some("name" | "description" | "metadata"));
    if are_among(hosts, &[ClaudeCode, Codex]) && !document.repeated_keys().any(is_needed) {
        &RULES
    } else {
        &[]
    }
}
