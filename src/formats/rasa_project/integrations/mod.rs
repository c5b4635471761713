//! integrations.yml: models, MCP servers, and the services that an agent runs with.

mod models;
mod servers;
mod services;

use crate::base::diagnostics::{Finding, Place};
use crate::base::text::phrase::quote;
use crate::formats::codes::rasa_project::{INVALID_INTEGRATIONS, LITERAL_SECRET};
use crate::formats::codes::rasa_skill::WRONG_RELEASE;
use crate::formats::common::check_unique;
use crate::formats::rasa_model::RasaVersion::V3_20;
use crate::formats::rasa_model::{Facts, NameKind};
use crate::formats::rasa_scope::is_word_character;
use crate::formats::rasa_scope::{Scope, files};
use crate::schema::{self, Checker, compiled};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::Yaml;

/// Sections that other releases or Rasa's other engine have, and what to do with each.
const RETIRED: [(&str, &str); 7] = [
    (
        "llm",
        "Name the model group as orchestrator.model_group in agent.yml, or set \"rasaVersion\" to \"3.20\".",
    ),
    ("models", "A server of trained models goes under \"rasa_model_server\"."),
    ("nlg", "To have a response reworded, give it \"metadata\" with \"rephrase: true\"."),
    ("nlu", "Mantle has no NLU, so remove it."),
    ("action_endpoint", "Write tools in Python, or list their server under \"mcp_servers\"."),
    ("vector_store", "List it under \"knowledge_stores\"."),
    ("interaction_handling", "The silence timeout goes under \"voice\" in agent.yml."),
];
const READ_BY_3_20: [&str; 3] = ["model_groups", "mcp_servers", "knowledge_stores"];
const USE_A_VARIABLE: &str = "Write ${NAME}, and set NAME in the environment.";

pub fn check<'a>(file: &mut Scope<'a, '_, '_>, root: Node<'a>, _: Option<&Yaml>) {
    let is_3_20 = file.version == Some(V3_20);
    let mut checker = Checker::coercing(file.out, reword);
    if is_3_20 {
        checker.check_members(root, &compiled::RASA_INTEGRATIONS, &|key| READ_BY_3_20.contains(&key));
        match root.get("llm").filter(|llm| llm.str("model_group").is_some()) {
            Some(llm) => file.refer_to_model_group(llm, "model_group"),
            None => {
                let place = root.get("llm").unwrap_or(root);
                file.out.add(WRONG_RELEASE.at(place, "Rasa 3.20 needs \"llm\" here, with a \"model_group\""));
            }
        }
    } else {
        checker.check(root, &compiled::RASA_INTEGRATIONS);
        services::check(file, root);
    }
    for (kind, list, key) in
        [(NameKind::ModelGroup, "model_groups", "id"), (NameKind::Server, "mcp_servers", "name")]
    {
        root.each(list).for_each(|item| file.demand_text(item, key, &INVALID_INTEGRATIONS));
        check_unique(root.each(list), key, kind.noun(), &INVALID_INTEGRATIONS, file.out);
        for (node, name) in root.each(list).filter_map(|item| item.text(key)) {
            file.declare(kind, "", name, node.into(), Facts::default());
        }
        if root.has_gaps(list, key) {
            file.summary.gaps.push(kind);
        }
    }
    root.each("model_groups").for_each(|group| models::check_group(file, group));
    root.each("mcp_servers").for_each(|server| servers::check(file, server));
    check_unique(root.each("knowledge_stores"), "id", "knowledge store", &INVALID_INTEGRATIONS, file.out);
    for store in root.each("knowledge_stores") {
        file.demand_text(store, "embeddings", &INVALID_INTEGRATIONS);
        file.refer_to_model_group(store, "embeddings");
    }
}

fn reword(finding: Finding, node: Node) -> Option<Finding> {
    let is_section = finding.rule.is(&schema::codes::UNKNOWN_KEY) && node.is_in_root();
    match RETIRED.iter().find(|(key, _)| is_section && node.key() == Some(key)) {
        Some((key, help)) => Some(
            invalid(Place::key(node), format!("Since Rasa 3.21, this file cannot have {}", quote(key)))
                .help(*help),
        ),
        None => files::under(&INVALID_INTEGRATIONS, finding, node),
    }
}

fn invalid(place: Place, message: String) -> Finding {
    INVALID_INTEGRATIONS.at(place, message)
}

/// Reports each of the keys that an object has.
fn refuse(file: &mut Scope, owner: Node, keys: &[&str], help: &str) {
    for member in keys.iter().filter_map(|key| owner.get(key)) {
        file.out.add(refusal(member).help(help));
    }
}

fn refusal(member: Node) -> Finding {
    invalid(
        Place::key(member),
        format!("Rasa does not take {} here", quote(member.key().unwrap_or_default())),
    )
}

/// Reports an object that has a key under none of its names.
fn demand(file: &mut Scope, owner: Node, names: &[&str], noun: &str) {
    let is_lacking =
        |key: &&str| owner.member(key).is_none_or(|own| matches!(own.value(), Value::Null | Value::Text("")));
    if names.iter().all(is_lacking) {
        file.out.add(invalid(owner.into(), format!("This {noun} has no {}", quote(names[0]))));
    }
}

/// `may_go_on` is for the secrets of which Rasa looks only at the start.
fn demand_variable(file: &mut Scope, node: Node, key: &str, may_go_on: bool) {
    let parts = node.as_str().and_then(|text| text.strip_prefix("${")?.split_once('}'));
    if !parts.is_some_and(|(name, rest)| is_variable(name) && (may_go_on || rest.is_empty())) {
        let finding = LITERAL_SECRET.at(node, format!("{} must be a variable, and nothing else", quote(key)));
        file.out.add(finding.help(USE_A_VARIABLE));
    }
}

fn is_variable(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_word_character)
}
