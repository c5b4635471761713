//! `.claude-plugin/plugin.json`, the manifest of a Claude Code plugin.

pub mod codes;
pub mod names;
pub mod paths;
pub mod programs;

use super::{Bundle, Context, Evidence, Format, Kind, Signs, Surroundings, Syntax, hooks, mcp_config};
use crate::base::diagnostics::{Edit, Finding, Findings, Place};
use crate::base::paths::{file_name, parent};
use crate::base::text::phrase::{all_of, quote};
use crate::base::text::spelling;
use crate::hosts::paths::kind_at;
use crate::hosts::plugin::{MANIFEST, Plugin};
use crate::schema::{self, Checker, Schema, compiled};
use crate::syntax::document::{Node, Value};

pub static FORMAT: Format = Format {
    name: "claude-plugin",
    title: "Claude Code plugin",
    syntax: Syntax::Json,
    signs: Signs {
        addresses: &["json.schemastore.org/claude-code-plugin-manifest.json"],
        // Many tools have a plugin.json.
        keys: |root, path| {
            let is_hinted = (path.is_empty() && root.has("author") || file_name(path) == "plugin.json")
                && root.has("name");
            (is_hinted && super::detect::mostly_fits(root, FORMAT.schema)).then_some(Evidence::Hint)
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

/// What a manifest and an entry of a marketplace both declare. `bundle` has the files of the plugin, if they are here.
pub fn check_parts(
    manifest: Node,
    plugin: &Plugin,
    bundle: Option<Bundle>,
    context: Context,
    out: &mut Findings,
) {
    if let Some((node, url)) = manifest.text("homepage").filter(|(_, url)| !url.contains(':')) {
        out.add(
            schema::codes::MALFORMED
                .at(node, format!("{} is not a URL", quote(url)))
                .help("Start it with \"https://\"."),
        );
    }
    paths::check(manifest, &plugin.root, bundle, out);
    let surroundings = bundle.map_or(Surroundings::Plugin(plugin), |bundle| {
        Surroundings::Bundle(Bundle { plugin: Some(plugin), ..bundle })
    });
    let context = Context { surroundings, ..context };
    let inline = |key: &str| {
        let value = manifest.get(key).into_iter();
        value
            .flat_map(|value| [value].into_iter().chain(value.children().filter(move |_| value.is_list())))
            .filter(|one| one.is_object())
    };
    for events in inline("hooks") {
        hooks::check_inline(events, context, out);
    }
    for servers in inline("mcpServers") {
        mcp_config::check_servers(servers, context, out);
    }
}

/// Unknown keys are left to [`check_keys`].
pub fn reword(finding: Finding, node: Node) -> Option<Finding> {
    if finding.rule.is(&schema::codes::MISSPELT_KEY) {
        return None;
    }
    let finding = without_lossy_fix(finding, node)?;
    Some(match (node.key(), node.value()) {
        (Some("author" | "owner"), Value::Text(name)) if !name.contains(['<', '(']) => {
            let object = format!("{{ \"name\": {} }}", crate::base::text::json_string(name));
            finding.suggest("Make it the \"name\" of an object", Edit::Literal(node.id(), object))
        }
        _ => finding,
    })
}

/// A string with a space or a comma may stand for several items, and is no list of one.
pub fn without_lossy_fix(mut finding: Finding, node: Node) -> Option<Finding> {
    if matches!(node.value(), Value::Text(text) if text.contains([' ', ','])) {
        finding.repair.take_if(|repair| matches!(repair.edits[..], [Edit::Enlist(_)]));
    }
    Some(finding)
}

/// Warns of each key that none of the schemas has.
pub fn check_keys(object: Node, schemas: &[&Schema], context: Context, out: &mut Findings) {
    let known = || schemas.iter().flat_map(|schema| schema.properties()).map(|property| property.name);
    for member in object.children() {
        let is_known = |key: &&str| {
            known()
                .any(|own| own == *key || object.member(own).is_some_and(|meant| meant.id() == member.id()))
        };
        let Some(key) =
            member.sound_key().filter(|key| !out.is_full() && !is_known(key) && !context.allows_key(key))
        else {
            continue;
        };
        let finding =
            codes::UNKNOWN_KEY.at(Place::key(member), format!("Claude Code ignores the key {}", quote(key)));
        out.add(match (key, spelling::guess(key, known().filter(|own| !object.has(own)))) {
            ("category" | "tags" | "strict" | "source", _) => {
                finding.help("It belongs in the entry of a marketplace.")
            }
            ("themes" | "monitors", _) => finding.help("It belongs inside \"experimental\"."),
            (_, None) => finding.help("Remove it, or list it under \"allowKeys\" in capsift.config.json."),
            (_, guess) => finding.did_you_perhaps_mean(guess),
        });
    }
}
