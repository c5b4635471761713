//! The four messages of the sift9 protocol.

pub mod codes;
mod manifest;
mod steps;

pub use manifest::check as check_manifest;
pub use steps::check as check_install_response;

use super::Context;
use super::common::check_redundant;
use crate::base::diagnostics::Findings;
use crate::formats::signs::{has_any, items_have, mostly_fits};
use crate::formats::{Evidence, Format, Signs, Syntax};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub static REQUEST: Format = Format {
    name: "sift-request",
    title: "Sift request",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        keys: |root, _| {
            let (has_plan, has_limits) = (root.has("intent"), has_any(root, &["budget_tokens", "min_trust"]));
            let is_common = has_limits
                || has_plan && has_any(root, &["stack", "host", "types"])
                || root.str("intent").is_some_and(|plan| plan.contains(' '));
            Evidence::of(has_plan && has_limits, is_common, has_plan)
                .filter(|_| mostly_fits(root, REQUEST.schema))
        },
        ..Signs::NONE
    },
    schema: &compiled::SIFT_REQUEST,
    check: check_request,
    rules: codes::ALL,
    smallest: (
        "message.json",
        r#"{
  "intent": "Edit the prose of the notes"
}
"#,
    ),
};

pub static MANIFEST: Format = Format {
    name: "sift-manifest",
    title: "Sift reply",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        keys: |root, _| {
            let has_envelope = root.has("plan_id") && has_any(root, &["artifacts", "truncated"]);
            let is_coined = items_have(root, "artifacts", &["tokens_est"]);
            Evidence::of(
                is_coined && (has_envelope || mostly_fits(root, MANIFEST.schema)),
                has_envelope,
                false,
            )
        },
        broken: |text, _, _| Evidence::Common.if_all_in(text, &["\"plan_id\"", "\"artifacts\""]),
        ..Signs::NONE
    },
    schema: &compiled::SIFT_MANIFEST,
    check: check_manifest,
    rules: &[],
    smallest: (
        "manifest.json",
        r#"{
  "plan_id": "p1",
  "artifacts": [],
  "total_tokens_est": 0,
  "truncated": false
}
"#,
    ),
};

pub static INSTALL_REQUEST: Format = Format {
    name: "sift-install-request",
    title: "Install request",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        keys: |root, _| {
            let (has_plan, has_ids) = (root.has("plan_id"), root.has("artifact_ids"));
            let is_common = has_ids && root.children().count() > 1 || has_plan && root.has("host");
            let evidence = Evidence::of(has_plan && has_ids, is_common, has_plan || has_ids);
            evidence.filter(|_| mostly_fits(root, INSTALL_REQUEST.schema))
        },
        broken: |text, _, _| Evidence::Coined.if_all_in(text, &["\"plan_id\"", "\"artifact_ids\""]),
        ..Signs::NONE
    },
    schema: &compiled::SIFT_INSTALL_REQUEST,
    check: check_install_request,
    rules: &[],
    smallest: (
        "install-request.json",
        r#"{
  "plan_id": "p1",
  "artifact_ids": ["lint"]
}
"#,
    ),
};

pub static INSTALL_RESPONSE: Format = Format {
    name: "sift-install-response",
    title: "Install response",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        keys: |root, _| {
            let is_empty = |steps: Node| steps.is_list() && steps.children().next().is_none();
            let has_only_steps = root.get("steps").is_some_and(is_empty) && root.children().count() == 1;
            let is_common = has_only_steps || items_have(root, "steps", &["artifact_id"]);
            Evidence::of(items_have(root, "steps", &["artifact_id", "method"]), is_common, false)
        },
        broken: |text, _, _| Evidence::Common.if_all_in(text, &["\"steps\"", "\"artifact_id\""]),
        ..Signs::NONE
    },
    schema: &compiled::SIFT_INSTALL_RESPONSE,
    check: check_install_response,
    rules: &[],
    smallest: (
        "install-response.json",
        r#"{
  "steps": []
}
"#,
    ),
};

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
