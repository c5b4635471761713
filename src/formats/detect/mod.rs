//! Tells what a JSON document is, from its `$schema`, its path and its keys.
//!
//! A folder walk meets every JSON file of a project, so a wrong "yes" buries the author in errors
//! about a file that is not ours. A wrong "no" hides a broken file. Mistakes in a file must not
//! change its kind.

mod keys;

pub use keys::lock_by_entries;
use keys::{could_be, has_coined_keys, kind_by_hints, kind_by_keys, mostly_fits};

use super::Kind;
use crate::Origin;
use crate::document::Node;
use crate::paths::{file_name, parent};
use crate::schema::compiled;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detected {
    Kind(Kind),
    /// Told only from words that other tools use too.
    Guess(Kind),
    /// Named or laid out like one of our formats, but something else, which the text describes.
    Foreign(&'static str),
    Unknown,
}

/// The ends of the `$schema` addresses of each kind, published and shipped.
const SCHEMA_ADDRESSES: [(&str, Kind); 17] = [
    ("arcotheon/schema/capability-1.json", Kind::Capability),
    ("capability.schema.json", Kind::Capability),
    ("capability-lock.schema.json", Kind::CapabilityLock),
    ("registry.drej.dev/schema/agent-item.json", Kind::AgentSpec),
    ("registry.drej.dev/spec/agent.json", Kind::AgentSpec),
    ("registry.alineo.tech/spec/agent.json", Kind::AgentSpec),
    ("agent-spec.schema.json", Kind::AgentSpec),
    ("alineo-spec.schema.json", Kind::AgentSpec),
    ("agent-foundation/schemas/skills-lock.json", Kind::SkillsLock),
    ("skills-lock.schema.json", Kind::SkillsLock),
    ("vercel-lock.schema.json", Kind::VercelLock),
    ("agent-foundation/schemas/skills-index.json", Kind::HubIndex),
    ("hub-index.schema.json", Kind::HubIndex),
    ("sift-request.schema.json", Kind::SiftRequest),
    ("sift-manifest.schema.json", Kind::SiftManifest),
    ("sift-install-request.schema.json", Kind::SiftInstallRequest),
    ("sift-install-response.schema.json", Kind::SiftInstallResponse),
];

/// Keys that hardly any other JSON has, for a text too broken to have a tree.
const TELLING_TEXT: [(&[&str], Kind); 11] = [
    (&["\"lockVersion\"", "\"capabilities\""], Kind::CapabilityLock),
    (&["\"adcap\""], Kind::Capability),
    (&["\"cli\": \"pi\""], Kind::AgentSpec),
    (&["\"cli\":\"pi\""], Kind::AgentSpec),
    (&["\"harness\": \"pi\""], Kind::AgentSpec),
    (&["\"hub_id\"", "\"installed_path\""], Kind::SkillsLock),
    (&["\"hub_id\"", "\"generated_at\""], Kind::HubIndex),
    (&["\"sourceType\"", "\"skills\"", "Hash\""], Kind::VercelLock),
    (&["\"plan_id\"", "\"artifacts\""], Kind::SiftManifest),
    (&["\"plan_id\"", "\"artifact_ids\""], Kind::SiftInstallRequest),
    (&["\"steps\"", "\"artifact_id\""], Kind::SiftInstallResponse),
];

/// `broken` is the text if it could not be read to its end, and `root` then as much as could be. A
/// file that was named is taken for ours on less evidence than one that was found.
pub fn detect(root: Option<Node>, path: &str, broken: Option<&str>, origin: Origin) -> Detected {
    let name = file_name(path);
    if name.ends_with("apm.lock.yaml") || name == "apm.lock" {
        return Detected::Foreign("a lock of the APM package manager");
    }
    let is_spec_path = name == "agent.json" || file_name(parent(path)) == "agents" && name.ends_with(".json");
    let root = root.filter(|root| root.is_object());
    let by_content = root.and_then(|root| {
        let by_keys = || {
            kind_by_keys(root)
                .or_else(|| (origin == Origin::Named).then(|| kind_by_hints(root, is_spec_path))?)
        };
        kind_by_schema(root).or_else(by_keys)
    });
    let by_text = |text: &str| {
        TELLING_TEXT
            .iter()
            .find(|(parts, _)| parts.iter().all(|part| text.contains(part)))
            .map(|&(_, kind)| kind)
    };
    if let Some(kind) = by_content.or_else(|| by_text(broken?)) {
        let is_sure = kind_by_name(name) == Some(kind)
            || kind == Kind::AgentSpec && is_spec_path
            || root.is_some_and(|root| kind_by_schema(root).is_some() || has_coined_keys(root, kind))
            || by_content.is_none() && !matches!(kind, Kind::SiftManifest | Kind::SiftInstallResponse);
        return if is_sure { Detected::Kind(kind) } else { Detected::Guess(kind) };
    }
    match (kind_by_name(name), root) {
        (Some(kind), _) if broken.is_some() || root.is_none_or(|root| could_be(root, kind)) => {
            Detected::Kind(kind)
        }
        (Some(Kind::Capability | Kind::CapabilityLock), _) => {
            Detected::Foreign("another tool's file of the same name")
        }
        (Some(_), _) => Detected::Foreign("another tool's skills lock"),
        (None, _)
            if is_spec_path
                && broken.is_some()
                && root.is_none_or(|root| mostly_fits(root, &compiled::ALINEO_SPEC)) =>
        {
            Detected::Kind(Kind::AgentSpec)
        }
        (None, Some(root)) if is_entries_index(root) => {
            Detected::Foreign("a hub index in the \"entries\" layout")
        }
        (None, _) => Detected::Unknown,
    }
}

/// What a document is instead, if it is plainly not the lock that the caller took it for.
pub fn other_lock(root: Node, expected: Kind) -> Option<&'static str> {
    match (expected, lock_by_entries(root)) {
        (Kind::SkillsLock, Some(Kind::VercelLock)) => {
            Some("a lock of the \"skills\" CLI (kind \"vercel-lock\")")
        }
        (Kind::VercelLock, Some(Kind::SkillsLock)) => Some("a lock of hub skills (kind \"skills-lock\")"),
        (Kind::SkillsLock | Kind::VercelLock, None) if root.is_object() && !could_be(root, expected) => {
            Some("another tool's skills lock")
        }
        _ => None,
    }
}

fn kind_by_name(name: &str) -> Option<Kind> {
    let is = |usual: &str| {
        name.strip_suffix(usual).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
    };
    match () {
        () if is("capability.json") => Some(Kind::Capability),
        () if is("capabilities.lock.json") => Some(Kind::CapabilityLock),
        () if is("skills.lock.json") => Some(Kind::SkillsLock),
        () if is("skills-lock.json") || name.ends_with(".skill-lock.json") => Some(Kind::VercelLock),
        () => None,
    }
}

fn kind_by_schema(root: Node) -> Option<Kind> {
    let address = root.str("$schema")?.trim_end_matches('#');
    let ends_with =
        |end: &str| address.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'));
    let &(end, kind) = SCHEMA_ADDRESSES.iter().find(|(end, _)| ends_with(end))?;
    // Others publish schemas under such plain file names too.
    (end.contains('/') || !address.contains("://") || address.contains("/capsift")).then_some(kind)
}

fn is_entries_index(root: Node) -> bool {
    matches!(root.str("type"), Some("skills" | "docs")) && root.has("entries") && root.has("metadata")
}
