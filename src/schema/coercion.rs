//! The flags and numbers that pydantic makes of other values, for the formats that are read with it.

use crate::syntax::document::{Node, Value};

pub fn as_flag(node: Node) -> Option<bool> {
    match node.value() {
        Value::Boolean(flag) => Some(flag),
        Value::Number(number @ (0.0 | 1.0)) => Some(number == 1.0),
        Value::Text(text) => match text.to_ascii_lowercase().as_str() {
            "1" | "on" | "t" | "true" | "y" | "yes" => Some(true),
            "0" | "off" | "f" | "false" | "n" | "no" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

pub fn as_number(node: Node) -> Option<f64> {
    match node.value() {
        Value::Number(number) => Some(number),
        Value::Boolean(flag) => Some(u8::from(flag).into()),
        Value::Text(text) => text.trim().replace('_', "").parse().ok(),
        _ => None,
    }
}
