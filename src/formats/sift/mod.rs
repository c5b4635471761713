//! The four messages of the sift9 protocol.

pub mod codes;
mod manifest;
mod steps;

pub use manifest::check as check_manifest;
pub use steps::check as check_install_response;

use super::Context;
use super::common::check_redundant;
use crate::diagnostics::Findings;
use crate::document::Node;
use crate::schema::{Checker, compiled};

pub fn check_request(request: Node, _: Context, out: &mut Findings) {
    Checker::new(out).check(request, &compiled::SIFT_REQUEST);
    if let Some(budget) =
        request.get("budget_tokens").filter(|budget| budget.as_number().is_some_and(|tokens| tokens <= 0.0))
    {
        out.add(
            codes::EMPTY_REQUEST
                .at(budget, "Nothing fits in this budget")
                .help("Leave it out for the default of 4000 tokens."),
        );
    }
    if let Some(types) = request.get("types").filter(|types| types.children().next().is_none()) {
        out.add(
            codes::EMPTY_REQUEST
                .at(types, "An empty list of types may match nothing")
                .help("Leave it out to get every type."),
        );
    }
    check_redundant(request.each_text("types"), &codes::REPEATED_ITEM, out);
}

pub fn check_install_request(request: Node, _: Context, out: &mut Findings) {
    Checker::new(out).check(request, &compiled::SIFT_INSTALL_REQUEST);
    check_redundant(request.each_text("artifact_ids"), &codes::REPEATED_ITEM, out);
}
