//! What the manifest of a Claude Code plugin and an entry of a marketplace both declare.

pub mod names;
pub mod paths;
mod values;

use super::codes::plugin as codes;
use super::common::without_lossy_fix;
use super::{Bundle, Context, Surroundings, hook_events, servers};
use crate::base::diagnostics::{Edit, Finding, Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::hosts::plugin::Plugin;
use crate::schema::{self, Schema};
use crate::syntax::document::{Node, Value};

/// `bundle` has the files of the plugin, if they are here.
pub fn check_parts(
    manifest: Node,
    plugin: &Plugin,
    bundle: Option<Bundle>,
    context: Context,
    out: &mut Findings,
) {
    values::check(manifest, out);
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
        hook_events::check_inline(events, context, out);
    }
    for declared in inline("mcpServers") {
        servers::check_servers(declared, context, out);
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
