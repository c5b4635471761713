//! A hub's `index.json`. Installers copy its values into locks without checking them.

pub mod codes;

use super::Context;
use super::common::{check_unique, describe_hazard};
use crate::base::diagnostics::Findings;
use crate::base::paths::{self, Hazard};
use crate::base::text::phrase::quote;
use crate::formats::signs::{items_have, mostly_fits};
use crate::formats::{Evidence, Format, Signs, Syntax};
use crate::schema::patterns::Pattern;
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

/// The fields that a lock is stricter about than an index.
const LOCKED_FIELDS: [(&str, &Pattern); 2] =
    [("slug", Pattern::named("^[a-z0-9-]+$")), ("version", Pattern::named(r"^\d+\.\d+\.\d+$"))];

pub static FORMAT: Format = Format {
    name: "hub-index",
    title: "Hub index",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        addresses: &["agent-foundation/schemas/skills-index.json"],
        keys: |root, _| {
            let is_coined =
                root.has("hub_id") && root.has("skills") || items_have(root, "skills", &["slug", "git_url"]);
            let is_common = root.has("hub_id") || items_have(root, "skills", &["git_url"]);
            Evidence::of(is_coined, is_common, false).filter(|_| mostly_fits(root, FORMAT.schema))
        },
        broken: |text, _, _| Evidence::Coined.if_all_in(text, &["\"hub_id\"", "\"generated_at\""]),
        ..Signs::NONE
    },
    schema: &compiled::HUB_INDEX,
    check,
    rules: codes::ALL,
    smallest: (
        "index.json",
        r#"{
  "hub_id": "main",
  "generated_at": "2026-03-01T09:30:00Z",
  "skills": []
}
"#,
    ),
};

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

/// The layout of documentation hubs and of early skill hubs, which is another format.
pub fn has_entries_layout(root: Node) -> bool {
    matches!(root.str("type"), Some("skills" | "docs")) && root.has("entries") && root.has("metadata")
}
