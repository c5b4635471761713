//! Rewrites a schema for a provider that takes all of draft 2020-12, with one plain object at the top.

use super::keywords::{ADDRESSES, ANNOTATIONS, Arguments, key};
use super::rewriting::Rewriting;
use super::writing::{Members, list, object, string};
use crate::base::text::phrase::quote;
use crate::schema::foreign::IN_PLACE;
use crate::syntax::document::{Node, Value};
use crate::syntax::json::written;

/// `None` if the schema admits no object.
pub fn rewrite(work: &mut Rewriting) -> Option<String> {
    let arguments = Arguments::of(work.root, work.outline)?;
    work.note_merging();
    let (mut properties, mut required) = (Members::new(), Vec::new());
    let mut has_aliases = false;
    for property in &arguments.properties {
        let name = work.name_of(property);
        has_aliases |= name != property.name;
        let choices = property
            .choices
            .iter()
            .map(|schemas| combined("allOf", schemas.iter().map(|&schema| value(schema, work)).collect()));
        properties.push((name.into(), combined("anyOf", choices.collect())));
        required.extend(property.is_required.then(|| string(name)));
    }
    let mut members = vec![("type".into(), string("object")), ("properties".into(), object(properties))];
    members.extend((!required.is_empty()).then(|| ("required".into(), list(required))));
    for &keyword in &arguments.keywords {
        let is_repeated = members.iter().any(|(own, _)| own == key(&keyword));
        match key(&keyword) {
            "type" | "properties" | "required" => {}
            key if is_repeated && ANNOTATIONS.contains(&key) => work.leave_out(keyword),
            key if is_repeated
                || work.profile.not_at_root.contains(&key)
                || has_aliases && names_keys(key) =>
            {
                let note = work.note(keyword);
                work.notes.push(note);
            }
            _ => members.extend(member(keyword, work.root, work)),
        }
    }
    let mut definitions = Members::new();
    while let Some((target, name)) = work.definitions.get(definitions.len()).cloned() {
        definitions.push((name, value(target, work)));
    }
    members.extend((!definitions.is_empty()).then(|| ("$defs".into(), object(definitions))));
    Some(object(members))
}

/// Whether a keyword at the top may speak of an argument, which an alias would then not satisfy.
fn names_keys(keyword: &str) -> bool {
    IN_PLACE.contains(&keyword) || matches!(keyword, "dependentRequired" | "propertyNames" | "const" | "enum")
}

fn combined(keyword: &str, mut schemas: Vec<String>) -> String {
    if schemas.len() > 1 {
        object([(keyword, list(schemas))])
    } else {
        schemas.pop().unwrap_or_else(|| "{}".into())
    }
}

fn value<'a>(node: Node<'a>, work: &mut Rewriting<'a>) -> String {
    if node.is_list() {
        return list(node.children().map(|item| value(item, work)));
    }
    if !node.is_object() {
        return written(node);
    }
    if !work.outline.is_schema(node) {
        return object(node.children().map(|member| (key(&member), value(member, work))));
    }
    let mut members: Members = node.children().filter_map(|keyword| member(keyword, node, work)).collect();
    let is_array = node
        .get("type")
        .is_some_and(|names| names.children().chain([names]).any(|name| name.as_str() == Some("array")));
    if is_array && work.profile.needs_items && members.iter().all(|(key, _)| key != "items") {
        work.change(node, "The array is given \"items\": {}");
        members.push(("items".into(), "{}".into()));
    }
    object(members)
}

/// A keyword of `schema` as draft 2020-12 has it.
fn member<'a>(keyword: Node<'a>, schema: Node<'a>, work: &mut Rewriting<'a>) -> Option<(String, String)> {
    let is_tuple = schema.get("items").is_some_and(Node::is_list);
    let is_set = |flag| schema.get(flag).is_some_and(|own| own.value() == Value::Boolean(true));
    let name = match (key(&keyword), keyword.value()) {
        (key, _) if ADDRESSES.contains(&key) => return None,
        ("$schema", _) | ("exclusiveMinimum" | "exclusiveMaximum", Value::Boolean(_)) => {
            work.leave_out(keyword);
            return None;
        }
        ("$ref" | "$dynamicRef" | "$recursiveRef", Value::Text(old)) => {
            let Some(target) = work.outline.target(keyword) else {
                work.change(keyword, format!("The reference to {} is left out", quote(old)));
                return None;
            };
            let position = work.define(target);
            let address = work.address(position);
            if address != old {
                work.change(keyword, format!("What {} refers to is now {}", quote(old), quote(&address)));
            }
            return Some(("$ref".into(), string(&address)));
        }
        ("items", Value::List) => "prefixItems",
        ("additionalItems", _) if is_tuple => "items",
        ("minimum", _) if is_set("exclusiveMinimum") => "exclusiveMinimum",
        ("maximum", _) if is_set("exclusiveMaximum") => "exclusiveMaximum",
        (key, _) => key,
    };
    if name != key(&keyword) {
        work.change(keyword, format!("{} is written as {}", quote(key(&keyword)), quote(name)));
    }
    Some((name.into(), value(keyword, work)))
}
