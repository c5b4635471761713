//! A value of our tree, as the `jsonschema` crate takes it and as a message shows it.

use serde_json::{Map, Number, Value as Json};

use crate::base::diagnostics::Findings;
use crate::base::text::phrase::{escape, quote};
use crate::schema::codes::OUT_OF_RANGE;
use crate::syntax::document::{Node, Value};

const LONGEST_SHOWN: usize = 80;

/// Numbers are JavaScript's, as the tool will read them. One that is too large for that is reported.
pub fn of(node: Node, out: &mut Findings) -> Option<Json> {
    Some(match node.value() {
        Value::Null | Value::Date => Json::Null,
        Value::Boolean(flag) => flag.into(),
        Value::Number(number) if !number.is_finite() => {
            out.add(OUT_OF_RANGE.at(node, "This is too large a number to be read"));
            return None;
        }
        Value::Number(number) if number.trunc() == number && number.abs() < i64::MAX as f64 => {
            (number as i64).into()
        }
        Value::Number(number) => Number::from_f64(number)?.into(),
        Value::Text(text) => text.into(),
        Value::List => {
            let mut items = Vec::new();
            for item in node.children() {
                items.push(of(item, out)?);
            }
            items.into()
        }
        Value::Object => {
            let mut members = Map::new();
            for member in node.children() {
                members.insert(member.key()?.into(), of(member, out)?);
            }
            members.into()
        }
    })
}

/// As JSON, cut short.
pub fn written(node: Node) -> String {
    if let Value::Text(text) = node.value() {
        return quote(text);
    }
    excerpt(&of(node, &mut Findings::unheard()).unwrap_or_default().to_string(), LONGEST_SHOWN)
}

/// A list or an object is only named.
pub fn shown(node: Node) -> String {
    if node.is_list() || node.is_object() { node.value().type_name().into() } else { written(node) }
}

pub fn excerpt(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((cut, _)) => escape(&text[..cut]) + "…",
        None => escape(text),
    }
}

/// As JSON Schema names it.
pub fn type_of(value: Value) -> &'static str {
    match value {
        Value::Null | Value::Date => "null",
        Value::Boolean(_) => "boolean",
        Value::Number(number) if number.trunc() == number => "integer",
        Value::Number(_) => "number",
        Value::Text(_) => "string",
        Value::List => "array",
        Value::Object => "object",
    }
}
