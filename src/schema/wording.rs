//! What to say about a value that its schema rejects.

use super::{Length, NumberShape, Schema, Shape, TextShape, codes};
use crate::base::diagnostics::{Edit, Finding, Place};
use crate::base::text::phrase::{any_of, count, join, quote};
use crate::base::text::spelling::Guess;
use crate::syntax::document::{Node, Value};

/// What a message calls a value.
#[cold]
pub fn subject(node: Node, parent: Node) -> String {
    match (node.key(), parent.key()) {
        (Some(key), _) => quote(key),
        (None, Some(key)) => format!("an item of {}", quote(key)),
        (None, None) if node.id() == parent.id() => "the document".into(),
        (None, None) => "this item".into(),
    }
}

pub fn capitalised(subject: &str) -> String {
    subject[..1].to_ascii_uppercase() + &subject[1..]
}

#[cold]
pub fn wrong_type(node: Node, parent: Node, schema: &Schema) -> Finding {
    let (subject, value) = (capitalised(&subject(node, parent)), node.value());
    let finding = codes::WRONG_TYPE
        .at(node, format!("{subject} must be {}, not {}", expected(schema), value.type_name()));
    let unquote = |finding: Finding, text: &str| {
        finding.fix("Remove the quotes", Edit::Literal(node.id(), text.into()))
    };
    match (&schema.shape, value) {
        (Shape::Boolean, Value::Text(text @ ("true" | "false"))) => unquote(finding, text),
        (Shape::Number(shape), Value::Text(text)) if is_json_number(text, shape) => unquote(finding, text),
        (Shape::Choice([only]), Value::Number(number)) if only.parse() == Ok(number) => {
            finding.replace_with(only, true)
        }
        (Shape::Text(_), Value::Number(_) | Value::Boolean(_)) => {
            finding.suggest("Put it in quotes", Edit::Quote(node.id()))
        }
        (_, Value::Null) if node.key().is_some() => {
            finding.help("Give it a value, or leave the key out if it is optional.")
        }
        (Shape::List(list), _) if list.items.has_type_of(value) => {
            finding.suggest("Put it in an array", Edit::Enlist(node.id()))
        }
        (Shape::Object(object), _) if object.required != 0 => {
            let keys =
                object.among(object.required).map(|(_, property)| format!("{}: …", quote(property.name)));
            finding.help(format!("Write {{{}}}.", keys.collect::<Vec<_>>().join(", ")))
        }
        _ => finding,
    }
}

fn is_json_number(text: &str, shape: &NumberShape) -> bool {
    text.trim() == text && serde_json::from_str(text).is_ok_and(|number| shape.admits(number))
}

fn expected(schema: &Schema) -> String {
    match &schema.shape {
        Shape::Any => "a value".into(),
        Shape::Null => "empty".into(),
        Shape::Boolean => "true or false".into(),
        Shape::Number(shape) => if shape.whole { "a whole number" } else { "a number" }.into(),
        Shape::Text(_) => "a string".into(),
        Shape::Choice([only]) => format!("the string {}", quote(only)),
        Shape::Choice(choices) if choices.len() <= 4 => any_of(choices.iter().copied()),
        Shape::Choice(choices) => format!("a string such as {}", quote(choices[1])),
        Shape::List(_) => "an array".into(),
        Shape::Object(_) | Shape::Tagged(_) => "an object".into(),
        Shape::Either(branches) => {
            let each: Vec<String> = branches.iter().map(|branch| expected(branch)).collect();
            if each.iter().any(|one| one.contains(" or ")) { each.join(", or ") } else { join(each, "or") }
        }
    }
}

#[cold]
pub fn bad_number(node: Node, parent: Node, number: f64, shape: &NumberShape) -> Finding {
    let subject = capitalised(&subject(node, parent));
    let (rule, demand) = match (shape.minimum, shape.above, shape.maximum) {
        _ if !number.is_finite() => {
            return codes::OUT_OF_RANGE.at(node, format!("{subject} is too large a number to be read"));
        }
        _ if shape.whole && number.trunc() != number => (&codes::WRONG_TYPE, "a whole number".into()),
        (Some(minimum), _, Some(maximum)) => (&codes::OUT_OF_RANGE, format!("from {minimum} to {maximum}")),
        (Some(minimum), _, None) => (&codes::OUT_OF_RANGE, format!("at least {minimum}")),
        (None, Some(bound), _) => (&codes::OUT_OF_RANGE, format!("greater than {bound}")),
        (None, None, maximum) => (&codes::OUT_OF_RANGE, format!("at most {}", maximum.unwrap_or(f64::MAX))),
    };
    rule.at(node, format!("{subject} must be {demand}, not {number}"))
}

#[cold]
pub fn bad_text(place: Place, subject: &str, text: &str, shape: &TextShape) -> Finding {
    let length = text.chars().count();
    let flawed = shape.patterns.iter().find_map(|pattern| Some((pattern, (pattern.check)(text).err()?)));
    let Some((pattern, flaw)) = flawed.filter(|_| shape.length.admits(length)) else {
        return codes::LENGTH.at(place, bad_length(subject, length, "character", &shape.length));
    };
    let message = if text.is_empty() {
        format!("{} is empty, and must be {}", capitalised(subject), pattern.name)
    } else {
        format!("{} is not {}: {flaw}", quote(text), pattern.name)
    };
    let finding = codes::MALFORMED.at(place.clone(), message).help(pattern.help);
    // A key may not be changed unseen, since the new one could already be there.
    let is_value = matches!(place, Place::Value(_));
    match (pattern.mend)(text.trim()) {
        _ if shape.admits(text.trim()) => finding.replace_with(text.trim(), is_value),
        mended if shape.admits(&mended) => finding.replace_with(&mended, is_value && pattern.mending_is_safe),
        _ => finding,
    }
}

#[cold]
pub fn bad_count(list: Node, parent: Node, length: usize, bounds: &Length) -> Finding {
    codes::LENGTH.at(list, bad_length(&subject(list, parent), length, "item", bounds))
}

pub fn bad_length(subject: &str, length: usize, unit: &str, bounds: &Length) -> String {
    let (subject, has) = (capitalised(subject), count(length, unit));
    match length {
        0 if bounds.least == 1 => format!("{subject} must not be empty"),
        _ if length < bounds.least => format!("{subject} has {has}, and needs at least {}", bounds.least),
        _ => format!("{subject} has {has}, and the limit is {}", bounds.most),
    }
}

#[cold]
pub fn unknown_choice(
    place: Place,
    subject: &str,
    text: &str,
    choices: &[&str],
    guess: Option<Guess>,
) -> Finding {
    let subject = capitalised(subject);
    if let [only] = choices {
        let finding =
            codes::UNKNOWN_VALUE.at(place, format!("{subject} must be {}, not {}", quote(only), quote(text)));
        return finding.replace_with(only, guess.is_some_and(|guess| guess.is_sure));
    }
    codes::UNKNOWN_VALUE
        .at(place, format!("{subject} cannot be {}", quote(text)))
        .did_you_mean(guess)
        .help(format!("Use {}.", any_of(choices.iter().copied())))
}

#[cold]
pub fn not_single(object: Node, schema: &Schema) -> Finding {
    let place = object.children().nth(1).map_or(object.into(), Place::key);
    codes::LENGTH
        .at(place, format!("Each {} must have exactly one key, its name", schema.title))
        .help("Indent the options under that name, and start the next item with a \"-\" of its own.")
}
