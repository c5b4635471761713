//! That the `inputSchema` and `outputSchema` of a tool are JSON Schemas.

use fluent_uri::pct_enc::{EStr, encoder::Fragment};

use super::codes;
use crate::base::diagnostics::{Finding, Findings, Severity};
use crate::base::index::Index;
use crate::base::text::phrase::quote;
use crate::schema::{Checker, compiled};
use crate::syntax::document::{Node, Value};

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

const SECTIONS: [&str; 3] = ["$defs", "definitions", "properties"];

pub fn check(schema: Node, out: &mut Findings) {
    if let Some((node, _)) = schema.text("$schema").filter(|(_, draft)| !draft.contains("/draft/2020-12/")) {
        let finding = codes::TOOL_SCHEMA_DRAFT
            .at(node, "Hosts read a tool's schema as draft 2020-12, whatever it declares");
        out.add(finding.replace_with("https://json-schema.org/draft/2020-12/schema", false));
    }
    Checker::rewording(out, reword).check(schema, &compiled::TOOL_SCHEMA);
    references(schema, out);
}

fn reword(mut finding: Finding, node: Node) -> Option<Finding> {
    if finding.severity != Severity::Error {
        return Some(finding);
    }
    finding.rule = &codes::INVALID_TOOL_SCHEMA;
    let value = node.value();
    let renamed = TYPE_NAMES.iter().find(|(foreign, _)| value == Value::Text(foreign));
    Some(match (node.key(), renamed) {
        (Some("type"), Some((_, name))) => finding.replace_with(name, true),
        (Some("required"), _) if matches!(value, Value::Boolean(_)) => {
            finding.help("List the names of the required properties beside \"properties\", as in \"required\": [\"path\"].")
        }
        (Some("items"), _) if node.is_list() => finding.help("For a tuple, draft 2020-12 has \"prefixItems\"."),
        _ => finding,
    })
}

/// Follows each `$ref` into the same schema, as far as a definition or a property.
fn references(schema: Node, out: &mut Findings) {
    let mut references = Vec::new();
    collect_references(schema, &mut references);
    if references.is_empty() {
        return;
    }
    let names_in = |section| {
        schema
            .get(section)
            .into_iter()
            .flat_map(Node::children)
            .map(move |node| (section, node.key().unwrap_or_default().to_owned()))
    };
    let defined = Index::new(SECTIONS.into_iter().flat_map(names_in));
    let unreadable: Vec<&str> = SECTIONS
        .into_iter()
        .filter(|section| schema.member(section).is_some_and(Node::is_rejected))
        .collect();
    for (node, reference) in references {
        let Some((section, name)) = definition_named(reference) else { continue };
        if !unreadable.contains(&section) && !defined.contains(&(section, name)) {
            let finding =
                codes::INVALID_TOOL_SCHEMA.at(node, format!("{} refers to nothing", quote(reference)));
            out.add(finding.help(format!("Define it under {} at the top of this schema.", quote(section))));
        }
    }
}

fn collect_references<'a>(schema: Node<'a>, found: &mut Vec<(Node<'a>, &'a str)>) {
    for keyword in schema.children().filter(|keyword| !keyword.is_rejected()) {
        // Under an "$id" of its own, "#" means something else.
        let descend = |inner: Node<'a>| _ = (!inner.has("$id")).then(|| collect_references(inner, found));
        match keyword.key().unwrap_or_default() {
            "$ref" => found.extend(keyword.with_text()),
            "properties" | "patternProperties" | "$defs" | "definitions" | "anyOf" | "oneOf" | "allOf"
            | "prefixItems" => {
                keyword.children().for_each(descend);
            }
            "items" | "additionalProperties" | "not" | "if" | "then" | "else" | "contains" => {
                [keyword].into_iter().for_each(descend)
            }
            _ => {}
        }
    }
}

/// The section and the name in a reference such as `#/$defs/page`.
fn definition_named(reference: &str) -> Option<(&'static str, String)> {
    let pointer = EStr::<Fragment>::new(reference.strip_prefix("#/")?)?.decode().to_string_lossy();
    let mut parts = pointer.split('/');
    let first = parts.next()?;
    let section = SECTIONS.into_iter().find(|section| *section == first)?;
    Some((section, parts.next()?.replace("~1", "/").replace("~0", "~")))
}
