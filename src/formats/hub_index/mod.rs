//! A hub's `index.json`. Installers copy its values into locks without checking them.

pub mod codes;

use super::Context;
use super::common::{check_unique, describe_hazard};
use crate::diagnostics::Findings;
use crate::document::Node;
use crate::paths::{self, Hazard};
use crate::schema::syntax::Syntax;
use crate::schema::{Checker, compiled};
use crate::text::phrase::quote;

/// The fields that a lock is stricter about than an index.
const LOCKED_FIELDS: [(&str, &Syntax); 2] =
    [("slug", Syntax::named("^[a-z0-9-]+$")), ("version", Syntax::named(r"^\d+\.\d+\.\d+$"))];

pub fn check(index: Node, _: Context, out: &mut Findings) {
    Checker::new(out).check(index, &compiled::HUB_INDEX);
    check_unique(index.each("skills"), "slug", "skill", &codes::DUPLICATE_SLUG, out);
    for skill in index.each("skills") {
        for (key, syntax) in LOCKED_FIELDS {
            if let Some((node, text)) = skill.text(key).filter(|(_, text)| (syntax.check)(text).is_err()) {
                let message = format!(
                    "The {key} {} makes the lock of everyone who installs this skill invalid",
                    quote(text)
                );
                let finding = codes::UNLOCKABLE.at(node, message).help(syntax.help);
                let mended = (syntax.mend)(text);
                out.add(if (syntax.check)(&mended).is_ok() {
                    finding.replace_with(&mended, false)
                } else {
                    finding
                });
                node.reject();
            }
        }
        if let Some((node, _)) = skill.text("git_url").filter(|(_, url)| url.trim().is_empty()) {
            let finding =
                codes::MISSING_SOURCE.at(node, "\"git_url\" is empty, so the skill cannot be fetched");
            out.add(finding.help("Give the address of the repository."));
        }
        if let Some((node, path)) = skill.text("path")
            && let Some(hazard @ (Hazard::Absolute | Hazard::GoesUp)) = paths::hazard(path)
        {
            out.add(describe_hazard(&codes::UNSAFE_PATH, node, &hazard, "the repository"));
            node.reject();
        }
    }
}
