//! Stores, brokers, tracers and the other services that an agent runs with.

use super::{USE_A_VARIABLE, demand, demand_variable, invalid, refusal, refuse};
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::spelling;
use crate::formats::codes::rasa_project::{DOUBTFUL_SETTING, LITERAL_SECRET};
use crate::formats::rasa_scope::Scope;
use crate::schema::as_flag;
use crate::syntax::document::Node;

/// The types that each service has, beside the path of a Python class.
const SERVICES: [(&str, &str); 5] = [
    ("event_broker", "pika sql file kafka concurrent_kafka"),
    ("timer_store", "in_memory redis"),
    ("tracker_store", "in_memory redis mongod sql dynamo"),
    ("lock_store", "in_memory redis concurrent_redis"),
    ("secrets_manager", "vault"),
];

pub fn check(file: &mut Scope, root: Node) {
    for (key, types) in &SERVICES {
        check_service(file, root, key, types);
    }
    check_tracers(file, root);
    check_recordings(file, root);
    if let Some((node, url)) = root.get("rasa_model_server").and_then(|server| server.text("url"))
        && !url.contains("://")
        && !url.contains("${")
    {
        file.out.add(invalid(node.into(), "This address must start with http:// or https://".into()));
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
                refuse(file, service, &["host"], "Call it \"url\".");
            }
            if (own == "pika" && !service.has("host")) || own.ends_with("kafka") {
                demand(file, service, &["url"], "broker");
            }
            if own == "pika" {
                demand(file, service, &["username"], "broker");
                demand(file, service, &["password"], "broker");
            }
        }
        (Some("redis" | "concurrent_redis"), _)
            if key != "tracker_store" && service.str("host").is_some() =>
        {
            if let Some((url, _)) = service.text("url") {
                file.out.add(refusal(url).help("It is the older name of \"host\", so keep only that."));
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
            file.out.add(finding.help(USE_A_VARIABLE));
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
            tracer.get(key).into_iter().for_each(|secret| demand_variable(file, secret, key, false));
        }
        if name == "jaeger" && tracer.str("username").or(tracer.str("password")).is_some() {
            demand(file, tracer, &["insecure"], "tracer signs in, and");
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
        Some((_, provider)) if PROVIDERS.contains(&provider) => demand(file, section, &[provider], "section"),
        Some((node, _)) => {
            file.out.add(invalid(node.into(), format!("\"provider\" must be {}", any_of(PROVIDERS))))
        }
        None => demand(file, section, &["provider"], "section"),
    }
}
