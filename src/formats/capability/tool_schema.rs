//! That the `inputSchema` and `outputSchema` of a tool are JSON Schemas.

use super::codes;
use crate::base::diagnostics::{Finding, Findings, Severity};
use crate::schema::codes::WRONG_TYPE;
use crate::schema::foreign::{self, Outline};
use crate::schema::{Checker, compiled};
use crate::syntax::document::{Node, Value};

pub fn check(schema: Node, out: &mut Findings) {
    if let Some((node, _)) = schema.text("$schema").filter(|(_, draft)| !draft.contains("/draft/2020-12/")) {
        let finding = codes::TOOL_SCHEMA_DRAFT
            .at(node, "Hosts read a tool's schema as draft 2020-12, whatever it declares");
        out.add(finding.replace_with("https://json-schema.org/draft/2020-12/schema", false));
    }
    let older =
        schema.str("$schema").filter(|draft| draft.contains("/draft-0") || draft.contains("/draft/2019-09/"));
    let outline = older.map(|draft| check_older_forms(schema, draft, out));
    Checker::rewording(out, reword).check(schema, &compiled::TOOL_SCHEMA);
    let Some(outline) = outline.or_else(|| foreign::may_refer_or_match(schema).then(|| Outline::of(schema)))
    else {
        return;
    };
    outline.check_targets(schema, &codes::INVALID_TOOL_SCHEMA, out);
    outline.check_loops(schema, &codes::INVALID_TOOL_SCHEMA, out);
    for (place, pattern) in foreign::patterns(schema, &outline) {
        foreign::flaw_in_pattern(place, pattern, &codes::INVALID_TOOL_SCHEMA)
            .into_iter()
            .for_each(|flaw| out.add(flaw));
    }
}

/// Checks what has another form in the declared draft, and hides it from the table of 2020-12.
fn check_older_forms(root: Node, draft: &str, out: &mut Findings) -> Outline {
    let outline = Outline::of(root);
    let mut inner = Vec::new();
    for keyword in outline.schemas(root).flat_map(Node::children) {
        match (keyword.key().unwrap_or_default(), keyword.value()) {
            ("items", Value::List) => inner.extend(keyword.children()),
            ("additionalItems", _) => {
                inner.push(keyword);
                continue;
            }
            ("exclusiveMinimum" | "exclusiveMaximum", Value::Boolean(_)) if draft.contains("/draft-04/") => {}
            ("$id", Value::Text(_)) if draft.contains("/draft-0") => {}
            _ => continue,
        }
        keyword.reject();
    }
    inner
        .into_iter()
        .for_each(|schema| Checker::rewording(out, reword).check(schema, &compiled::TOOL_SCHEMA));
    outline
}

fn reword(mut finding: Finding, node: Node) -> Option<Finding> {
    if finding.severity != Severity::Error {
        return Some(finding);
    }
    // The keyword takes a string, so this is a property of that name.
    if finding.rule.is(&WRONG_TYPE) && node.key() == Some("type") && matches!(node.value(), Value::Text(_)) {
        return Some(foreign::not_a_schema(node, &codes::INVALID_TOOL_SCHEMA));
    }
    finding.rule = &codes::INVALID_TOOL_SCHEMA;
    Some(foreign::with_advice(finding, node))
}
