//! A tree as JSON.

use std::cmp::Ordering;
use std::io;

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::syntax::document::{Node, Value};

/// With its keys in their order. What JSON cannot hold, a date or an infinity, is `null`.
pub fn written(value: Node) -> String {
    serde_json::to_string(&AsJson { value, is_canonical: false }).expect("keys are text")
}

/// As RFC 8785 has it, in which layout and the order of keys do not count. `None` if a number is too large for it.
pub fn canonical(value: Node) -> Option<Vec<u8>> {
    let mut writer = serde_json::Serializer::with_formatter(Vec::new(), JavaScriptNumbers);
    AsJson { value, is_canonical: true }.serialize(&mut writer).ok()?;
    Some(writer.into_inner())
}

struct AsJson<'a> {
    value: Node<'a>,
    is_canonical: bool,
}

impl Serialize for AsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inner = |value| AsJson { value, ..*self };
        let entry = |member| (key_of(member), inner(member));
        match self.value.value() {
            Value::Null | Value::Date => serializer.serialize_unit(),
            Value::Boolean(flag) => serializer.serialize_bool(flag),
            Value::Number(number) if self.is_canonical && !number.is_finite() => {
                Err(Error::custom("too large"))
            }
            Value::Number(number) => serializer.serialize_f64(number),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List => serializer.collect_seq(self.value.children().map(inner)),
            Value::Object if self.is_canonical => {
                let mut members: Vec<Node> = self.value.children().collect();
                members.sort_by(|a, b| compare_as_utf16(key_of(*a), key_of(*b)));
                serializer.collect_map(members.into_iter().map(entry))
            }
            Value::Object => serializer.collect_map(self.value.children().map(entry)),
        }
    }
}

fn key_of(member: Node<'_>) -> &str {
    member.key().unwrap_or_default()
}

fn compare_as_utf16(a: &str, b: &str) -> Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

/// The RFC writes strings as `serde_json` does, and numbers as JavaScript does.
struct JavaScriptNumbers;

impl Formatter for JavaScriptNumbers {
    fn write_f64<W: io::Write + ?Sized>(&mut self, writer: &mut W, number: f64) -> io::Result<()> {
        writer.write_all(ryu_js::Buffer::new().format_finite(number).as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::json::peek;

    #[test]
    fn agrees_with_an_independent_canonicalizer() {
        let keys = [
            "", "a", "A", "a b", "a!", "10", "9", "é", "\u{e000}", "\u{fb33}", "😀", "\n", "\"", "\\",
            "\u{7f}",
        ];
        let controls: String = ('\0'..='\u{a0}').chain(['\u{2028}']).collect();
        let numbers =
            "[0, -0, 1.0, 1e21, 1e20, 1e-6, 1e-7, 0.1, 4.50, -2e-3, 5e-324, 9007199254740992, 1E30]";
        let member = |key: &str| format!("{}: [{{}}, null, true, {numbers}]", serde_json::json!(key));
        let text = format!("[{{{}}}, {}]", keys.map(member).join(","), serde_json::json!(controls));
        let expected = serde_json_canonicalizer::pipe(&text).unwrap();
        assert_eq!(peek(text.as_bytes(), super::canonical), Some(Some(expected.into_bytes())));
        assert_eq!(peek(b"[1e999]", super::canonical), Some(None));
    }
}
