//! Tells what a JSON document is, from its `$schema`, its path and its keys.
//!
//! A folder walk meets every JSON file of a project, so a wrong "yes" buries the author in errors
//! about a file that is not ours. A wrong "no" hides a broken file. Mistakes in a file must not
//! change its kind.

use super::Kind;
use crate::Origin;
use crate::document::{Node, Value};
use crate::paths::{file_name, parent};
use crate::schema::{Schema, Shape, compiled};
use crate::text::spelling;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detected {
    Kind(Kind),
    /// Named or laid out like one of our formats, but something else, which the text describes.
    Foreign(&'static str),
    Unknown,
}

/// The ends of the `$schema` addresses of each kind, published and shipped.
const SCHEMA_ADDRESSES: [(&str, Kind); 16] = [
    ("arcotheon/schema/capability-1.json", Kind::Capability),
    ("capability.schema.json", Kind::Capability),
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
const TELLING_TEXT: [(&[&str], Kind); 10] = [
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
        return Detected::Kind(kind);
    }
    match (kind_by_name(name), root) {
        (Some(kind), _) if broken.is_some() || root.is_none_or(|root| could_be(root, kind)) => {
            Detected::Kind(kind)
        }
        (Some(Kind::Capability), _) => Detected::Foreign("another tool's capability file"),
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

fn kind_by_keys(root: Node) -> Option<Kind> {
    if root.has("adcap") {
        return Some(Kind::Capability);
    }
    let has_any = |keys: &[&str]| keys.iter().any(|key| root.has(key));
    let items_have = |list: &str, key: &str| root.each(list).any(|item| item.has(key));
    let only_has = |key: &str| {
        root.children().count() == 1
            && root.get(key).is_some_and(|list| list.is_list() && list.children().next().is_none())
    };
    let fitting = |kind: Kind, has_its_mark: bool| {
        (has_its_mark && mostly_fits(root, kind.format().schema)).then_some(kind)
    };
    lock_by_entries(root)
        .or_else(|| is_agent_spec(root).then_some(Kind::AgentSpec))
        .or_else(|| fitting(Kind::Capability, root.has("publisher") && root.has("summary") && root.has("id")))
        .or_else(|| fitting(Kind::HubIndex, root.has("hub_id") || items_have("skills", "git_url")))
        .or_else(|| {
            (root.has("plan_id") && has_any(&["artifacts", "truncated"])).then_some(Kind::SiftManifest)
        })
        .or_else(|| fitting(Kind::SiftManifest, items_have("artifacts", "tokens_est")))
        .or_else(|| {
            fitting(
                Kind::SiftInstallRequest,
                root.has("artifact_ids") && root.children().count() > 1
                    || root.has("plan_id") && root.has("host"),
            )
        })
        .or_else(|| {
            (items_have("steps", "artifact_id") || only_has("steps")).then_some(Kind::SiftInstallResponse)
        })
        .or_else(|| {
            fitting(
                Kind::SiftRequest,
                has_any(&["budget_tokens", "min_trust"])
                    || root.has("intent") && has_any(&["stack", "host", "types"])
                    || root.str("intent").is_some_and(|plan| plan.contains(' ')),
            )
        })
        .or_else(|| (root.str("version") == Some("1.0") && has_no_entries(root)).then_some(Kind::SkillsLock))
        .or_else(|| {
            (matches!(version_number(root), Some(1.0 | 3.0)) && has_no_entries(root))
                .then_some(Kind::VercelLock)
        })
}

fn is_agent_spec(root: Node) -> bool {
    let program = root.member("cli").or_else(|| root.member("harness"));
    let program_name = program.and_then(|program| program.as_str().or_else(|| program.str("id")));
    if program_name == Some("pi") {
        return true;
    }
    let has_steps = || root.each("setup").any(|step| step.has("run"));
    let has_limits =
        || root.get("resources").is_some_and(|limits| limits.str("cpu").is_some()) && root.has("model");
    let is_misspelt_program = |member: Node| {
        member.as_str() == Some("pi")
            && member.key().is_some_and(|key| spelling::guess(key, ["cli", "harness"]).is_some())
    };
    let is_likely = program_name.is_some_and(|name| name.len() <= 16 && !name.contains(['/', '.']))
        || root.has("name")
            && (["cliVersion", "harnessVersion", "spawnDepth"].iter().any(|key| root.has(key))
                || has_steps()
                || has_limits())
        || root.children().take(64).any(is_misspelt_program);
    is_likely && mostly_fits(root, &compiled::ALINEO_SPEC)
}

/// Signs that would be too weak in a walk.
fn kind_by_hints(root: Node, is_spec_path: bool) -> Option<Kind> {
    let hints = [
        (Kind::AgentSpec, root.has("cli") || is_spec_path && root.has("name")),
        (Kind::SiftInstallRequest, root.has("plan_id") || root.has("artifact_ids")),
        (Kind::SiftRequest, root.has("intent")),
    ];
    hints
        .into_iter()
        .find(|&(kind, is_hinted)| is_hinted && mostly_fits(root, kind.format().schema))
        .map(|(kind, _)| kind)
}

fn lock_by_entries(root: Node) -> Option<Kind> {
    const ENTRIES_SAMPLED: usize = 8;
    let kind_of = |entry: Node| match () {
        () if entry.has("hub_id") || entry.has("installed_path") && entry.has("slug") => {
            Some(Kind::SkillsLock)
        }
        () if entry.has("sourceType") || entry.has("computedHash") || entry.has("skillFolderHash") => {
            Some(Kind::VercelLock)
        }
        () => None,
    };
    match root.get("skills") {
        Some(skills) => {
            skills.children().take(ENTRIES_SAMPLED).filter(|entry| entry.key().is_some()).find_map(kind_of)
        }
        None => super::skills_lock::is_unwrapped(root).then_some(Kind::SkillsLock),
    }
}

fn version_number(root: Node) -> Option<f64> {
    root.get("version")?.as_number()
}

fn has_no_entries(root: Node) -> bool {
    let is_empty_map = |skills: Node| skills.is_object() && skills.children().next().is_none();
    root.get("skills").is_some_and(is_empty_map)
        && count_fitting(root, &compiled::VERCEL_LOCK) == root.children().count()
}

fn is_entries_index(root: Node) -> bool {
    matches!(root.str("type"), Some("skills" | "docs")) && root.has("entries") && root.has("metadata")
}

/// Whether a file with the name of `kind` may be a faulty one of ours, and not another tool's.
fn could_be(root: Node, kind: Kind) -> bool {
    let schema = kind.format().schema;
    if kind == Kind::Capability {
        let required = ["id", "version", "name", "summary", "license", "publisher"];
        return required.iter().filter(|key| root.has(key)).count() >= 4
            || count_fitting(root, schema) == root.children().count();
    }
    let entry_schema = schema.property("skills").and_then(|skills| match &skills.shape {
        Shape::Object(entries) => entries.others,
        _ => None,
    });
    let is_like_ours = |entry: Node| {
        let is_keyed_like_ours = kind == Kind::SkillsLock && entry.key().is_some_and(|key| key.contains(':'));
        is_keyed_like_ours
            || entry_schema.is_some_and(|schema| count_fitting(entry, schema) == entry.children().count())
    };
    let has_our_version = match kind {
        Kind::SkillsLock => root.str("version") == Some("1.0"),
        _ => version_number(root).is_some(),
    };
    let skills = root.get("skills");
    let has_entries = skills.is_some_and(|skills| skills.children().next().is_some());
    match skills.map(Node::value) {
        Some(Value::List) if !has_entries => has_our_version,
        _ if has_entries => root.each("skills").any(is_like_ours),
        _ => has_our_version && skills.is_some() || mostly_fits(root, schema),
    }
}

/// Whether more than half of the keys are the schema's, or misspellings of them.
fn mostly_fits(object: Node, schema: &Schema) -> bool {
    let keys = object.children().count();
    keys == 0 || count_fitting(object, schema) * 2 > keys
}

fn count_fitting(object: Node, schema: &Schema) -> usize {
    const KEYS_SAMPLED: usize = 64;
    let names = || schema.properties().iter().map(|property| property.name);
    let fits = |key: &&str| names().any(|name| name == *key) || spelling::guess(key, names()).is_some();
    object.children().take(KEYS_SAMPLED).filter_map(Node::key).filter(fits).count()
}
