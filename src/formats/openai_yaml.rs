//! `agents/openai.yaml` in a skill. Codex loads the skill without what it cannot read there, so each fault only warns.

use bumpalo::Bump;

use super::codes::instructions::{IGNORED_VALUE, NO_EFFECT};
use super::common::{as_warnings, is_hex_colour};
use super::instructions::keys;
use super::programs::existing;
use super::{Context, Format, Signs, Syntax};
use crate::base::diagnostics::{Findings, Place};
use crate::base::paths::parent;
use crate::base::text::BOM;
use crate::base::text::phrase::quote;
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;
use crate::syntax::yaml::{Reader, Version, Yaml};

pub static FORMAT: Format = Format {
    name: "openai-yaml",
    title: "Codex skill metadata",
    syntax: Syntax::Yaml,
    check_file: Some(check_file),
    signs: Signs::NONE,
    schema: &compiled::OPENAI_YAML,
    check,
    rules: &[],
    smallest: ("tidy-receipts/agents/openai.yaml", "interface:\n  display_name: Tidy receipts\n"),
};

fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    let mut reader = Reader::new(source, arena, Version::V1_2);
    let start = if source.starts_with(BOM) { BOM.len() } else { 0 };
    let mut read = |out: &mut Findings| _ = reader.read(0..0, start..source.len(), None, out);
    if context.is_schema_only {
        read(out)
    } else {
        as_warnings(out, &mut read)
    }
    let yaml = reader.finish();
    match yaml.document.root() {
        Some(root) if context.is_schema_only => Checker::verdict_only(out).check(root, FORMAT.schema),
        Some(root) => check(root, context, out),
        None => {}
    }
    yaml
}

fn check(file: Node, context: Context, out: &mut Findings) {
    Checker::rewording(out, keys::as_ignored_value).check(file, FORMAT.schema);
    for section in FORMAT.schema.properties() {
        // One finding stands for all the keys of a section.
        if let Some(member) = section.schema.properties().iter().find_map(|key| file.member(key.name)) {
            let message = format!(
                "Codex reads {} only under {}",
                quote(member.key().unwrap_or_default()),
                quote(section.name)
            );
            out.add(NO_EFFECT.at(Place::key(member), message).help("Move it there."));
        }
    }
    let Some(interface) = file.get("interface") else { return };
    if let Some((node, _)) = interface.text("brand_color").filter(|(_, colour)| !is_hex_colour(colour)) {
        out.add(IGNORED_VALUE.at(node, "Codex ignores this colour").help("Write \"#RRGGBB\", in quotes."));
    }
    for (node, path) in ["icon_small", "icon_large"].into_iter().filter_map(|key| interface.text(key)) {
        // The skill of a plugin may go up to the plugin's assets.
        if !path.trim_start_matches(['.', '/']).starts_with("assets/") {
            out.add(
                IGNORED_VALUE.at(node, "Codex ignores an icon outside \"assets\"").help("Move it there."),
            );
        } else if let Some(bundle) = context.bundle() {
            as_warnings(out, &mut |out| {
                _ = existing(bundle, parent(parent(context.path)), path, node.into(), out)
            });
        }
    }
}
