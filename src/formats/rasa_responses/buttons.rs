//! Buttons: those that set a field, and those that a tool makes.

use super::{check_placeholders, codes};
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::spelling;
use crate::formats::codes::rasa_memory::NOT_WRITABLE;
use crate::formats::rasa_model::{Facts, NameKind, Use, bundled};
use crate::formats::rasa_scope::{Passage, Scope};
use crate::syntax::document::Node;

/// More values than this are no help in a message.
const MOST_CHOICES_LISTED: usize = 12;

pub fn check<'a>(file: &mut Scope<'a, '_, '_>, variant: Node<'a>, response: &str) {
    let Some(buttons) = variant.get("buttons") else { return };
    // The skills that it must work in. Rasa follows only the names that start with `utter_`.
    let own = file.id.map(|id| [id.to_owned()]);
    let users = match (&own, file.project) {
        (Some(own), _) => &own[..],
        (None, Some(project)) if response.starts_with("utter_") => {
            project.users(NameKind::Response, "", response)
        }
        _ => &[],
    };
    file.demand_text(buttons, "source", &codes::INVALID_VARIANT);
    if let Some((node, tool)) = buttons.text("source") {
        check_source(file, node, tool.trim(), users);
    }
    for button in variant.each("buttons").filter(|_| buttons.is_list()) {
        ["title", "payload"].iter().for_each(|key| file.demand_text(button, key, &codes::INVALID_VARIANT));
        if let Some(title) = button.get("title").and_then(Passage::of_string) {
            check_placeholders(file, title);
        }
        match button.get("payload").and_then(Passage::of_string) {
            Some(payload) if payload.text.starts_with("set:") => check_payload(file, payload, users),
            Some(payload) => check_placeholders(file, payload),
            None => {}
        }
    }
}

/// agent.yml can name a response too, and is no skill.
fn skills(users: &[String]) -> impl Iterator<Item = &str> + Clone {
    users.iter().map(String::as_str).filter(|id| !id.is_empty())
}

fn check_payload<'a>(file: &mut Scope<'a, '_, '_>, payload: Passage<'a>, users: &[String]) {
    let (reference, value) = payload.text["set:".len()..].split_once('=').unwrap_or_default();
    let parts: Vec<&str> = reference.trim().splitn(4, '.').collect();
    let (&[root @ ("session" | "memory"), namespace, entry], false) =
        (&parts[..], value.is_empty() || parts.contains(&""))
    else {
        let finding =
            codes::INVALID_PAYLOAD.at(payload.place(payload.text), "Rasa cannot tell what this button sets");
        return file
            .out
            .add(finding.help("Write set:session.SKILL.ENTRY=VALUE or set:session.project.ENTRY=VALUE."));
    };
    file.roots.add_in_response(root, payload.place(root));
    let Some(facts) = file.refer_to_memory(payload, [root, namespace, entry], Use::Checked) else { return };
    let (place, is_unused) = (payload.place(entry), skills(users).next().is_none());
    // A fault in a skill may hide that it uses the response.
    let mut writers = skills(users)
        .chain((is_unused && file.project.is_some_and(|own| !own.has_broken_skill)).then_some(""));
    if namespace == "project" {
        if !writers.all(|id| file.check_writer(place.clone(), entry, facts, id)) {
            return;
        }
    } else if let Some(id) =
        writers.find(|id| *id != namespace && bundled::other_id(id).as_deref() != Some(namespace))
    {
        let cause = if id.is_empty() {
            "no skill uses this response".into()
        } else {
            format!("this response is for {}", quote(id))
        };
        let message = format!("Only {} can set {}, and {cause}", quote(namespace), quote(entry));
        return file.out.add(
            NOT_WRITABLE
                .at(place, message)
                .help("A button sets a field of its own skill, or of the project."),
        );
    }
    if let Some(wanted) = wanted_instead(value, facts) {
        let choices = || facts.choices.iter().map(String::as_str);
        let mut finding = codes::INVALID_PAYLOAD
            .at(payload.place(value), format!("{} takes {wanted}, not {}", quote(entry), quote(value)));
        if choices().any(|choice| matches!(choice, "True" | "False")) {
            finding = finding
                .help("YAML reads yes, no, on and off as True and False. Put them in quotes in memory.yml.");
        }
        let guess = if file.out.is_full() { None } else { spelling::guess(value, choices()) };
        file.out.add(finding.did_you_perhaps_mean(guess));
    }
}

/// What a field takes, if that is not this value.
fn wanted_instead(value: &str, facts: &Facts) -> Option<String> {
    let text = value.trim();
    let number = text.replace('_', "");
    let is_json = || text != "null" && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let (fits, wanted) = match facts.type_name.as_str() {
        "categorical" if facts.choices.is_empty() || facts.choices.iter().any(|choice| choice == value) => {
            return None;
        }
        "categorical" if facts.choices.len() <= MOST_CHOICES_LISTED => {
            return Some(any_of(facts.choices.iter().map(String::as_str)));
        }
        "categorical" => (false, "one of its \"enum_values\""),
        "bool" => {
            ("true yes 1 false no 0".split(' ').any(|word| word.eq_ignore_ascii_case(text)), "true or false")
        }
        "int" => (
            number.parse::<f64>().is_ok() && !number.contains(|c: char| c == '.' || c.is_alphabetic()),
            "a whole number",
        ),
        "float" => (number.parse::<f64>().is_ok(), "a number"),
        "list" => (text.starts_with('[') && is_json(), "a JSON array"),
        "json" => (is_json(), "JSON"),
        _ => return None,
    };
    (!fits).then(|| wanted.into())
}

fn check_source(file: &mut Scope, node: Node, tool: &str, users: &[String]) {
    let Some(project) = file.project else { return };
    let mut own = skills(users).filter_map(|id| Some((id, project.skills.get(id)?))).peekable();
    if own.peek().is_none() && !project.has_broken_skill {
        let finding = codes::INVALID_SOURCE
            .at(node, "No skill uses this response, so Rasa has nowhere to look for the tool");
        return file.out.add(finding.help("Use it in a skill, or move it to the responses.yml of one."));
    }
    let fault = own.find_map(|(id, skill)| match skill.tools.get(tool) {
        Some(known) if known.is_mcp => Some((id, "is an MCP tool")),
        Some(known) if known.needs_confirmation => Some((id, "needs confirmation")),
        // Rasa's own skills bring their Python.
        _ if !project.is_whole || skill.is_broken || bundled::is_skill(id, None) => None,
        _ => (!project.may_define(id, skill, tool)).then_some((id, "is no Python tool")),
    });
    if let Some((id, fault)) = fault {
        let finding =
            codes::INVALID_SOURCE.at(node, format!("In the skill {}, {} {fault}", quote(id), quote(tool)));
        file.out.add(finding.help("Buttons come from a Python tool of the skill that runs without asking."));
    }
}
