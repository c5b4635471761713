//! That the `inputSchema` and `outputSchema` of a tool are JSON Schemas.

use super::codes;
use crate::base::diagnostics::{Finding, Findings, Severity};
use crate::schema::foreign::{self, Outline};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub fn check(schema: Node, out: &mut Findings) {
    if let Some((node, _)) = schema.text("$schema").filter(|(_, draft)| !draft.contains("/draft/2020-12/")) {
        let finding = codes::TOOL_SCHEMA_DRAFT
            .at(node, "Hosts read a tool's schema as draft 2020-12, whatever it declares");
        out.add(finding.replace_with("https://json-schema.org/draft/2020-12/schema", false));
    }
    Checker::rewording(out, reword).check(schema, &compiled::TOOL_SCHEMA);
    if !foreign::may_refer_or_match(schema) {
        return;
    }
    let outline = Outline::of(schema);
    outline.check_targets(schema, &codes::INVALID_TOOL_SCHEMA, out);
    outline.check_loops(schema, &codes::INVALID_TOOL_SCHEMA, out);
    foreign::check_patterns(schema, &outline, &codes::INVALID_TOOL_SCHEMA, out);
}

fn reword(mut finding: Finding, node: Node) -> Option<Finding> {
    if finding.severity != Severity::Error {
        return Some(finding);
    }
    finding.rule = &codes::INVALID_TOOL_SCHEMA;
    Some(foreign::with_advice(finding, node))
}
