//! Schemas that strangers wrote, such as a tool's. They are trees like any document, and may use all of JSON Schema.

mod references;

pub use references::Outline;

use crate::base::diagnostics::{Finding, Place, Rule};
use crate::base::text::phrase::quote;
use crate::base::text::regex::{self, Flaw};
use crate::syntax::document::{Node, Value};

/// The keywords whose schemas apply to the same value as their own.
pub const IN_PLACE: [&str; 9] =
    ["allOf", "anyOf", "oneOf", "if", "then", "else", "not", "dependentSchemas", "dependencies"];

/// What other languages call the types of JSON.
const TYPE_NAMES: [(&str, &str); 8] = [
    ("int", "integer"),
    ("float", "number"),
    ("double", "number"),
    ("bool", "boolean"),
    ("str", "string"),
    ("text", "string"),
    ("list", "array"),
    ("dict", "object"),
];

/// The schemas directly under a keyword, in any draft.
pub fn subschemas(keyword: Node) -> Vec<Node> {
    let holds_several = match keyword.key().unwrap_or_default() {
        "properties" | "patternProperties" | "$defs" | "definitions" | "dependentSchemas"
        | "dependencies" | "allOf" | "anyOf" | "oneOf" | "prefixItems" => true,
        "items" => keyword.is_list(),
        "additionalProperties"
        | "unevaluatedProperties"
        | "propertyNames"
        | "additionalItems"
        | "unevaluatedItems"
        | "contains"
        | "not"
        | "if"
        | "then"
        | "else"
        | "contentSchema" => false,
        _ => return Vec::new(),
    };
    if holds_several { keyword.children().collect() } else { vec![keyword] }
}

/// False for most schemas, which then have nothing that an [`Outline`] would show to be wrong.
pub fn may_refer_or_match(schema: Node) -> bool {
    let is_telling = |key| matches!(key, "$ref" | "$dynamicRef" | "pattern" | "patternProperties");
    schema.descendants().any(|node| node.key().is_some_and(is_telling))
}

/// Whether draft 2020-12 knows the key.
#[cfg(feature = "tools")]
pub fn is_keyword(key: &str) -> bool {
    let super::Shape::Either([schema, ..]) = super::compiled::TOOL_SCHEMA.shape else { return false };
    schema.properties().iter().any(|property| property.name == key)
}

/// Each `pattern`, and each key of `patternProperties`.
pub fn patterns<'a>(root: Node<'a>, outline: &Outline) -> Vec<(Place, &'a str)> {
    let mut patterns = Vec::new();
    for schema in outline.schemas(root) {
        patterns.extend(schema.text("pattern").map(|(node, pattern)| (node.into(), pattern)));
        for member in schema.each("patternProperties") {
            patterns.push((Place::key(member), member.key().unwrap_or_default()));
        }
    }
    patterns
}

/// Why JavaScript does not compile a pattern.
pub fn flaw_in_pattern(place: Place, pattern: &str, rule: &'static Rule) -> Option<Finding> {
    Some(match regex::flaw_in(pattern)? {
        Flaw::Always(cause) => {
            rule.at(place, format!("{} is not a regular expression: {cause}", quote(pattern)))
        }
        Flaw::WithUnicode => {
            let message = format!("{} compiles only without the flag \"u\", which hosts set", quote(pattern));
            let help = "Escape each \"{\", \"}\" or \"]\" that stands for itself, and no letter or \"_\". Put a \"-\" last in its class, and check the name in each \\p{…}.";
            rule.at(place, message).help(help).only_warn_if(true)
        }
    })
}

/// For a member of `properties` that is neither an object nor a flag. It is often a keyword that slipped inside.
pub fn not_a_schema(property: Node, rule: &'static Rule) -> Finding {
    let (name, what) = (property.key().unwrap_or_default(), property.value().type_name());
    let finding = rule.at(property, format!("The property {} must be a schema, not {what}", quote(name)));
    match name {
        "type" | "required" | "description" => finding
            .help(format!("If {} is meant as the keyword, move it out of \"properties\".", quote(name))),
        _ => finding.help("Describe it with an object, as in { \"type\": \"string\" }."),
    }
}

/// Adds what was probably meant, to a finding about a keyword of the wrong form.
pub fn with_advice(finding: Finding, node: Node) -> Finding {
    let value = node.value();
    let renamed = TYPE_NAMES.iter().find(|(foreign, _)| value == Value::Text(foreign));
    match (node.key(), renamed) {
        (Some("type"), Some((_, name))) => finding.help(format!("JSON Schema calls it {}.", quote(name))).replace_with(name, true),
        (Some("required"), _) if matches!(value, Value::Boolean(_)) => {
            finding.help("List the names of the required properties beside \"properties\", as in \"required\": [\"path\"].")
        }
        (Some("items"), _) if node.is_list() => finding.help("For a tuple, draft 2020-12 has \"prefixItems\"."),
        _ => finding,
    }
}
