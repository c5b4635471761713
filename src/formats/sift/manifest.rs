//! The broker's ranked list of artifacts.

use super::codes;
use crate::base::diagnostics::Findings;
use crate::base::index::Index;
use crate::base::text::phrase::quote;
use crate::formats::Context;
use crate::formats::common::{check_redundant, check_unique};
use crate::schema::{Checker, compiled};
use crate::syntax::document::{Node, Value};

pub fn check(manifest: Node, _: Context, out: &mut Findings) {
    Checker::new(out).check(manifest, &compiled::SIFT_MANIFEST);
    check_unique(manifest.each("artifacts"), "id", "artifact", &codes::DUPLICATE_ID, out);
    for artifact in manifest.each("artifacts") {
        if let Some(tokens) =
            artifact.get("tokens_est").filter(|tokens| tokens.as_number().is_some_and(|count| count < 0.0))
        {
            let finding = codes::NEGATIVE_TOKENS.at(tokens, "An artifact cannot take fewer than no tokens");
            out.add(finding.help("It would make room in a budget for others. Give the real estimate."));
        }
        check_redundant(artifact.each_text("requires"), &codes::REPEATED_ITEM, out);
    }
    requirements(manifest, out);
}

fn requirements(manifest: Node, out: &mut Findings) {
    if manifest.has_gaps("artifacts", "id") {
        return;
    }
    let ids = Index::new(manifest.each("artifacts").filter_map(|artifact| artifact.str("id")));
    let help = match manifest.get("truncated").map(Node::value) {
        Some(Value::Boolean(true)) => "The reply was cut to fit the budget. Ask again with a larger one.",
        _ => "The artifact cannot be used unless that one is already installed.",
    };
    let required = manifest.each("artifacts").flat_map(|artifact| artifact.each_text("requires"));
    for (node, id) in required.filter(|(_, id)| !ids.contains(id)) {
        out.add(
            codes::UNKNOWN_REQUIREMENT
                .at(node, format!("{} is required, but is not in this reply", quote(id)))
                .help(help),
        );
    }
}
