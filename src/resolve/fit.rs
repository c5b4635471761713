//! Whether a valid manifest suits the host and the policy.

use super::outcome::UnavailableTool;
use super::request::{Host, Request};
use crate::document::Node;
use crate::formats::capability::permissions::is_scope;
use crate::formats::capability_lock::Permission;
use crate::range;
use crate::text::phrase::{escape, join, quote};

#[derive(Clone, PartialEq)]
pub enum Obstacle {
    /// With the first fault.
    Invalid(String),
    /// `cause` goes on from the name of the version.
    Unfit { cause: String, hint: String },
}

pub fn obstacle(manifest: Node, Request { host, policy, .. }: &Request) -> Option<Obstacle> {
    let unfit =
        |cause: String, hint: String| Some(Obstacle::Unfit { cause: escape(&cause), hint: escape(&hint) });
    let (compat, distribution) = (manifest.get("compat"), manifest.get("distribution"));
    if let Some(cause) = compat.and_then(|compat| wrong_platform(compat, host)) {
        return unfit(cause, "Choose a capability that supports the platform of the host.".into());
    }
    if distribution.and_then(|section| section.str("tier")) == Some("pro")
        && host.tier.as_deref() == Some("free")
    {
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
    let agent = host
        .agent
        .as_ref()
        .and_then(|agent| Some((&*agent.id, compat?.get("agents")?.str(&agent.id)?, Some(&agent.version))));
    let runtimes = compat.into_iter().flat_map(|compat| compat.each_text("runtimes"));
    let runtimes = runtimes
        .filter_map(|(node, wanted)| Some((node.key()?, wanted, host.runtimes.as_ref()?.get(node.key()?))));
    for (name, wanted, installed) in agent.into_iter().chain(runtimes) {
        if let Some(cause) = wrong_version(name, wanted, installed) {
            return unfit(cause, format!("Install {name} {wanted} on the host."));
        }
    }
    if manifest.str("stability") == Some("experimental") && policy.allow_experimental == Some(false) {
        return unfit(
            "is experimental, which the policy does not allow".into(),
            "Set \"allowExperimental\" in the policy.".into(),
        );
    }
    let is_denied = |asked: &Permission| {
        // Nobody can say what a host would make of an unreadable scope, so it counts as all of them.
        let scope = asked.scope.clone().filter(|scope| is_scope(&asked.id, scope));
        let asked = Permission { id: asked.id.clone(), scope };
        policy.deny_permissions.iter().any(|denial| denial.covers(&asked) || asked.covers(denial))
    };
    let denied = manifest.each("permissions").map(Permission::of).find(is_denied)?;
    let name = denied.scope.map_or(denied.id.clone(), |scope| format!("{} for {}", denied.id, quote(&scope)));
    unfit(
        format!("asks for {name}, which the policy denies"),
        format!("If you trust it with {name}, narrow \"denyPermissions\"."),
    )
}

/// A capability that is only skills suits any agent.
pub fn lists_only_other_agents(manifest: Node, host: &Host) -> bool {
    let agents = manifest
        .get("compat")
        .and_then(|compat| compat.get("agents"))
        .filter(|agents| agents.children().next().is_some());
    agents.zip(host.agent.as_ref()).is_some_and(|(agents, agent)| !agents.has(&agent.id))
        && crate::formats::capability::has_more_than_skills(manifest)
}

pub fn unavailable_tools(manifest: Node, host: &Host) -> Vec<UnavailableTool> {
    let entitlement = lacks_the_key(manifest, host);
    let entitled = manifest.each("resources").filter(|resource| resource.str("access") == Some("entitled"));
    let withheld =
        crate::index::Index::new(entitled.filter_map(|resource| resource.str("id")).filter(|_| entitlement));
    let cause = |tool: Node| {
        let runtime = tool.get("runtime")?;
        let sort = runtime.str("type")?;
        let platform = host.platform.as_deref().filter(|platform| *platform != "any");
        let lacks_binary = |platform: &&str| {
            sort == "binary"
                && !runtime.get("entries").is_some_and(|entries| entries.has(platform) || entries.has("any"))
        };
        let interpreter = || {
            let installed = host.runtimes.as_ref().filter(|_| matches!(sort, "node" | "python"))?.get(sort);
            match runtime.str("version") {
                Some(wanted) => wrong_version(sort, wanted, installed),
                None => installed.is_none().then(|| format!("needs {sort}, which the host does not have")),
            }
        };
        let resource = || tool.each_text("resources").find(|(_, id)| withheld.contains(id));
        wrong_platform(tool, host)
            .or_else(|| {
                platform.filter(lacks_binary).map(|platform| format!("has no executable for {platform}"))
            })
            .or_else(interpreter)
            .or_else(|| {
                resource()
                    .map(|(_, id)| format!("needs the resource {id}, which the host is not entitled to"))
            })
    };
    let describe = |tool: Node| {
        Some(UnavailableTool {
            name: tool.str("name")?.into(),
            reason: format!("It {}", escape(&cause(tool)?)),
        })
    };
    manifest.each("tools").filter_map(describe).collect()
}

fn wrong_platform(owner: Node, host: &Host) -> Option<String> {
    let platform = host.platform.as_deref().filter(|platform| *platform != "any")?;
    let listed: Vec<&str> = owner.each_text("platforms").map(|(_, name)| name).collect();
    let fits = listed.is_empty() || listed.contains(&"any") || listed.contains(&platform);
    (!fits).then(|| format!("runs only on {}, not on {platform}", join(listed, "and")))
}

fn wrong_version(name: &str, wanted: &str, installed: Option<&String>) -> Option<String> {
    match installed {
        None => Some(format!("needs {name} {wanted}, which the host does not have")),
        Some(version) => (!range::admits(wanted, &range::padded(version)))
            .then(|| format!("needs {name} {wanted}, and the host has {version}")),
    }
}

/// The entitlement of the whole. On a public capability with entitled resources it guards only those.
fn missing_entitlement<'a>(manifest: Node<'a>, host: &Host) -> Option<&'a str> {
    let distribution = manifest.get("distribution")?;
    let guards_resources =
        manifest.each("resources").any(|resource| resource.str("access") == Some("entitled"));
    let guards_the_whole = distribution.str("access") == Some("entitled") || !guards_resources;
    distribution.str("entitlement").filter(|_| guards_the_whole && lacks_the_key(manifest, host))
}

fn lacks_the_key(manifest: Node, host: &Host) -> bool {
    let key = manifest.get("distribution").and_then(|distribution| distribution.str("entitlement"));
    host.entitlements
        .as_ref()
        .is_some_and(|held| key.map_or(held.is_empty(), |key| held.iter().all(|own| own != key)))
}
