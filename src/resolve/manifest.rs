//! What the search needs to know of one manifest.

use std::collections::BTreeMap;

use super::Request;
use super::fit::{self, Obstacle};
use super::outcome::{Grant, Resource, UnavailableTool};
use crate::diagnostics::{Category, Diagnostic, Severity};
use crate::document::{Node, Value};
use crate::formats::capability_lock::{Permission, dependencies_of};
use crate::{Digest, Kind, Options, json, rules, validate_value};

#[derive(Default)]
pub struct Candidate {
    pub sha256: String,
    pub dependencies: BTreeMap<String, String>,
    /// Why it cannot be chosen.
    pub obstacle: Option<Obstacle>,
    /// It stands in for a locked manifest that has changed or is gone, which this describes.
    pub breach: Option<&'static str>,
    pub lists_other_agents: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub grants: Vec<Grant>,
    pub resources: Vec<Resource>,
    pub unavailable_tools: Vec<UnavailableTool>,
}

impl Candidate {
    pub fn read(id: &str, text: &str, request: &Request) -> Self {
        let options = Options { kind: Some(Kind::Capability), ..Options::default() };
        let diagnostics = validate_value(text, &options).diagnostics;
        let sha256 = canonical_sha256(text.as_bytes()).unwrap_or_default();
        let is_fatal = |found: &&Diagnostic| {
            found.severity == Severity::Error && rules::category_of(&found.code) == Some(Category::Format)
        };
        if let Some(fault) = diagnostics.iter().find(is_fatal) {
            return Self {
                sha256,
                obstacle: Some(Obstacle::Invalid(fault.message.clone())),
                ..Self::default()
            };
        }
        let read = |manifest: Node| Self {
            sha256,
            dependencies: dependencies_of(manifest),
            obstacle: match manifest.str("id") {
                Some(own) if own != id => Some(Obstacle::Invalid(format!("Its id is {own}"))),
                _ => fit::obstacle(manifest, request),
            },
            breach: None,
            lists_other_agents: fit::lists_only_other_agents(manifest, &request.host),
            diagnostics,
            grants: manifest.each("permissions").map(|permission| grant(id, permission)).collect(),
            resources: manifest.each("resources").map(|resource| describe_resource(id, resource)).collect(),
            unavailable_tools: fit::unavailable_tools(manifest, &request.host),
        };
        json::peek(text.as_bytes(), read).unwrap_or_default()
    }
}

fn grant(capability: &str, node: Node) -> Grant {
    let Permission { id, scope } = Permission::of(node);
    Grant {
        capability: capability.into(),
        id,
        scope,
        reason: node.str("reason").unwrap_or_default().into(),
        is_new: true,
    }
}

fn describe_resource(capability: &str, node: Node) -> Resource {
    let text = |key| node.str(key).unwrap_or_default().to_owned();
    Resource {
        capability: capability.into(),
        id: text("id"),
        kind: text("kind"),
        sources: node.each_text("sources").map(|(_, url)| url.into()).collect(),
        sha256: text("sha256"),
        size: node.get("size").and_then(Node::as_number).unwrap_or_default(),
        lazy: node.get("lazy").map(Node::value) != Some(Value::Boolean(false)),
    }
}

/// The hash that a lock holds: of the manifest as RFC 8785 writes it, so that layout does not count.
pub fn canonical_sha256(manifest: &[u8]) -> Option<String> {
    let canonical = json::peek(manifest, json::canonical)??;
    let mut digest = Digest::default();
    digest.update(&canonical);
    Some(digest.hex())
}

/// Whether a JSON file in a registry folder is a manifest or a list of them, however faulty, and not something else.
pub fn holds_manifests(name: &str, source: &[u8]) -> bool {
    let is_manifest = |value: Node| value.has("adcap") || value.str("id").is_some_and(|id| id.contains('/'));
    let by_keys =
        json::peek(source, |root| is_manifest(root) || root.is_list() && root.children().any(is_manifest));
    let by_text = || {
        // Letters in UTF-16 lie between zeros.
        let text = crate::source::decode(source).0.replace('\0', "");
        let is_cut_before_any_key =
            text.trim_matches(|c: char| c.is_whitespace() || "{[".contains(c)).is_empty();
        text.contains("adcap") || is_cut_before_any_key
    };
    name.ends_with("capability.json") || by_keys.unwrap_or_else(by_text)
}
