//! The steps of an ordered block.

use std::cell::OnceCell;

use super::{codes, prose};
use crate::base::diagnostics::{Edit, Finding, Place, Rule};
use crate::base::index::Index;
use crate::base::text::dictionary::Dictionary;
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::spelling;
use crate::formats::common::check_unique;
use crate::formats::rasa_model::{NameKind, RasaVersion, Use, bundled};
use crate::formats::rasa_scope::tools::ToolUse;
use crate::formats::rasa_scope::{Passage, Scope, condition, release};
use crate::schema;
use crate::schema::{Checker, compiled};
use crate::syntax::document::{Node, Value};

pub const END: &str = "END";
/// The actions that are not responses.
pub const ACTIONS: [&str; 2] = ["action_listen", "hangup"];
/// What Rasa 3.23 runs in their place.
const ACTIONS_AS_TOOLS: [&str; 2] = ["listen", "hangup"];

/// Training follows `@skill.` and `@block.` in prose, and not in the instructions of a step.
static ONLY_IN_PROSE: [&Rule; 3] = [&codes::UNKNOWN_SKILL, &codes::HIDDEN_SKILL, &codes::UNKNOWN_BLOCK];

/// The key that gives a step its kind, and the others that it may have beside `id`.
const KINDS: [(&str, &[&str]); 9] = [
    ("instructions", &["complete_when", "optional", "next"]),
    ("collect", &["utterance", "description", "ask_before_filling", "dtmf", "next"]),
    ("action", &["next"]),
    ("utter", &["next"]),
    ("execute_tool", &["parameters", "next"]),
    ("set_memory", &["next"]),
    ("call", &["next"]),
    ("link", &[]),
    ("noop", &["next"]),
];

/// Whether a step that has the keys `present` can have `key` as well.
pub fn takes(key: &str, present: &[&str]) -> bool {
    key == "id"
        || match KINDS.iter().find(|(kind, _)| present.contains(kind)) {
            Some((_, keys)) => keys.contains(&key),
            None => KINDS.iter().any(|(kind, _)| *kind == key),
        }
}

pub fn check<'a>(skill: &mut Scope<'a, '_, '_>, block: Node<'a>) {
    Checker::rewording(skill.out, reword).check(block, &compiled::RASA_BLOCK);
    let steps = block.each("steps").filter(|step| step.str("id") != Some(END));
    check_unique(steps.clone(), "id", "step", &codes::INVALID_STEP, skill.out);
    let ids = (!block.has_gaps("steps", "id"))
        .then(|| Index::new(steps.clone().filter_map(|step| step.str("id")).chain([END])));
    let dictionary = OnceCell::new();
    for step in steps {
        check_keys(skill, step);
        check_references(skill, step);
        check_next(skill, step, ids.as_ref(), &dictionary);
    }
}

fn reword(finding: Finding, node: Node) -> Option<Finding> {
    Some(match node.key() {
        Some("then" | "else") if finding.rule.is(&schema::codes::WRONG_TYPE) => {
            finding.help("Name the id of a step, or END. Steps cannot be nested here.")
        }
        Some("complete_when") if node.is_object() => finding.help("In a block it is just the condition."),
        _ if finding.rule.is(&schema::codes::UNKNOWN_KEY) && !finding.message.contains("Did you mean") => {
            finding.help("\"capsift explain rasa-skill/invalid-step\" lists the keys of each kind of step.")
        }
        _ => finding,
    })
}

fn check_keys(skill: &mut Scope, step: Node) {
    let mut kinds: Vec<_> =
        KINDS.iter().filter_map(|&(kind, keys)| Some((step.member(kind)?, kind, keys))).collect();
    kinds.sort_by_key(|(member, ..)| member.id().index());
    let Some(&(member, kind, keys)) = kinds.first() else {
        if step.children().all(|member| !member.is_rejected()) {
            let finding = codes::INVALID_STEP.at(step, "This step does nothing");
            skill.out.add(finding.help(format!("Give it one of {}.", any_of(KINDS.map(|(kind, _)| kind)))));
        }
        return;
    };
    if kind == "noop" && member.value() == Value::Boolean(false) {
        skill.out.add(codes::INVALID_STEP.at(member, "\"noop\" can only be true"));
    }
    for other in step.children().filter(|other| other.id() != member.id() && !other.is_rejected()) {
        let Some(key) = other.sound_key().filter(|key| *key != "id" && !keys.contains(key)) else { continue };
        let finding = codes::INVALID_STEP
            .at(Place::key(other), format!("A step with {} cannot have {}", quote(kind), quote(key)));
        other.reject();
        skill.out.add(match key {
            "force_collection" | "tool" if kind == "collect" => finding
                .help("Rasa no longer has this option.")
                .suggest(format!("Remove {}", quote(key)), Edit::Remove(other.id())),
            "next" => finding.help("A link does not come back. To go on afterwards, use \"call\"."),
            _ if KINDS.iter().any(|(kind, _)| *kind == key) => {
                finding.help("A step does one thing. Make a step of each.")
            }
            _ => finding.help(format!(
                "Beside \"id\" it takes {}.",
                if keys.is_empty() { "nothing".into() } else { any_of(keys.iter().copied()) }
            )),
        });
    }
}

fn check_references<'a>(skill: &mut Scope<'a, '_, '_>, step: Node<'a>) {
    if let Some(instructions) = step.get("instructions").and_then(Passage::of_string) {
        if skill.project.is_some_and(|project| project.is_whole) {
            skill.out.tolerate(&ONLY_IN_PROSE);
        }
        prose::check_instructions(skill, instructions);
        skill.out.tolerate(&[]);
    }
    condition::check_member(skill, step, "complete_when", Use::Unchecked);
    match step.text("action").or(step.text("utter")) {
        Some((node, name)) if name.starts_with("utter_") => skill.refer_to_response(node.into(), name),
        Some((node, name))
            if let Some(at) = ACTIONS.iter().position(|action| *action == name)
                && skill.version == Some(RasaVersion::V3_23) =>
        {
            skill.out.add(respelt(node, RasaVersion::V3_23, "execute_tool", ACTIONS_AS_TOOLS[at]));
        }
        Some((_, name)) if ACTIONS.contains(&name) => {}
        None => {}
        Some((node, name)) => {
            let finding = codes::UNKNOWN_ACTION
                .at(node, format!("There is no action {}", quote(name)))
                .help("An action is a response that starts with \"utter_\", \"action_listen\" or \"hangup\". A tool runs with \"execute_tool\".");
            skill.out.add(finding.did_you_perhaps_mean(spelling::guess(name, ACTIONS)));
        }
    }
    match step.text("utterance") {
        Some((node, name)) if name.starts_with("utter_") => skill.refer_to_response(node.into(), name),
        Some((node, name)) => skill.mention(NameKind::Response, "", name, &node.into(), Use::Unchecked),
        None => {}
    }
    if let Some((node, field)) = step.text("collect") {
        skill.collect_field(step, node, field);
    }
    for assignment in step.each("set_memory") {
        skill.set_field(Place::key(assignment), assignment.key().unwrap_or_default());
    }
    if let Some((node, name)) = step.text("execute_tool") {
        check_tool(skill, step, node, name);
    }
    for parameter in step.each("parameters").filter_map(Passage::of_string) {
        check_parameter(skill, parameter);
    }
    if let Some(target) = step.get("call").or(step.get("link")).and_then(Passage::of_string) {
        skill.refer_to_target(target);
    }
}

fn check_tool<'a>(skill: &mut Scope<'a, '_, '_>, step: Node, node: Node, name: &'a str) {
    // In 3.20 a project may have a tool of its own called `hangup`.
    let is_free = name == "hangup" && skill.version == Some(RasaVersion::V3_20);
    let Some(at) = ACTIONS_AS_TOOLS.iter().position(|tool| *tool == name && !is_free) else {
        let usage = if step.each("parameters").next().is_some() {
            ToolUse::StepWithParameters
        } else {
            ToolUse::Step
        };
        return skill.tools.push((node.into(), name, usage));
    };
    match skill.version.filter(|_| skill.project.is_some()) {
        None if skill.project.is_some() => {
            skill
                .out
                .add(release::note(node.into(), format!("Only Rasa 3.23 runs {} as a tool", quote(name))));
        }
        None | Some(RasaVersion::V3_23) => {}
        Some(version) => skill.out.add(respelt(node, version, "action", ACTIONS[at])),
    }
}

fn respelt(step: Node, version: RasaVersion, key: &str, value: &str) -> Finding {
    let meant = quote(&format!("{key}: {value}"));
    let edits = vec![Edit::Key(step.id(), key.into()), Edit::Text(step.id(), value.into())];
    let finding = codes::WRONG_RELEASE.at(step, format!("{} writes this step as {meant}", version.name()));
    finding.repair(format!("Change to {meant}"), true, edits)
}

/// A parameter is a literal, unless it starts as a reference does.
fn check_parameter<'a>(skill: &mut Scope<'a, '_, '_>, parameter: Passage<'a>) {
    let parts: Vec<&str> = parameter.text.trim().splitn(4, '.').collect();
    let is_foreign = |owner| {
        !matches!(owner, "project" | "system")
            && !bundled::is_skill(owner, None)
            && skill.project.is_some_and(|project| project.skill(owner).is_none())
    };
    match parts[..] {
        // Before 3.23 this may be plain text, such as the name of a file.
        ["memory", owner, _] if skill.version != Some(RasaVersion::V3_23) && is_foreign(owner) => {}
        [root @ ("session" | "memory"), namespace, entry] => {
            skill.roots.add(root, parameter.place(root));
            skill.refer_to_memory(parameter, [root, namespace, entry], Use::Checked);
        }
        ["session", _, ..] => {
            let finding = codes::INVALID_STEP
                .at(parameter.place(parameter.text), "A parameter that reads memory has three parts");
            skill.out.add(finding.help("Write session.SKILL.ENTRY or session.project.ENTRY."));
        }
        _ => {}
    }
}

fn check_next<'a>(
    skill: &mut Scope<'a, '_, '_>,
    step: Node<'a>,
    ids: Option<&Index<&str>>,
    dictionary: &OnceCell<Dictionary>,
) {
    let Some(next) = step.get("next") else { return };
    let branches = step.each("next");
    branches.clone().for_each(|branch| condition::check_member(skill, branch, "if", Use::Unchecked));
    let is_conditional =
        |branch: Node| !branch.is_rejected() && branch.str("if").is_some() && !branch.has("else");
    if next.children().next().is_some() && next.children().all(is_conditional) {
        let finding = codes::INVALID_NEXT.at(next, "These branches have no \"else\"");
        skill.out.add(finding.help("Add \"- else:\" and the step to go to when no condition holds, or END."));
    }
    let Some(ids) = ids else { return };
    let targets = branches.filter_map(|branch| branch.text("then").or(branch.text("else")));
    for (node, id) in next.with_text().into_iter().chain(targets).filter(|(_, id)| !ids.contains(id)) {
        let dictionary = dictionary.get_or_init(|| Dictionary::new(ids.keys().iter().copied()));
        let guess = if skill.out.is_full() { None } else { dictionary.guess(id) };
        skill.out.add(
            codes::INVALID_NEXT
                .at(node, format!("This block has no step {}", quote(id)))
                .did_you_perhaps_mean(guess),
        );
    }
}
