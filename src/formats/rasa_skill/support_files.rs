//! The YAML files around the skills of a project. They are checked for what skills depend on: that
//! they can be read, and that their conditions and preconditions hold together.

use bumpalo::Bump;

use super::memory::Use;
use super::project::{bindings, misspelt_section};
use super::{Skill, codes, condition};
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::map::Map;
use crate::base::paths::file_name;
use crate::base::text::phrase::quote;
use crate::base::text::{BOM, spelling};
use crate::formats::Context;
use crate::schema;
use crate::syntax::document::Node;
use crate::syntax::yaml::{Reader, Version, Yaml};

pub fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    let mut reader = Reader::new(source, arena, Version::V1_1);
    reader.read(0..0, source.len() - source.trim_start_matches(BOM).len()..source.len(), None, out);
    let yaml = reader.finish();
    yaml.check_repeated_keys(true, out);
    let Some(root) = yaml.document.root() else { return yaml };
    if !root.is_object() && !root.is_rejected() {
        out.add(schema::codes::WRONG_TYPE.at(root, "This file must hold keys and their values"));
    }
    if let Some((member, guess)) = misspelt_section(root) {
        let finding = schema::codes::UNKNOWN_KEY
            .at(Place::key(member), format!("Unknown key {}", quote(member.key().unwrap_or_default())));
        out.add(finding.did_you_perhaps_mean(Some(guess)));
    }
    let mut file = Skill::new(context, out);
    match file_name(context.path) {
        "agent.yml" => check_preconditions(&mut file, root),
        "responses.yml" => {
            for variant in root.each("responses").flat_map(Node::children) {
                condition::check_member(&mut file, variant, "condition", Use::Checked);
                check_variant(variant, &yaml, file.out);
            }
        }
        _ => {}
    }
    file.finish();
    yaml
}

/// The fault of a folder under `skills/` that Rasa cannot load.
pub fn folder_without_skill(has_upper_case_file: bool) -> Finding {
    let help = if has_upper_case_file {
        "Rename its SKILL.md to skill.md."
    } else {
        "Add one, or start the name of the folder with \"_\"."
    };
    codes::MISSING_SKILL_FILE
        .at(0..0, "This folder has no skill.md, so Rasa cannot load the project")
        .help(help)
}

fn check_variant(variant: Node, yaml: &Yaml, out: &mut Findings) {
    const KEYS: [&str; 4] = ["text", "metadata", "condition", "buttons"];
    if !variant.is_object() {
        let finding = schema::codes::WRONG_TYPE.at(variant, "This variant of a response has no keys");
        return out
            .add(finding.help("Write \"- text: \" and the words, with a plain space after the colon."));
    }
    variant.get("text").into_iter().for_each(|text| yaml.check_uncut(text, out));
    for (member, key) in variant
        .children()
        .filter_map(|member| Some((member, member.key()?)))
        .filter(|(_, key)| !KEYS.contains(key))
    {
        let finding = schema::codes::UNKNOWN_KEY
            .at(Place::key(member), format!("A response has no key {}", quote(key)));
        out.add(finding.did_you_perhaps_mean(spelling::guess(key, KEYS)).only_warn_if(true));
    }
}

fn check_preconditions<'a>(file: &mut Skill<'a, '_, '_>, agent: Node<'a>) {
    let Some((project, bindings)) = file.project.zip(bindings(agent)) else { return };
    let resolvers =
        Map::of(bindings.children().filter_map(|binding| binding.key().zip(binding.str("resolve_with"))));
    let precondition_of = |id: &str| project.skills.get(id)?.precondition.as_deref();
    for binding in bindings.children() {
        let name = binding.key().unwrap_or_default();
        for key in ["satisfied_when", "resolve_with"].into_iter().filter(|key| binding.str(key).is_none()) {
            let finding = codes::INVALID_PRECONDITION
                .at(binding, format!("The precondition {} has no {}", quote(name), quote(key)));
            file.out.add(finding.help("It needs a condition in \"satisfied_when\", and the skill that brings that about in \"resolve_with\"."));
        }
        if binding.str("satisfied_when").is_some() {
            condition::check_member(file, binding, "satisfied_when", Use::Unchecked);
        }
        let Some((node, resolver)) = binding.text("resolve_with") else { continue };
        file.refer_to_skill(node.into(), resolver);
        let Some(inner) = precondition_of(resolver) else { continue };
        let comes_back = resolvers.get(inner).and_then(|next| precondition_of(next)) == Some(name);
        let message = match () {
            () if inner == name => {
                format!("{} cannot resolve the precondition that it waits for itself", quote(resolver))
            }
            () if comes_back => format!(
                "{} waits for {}, whose resolver waits for {} in turn",
                quote(resolver),
                quote(inner),
                quote(name)
            ),
            () => format!("{} has a precondition of its own, which a resolver may not", quote(resolver)),
        };
        file.out.add(
            codes::INVALID_PRECONDITION
                .at(node, message)
                .help("Resolve it with a skill that has no precondition."),
        );
    }
}
