//! Gemini's own way to write a schema: types in capitals, and whole numbers in strings.

use super::edits::Edits;
use crate::schema::foreign::Outline;
use crate::syntax::document::Node;
use crate::syntax::json::Json;

const COUNTS: [&str; 6] =
    ["minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties"];

/// The same tree as JSON Schema, if it is written in Gemini's way.
pub fn as_json_schema(json: &Json) -> Option<String> {
    let root = Some(json.root()).filter(|root| root.str("type") == Some("OBJECT"))?;
    let (spans, mut edits) = (json.spans(), Edits::default());
    let mut replace = |node: Node, text: String| edits.replace(spans[node.id().index()].value(), text);
    for schema in Outline::of(root).schemas(root) {
        let is_numeric = matches!(schema.str("type"), Some("INTEGER" | "NUMBER"));
        let counts = COUNTS.iter().filter_map(|keyword| schema.text(keyword));
        for (node, digits) in counts.chain(schema.each_text("enum").filter(|_| is_numeric)) {
            if let Ok(number) = digits.parse::<serde_json::Number>() {
                replace(node, number.to_string());
            }
        }
        if let Some((node, name)) = schema.text("type") {
            replace(node, crate::base::text::json_string(&name.to_ascii_lowercase()));
        }
    }
    Some(edits.apply(json.source))
}
