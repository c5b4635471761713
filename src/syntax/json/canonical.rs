//! A tree as JSON.

use serde::{Serialize, Serializer};

use crate::syntax::document::{Node, Value};

/// With its keys in their order. What JSON cannot hold, a date or an infinity, is `null`.
pub fn written(value: Node) -> String {
    serde_json::to_string(&AsJson(value)).expect("keys are text")
}

/// As RFC 8785 has it, in which layout and the order of keys do not count. `None` if a number is too large for it.
pub fn canonical(value: Node) -> Option<Vec<u8>> {
    serde_json_canonicalizer::to_vec(&AsJson(value)).ok()
}

struct AsJson<'a>(Node<'a>);

impl Serialize for AsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.value() {
            Value::Null | Value::Date => serializer.serialize_unit(),
            Value::Boolean(flag) => serializer.serialize_bool(flag),
            Value::Number(number) => serializer.serialize_f64(number),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List => serializer.collect_seq(self.0.children().map(AsJson)),
            Value::Object => serializer.collect_map(
                self.0.children().map(|member| (member.key().unwrap_or_default(), AsJson(member))),
            ),
        }
    }
}
