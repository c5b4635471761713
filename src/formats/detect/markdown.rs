//! Tells Rasa's `skill.md` from an Agent Skills `SKILL.md`. Neither has a marker, and a file with
//! only a name and a description is valid as both.

use crate::base::paths::{self, file_name};
use crate::base::text::BOM;
use crate::base::text::lines::lines;
use crate::formats::{Kind, agent_skill};
use crate::hosts::paths::{is_prompt, is_skill_file_name, kind_at};
use crate::syntax::document::Node;

const RASA_KEYS: [&str; 8] = [
    "tool_constraints",
    "import_tools",
    "utter",
    "complete_when",
    "precondition",
    "always_include_in_prompt",
    "knowledge_answering",
    "routing",
];
const SUBAGENT_KEYS: [&str; 3] = ["disallowedTools", "permissionMode", "maxTurns"];
const STANDARD_KEYS: [&str; 4] = ["license", "compatibility", "metadata", "allowed-tools"];

#[derive(Clone, Copy, PartialEq)]
pub enum Told {
    Surely(Kind),
    ByGuess(Kind),
}

/// Whether a document of no stated kind is to be read as Markdown, and not as JSON.
pub fn is_markdown(source: &str, path: &str) -> bool {
    let has_frontmatter = || {
        let start = source.trim_start_matches(BOM).trim_start();
        !start.starts_with(['{', '[']) && lines(start).take(20).any(|line| line.trim() == "---")
    };
    let is_data_file = [".json", ".yml", ".yaml"].iter().any(|extension| path.ends_with(extension));
    is_skill_file_name(path) || path.ends_with(".md") || !is_data_file && has_frontmatter()
}

/// Such as docs/skill.md, which is a page about skills. A skill would have frontmatter, or lie in `skills/`.
pub fn is_only_prose(source: &str, path: &str) -> bool {
    !lines(source).take(20).any(|line| line.trim_start_matches(BOM).trim() == "---")
        && !path.rsplit(['/', '\\']).take(3).any(|folder| folder == "skills")
}

/// It goes by lines, so that broken YAML does not change the answer.
pub fn detect(source: &str, path: &str, has_rasa_neighbours: bool) -> Option<Told> {
    if let Some(kind) =
        kind_at(path).filter(|kind| kind.is_markdown()).or(has_rasa_neighbours.then_some(Kind::RasaSkill))
    {
        return Some(Told::Surely(kind));
    }
    let mut all = lines(source.trim_start_matches(BOM));
    all.by_ref().take(20).find(|line| line.trim() == "---");
    let entries: Vec<(&str, &str)> = all
        .by_ref()
        .take_while(|line| line.trim() != "---")
        .filter_map(|line| line.split_once(':'))
        .collect();
    let has_marker = |line: &str| {
        line.starts_with(":::ordered_block")
            || line.starts_with("if: ") && line.contains("session.")
            || ["@skill.", "@block.", "@memory.", "@tool."].iter().any(|token| line.contains(token))
    };
    let value = |key: &str| {
        entries.iter().find(|(own, _)| *own == key).map(|(_, value)| value.trim().trim_matches(['"', '\'']))
    };
    match by_keys(entries.iter().map(|(key, _)| *key)) {
        Some(Kind::RasaSkill) => Some(Told::Surely(Kind::RasaSkill)),
        _ if is_prompt(path) && file_name(paths::parent(path)) == "commands" => {
            Some(Told::Surely(Kind::SlashCommand))
        }
        _ if !is_skill_file_name(path) && value("name").or(value("description")).is_none() => None,
        _ if !is_skill_file_name(path)
            && (file_name(paths::parent(path)) == "agents"
                || SUBAGENT_KEYS.iter().any(|key| value(key).is_some())) =>
        {
            Some(Told::Surely(Kind::Subagent))
        }
        // A skill's author often writes this for `allowed-tools`.
        _ if !is_skill_file_name(path) && value("tools").is_some() => Some(Told::ByGuess(Kind::Subagent)),
        _ if all.any(has_marker) => Some(Told::Surely(Kind::RasaSkill)),
        Some(kind) => Some(Told::Surely(kind)),
        // Rasa's folders have underscores, and the standard's have hyphens and the name of their skill.
        None if value("name")
            .is_some_and(|name| name.contains('-') && name == file_name(paths::parent(path)))
            && is_skill_file_name(path) =>
        {
            Some(Told::Surely(Kind::AgentSkill))
        }
        None if value("name").is_some_and(|name| name == file_name(paths::parent(path))) => {
            Some(Told::ByGuess(by_name(value("name"))))
        }
        None if file_name(path) == "skill.md" => Some(Told::ByGuess(Kind::RasaSkill)),
        None => Some(Told::ByGuess(by_name(value("name")))),
    }
}

fn by_keys<'a>(mut keys: impl Iterator<Item = &'a str> + Clone) -> Option<Kind> {
    if keys.clone().any(|key| RASA_KEYS.contains(&key)) {
        return Some(Kind::RasaSkill);
    }
    keys.any(|key| STANDARD_KEYS.contains(&key) || agent_skill::hosts_of(key).is_some())
        .then_some(Kind::AgentSkill)
}

/// Rasa's names are for people, and the standard's are those of folders.
fn by_name(name: Option<&str>) -> Kind {
    let is_a_title =
        name.is_some_and(|name| name.contains(|c: char| c == ' ' || c == '_' || c.is_uppercase()));
    if is_a_title { Kind::RasaSkill } else { Kind::AgentSkill }
}

/// The kind of a value that is the frontmatter of a skill.
pub fn of_value(value: Node) -> Option<Kind> {
    let keys = value.children().filter_map(Node::key);
    let is_known = |key: &str| matches!(key, "name" | "description") || by_keys([key].into_iter()).is_some();
    match by_keys(keys.clone()).filter(|_| value.has("description")) {
        Some(Kind::RasaSkill) => Some(Kind::RasaSkill),
        _ if !value.has("description") || !keys.clone().all(is_known) => None,
        kind => kind.or(Some(by_name(value.str("name")))),
    }
}
