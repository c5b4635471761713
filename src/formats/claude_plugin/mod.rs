//! `.claude-plugin/plugin.json`, the manifest of a Claude Code plugin.

use super::codes::plugin as codes;
use super::plugin_manifest::{check_keys, check_parts, names, paths, reword};
use super::{Context, Evidence, Format, Kind, Signs, Syntax};
use crate::base::diagnostics::Findings;
use crate::base::paths::{file_name, parent};
use crate::base::text::phrase::all_of;
use crate::hosts::paths::kind_at;
use crate::hosts::plugin::{MANIFEST, Plugin};
use crate::schema::{Checker, compiled};
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "claude-plugin",
    title: "Claude Code plugin",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        addresses: &["json.schemastore.org/claude-code-plugin-manifest.json"],
        // Many tools have a plugin.json.
        keys: |root, path| {
            let is_hinted = (path.is_empty() && root.has("author") || file_name(path) == "plugin.json")
                && root.has("name");
            (is_hinted && super::signs::mostly_fits(root, FORMAT.schema)).then_some(Evidence::Hint)
        },
        ..Signs::NONE
    },
    schema: &compiled::CLAUDE_PLUGIN,
    check,
    rules: codes::ALL,
    smallest: (
        MANIFEST,
        r#"{
  "name": "note-keeper",
  "version": "1.2.0",
  "description": "Keeps meeting notes in order.",
  "author": { "name": "Acme" }
}
"#,
    ),
};

fn check(manifest: Node, context: Context, out: &mut Findings) {
    Checker::rewording(out, reword).check(manifest, FORMAT.schema);
    if !manifest.is_object() {
        return;
    }
    check_keys(manifest, &[FORMAT.schema], context, out);
    names::check_plugin(manifest, out);
    let absent: Vec<&str> =
        ["description", "version", "author"].into_iter().filter(|key| !manifest.has(key)).collect();
    if !absent.is_empty() {
        out.add(codes::INCOMPLETE.at(manifest, format!("This plugin lacks {}", all_of(absent))));
    }
    let mut plugin = Plugin::at(parent(parent(context.path)));
    plugin.learn(manifest);
    let bundle = context.bundle().filter(|_| kind_at(context.path) == Some(Kind::ClaudePlugin));
    check_parts(manifest, &plugin, bundle, context, out);
    if let Some(bundle) = bundle {
        paths::check_unread(manifest, &plugin, bundle, out);
    }
}
