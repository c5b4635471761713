//! One field, and what the steps of its skill mean for it.

use std::collections::BTreeSet;

use super::codes;
use crate::base::diagnostics::{Edit, Place};
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::spelling;
use crate::formats::codes::rasa_skill::WRONG_RELEASE;
use crate::formats::rasa_model::RasaVersion::{self, V3_21, V3_22};
use crate::formats::rasa_model::{Facts, NameKind, bundled};
use crate::formats::rasa_scope::{Scope, demand_description, files};
use crate::schema::{Checker, as_flag, compiled};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::Yaml;

pub const TYPES: [&str; 8] = ["text", "int", "float", "bool", "list", "json", "categorical", "any"];

/// The options that only a skill's fields or only the project's can have: whether the skill's, and since when.
const OWNERS: [(&str, bool, RasaVersion); 4] = [
    ("llm_settable", true, RasaVersion::V3_20),
    ("seed", false, RasaVersion::V3_20),
    ("mutable", false, V3_22),
    ("writable_by", false, V3_22),
];

/// Whether an option is of any use on a field.
pub fn takes(key: &str, is_of_skill: bool, release: RasaVersion) -> bool {
    OWNERS.iter().all(|&(own, of_skill, since)| own != key || of_skill == is_of_skill && release >= since)
        && (is_of_skill || key != "description")
}

/// `misspelt` has the fields that a step fails to collect only by a slip.
pub fn check(
    file: &mut Scope,
    field: Node,
    owner: &str,
    is_private: bool,
    yaml: Option<&Yaml>,
    misspelt: &BTreeSet<String>,
) {
    let (name, is_of_skill) = (field.key().unwrap_or_default(), owner != "project");
    if yaml.is_some_and(|yaml| !yaml.is_text_key(field)) {
        let finding = codes::INVALID_FIELD
            .at(Place::key(field), format!("YAML does not read {} as a name", quote(name)));
        file.out.add(finding.fix("Put it in quotes", Edit::Key(field.id(), name.into())));
    }
    // In the project's file, any other value declares a field with no options.
    if field.is_object() || is_of_skill {
        let is_read = |key: &str| {
            let since = OWNERS.iter().find(|(own, ..)| *own == key).map(|&(.., since)| since);
            since.or((key == "anonymization").then_some(V3_21)).is_none_or(|since| file.is_at_least(since))
        };
        let ignored: Vec<Node> =
            field.children().filter(|option| !is_read(option.key().unwrap_or_default())).collect();
        for option in ignored {
            let (release, key) =
                (file.version.unwrap_or(V3_21).name(), quote(option.key().unwrap_or_default()));
            file.out.add(
                WRONG_RELEASE.at(Place::key(option), format!("{release} ignores {key}")).only_warn_if(true),
            );
            option.reject();
        }
        Checker::coercing(file.out, |finding, node| files::under(&codes::INVALID_FIELD, finding, node))
            .check(field, &compiled::RASA_MEMORY_FIELD);
    }
    check_options(file, field, is_of_skill);
    let is_readable = |key| field.member(key).is_none_or(|option| !option.is_rejected());
    let description =
        field.text("description").filter(|(_, text)| !text.trim().is_empty()).map(|(node, _)| node);
    let is_sound = !field.is_rejected() && is_readable("description") && is_readable("llm_settable");
    if is_sound && !misspelt.contains(name) {
        check_description(file, field, description, is_of_skill);
    }
    let facts = Facts {
        is_blank: is_sound && description.is_none(),
        is_private,
        type_name: field.str("type").unwrap_or("any").into(),
        choices: field.each("enum_values").map(|choice| as_python_writes(choice, yaml)).collect(),
        writers: field
            .each("writable_by")
            .next()
            .map(|_| field.each_text("writable_by").map(|(_, id)| id.into()).collect()),
        ..Facts::default()
    };
    file.declare(NameKind::Field, owner, name, Place::key(field), facts);
}

fn is_on(field: Node, key: &str) -> bool {
    field.get(key).is_some_and(|option| as_flag(option) == Some(true) || option.children().next().is_some())
}

fn check_options(file: &mut Scope, field: Node, is_of_skill: bool) {
    for (key, of_skill, _) in OWNERS {
        if let Some(option) = field.get(key).filter(|_| of_skill != is_of_skill && is_on(field, key)) {
            let whose = if of_skill { "a skill" } else { "the project" };
            let finding = codes::MISPLACED_OPTION
                .at(Place::key(option), format!("Only a field of {whose} can have {}", quote(key)))
                .help(format!("Remove it, or move the field to the memory.yml of {whose}."));
            file.out.add(finding.suggest(format!("Remove {}", quote(key)), Edit::Remove(option.id())));
        }
    }
    for (node, id) in field.each_text("writable_by").filter(|_| !is_of_skill) {
        file.refer_to_skill(node.into(), id);
    }
    if let Some(section) = field.get("anonymization").filter(|section| section.is_object())
        && field.member("pii").is_none_or(|flag| as_flag(flag) == Some(false))
    {
        file.out.add(codes::INVALID_FIELD.at(section, "\"anonymization\" needs \"pii: true\" beside it"));
    }
    // One of Rasa's own skills has `str`.
    if let Some((node, name)) = field.text("type").filter(|(_, name)| !TYPES.contains(name) && *name != "str")
    {
        let shortened =
            TYPES.into_iter().find(|own| name.starts_with(own)).or((name == "string").then_some("text"));
        let guess = spelling::guess(shortened.unwrap_or(name), TYPES);
        let finding = codes::UNKNOWN_TYPE.at(node, format!("Rasa does not know the type {}", quote(name)));
        file.out.add(finding.did_you_perhaps_mean(guess).help(format!("It knows {}.", any_of(TYPES))));
    }
}

fn check_description(file: &mut Scope, field: Node, description: Option<Node>, is_of_skill: bool) {
    let name = field.key().unwrap_or_default();
    let skill = file.project.zip(file.id).and_then(|(project, id)| project.skills.get(id));
    let skill = skill.filter(|skill| !skill.is_broken);
    let collected = skill.and_then(|skill| skill.collected.get(name));
    let is_settable = collected.is_some() || is_on(field, "llm_settable");
    let is_bundled = file.id.is_some_and(|id| bundled::is_skill(id, file.version));
    let unused = |node: Node, message: &str, help: &str| {
        let finding = codes::UNUSED_DESCRIPTION.at(Place::key(node), message).help(help);
        finding.suggest("Remove \"description\"", Edit::Remove(node.id()))
    };
    let is_described_in_step = collected.is_some_and(|step| step.is_described);
    match description {
        Some(node) if !is_of_skill && file.is_at_least(V3_21) => {
            let finding =
                unused(node, "A field of the project cannot have a description", "Make it a comment.");
            file.out.add(finding.only_warn_if(file.may_be_older()));
        }
        Some(node) if skill.is_some() && !is_settable => file.out.add(unused(
            node,
            "The model cannot set this field, so it cannot have a description",
            "Add \"llm_settable: true\", collect it in a step, or make this a comment.",
        )),
        Some(node) if is_described_in_step && !is_bundled && file.is_at_least(V3_21) => {
            let message = "The step that collects this field has a description too, and only that one counts";
            file.out.add(unused(node, message, "Keep one of them.").only_warn_if(true));
        }
        None if skill.is_some() && is_settable && !is_described_in_step => {
            demand_description(file, Place::key(field), name);
        }
        _ => {}
    }
    if let Some(value) = field.get("initial_value").filter(|value| value.value() != Value::Null)
        && is_bundled
        && collected.is_some_and(|step| step.may_skip)
    {
        let finding =
            codes::SKIPPED_QUESTION.at(value, "With this value, the step that collects the field never asks");
        file.out.add(finding.help("Remove it, or give that step \"ask_before_filling: true\"."));
    }
}

/// Rasa compares the value of a button with this.
fn as_python_writes(choice: Node, yaml: Option<&Yaml>) -> String {
    let written = yaml.map_or("", |yaml| &yaml.source[yaml.spans(choice).value()]);
    match choice.value() {
        Value::Text(text) => text.into(),
        Value::Boolean(flag) => if flag { "True" } else { "False" }.into(),
        Value::Null => "None".into(),
        Value::Number(number) if number.trunc() == number && written.contains('.') => format!("{number}.0"),
        Value::Number(number) => format!("{number}"),
        _ => written.into(),
    }
}
