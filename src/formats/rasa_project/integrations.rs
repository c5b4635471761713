//! integrations.yml: models, MCP servers, and the services that an agent runs with.

use super::RasaVersion::V3_20;
use super::codes::{DOUBTFUL_SETTING, INVALID_INTEGRATIONS, LITERAL_SECRET};
use super::{Facts, Scope, Sort, files};
use crate::base::diagnostics::{Finding, Place};
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::spelling;
use crate::formats::common::check_unique;
use crate::formats::rasa_skill::{codes::WRONG_RELEASE, is_mcp_name};
use crate::schema::{self, Checker, as_flag, compiled};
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
const MODEL_SECRETS: &str = "api_key aws_access_key_id aws_secret_access_key aws_session_token public_key private_key \
    client_id client_secret token_url secret";
/// The types that each service has, beside the path of a Python class.
const SERVICES: [(&str, &str); 5] = [
    ("event_broker", "pika sql file kafka concurrent_kafka"),
    ("timer_store", "in_memory redis"),
    ("tracker_store", "in_memory redis mongod sql dynamo"),
    ("lock_store", "in_memory redis concurrent_redis"),
    ("secrets_manager", "vault"),
];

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
        SERVICES.into_iter().for_each(|(key, types)| check_service(file, root, key, types));
        check_tracers(file, root);
        check_recordings(file, root);
    }
    for (sort, list, key) in [(Sort::ModelGroup, "model_groups", "id"), (Sort::Server, "mcp_servers", "name")]
    {
        root.each(list).for_each(|item| file.demand_text(item, key, &INVALID_INTEGRATIONS));
        check_unique(root.each(list), key, sort.noun(), &INVALID_INTEGRATIONS, file.out);
        for (node, name) in root.each(list).filter_map(|item| item.text(key)) {
            file.declare(sort, "", name, node.into(), Facts::default());
        }
        if root.has_gaps(list, key) {
            file.summary.gaps.push(sort);
        }
    }
    root.each("model_groups").for_each(|group| check_model_group(file, group));
    root.each("mcp_servers").for_each(|server| check_server(file, server));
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
fn refuse(file: &mut Scope, owner: Node, keys: &str, help: &str) {
    for member in keys.split(' ').filter_map(|key| owner.get(key)) {
        let message = format!("Rasa does not take {} here", quote(member.key().unwrap_or_default()));
        file.out.add(invalid(Place::key(member), message).help(help));
    }
}

/// Reports each of the keys that an object lacks.
fn demand(file: &mut Scope, owner: Node, keys: &str, noun: &str) {
    let is_lacking =
        |key: &&str| owner.member(key).is_none_or(|own| matches!(own.value(), Value::Null | Value::Text("")));
    for key in keys.split(' ').filter(is_lacking) {
        file.out.add(invalid(owner.into(), format!("This {noun} has no {}", quote(key))));
    }
}

fn demand_variable(file: &mut Scope, node: Node, key: &str) {
    let name = node.as_str().and_then(|text| text.strip_prefix("${")?.strip_suffix('}'));
    if !name.is_some_and(|name| {
        !name.is_empty() && name.chars().all(crate::formats::rasa_skill::is_word_character)
    }) {
        let finding = LITERAL_SECRET.at(node, format!("{} must be a variable, and nothing else", quote(key)));
        file.out.add(finding.help("Write ${NAME}, and set NAME in the environment."));
    }
}

fn check_model_group(file: &mut Scope, group: Node) {
    for model in group.each("models") {
        // Older spellings let Rasa tell the provider.
        if !["type", "_type", "api_type", "deployment", "deployment_name", "engine"]
            .iter()
            .any(|key| model.has(key))
        {
            demand(file, model, if model.has("model_name") { "provider" } else { "provider model" }, "model");
        }
        if file.version != Some(V3_20) {
            refuse(file, model, "api_key_env", "Write \"api_key: ${NAME}\".");
            check_model_secrets(file, model);
        }
    }
    if let Some(second) = group.each("models").nth(1).filter(|_| !group.has("router")) {
        let finding =
            DOUBTFUL_SETTING.at(second, "Without a \"router\", Rasa uses only the first model of a group");
        file.out.add(finding.help("Add one, or give this model a group of its own."));
    }
}

fn check_model_secrets(file: &mut Scope, settings: Node) {
    for member in settings.children() {
        match MODEL_SECRETS.split(' ').find(|key| member.key() == Some(key)) {
            _ if member.is_object() => check_model_secrets(file, member),
            Some(key) => demand_variable(file, member, key),
            None => {}
        }
    }
}

fn check_server(file: &mut Scope, server: Node) {
    if let Some((node, name)) = server.text("name").filter(|(_, name)| !is_mcp_name(name, "_.-")) {
        let finding = invalid(node.into(), format!("{} is not the name of a server", quote(name)));
        file.out.add(
            finding.help(
                "It takes letters, digits, \"_\", \".\" and \"-\", and starts with a letter or a digit.",
            ),
        );
    }
    let is_http =
        |url: &str| matches!(url.trim().to_ascii_lowercase().split_once(':'), Some(("http" | "https", _)));
    if let Some((node, _)) = server.text("url").filter(|(_, url)| !is_http(url)) {
        let finding = invalid(node.into(), "This address must start with http:// or https://".into());
        file.out.add(finding.help("A variable can stand only for what follows that."));
    }
    const WAYS: &str = "A server signs in with one of \"token\", \"api_key\", \"oauth\" and \"module\".";
    refuse(file, server, "auth token_env", WAYS);
    refuse(file, server, "pre_call_hook protocol_version", "Remove it.");
    if let Some(map) = server
        .get("meta_map")
        .filter(|map| map.get("from_slots").is_some_and(|own| own.value() != Value::Null))
    {
        refuse(file, map, "from_slots", "Mantle has no slots. Give fixed values under \"static\".");
    }
    let mut ways =
        server.children().filter(|own| matches!(own.key(), Some("token" | "api_key" | "oauth" | "module")));
    if let Some(second) = ways.nth(1) {
        file.out
            .add(invalid(Place::key(second), "This server already has a way to sign in".into()).help(WAYS));
    }
    let oauth = server.get("oauth").and_then(|oauth| oauth.get("client_secret"));
    for secret in
        [server.get("token"), server.get("api_key"), server.get("client_secret"), oauth].into_iter().flatten()
    {
        let key = secret.key().unwrap_or_default();
        if secret.is_list() {
            secret.children().for_each(|item| demand_variable(file, item, key));
        } else {
            demand_variable(file, secret, key);
        }
    }
}

fn check_service(file: &mut Scope, root: Node, key: &str, types: &str) {
    let Some(service) = root.get(key).filter(|service| service.is_object()) else { return };
    let (written, names) = (service.text("type"), || types.split(' '));
    let ignores_case = !matches!(key, "timer_store" | "secrets_manager");
    let own = match written {
        None => names().next(),
        Some((_, name)) => names().find(|own| *own == name || ignores_case && own.eq_ignore_ascii_case(name)),
    };
    match (own, written) {
        (_, Some((node, name))) if name.contains("${") => {
            let message =
                format!("With a variable as its type, {} is not checked until Rasa runs", quote(key));
            return file.out.add(DOUBTFUL_SETTING.at(node, message));
        }
        (None, Some((node, name))) if key == "secrets_manager" || !name.trim_matches('.').contains('.') => {
            let finding = invalid(node.into(), format!("{} has no type {}", quote(key), quote(name)));
            let finding = finding.help(format!("Use {}.", any_of(names())));
            file.out.add(finding.did_you_perhaps_mean(spelling::guess(name, names())));
        }
        (Some(own), _) if key == "event_broker" => {
            if matches!(own, "pika" | "sql") {
                refuse(file, service, "host", "Call it \"url\".");
            }
            if (own == "pika" && !service.has("host")) || own.ends_with("kafka") {
                demand(file, service, "url", "broker");
            }
            if own == "pika" {
                demand(file, service, "username password", "broker");
            }
        }
        _ => {}
    }
    for (node, text) in service.children().filter_map(Node::with_text) {
        let in_url = || {
            text.split_once("://")?
                .1
                .split('/')
                .next()?
                .split_once('@')?
                .0
                .split_once(':')
                .map(|(_, own)| own)
        };
        let is_secret =
            matches!(node.key(), Some("password" | "token" | "aws_access_key_id" | "aws_secret_access_key"));
        let secret = if is_secret { Some(text) } else { in_url() };
        if secret.is_some_and(|secret| !secret.contains("${"))
            && !matches!(key, "event_broker" | "timer_store")
        {
            let finding = LITERAL_SECRET.at(node, "This secret is written in the file").only_warn_if(true);
            file.out.add(finding.help("Write ${NAME}, and set NAME in the environment."));
        }
    }
}

fn check_tracers(file: &mut Scope, root: Node) {
    let Some(tracing) = root.get("tracing") else { return };
    let mut seen = [false; 2];
    for tracer in tracing.children().filter(|_| tracing.is_list()).chain([tracing]) {
        let Some((node, name)) = tracer.text("type") else { continue };
        if std::mem::replace(&mut seen[usize::from(name == "langfuse")], true) {
            let finding = invalid(node.into(), "There is already a tracer of this sort".into());
            file.out.add(finding.help("Rasa takes one of langfuse, and one of otlp or jaeger."));
        }
        for key in ["public_key", "private_key"].into_iter().filter(|_| name == "langfuse") {
            tracer.get(key).into_iter().for_each(|secret| demand_variable(file, secret, key));
        }
        if name == "jaeger" && tracer.str("username").or(tracer.str("password")).is_some() {
            demand(file, tracer, "insecure", "tracer signs in, and");
        }
    }
}

fn check_recordings(file: &mut Scope, root: Node) {
    const PROVIDERS: [&str; 4] = ["s3", "gcs", "azure", "local"];
    let Some(section) =
        root.get("recordings").filter(|own| own.get("enabled").and_then(as_flag) == Some(true))
    else {
        return;
    };
    match section.text("provider") {
        Some((_, provider)) if PROVIDERS.contains(&provider) => demand(file, section, provider, "section"),
        Some((node, _)) => {
            file.out.add(invalid(node.into(), format!("\"provider\" must be {}", any_of(PROVIDERS))))
        }
        None => demand(file, section, "provider", "section"),
    }
}
