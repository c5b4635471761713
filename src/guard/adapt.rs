//! A schema as its author meant it, in a form that the `jsonschema` crate takes.

use fluent_uri::pct_enc::{EString, encoder::Fragment};
use serde_json::{Value as Json, json};

use super::forms::Form;
use super::{patterns, values};
use crate::schema::foreign::Outline;
use crate::syntax::document::{Node, Value};

/// With `narrows_unions`, a branch whose tag is wrong fails with no more said. Otherwise the crate lists the faults of
/// every branch, which in a recursive union doubles the work at each level.
pub fn adapted(root: Node, outline: &Outline, narrows_unions: bool) -> Json {
    let mut schema = values::of(root);
    adapt(root, &mut schema, outline, narrows_unions);
    schema
}

fn adapt(node: Node, json: &mut Json, outline: &Outline, narrows_unions: bool) {
    for (position, child) in node.children().enumerate() {
        let inner = match child.key() {
            Some(key) => json.get_mut(key),
            None => json.get_mut(position),
        };
        let Some(inner) = inner else { continue };
        adapt(child, inner, outline, narrows_unions);
        if narrows_unions && matches!(node.key(), Some("anyOf" | "oneOf")) && outline.is_schema(child) {
            narrow(child, inner, outline);
        }
    }
    let Some(keywords) = json.as_object_mut().filter(|_| outline.is_schema(node)) else { return };
    // They only describe, but the crate would assert them in draft 7.
    keywords.remove("contentEncoding");
    keywords.remove("contentMediaType");
    if let Some((address, fragment)) = node.str("$ref").and_then(|reference| reference.split_once('#')) {
        keywords.insert("$ref".into(), format!("{address}#{}", encoded(fragment)).into());
    }
    // The crate matches these itself.
    if let Some(Json::Object(members)) = keywords.get_mut("patternProperties") {
        for (pattern, schema) in std::mem::take(members) {
            let mut translated = patterns::translated(&pattern);
            while members.contains_key(&translated) {
                translated = format!("(?:{translated})");
            }
            members.insert(translated, schema);
        }
    }
    // From OpenAPI 3.0.
    if let Some(name) = node.str("type").filter(|&name| name != "null")
        && node.get("nullable").is_some_and(|flag| flag.value() == Value::Boolean(true))
    {
        keywords.insert("type".into(), json!([name, "null"]));
    }
}

fn narrow(branch: Node, json: &mut Json, outline: &Outline) {
    let tag = Form::of(&[branch], outline).properties().into_iter().find_map(|property| {
        let [only] = Form::of(&[property], outline).choices()[..] else { return None };
        Some((property.key()?, only.as_str()?))
    });
    if let Some((key, value)) = tag {
        *json = json!({ "if": { "properties": { key: { "const": value } } }, "then": json.take(), "else": false });
    }
}

/// Generators leave names such as `Page[Item]` as they are.
fn encoded(fragment: &str) -> String {
    let encode = |part| {
        let mut encoded = EString::<Fragment>::new();
        encoded.encode_str::<Fragment>(part);
        encoded.into_string()
    };
    fragment.split('%').map(encode).collect::<Vec<_>>().join("%")
}
