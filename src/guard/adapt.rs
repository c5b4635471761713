//! A schema as its author meant it, in a form that the `jsonschema` crate takes.

use fluent_uri::pct_enc::{EString, encoder::Fragment};
use serde_json::{Value as Json, json};

use super::forms::Form;
use super::values;
use crate::base::diagnostics::Findings;
use crate::schema::foreign::Outline;
use crate::syntax::document::{Node, Value};

/// With `narrows_unions`, a branch whose tag is wrong fails with no more said. Otherwise the crate lists the faults of
/// every branch, which in a recursive union doubles the work at each level.
pub fn adapted(root: Node, outline: &Outline, narrows_unions: bool, out: &mut Findings) -> Option<Json> {
    let mut schema = values::of(root, out)?;
    adapt(root, &mut schema, outline, narrows_unions);
    Some(schema)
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
    if let Some(pattern) = node.str("pattern") {
        keywords.insert("pattern".into(), with_plain_classes(pattern).into());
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

/// Spells out `[^]`, `[]` and the hyphen of `[\w-.]`, which JavaScript takes and the crate does not.
fn with_plain_classes(pattern: &str) -> String {
    let (mut plain, mut rest, mut is_in_class) = (String::new(), pattern, false);
    while let Some(first) = rest.chars().next() {
        let (length, spelt) = match rest.as_bytes() {
            [b'[', b'^', b']', ..] if !is_in_class => (3, Some(r"[\s\S]".into())),
            [b'[', b']', ..] if !is_in_class => (2, Some(r"[^\s\S]".into())),
            [b'\\', b'd' | b's' | b'w', b'-', ..] if is_in_class => (3, Some(format!("{}\\-", &rest[..2]))),
            [b'\\', escaped, ..] if escaped.is_ascii() => (2, None),
            _ => {
                is_in_class = first == '[' || is_in_class && first != ']';
                (first.len_utf8(), None::<String>)
            }
        };
        plain += spelt.as_deref().unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    plain
}
