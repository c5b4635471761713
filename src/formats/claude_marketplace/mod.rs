//! `.claude-plugin/marketplace.json`, a list of plugins to install from.

pub mod codes;
mod remote;
mod renames;

use std::collections::BTreeMap;

use super::codes::plugin::INCOMPLETE;
use super::common::check_unique;
use super::plugin_manifest::{self, check_keys, names, paths};
use super::programs::existing;
use super::signs::items_have;
use super::{Bundle, Context, Evidence, FileKind, Format, Kind, Signs, Syntax};
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::paths::{follow, join, parent};
use crate::base::text::phrase::quote;
use crate::hosts::paths::kind_at;
use crate::hosts::plugin::{MANIFEST, Part, Plugin};
use crate::schema::{self, Checker, Schema, Shape, compiled};
use crate::syntax::document::{Node, Value};
use crate::syntax::json;

pub const LIST: &str = ".claude-plugin/marketplace.json";

pub static FORMAT: Format = Format {
    name: "claude-marketplace",
    title: "Claude Code marketplace",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        addresses: &["json.schemastore.org/claude-code-marketplace.json"],
        // Cursor and Copilot have lists of the same form, under other rules.
        keys: |root, _| {
            (root.has("owner") && items_have(root, "plugins", &["source"])).then_some(Evidence::Hint)
        },
        ..Signs::NONE
    },
    schema: &compiled::CLAUDE_MARKETPLACE,
    check,
    rules: codes::ALL,
    smallest: (
        LIST,
        r#"{
  "name": "office-shelf",
  "description": "Plugins for office work.",
  "owner": { "name": "Acme" },
  "plugins": [{ "name": "notes", "source": { "source": "github", "repo": "acme/notes" } }]
}
"#,
    ),
};

fn check(marketplace: Node, context: Context, out: &mut Findings) {
    Checker::rewording(out, plugin_manifest::reword).check(marketplace, FORMAT.schema);
    if !marketplace.is_object() {
        return;
    }
    check_keys(marketplace, &[FORMAT.schema], context, out);
    names::check_marketplace(marketplace, out);
    if !marketplace.has("description")
        && !marketplace.get("metadata").is_some_and(|more| more.has("description"))
    {
        out.add(INCOMPLETE.at(marketplace, "This marketplace lacks \"description\""));
    }
    if let Some(plugins) = marketplace.get("plugins").filter(|plugins| plugins.children().next().is_none()) {
        out.add(INCOMPLETE.at(plugins, "This marketplace has no plugins"));
    }
    check_unique(marketplace.each("plugins"), "name", "plugin", &codes::DUPLICATE_PLUGIN, out);
    renames::check(marketplace, out);
    let bundle = context.bundle().filter(|_| kind_at(context.path) == Some(Kind::ClaudeMarketplace));
    let (root, base) = (parent(parent(context.path)), base_of(marketplace));
    let mut manifests = BTreeMap::new();
    for entry in marketplace.each("plugins") {
        Checker::rewording(out, reword_as_plugin).check(entry, &compiled::CLAUDE_PLUGIN);
        check_keys(entry, &[entry_schema(), &compiled::CLAUDE_PLUGIN], context, out);
        remote::check_headers_helper(entry, out);
        let folder = entry.get("source").and_then(|source| check_source(source, root, base, bundle, out));
        let bundle = bundle.filter(|_| folder.is_some());
        let mut plugin = Plugin::at(&folder.unwrap_or_default());
        plugin.learn(entry);
        let path = join(&plugin.root, MANIFEST);
        let own = bundle.and_then(|bundle| {
            manifests.entry(path.clone()).or_insert_with(|| Identity::read(bundle, &path)).as_ref()
        });
        if let Some(own) = own {
            compare(entry, own, out);
        }
        // They may be declared in a plugin.json.
        if own.is_some() || bundle.is_none() {
            plugin.settings = None;
        }
        // Otherwise the name has been judged there.
        let is_named_here = own.is_none_or(|own| own.name.as_deref() != entry.str("name"));
        if is_named_here && !names::is_anthropic(marketplace.get("owner")) {
            names::check_entry(entry, out);
        }
        plugin_manifest::check_parts(entry, &plugin, bundle, context, out);
    }
}

pub fn entry_schema() -> &'static Schema {
    match FORMAT.schema.property("plugins").map(|plugins| &plugins.shape) {
        Some(Shape::List(list)) => list.items,
        _ => unreachable!("the schema has a list of plugins"),
    }
}

/// The schema of an entry has spoken of the name.
fn reword_as_plugin(finding: Finding, node: Node) -> Option<Finding> {
    let is_of_the_name = !finding.rule.is(&schema::codes::WRONG_TYPE)
        && finding.message.contains("\"name\"")
        && node.key() != Some("author");
    plugin_manifest::reword(finding, node).filter(|_| !is_of_the_name)
}

fn base_of(marketplace: Node<'_>) -> Option<&str> {
    marketplace.get("metadata")?.str("pluginRoot")
}

/// Each entry whose plugin is in the marketplace at `root`, with the folder of that plugin.
pub fn local_entries<'a>(marketplace: Node<'a>, root: &str) -> Vec<(String, Node<'a>)> {
    let base = base_of(marketplace);
    let local = |entry: Node<'a>| Some((follow(root, &from_the_root(entry.str("source")?, base))?, entry));
    marketplace.each("plugins").filter_map(local).collect()
}

fn from_the_root(source: &str, base: Option<&str>) -> String {
    match base.filter(|_| !source.contains('/') && !source.starts_with('.')) {
        Some(base) => format!("./{}", join(base.trim_start_matches("./").trim_end_matches('/'), source)),
        None => source.into(),
    }
}

/// Gives the folder of a plugin that is at hand.
fn check_source(
    source: Node,
    root: &str,
    base: Option<&str>,
    bundle: Option<Bundle>,
    out: &mut Findings,
) -> Option<String> {
    remote::check(source, out);
    let written = source.as_str()?;
    if written.contains("://") || written.starts_with("git@") {
        let message = format!("{} is an address, and a string here must be a path", quote(written));
        out.add(codes::SOURCE.at(source, message).help("Write { \"source\": \"url\", \"url\": … }."));
        return None;
    }
    let path = from_the_root(written, base);
    if let Some(finding) = paths::misspelt(source, &path) {
        out.add(finding);
        return None;
    }
    let bundle = bundle?;
    existing(bundle, root, &path, source.into(), out)
        .filter(|folder| bundle.files.file_kind(folder) == Some(FileKind::Folder))
}

/// What the plugin.json of a plugin says that it is.
#[derive(Default)]
struct Identity {
    name: Option<String>,
    version: Option<String>,
}

impl Identity {
    fn read(bundle: Bundle, path: &str) -> Option<Self> {
        let manifest = bundle.files.bytes(path)?;
        bundle.files.include(path);
        let read = |root: Node| Self {
            name: root.str("name").map(Into::into),
            version: root.str("version").map(Into::into),
        };
        Some(json::peek(manifest, read).unwrap_or_default())
    }
}

fn compare(entry: Node, own: &Identity, out: &mut Findings) {
    let keys = [
        ("version", &own.version, "which is what gets installed"),
        ("name", &own.name, "which is the prefix of its skills"),
    ];
    for (key, own, outcome) in keys {
        if let Some(((node, listed), own)) =
            entry.text(key).zip(own.as_deref()).filter(|((_, listed), own)| listed != own)
        {
            let message =
                format!("The {key} is {} here, and {} in plugin.json, {outcome}", quote(listed), quote(own));
            let finding = codes::DISAGREEMENT.at(node, message);
            // Users have installed the plugin by the name of its entry.
            out.add(if key == "version" { finding.replace_with(own, false) } else { finding });
        }
    }
    let is_lax = |strict: &Node| strict.value() == Value::Boolean(false);
    let part =
        Part::ALL.iter().filter(|(part, ..)| *part != Part::Servers).find_map(|(_, key, _)| entry.get(key));
    if let Some((strict, part)) = entry.get("strict").filter(is_lax).zip(part) {
        let finding = codes::STRICT_CONFLICT
            .at(strict, "This says that the entry alone declares the plugin, which also has a plugin.json");
        out.add(
            finding
                .related(Place::key(part), "declared here")
                .help("Remove \"strict\", so that the two are merged."),
        );
    }
}
