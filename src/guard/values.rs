//! A value of our tree, as the `jsonschema` crate takes it and as a message shows it.

use serde_json::{Map, Number, Value as Json};

use crate::base::diagnostics::Findings;
use crate::base::index::Index;
use crate::base::text::phrase::{escape, quote};
use crate::schema::codes::OUT_OF_RANGE;
use crate::syntax::document::{Document, Node, Value};
use crate::syntax::json;

const LONGEST_SHOWN: usize = 80;

/// Reports the first number that JavaScript would read as an infinity.
pub fn are_finite(root: Node, out: &mut Findings) -> bool {
    let is_infinite = |node: &Node| matches!(node.value(), Value::Number(number) if !number.is_finite());
    let infinite = root.descendants().find(is_infinite);
    infinite
        .inspect(|&node| out.add(OUT_OF_RANGE.at(node, format!("{} is too large to be read", subject(node)))))
        .is_none()
}

/// Reports each integer that JavaScript would read as another. A fraction is an approximation anyway.
pub fn check_exact<'a>(document: &'a Document<'a>, out: &mut Findings) {
    const LARGEST_SAFE: f64 = ((1_u64 << f64::MANTISSA_DIGITS) - 1) as f64;
    for (node, digits) in document.long_numbers() {
        let is_large = matches!(node.value(), Value::Number(number) if number.abs() > LARGEST_SAFE);
        if is_large && digits != significant_digits(&canonical(node)) {
            let message =
                format!("{} has too many digits, and would be read as {}", subject(node), canonical(node));
            out.add(OUT_OF_RANGE.at(node, message).help("Send it as a string, if the tool takes one."));
        }
    }
}

fn subject(number: Node) -> String {
    number.key().map_or("This number".into(), |key| format!("The number in {}", quote(key)))
}

/// A long id in quotes is exact, and as a number it may not be.
pub fn keeps_its_digits(written: &str, number: Node) -> bool {
    significant_digits(written) == significant_digits(&canonical(number))
}

fn significant_digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(['-', '.'], "").trim_matches('0').into()
}

/// Numbers are JavaScript's, as the tool will read them.
pub fn number(number: f64) -> Option<Number> {
    let is_whole = number.trunc() == number && number.abs() < i64::MAX as f64;
    if is_whole { Some((number as i64).into()) } else { Number::from_f64(number) }
}

pub fn of(node: Node) -> Json {
    match node.value() {
        Value::Null | Value::Date => Json::Null,
        Value::Boolean(flag) => flag.into(),
        Value::Number(own) => number(own).map_or(Json::Null, Json::Number),
        Value::Text(text) => text.into(),
        Value::List => Json::Array(node.children().map(of).collect()),
        Value::Object => {
            let mut members = Map::new();
            for member in node.children() {
                members.insert(member.key().unwrap_or_default().into(), of(member));
            }
            members.into()
        }
    }
}

/// As JSON that two values share exactly when JavaScript reads them as equal.
pub fn canonical(node: Node) -> String {
    json::canonical(node).and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| "null".into())
}

pub fn are_distinct(list: Node) -> bool {
    let mut hashes: Vec<u64> = list.children().map(hash).collect();
    hashes.sort_unstable();
    hashes.array_windows().all(|[a, b]| a != b)
        || Index::new(list.children().map(canonical)).repeats().is_empty()
}

/// Equal values have equal hashes, in whatever order their keys come.
fn hash(node: Node) -> u64 {
    let mix = |a: u64, b: u64| {
        let product = (a.rotate_left(23) ^ b ^ b >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 29
    };
    let of_text = |text: &str| text.bytes().fold(1, |hash, byte| mix(hash, byte.into()));
    match node.value() {
        Value::Null | Value::Date => 2,
        Value::Boolean(flag) => 3 + u64::from(flag),
        // Adding zero turns -0 into 0.
        Value::Number(number) => mix(5, (number + 0.0).to_bits()),
        Value::Text(text) => of_text(text),
        Value::List => node.children().map(hash).fold(6, mix),
        Value::Object => {
            let members =
                node.children().map(|member| mix(of_text(member.key().unwrap_or_default()), hash(member)));
            members.fold(7, u64::wrapping_add)
        }
    }
}

/// As JSON, cut short.
pub fn written(node: Node) -> String {
    if let Value::Text(text) = node.value() {
        return quote(text);
    }
    excerpt(&of(node).to_string(), LONGEST_SHOWN)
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
