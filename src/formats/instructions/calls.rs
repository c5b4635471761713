//! The other skills that a skill calls on.

use std::collections::BTreeSet;

use super::codes;
use crate::base::diagnostics::Findings;
use crate::base::paths::{file_name, parent};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::formats::Context;
use crate::hosts::paths::host_folder_of;
use crate::syntax::markdown::{Body, PieceKind};

/// A name alone may be any word, or a skill that is installed elsewhere and only mentioned.
const ORDERS: [&str; 6] =
    ["use the `", "invoke the `", "load the `", "run the `", "call the `", "follow the `"];
/// Such a call allows for a skill that is not there.
const DOUBTS: [&str; 5] = ["available", "installed", "e.g.", "example", "plugin"];
const MOST_CALLS: usize = 100;

pub fn check(body: &Body, context: Context, out: &mut Findings) {
    let Some(bundle) = context.bundle() else { return };
    let (skills, plugin) = (parent(parent(context.path)), context.plugin());
    // Only there are a skill's siblings all the skills that come with it.
    if file_name(skills) != "skills" || plugin.is_none() && host_folder_of(context.path).is_none() {
        return;
    }
    let is_a_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let called = |code: &'_ str| {
        let own_prefix = plugin
            .and_then(|plugin| code.trim_start_matches('/').strip_prefix(&*plugin.name)?.strip_prefix(':'));
        let is_ordered = || {
            let (before, near) =
                (body.before(code).to_ascii_lowercase(), body.near(code).to_ascii_lowercase());
            ORDERS.iter().any(|order| before.ends_with(order))
                && !DOUBTS.iter().any(|doubt| near.contains(doubt))
        };
        let is_called_a_skill = body.source[body.span_of(code).end..].starts_with("` skill");
        let start = own_prefix
            .map(|name| code.len() - name.len())
            .or_else(|| (is_called_a_skill && is_a_name(code) && is_ordered()).then_some(0))?;
        is_a_name(&code[start..]).then_some(start)
    };
    let mut seen = BTreeSet::new();
    for piece in body.pieces.iter().filter(|piece| matches!(piece.kind, PieceKind::Code { .. })) {
        let Some(name) = called(piece.text).map(|start| &piece.text[start..]) else { continue };
        if !seen.insert(name) || seen.len() > MOST_CALLS {
            continue;
        }
        let is_a_part = |file: String| plugin.is_some_and(|plugin| bundle.has(&plugin.root, &file));
        let parts = [("commands", "md"), ("agents", "md"), ("workflows", "js")];
        // A host goes by the name in the frontmatter, which is often the folder's with more or less before it.
        let siblings = bundle.files.names_in(skills);
        let is_there = siblings.iter().any(|folder| folder.ends_with(name) || name.ends_with(folder));
        if !is_there && !parts.iter().any(|(folder, end)| is_a_part(format!("{folder}/{name}.{end}"))) {
            let finding = codes::MISSING_SKILL
                .at(body.span_of(name), format!("There is no skill {} beside this one", quote(name)));
            out.add(match spelling::guess(name, siblings) {
                Some(guess) => finding.did_you_perhaps_mean(Some(guess)),
                None => finding.help("Add that skill, or take out what calls on it."),
            });
        }
    }
}
