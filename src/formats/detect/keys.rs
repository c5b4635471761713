//! What the keys of a JSON document say about its kind.

use crate::document::{Node, Value};
use crate::formats::{Kind, skills_lock};
use crate::schema::{Schema, Shape, compiled};
use crate::text::spelling;

pub fn kind_by_keys(root: Node) -> Option<Kind> {
    if root.has("adcap") {
        return Some(Kind::Capability);
    }
    if root.has("lockVersion") && root.has("capabilities") {
        return Some(Kind::CapabilityLock);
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

/// Whether the keys that told `kind` were coined for it, as opposed to words that any tool might use.
pub fn has_coined_keys(root: Node, kind: Kind) -> bool {
    let has_any = |keys: &[&str]| keys.iter().any(|key| root.has(key));
    let items_have =
        |list: &str, keys: &[&str]| root.each(list).any(|item| keys.iter().all(|key| item.has(key)));
    match kind {
        Kind::Capability => root.has("adcap"),
        Kind::CapabilityLock => true,
        Kind::SkillsLock | Kind::VercelLock => lock_by_entries(root).is_some(),
        Kind::AgentSpec => {
            let names_pi = |member: Node| member.as_str().or_else(|| member.str("id")) == Some("pi");
            let is_program = |key: &str| spelling::guess(key, ["cli", "harness"]).is_some();
            has_any(&["harnessVersion", "spawnDepth"])
                || root.children().any(|member| names_pi(member) && member.key().is_some_and(is_program))
        }
        Kind::HubIndex => {
            root.has("hub_id") && root.has("skills") || items_have("skills", &["slug", "git_url"])
        }
        Kind::SiftRequest => root.has("intent") && has_any(&["budget_tokens", "min_trust"]),
        Kind::SiftManifest => items_have("artifacts", &["tokens_est"]),
        Kind::SiftInstallRequest => root.has("plan_id") && root.has("artifact_ids"),
        Kind::SiftInstallResponse => items_have("steps", &["artifact_id", "method"]),
        Kind::RasaSkill | Kind::AgentSkill => false,
    }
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
pub fn kind_by_hints(root: Node, is_spec_path: bool) -> Option<Kind> {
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

pub fn lock_by_entries(root: Node) -> Option<Kind> {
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
        None => skills_lock::is_unwrapped(root).then_some(Kind::SkillsLock),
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

/// Whether a file with the name of `kind` may be a faulty one of ours, and not another tool's.
pub fn could_be(root: Node, kind: Kind) -> bool {
    let schema = kind.format().schema;
    if kind == Kind::CapabilityLock {
        return mostly_fits(root, schema);
    }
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
pub fn mostly_fits(object: Node, schema: &Schema) -> bool {
    let keys = object.children().count();
    keys == 0 || count_fitting(object, schema) * 2 > keys
}

fn count_fitting(object: Node, schema: &Schema) -> usize {
    const KEYS_SAMPLED: usize = 64;
    let names = || schema.properties().iter().map(|property| property.name);
    let fits = |key: &&str| names().any(|name| name == *key) || spelling::guess(key, names()).is_some();
    object.children().take(KEYS_SAMPLED).filter_map(Node::key).filter(fits).count()
}
