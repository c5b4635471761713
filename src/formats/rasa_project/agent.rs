//! agent.yml: who the agent is, its model, and what its preconditions mean.

use std::collections::BTreeMap;

use super::privacy;
use crate::base::diagnostics::{Place, Rule};
use crate::base::text::phrase::quote;
use crate::formats::codes::rasa_project as codes;
use crate::formats::codes::rasa_skill::{
    INVALID_CONDITION, INVALID_PRECONDITION, UNKNOWN_SKILL, WRONG_RELEASE,
};
use crate::formats::rasa_model::RasaVersion::{V3_20, V3_21, V3_22};
use crate::formats::rasa_model::{Facts, NameKind, SkillFacts, Use, bundled};
use crate::formats::rasa_scope::{Passage, Scope, condition, files};
use crate::schema::{Checker, as_flag, as_number, compiled};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::Yaml;

const FROM_3_21: [&str; 6] =
    ["orchestrator", "knowledge_answering", "skill_retrieval", "fillers", "voice", "privacy"];
/// What 3.20 reads under `prompts`, and where later releases do.
const MOVED_PROMPTS: [(&str, &str); 6] = [
    ("text_rules", "orchestrator.text_rules"),
    ("voice_rules", "orchestrator.voice_rules"),
    ("ack_enabled", "fillers.enabled"),
    ("ack_rule", "fillers.instructions"),
    ("ack_reminder", "fillers.reminder"),
    ("ack_examples", "fillers.examples"),
];
/// Rasa looks at a binding, or at the model group for retrieval, only if it needs it.
static HARMLESS_IF_UNUSED: [&Rule; 4] =
    [&INVALID_CONDITION, &INVALID_PRECONDITION, &UNKNOWN_SKILL, &codes::UNKNOWN_MODEL_GROUP];

pub fn check<'a>(file: &mut Scope<'a, '_, '_>, root: Node<'a>, _: Option<&Yaml>) {
    let is_3_20 = file.version == Some(V3_20);
    let mut checker =
        Checker::coercing(file.out, |finding, node| files::under(&codes::INVALID_AGENT, finding, node));
    if is_3_20 {
        checker.check_members(root, &compiled::RASA_AGENT, &|key| !FROM_3_21.contains(&key));
    } else {
        checker.check(root, &compiled::RASA_AGENT);
    }
    check_release(file, root);
    if let Some(agent) = root.get("agent") {
        file.demand_text(agent, "persona", &codes::INVALID_AGENT);
        check_language(file, agent);
    }
    let knowledge = root.get(if is_3_20 { "references" } else { "knowledge_answering" });
    if let Some(section) = knowledge {
        file.refer_to_model_group(section, "embeddings");
        section.get("chunking").into_iter().for_each(|chunking| check_chunking(file, chunking));
    }
    // Rasa only shows these ids to the model.
    for owner in root.get("conversation").into_iter().chain([root]) {
        owner
            .each_text("before_end")
            .for_each(|(node, id)| _ = file.knows_skill(&node.into(), id, Use::Unchecked));
    }
    if is_3_20 {
        return;
    }
    if let Some(section) = root.get("skill_retrieval") {
        check_retrieval(file, section);
    }
    if let Some(settings) = root.get("privacy").and_then(|section| section.get("tracker_store_settings")) {
        privacy::check(file, settings);
    }
    let Some(orchestrator) = root.get("orchestrator") else {
        return file.summary.gaps.push(NameKind::Precondition);
    };
    file.demand_text(orchestrator, "model_group", &codes::INVALID_AGENT);
    file.refer_to_model_group(orchestrator, "model_group");
    orchestrator.each("tool_constraints").for_each(|tool| check_constraint(file, tool));
    match orchestrator.member("preconditions") {
        Some(bindings) if bindings.is_rejected() => file.summary.gaps.push(NameKind::Precondition),
        Some(bindings) => check_preconditions(file, bindings),
        None => {}
    }
}

impl<'a> Scope<'a, '_, '_> {
    /// Reports a string that is only white space, which a schema lets through.
    pub fn demand_text(&mut self, owner: Node, key: &str, rule: &'static Rule) {
        if let Some((node, _)) = owner.text(key).filter(|(_, text)| text.trim().is_empty()) {
            self.out.add(rule.at(node, format!("{} must not be empty", quote(key))));
            node.reject();
        }
    }

    pub(super) fn refer_to_model_group(&mut self, owner: Node<'a>, key: &str) {
        if let Some(id) = owner.get(key).and_then(Passage::of_string).filter(|id| !id.text.trim().is_empty())
        {
            self.refer_to_setting(NameKind::ModelGroup, id.place(id.text.trim()), id.text.trim());
        }
    }
}

/// Training looks for the model group only if there are more skills to choose from than are retrieved.
fn check_retrieval<'a>(file: &mut Scope<'a, '_, '_>, section: Node<'a>) {
    let most = section.get("num_skills").and_then(as_number).unwrap_or(20.0);
    let is_offered =
        |(id, skill): &(&String, &SkillFacts)| skill.is_offered() && !bundled::is_skill(id, None);
    let offered = file.project.map_or(0, |project| project.skills.iter().filter(is_offered).count());
    if section.get("active").and_then(as_flag) != Some(true) || offered <= most as usize {
        file.out.tolerate(&HARMLESS_IF_UNUSED);
    }
    file.refer_to_model_group(section, "embeddings");
    file.out.tolerate(&[]);
}

fn check_release(file: &mut Scope, root: Node) {
    let release = file.version.unwrap_or(V3_21);
    let (ignored, renamed): (&[&str], _) = match release {
        V3_20 => (&FROM_3_21, ("knowledge_answering", "references")),
        _ => (&["references"], ("references", "knowledge_answering")),
    };
    for &key in ignored {
        let Some(member) = root.get(key) else { continue };
        let mut finding =
            WRONG_RELEASE.at(Place::key(member), format!("{} ignores {}", release.name(), quote(key)));
        if key == renamed.0 && !root.has(renamed.1) {
            finding = finding.replace_with(renamed.1, file.version.is_some());
        }
        file.out.add(finding.only_warn_if(true));
    }
    for (old, new) in MOVED_PROMPTS.iter().filter(|_| release != V3_20) {
        if let Some(member) = root.get("prompts").and_then(|prompts| prompts.get(old)) {
            let finding = WRONG_RELEASE
                .at(Place::key(member), format!("{} ignores {} here", release.name(), quote(old)));
            file.out.add(finding.help(format!("Move it to {new}.")).only_warn_if(true));
        }
    }
    if release == V3_20 && !root.has("agent") {
        file.out.add(codes::INVALID_AGENT.at(root, "This agent.yml has no \"agent\""));
    }
}

/// Only the form of a tag is checked, and not whether its parts are registered.
fn check_language(file: &mut Scope, agent: Node) {
    let Some((node, tag)) = agent.text("language").filter(|(_, tag)| !tag.trim().is_empty()) else { return };
    let mut parts =
        tag.strip_prefix("x-").map_or(tag, |own| own.rsplit_once('-').unwrap_or_default().0).split('-');
    let language = parts.next().unwrap_or_default();
    let is_subtag = |part: &str| match part.as_bytes() {
        region @ [_, _] => region.iter().all(u8::is_ascii_uppercase),
        other => (1..=8).contains(&other.len()) && other.iter().all(u8::is_ascii_alphanumeric),
    };
    let is_tag = matches!(language.len(), 2 | 3)
        && language.bytes().all(|byte| byte.is_ascii_lowercase())
        && parts.take_while(|part| part.len() != 1).all(is_subtag);
    if !is_tag && file.is_at_least(V3_22) {
        let finding = codes::DOUBTFUL_SETTING.at(node, format!("{} is not a language tag", quote(tag)));
        file.out.add(finding.help("Write it as BCP 47 does, as in \"en\" or \"pt-BR\"."));
    }
}

fn check_chunking(file: &mut Scope, chunking: Node) {
    let number = |key, default| {
        chunking.member(key).map_or(Some(default), |own| as_number(own).filter(|_| !own.is_rejected()))
    };
    if let Some((size, overlap)) = number("chunk_size", 1000.0).zip(number("chunk_overlap", 20.0))
        && overlap >= size
    {
        let node = chunking.get("chunk_overlap").or(chunking.get("chunk_size")).unwrap_or(chunking);
        let message = format!("Chunks of {} cannot overlap by {}", size as usize, overlap as usize);
        file.out.add(
            codes::INVALID_AGENT.at(node, message).help("Make \"chunk_overlap\" less than \"chunk_size\"."),
        );
    }
}

fn check_constraint(file: &mut Scope, tool: Node) {
    file.demand_text(tool, "invoke_when", &codes::INVALID_AGENT);
    if let Some(name @ ("activate" | "correct" | "set_fields")) = tool.key()
        && let Some(flag) = tool.get("enabled").filter(|flag| as_flag(*flag) == Some(false))
    {
        file.out.add(codes::INVALID_AGENT.at(flag, format!("The tool {} cannot be turned off", quote(name))));
    }
    if let Some(confirmation) = tool.get("requires_confirmation") {
        let flag = confirmation.get("enabled");
        // This flag alone is not coerced.
        if let Some(flag) = flag.filter(|flag| !matches!(flag.value(), Value::Boolean(_))) {
            file.out.add(codes::INVALID_AGENT.at(flag, "\"enabled\" must be true or false"));
        }
        file.refer_to_confirmation(confirmation, flag.and_then(as_flag) == Some(true));
    }
}

fn check_preconditions<'a>(file: &mut Scope<'a, '_, '_>, bindings: Node<'a>) {
    let resolvers = bindings
        .children()
        .filter_map(|binding| binding.key().zip(binding.str("resolve_with")))
        .collect::<BTreeMap<_, _>>();
    for binding in bindings.children() {
        let name = binding.key().unwrap_or_default();
        file.declare(NameKind::Precondition, "", name, Place::key(binding), Facts::default());
        for key in ["satisfied_when", "resolve_with"].into_iter().filter(|_| !binding.is_rejected()) {
            file.demand_text(binding, key, &INVALID_PRECONDITION);
            if !binding.has(key) {
                let finding = INVALID_PRECONDITION
                    .at(binding, format!("The precondition {} has no {}", quote(name), quote(key)));
                file.out.add(finding.help("It needs a condition in \"satisfied_when\", and the skill that brings that about in \"resolve_with\"."));
            }
        }
        if file.project.is_some_and(|project| project.users(NameKind::Precondition, "", name).is_empty()) {
            file.out.tolerate(&HARMLESS_IF_UNUSED);
        }
        condition::check_member(file, binding, "satisfied_when", Use::Unchecked);
        if let Some(resolver) = binding.get("resolve_with").and_then(Passage::of_string) {
            check_resolver(file, name, resolver.narrowed(resolver.text.trim()), &resolvers);
        }
        file.out.tolerate(&[]);
    }
}

fn check_resolver<'a>(
    file: &mut Scope<'a, '_, '_>,
    name: &str,
    passage: Passage<'a>,
    resolvers: &BTreeMap<&str, &str>,
) {
    let (place, resolver, project) = (passage.place(passage.text), passage.text, file.project);
    file.refer_to_skill(place.clone(), resolver);
    let precondition_of = |id: &str| project?.skills.get(id)?.precondition.as_deref();
    let Some(inner) = precondition_of(resolver) else { return };
    let message = if inner == name {
        format!("{} cannot resolve the precondition that it waits for itself", quote(resolver))
    } else if resolvers.get(inner).and_then(|next| precondition_of(next)) == Some(name) {
        format!(
            "{} waits for {}, whose resolver waits for {} in turn",
            quote(resolver),
            quote(inner),
            quote(name)
        )
    } else {
        format!("{} has a precondition of its own, which a resolver may not", quote(resolver))
    };
    file.out.add(
        INVALID_PRECONDITION.at(place, message).help("Resolve it with a skill that has no precondition."),
    );
}
