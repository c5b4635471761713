//! Rasa Mantle's `responses.yml`, of a skill or of the project.

mod buttons;
pub mod codes;

use super::rasa_model::{Facts, NameKind, Use};
use super::rasa_scope::files::{self, YamlFile};
use super::rasa_scope::{Passage, Scope, condition};
use crate::base::diagnostics::{Finding, Place};
use crate::base::text::phrase::quote;
use crate::base::text::{is_identifier, spelling};
use crate::formats::{Format, Signs, Syntax};
use crate::schema::{self, Checker, compiled};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::{Version, Yaml};

pub static FORMAT: Format = Format {
    name: "rasa-responses",
    title: "Rasa responses",
    syntax: Syntax::Yaml,
    check_file: Some(|source, arena, context, out| FILE.read(source, arena, context, out).0),
    signs: Signs { file_names: &["responses.yml"], ..Signs::NONE },
    schema: &compiled::RASA_RESPONSES,
    check: |root, context, out| _ = FILE.check_tree(root, None, context, out),
    rules: codes::ALL,
    smallest: ("responses.yml", "responses:\n  utter_notice:\n    - text: This call is recorded.\n"),
};

pub static FILE: YamlFile = YamlFile {
    name: "responses.yml",
    version: Version::V1_1,
    schema: &compiled::RASA_RESPONSES,
    kinds: &[NameKind::Response],
    check,
};

fn check<'a>(file: &mut Scope<'a, '_, '_>, root: Node<'a>, yaml: Option<&Yaml>) {
    for member in root.children() {
        let key = member.key().unwrap_or_default();
        let strays: Vec<Node> = match member.value() {
            Value::Object if key == "responses" => {
                Checker::rewording(file.out, reword)
                    .check_members(root, &compiled::RASA_RESPONSES, &|_| true);
                member.children().for_each(|response| check_response(file, response, yaml));
                continue;
            }
            Value::Object if spelling::guess(key, ["responses"]).is_some() => member.children().collect(),
            _ => member
                .descendants()
                .filter(|own| own.key().is_some_and(|key| key.starts_with("utter_")))
                .collect(),
        };
        if !strays.is_empty() {
            let help = "Each response is a key directly under \"responses\", with no dash in front.";
            file.pass_by(member, &strays, NameKind::Response, "", &["responses"], help);
        }
    }
}

fn reword(finding: Finding, node: Node) -> Option<Finding> {
    let key = node.key().unwrap_or_default();
    let finding = if key.starts_with("utter_") && finding.rule.is(&schema::codes::WRONG_TYPE) {
        finding.help("List its variants under it, each with a dash, as in \"- text: Hello\".")
    } else if key.starts_with(char::is_uppercase) && finding.rule.is(&schema::codes::UNKNOWN_KEY) {
        finding.help("If this line is the text, put it in quotes, since it has a colon.")
    } else {
        finding
    };
    files::under(&codes::INVALID_VARIANT, finding, node)
}

fn check_response<'a>(file: &mut Scope<'a, '_, '_>, response: Node<'a>, yaml: Option<&Yaml>) {
    let name = response.key().unwrap_or_default();
    let variants = response.children().filter(|variant| !response.is_rejected() && !variant.is_rejected());
    let mut is_blank = false;
    for variant in variants.clone() {
        is_blank |= !check_text(file, variant, yaml);
        condition::check_member(file, variant, "condition", Use::Checked);
        buttons::check(file, variant, name);
    }
    file.declare(NameKind::Response, "", name, Place::key(response), Facts { is_blank, ..Facts::default() });

    let is_default =
        |variant: &Node| variant.member("condition").is_none_or(|own| own.value() == Value::Null);
    if variants.clone().all(|variant| is_default(&variant)) || response.children().any(Node::is_rejected) {
        return;
    }
    let mut defaults = variants.filter(is_default);
    let finding = match (defaults.next(), defaults.next()) {
        (None, _) => codes::DEFAULT_VARIANT
            .at(response, format!("Every variant of {} has a condition", quote(name)))
            .help("Add one without, to send when none of them holds."),
        (Some(first), Some(second)) => codes::DEFAULT_VARIANT
            .at(second, "Beside variants with a condition, only one can be without")
            .related(first, "the other is here"),
        _ => return,
    };
    file.out.add(finding);
}

/// False if the variant has nothing to say. Rasa makes text of any other value.
fn check_text<'a>(file: &mut Scope<'a, '_, '_>, variant: Node<'a>, yaml: Option<&Yaml>) -> bool {
    let node = if variant.is_object() { variant.member("text") } else { Some(variant) };
    let cut = yaml.zip(node).and_then(|(yaml, node)| yaml.cut_by_comment(node));
    let is_blank =
        |node: Node| node.value() == Value::Null || node.as_str().is_some_and(|text| text.trim().is_empty());
    // A lone key that was refused is most likely the text, as in `- Note: hello`.
    if node.is_none() && variant.children().map(Node::is_rejected).eq([true]) {
        return true;
    }
    if node.is_none_or(is_blank) {
        let mut finding = codes::EMPTY_TEXT.at(node.unwrap_or(variant), "This variant has no text");
        finding.repair = cut.and_then(|cut| cut.into_details().repair);
        file.out.add(finding.help("Every variant needs a \"text\", even one with buttons."));
        return false;
    }
    yaml.zip(node).into_iter().for_each(|(yaml, node)| yaml.check_uncut(node, file.out));
    let Some(passage) = node.and_then(Passage::of_string) else { return true };
    if !variant.is_object() && passage.text.starts_with("text:") {
        let finding =
            codes::INVALID_VARIANT.at(variant, "The agent would say \"text:\" too").only_warn_if(true);
        file.out.add(finding.help("Put a plain space after the colon."));
    }
    check_placeholders(file, passage);
    true
}

/// `{session.namespace.entry}` and `{entry}`, which Rasa fills in from whichever skill is active.
fn check_placeholders<'a>(file: &mut Scope<'a, '_, '_>, passage: Passage<'a>) {
    for inner in passage.text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)) {
        match inner.splitn(4, '.').collect::<Vec<_>>()[..] {
            [root @ ("session" | "memory"), namespace, entry] => {
                file.roots.add_in_response(root, passage.place(root));
                file.look_up_memory(passage, [root, namespace, entry], Use::Unchecked);
            }
            [entry] if is_identifier(entry) => {
                file.mention(NameKind::Field, "", entry, &passage.place(entry), Use::Unchecked)
            }
            _ => {}
        }
    }
}
