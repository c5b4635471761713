//! `capabilities.json`, in which a project says what it needs.

pub mod codes;

use super::capability::{check_range, permissions};
use super::signs::{mostly_fits, wholly_fits};
use super::{Context, Evidence, Format, Signs, Syntax, git_skill};
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::secrets::{credential_in_url, without_credentials};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "requirements",
    title: "Requirements",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        // Every package.json has "dependencies" too.
        keys: |root, _| {
            (root.has("dependencies") && wholly_fits(root, FORMAT.schema)).then_some(Evidence::Hint)
        },
        file_names: &["capabilities.json"],
        could_be: |root| mostly_fits(root, FORMAT.schema),
        ..Signs::NONE
    },
    schema: &compiled::REQUIREMENTS,
    check,
    rules: codes::ALL,
    smallest: ("capabilities.json", "{\n  \"dependencies\": {}\n}\n"),
};

fn check(file: Node, _: Context, out: &mut Findings) {
    Checker::new(out).check(file, FORMAT.schema);
    for (node, range) in file.each_text("dependencies") {
        check_range(node, range, out);
    }
    for skill in file.each("skills") {
        git_skill::check_entry(skill, &codes::INVALID_SKILL, out);
    }
    for (node, url) in file.each("skills").filter_map(|skill| skill.text("git")).chain(file.text("registry"))
    {
        let Some((span, what)) = credential_in_url(url) else { continue };
        let message = format!("This address holds a {what}, which everyone who gets the file can read");
        let finding = codes::CREDENTIAL_IN_URL.at(Place::within(node, span), message);
        let help = "Revoke it if this file was ever shared.";
        out.add(finding.help(help).suggest("Remove it", Edit::Text(node.id(), without_credentials(url))));
    }
    for denied in file.get("policy").into_iter().flat_map(|policy| policy.each("denyPermissions")) {
        if let Some((id, (node, scope))) = denied.str("id").zip(denied.text("scope"))
            && let Some(problem) = permissions::scope_problem(id, node, scope)
        {
            out.add(problem);
        }
    }
}
