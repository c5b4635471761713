//! Rasa Mantle's `memory.yml`. That of a skill has its fields under `schema`, and that of the project at the top.

mod field;

use std::collections::BTreeSet;

pub use field::{TYPES, takes};

use super::codes::rasa_memory as codes;
use super::rasa_model::NameKind;
use super::rasa_scope::Scope;
use super::rasa_scope::files::YamlFile;
use crate::formats::{Format, Signs, Syntax};
use crate::schema::compiled;
use crate::syntax::document::Node;
use crate::syntax::yaml::{Version, Yaml};

pub static FORMAT: Format = Format {
    name: "rasa-memory",
    title: "Rasa memory",
    syntax: Syntax::Yaml,
    check_file: Some(|source, arena, context, out| FILE.read(source, arena, context, out).0),
    signs: Signs { file_names: &["memory.yml"], ..Signs::NONE },
    schema: &compiled::RASA_MEMORY,
    check: |root, context, out| _ = FILE.check_tree(root, None, context, out),
    rules: codes::ALL,
    smallest: ("skills/check_balance/memory.yml", "schema:\n  public:\n    account:\n      type: text\n"),
};

pub static FILE: YamlFile = YamlFile {
    name: "memory.yml",
    version: Version::V1_1,
    schema: &compiled::RASA_MEMORY,
    kinds: &[NameKind::Field],
    check,
};

const SECTIONS: [&str; 2] = ["public", "private"];
const SKILL_LAYOUT: &str = "The fields of a skill go under \"schema\", in \"public\" or \"private\".";

/// Outside a project, only its keys tell whose a file is.
pub fn is_of_skill(skill: Option<&str>, is_in_place: bool, has_sections: bool) -> bool {
    skill.is_some() || !is_in_place && has_sections
}

fn check<'a>(file: &mut Scope<'a, '_, '_>, root: Node<'a>, yaml: Option<&Yaml>) {
    let has_sections = root.get("schema").is_some_and(|own| SECTIONS.iter().any(|key| own.has(key)));
    if is_of_skill(file.id, file.is_in_place, has_sections) {
        return check_skills(file, root, yaml);
    }
    for member in root.children() {
        field::check(file, member, "project", false, yaml, &BTreeSet::new());
        let strays = if is_like_a_field(member) { Vec::new() } else { fields_within(member) };
        if !strays.is_empty() {
            let help = "The fields of the project stand at the top of its memory.yml.";
            file.pass_by(member, &strays, NameKind::Field, "project", &[], help);
        }
    }
}

fn check_skills<'a>(file: &mut Scope<'a, '_, '_>, root: Node<'a>, yaml: Option<&Yaml>) {
    let id = file.id.unwrap_or_default();
    // Rasa also takes the name that the section has in its own code.
    let schema = root.member("schema").or(root.member("definition"));
    let pass_by = |file: &mut Scope, member: Node, expected: &[&str]| {
        let strays = if is_like_a_field(member) { vec![member] } else { fields_within(member) };
        // A key that holds an anchor is there for its aliases.
        if member.children().next().is_some() && !member.is_aliased() {
            file.pass_by(member, &strays, NameKind::Field, id, expected, SKILL_LAYOUT);
        }
    };
    for member in root.children().filter(|member| schema.is_none_or(|own| own.id() != member.id())) {
        pass_by(file, member, &["schema"]);
    }
    let Some(schema) = schema.filter(|schema| is_mapping(file, *schema)) else { return };
    let misspelt = misspelt_in_steps(file);
    for section in schema.children() {
        match section.key().filter(|key| SECTIONS.contains(key)) {
            Some(key) if is_mapping(file, section) => section.children().for_each(|member| {
                field::check(file, member, id, key == "private", yaml, &misspelt);
            }),
            Some(_) => {}
            None => pass_by(file, section, &SECTIONS),
        }
    }
}

fn is_mapping(file: &mut Scope, section: Node) -> bool {
    if !section.is_object() {
        let key = crate::base::text::phrase::quote(section.key().unwrap_or_default());
        let finding = codes::INVALID_FIELD.at(section, format!("{key} must hold keys and their values"));
        file.out.add(finding.help(format!("{SKILL_LAYOUT} Leave out a section that has none.")));
        file.summary.gaps.push(NameKind::Field);
    }
    section.is_object()
}

/// The fields that a step was probably meant to collect, and that are reported there.
fn misspelt_in_steps(file: &Scope) -> BTreeSet<String> {
    let skill = file.project.zip(file.id).and_then(|(project, id)| project.skills.get(id));
    skill
        .into_iter()
        .flat_map(|skill| {
            let unknown = skill.collected.keys().filter(|name| !skill.memory.contains_key(*name));
            unknown.take(crate::base::limits::MAX_DIAGNOSTICS).filter_map(|name| skill.memory.nearest(name))
        })
        .map(String::from)
        .collect()
}

fn is_like_a_field(node: Node) -> bool {
    let is_option =
        |member: Node| member.key().and_then(|key| compiled::RASA_MEMORY_FIELD.property(key)).is_some();
    node.children().any(|member| {
        (!member.is_object() || matches!(member.key(), Some("initial_value" | "anonymization")))
            && is_option(member)
    })
}

/// What looks like a field, under a key that Rasa passes by.
fn fields_within(section: Node<'_>) -> Vec<Node<'_>> {
    let below = section.descendants().skip(1);
    below.filter(|node| node.key().is_some() && is_like_a_field(*node)).collect()
}
