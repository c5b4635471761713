//! Finds what the schemas say about a path, and words it.

use super::outline::ITEM;
use crate::base::text::phrase::{join, quote};
use crate::schema::{Property, Schema, Shape, TaggedShape};

/// A schema, or each of its alternatives.
pub fn branches(schema: &'static Schema) -> Vec<&'static Shape> {
    match schema.shape {
        Shape::Either(each) | Shape::Tagged(TaggedShape { branches: each, .. }) => {
            each.iter().flat_map(|branch| branches(branch)).collect()
        }
        _ => vec![&schema.shape],
    }
}

/// The schemas at a path. There are several where the branches of a union have the same key.
pub fn follow(root: &'static Schema, path: &[&str]) -> Vec<&'static Schema> {
    let step = |shape: &'static Shape, key: &str| match shape {
        Shape::List(list) if key == ITEM => Some(list.items),
        Shape::Object(object) if key != ITEM => {
            let declared = object.properties.iter().find(|property| property.name == key);
            declared.map(|property| property.schema).or(object.others)
        }
        _ => None,
    };
    path.iter().fold(vec![root], |schemas, key| {
        schemas.into_iter().flat_map(branches).filter_map(|shape| step(shape, key)).collect()
    })
}

/// The values that a key takes, in a few words.
pub fn detail(property: &Property, is_required: bool) -> String {
    let mut values = Vec::new();
    for shape in branches(property.schema) {
        match shape {
            Shape::Any | Shape::Null => {}
            Shape::Boolean => values.extend(["true".into(), "false".into()]),
            Shape::Number(number) => values.push(if number.whole { "whole number" } else { "number" }.into()),
            Shape::Text(_) => values.push("string".into()),
            Shape::Choice(choices) => values.extend(choices.iter().map(|choice| quote(choice))),
            Shape::List(_) => values.push("list".into()),
            Shape::Object(_) | Shape::Either(_) | Shape::Tagged(_) => values.push("object".into()),
        }
    }
    values.dedup();
    let values: String = if values.is_empty() { "value".into() } else { join(values, "or") };
    if is_required { values + ", required" } else { values }
}

/// Its description, and then the form and the default of its value.
pub fn documentation(property: &Property) -> String {
    let mut text = property.description.to_owned();
    for shape in branches(property.schema) {
        if let Shape::Text(shape) = shape {
            shape.patterns.iter().for_each(|pattern| text += &format!("\n\n{}", pattern.help));
        }
    }
    if let Some(default) = property.default {
        text += &format!("\n\nThe default is {default}.");
    }
    text
}
