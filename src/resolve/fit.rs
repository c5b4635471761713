//! Whether a valid manifest suits the host and the policy.

use serde::Serialize;

use super::request::{Agent, Host, Request};
use crate::base::index::Index;
use crate::base::range;
use crate::base::text::phrase::{escape, join, quote};
use crate::formats::capability::permissions::is_scope;
use crate::formats::capability::{Manifest, Tool};
use crate::formats::capability_lock::Permission;

#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct UnavailableTool {
    pub name: String,
    pub reason: String,
}

#[derive(Clone, PartialEq)]
pub enum Obstacle {
    /// With the first fault.
    Invalid(String),
    /// `cause` goes on from the name of the version. `hint` says what to change in the host or the policy.
    Unfit { cause: String, hint: Option<String> },
}

pub fn obstacle(manifest: &Manifest, Request { host, policy, .. }: &Request) -> Option<Obstacle> {
    let unfit = |cause: String, hint: String| {
        Some(Obstacle::Unfit { cause: escape(&cause), hint: Some(escape(&hint)) })
    };
    if let Some(cause) = wrong_platform(&manifest.platforms, host) {
        return Some(Obstacle::Unfit { cause: escape(&cause), hint: None });
    }
    if manifest.is_pro && host.tier.as_deref() == Some("free") {
        return unfit(
            "needs the pro tier, and the host is on the free one".into(),
            "Move the host to the pro tier.".into(),
        );
    }
    if let Some(key) = missing_entitlement(manifest, host) {
        return unfit(
            format!("needs the entitlement {}", quote(key)),
            format!("Obtain the entitlement {} for the host.", quote(key)),
        );
    }
    let agent = host.agent.as_ref().and_then(|agent| {
        let &(name, wanted) = manifest.agents.iter().find(|(name, _)| *name == agent.id)?;
        Some((name, wanted, Some(&agent.version)))
    });
    let runtimes = manifest
        .runtimes
        .iter()
        .filter_map(|&(name, wanted)| Some((name, wanted, host.runtimes.as_ref()?.get(name))));
    for (name, wanted, installed) in agent.into_iter().chain(runtimes) {
        if let Some(cause) = wrong_version(name, wanted, installed) {
            return unfit(cause, format!("Install {name} {wanted} on the host."));
        }
    }
    if manifest.is_experimental && policy.allow_experimental == Some(false) {
        return unfit(
            "is experimental, which the policy does not allow".into(),
            "Set \"allowExperimental\" in the policy.".into(),
        );
    }
    let is_denied = |asked: &Permission| {
        // Nobody can say what a host would make of an unreadable scope, so it counts as all of them.
        let scope = asked.scope.clone().filter(|scope| is_scope(&asked.id, scope));
        policy.denies(&Permission { id: asked.id.clone(), scope })
    };
    let denied = manifest.permissions.iter().map(|(permission, _)| permission.clone()).find(is_denied)?;
    let name = denied.scope.map_or(denied.id.clone(), |scope| format!("{} for {}", denied.id, quote(&scope)));
    unfit(
        format!("asks for {name}, which the policy denies"),
        format!("If you trust it with {name}, narrow \"denyPermissions\"."),
    )
}

/// A capability that is only skills suits any agent.
pub fn lists_only_other_agents(manifest: &Manifest, host: &Host) -> bool {
    let is_unlisted = |agent: &Agent| manifest.agents.iter().all(|(name, _)| *name != agent.id);
    manifest.has_more_than_skills
        && !manifest.agents.is_empty()
        && host.agent.as_ref().is_some_and(is_unlisted)
}

pub fn unavailable_tools(manifest: &Manifest, host: &Host) -> Vec<UnavailableTool> {
    let is_keyless = lacks_the_key(manifest, host);
    let withheld = manifest.resources.iter().filter(|resource| resource.is_entitled && is_keyless);
    let withheld = Index::new(withheld.map(|resource| resource.id));
    let cause = |tool: &Tool| {
        let kind = tool.runtime;
        let binary = || {
            let platform =
                host.platform.as_deref().filter(|platform| kind == "binary" && *platform != "any")?;
            let is_missing = tool.entries.iter().all(|&(name, _)| name != platform && name != "any");
            is_missing.then(|| format!("has no executable for {platform}"))
        };
        let interpreter = || {
            let installed = host.runtimes.as_ref().filter(|_| matches!(kind, "node" | "python"))?.get(kind);
            match tool.runtime_range {
                Some(wanted) => wrong_version(kind, wanted, installed),
                None => installed.is_none().then(|| format!("needs {kind}, which the host does not have")),
            }
        };
        let resource = || {
            let id = tool.resources.iter().find(|id| withheld.contains(id))?;
            Some(format!("needs the resource {id}, which the host is not entitled to"))
        };
        wrong_platform(&tool.platforms, host).or_else(binary).or_else(interpreter).or_else(resource)
    };
    let describe = |tool: &Tool| {
        Some(UnavailableTool { name: tool.name.into(), reason: format!("It {}", escape(&cause(tool)?)) })
    };
    manifest.tools.iter().filter_map(describe).collect()
}

fn wrong_platform(listed: &[&str], host: &Host) -> Option<String> {
    let platform = host.platform.as_deref().filter(|platform| *platform != "any")?;
    let fits = listed.is_empty() || listed.contains(&"any") || listed.contains(&platform);
    (!fits).then(|| format!("runs only on {}, not on {platform}", join(listed.to_vec(), "and")))
}

fn wrong_version(name: &str, wanted: &str, installed: Option<&String>) -> Option<String> {
    match installed {
        None => Some(format!("needs {name} {wanted}, which the host does not have")),
        Some(version) => (!range::admits(wanted, &range::padded(version)))
            .then(|| format!("needs {name} {wanted}, and the host has {version}")),
    }
}

/// The entitlement of the whole. On a public capability with entitled resources it guards only those.
fn missing_entitlement<'a>(manifest: &Manifest<'a>, host: &Host) -> Option<&'a str> {
    let guards_the_whole =
        manifest.is_entitled || !manifest.resources.iter().any(|resource| resource.is_entitled);
    manifest.entitlement.filter(|_| guards_the_whole && lacks_the_key(manifest, host))
}

fn lacks_the_key(manifest: &Manifest, host: &Host) -> bool {
    let lacks = |held: &Vec<String>| {
        manifest.entitlement.map_or(held.is_empty(), |key| held.iter().all(|own| own != key))
    };
    host.entitlements.as_ref().is_some_and(lacks)
}
