//! What a host gets back.

use std::collections::BTreeMap;

use serde::Serialize;

use super::manifest::Candidate;
use super::{ROOT, Search};
use crate::base::diagnostics::{Diagnostic, SourcedDiagnostic};
use crate::base::graph::{Order, describe_cycle, post_order};
use crate::base::text::phrase::{escape, quote};
use crate::formats::capability_lock::{Lock, Permission, Pin};
use crate::resolve::codes;
use crate::resolve::fit::{Obstacle, UnavailableTool};

#[derive(Serialize, Debug)]
#[serde(untagged)]
pub enum Resolution {
    Solved(Solution),
    Failed(Failure),
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Solution {
    #[cfg_attr(target_family = "wasm", tsify(type = "true"))]
    pub ok: bool,
    /// Each comes after those that it depends on.
    pub packages: Vec<Chosen>,
    pub permissions: Vec<Grant>,
    pub resources: Vec<Resource>,
    /// The text of capabilities.lock.json.
    pub lock: String,
    pub diagnostics: Vec<SourcedDiagnostic>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Failure {
    #[cfg_attr(target_family = "wasm", tsify(type = "false"))]
    pub ok: bool,
    pub reason: Reason,
    pub explanation: String,
    pub diagnostics: Vec<SourcedDiagnostic>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Unsatisfiable,
    Budget,
    Integrity,
    Registry,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Chosen {
    pub id: String,
    pub version: String,
    pub sha256: String,
    /// Of its manifest, among those of its id in the registry.
    pub position: usize,
    /// The version that was chosen for each.
    pub dependencies: BTreeMap<String, String>,
    pub unavailable_tools: Vec<UnavailableTool>,
}

/// A permission that installing would grant.
#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    /// The id of the capability that asks.
    pub capability: String,
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    pub reason: String,
    /// True unless the lock already gave this capability as much.
    pub is_new: bool,
}

#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Resource {
    pub capability: String,
    pub id: String,
    pub kind: String,
    pub sources: Vec<String>,
    pub sha256: String,
    pub size: f64,
    /// True if it is fetched on first use, and false if at installation.
    pub lazy: bool,
}

impl Resolution {
    pub(crate) fn of_unreadable_lock(errors: Vec<Diagnostic>) -> Self {
        let cause = errors.first().map_or("", |error| error.message.trim_end_matches('?'));
        let explanation =
            format!("The lock cannot be used: {cause}.\nhint: Mend it, or delete it to resolve afresh.");
        let diagnostics = SourcedDiagnostic::all("lock", errors);
        Self::Failed(Failure { ok: false, reason: Reason::Integrity, explanation, diagnostics })
    }

    pub(super) fn of_failure(search: &Search, reason: Reason, explanation: String) -> Self {
        Self::Failed(Failure { ok: false, reason, explanation, diagnostics: passed_over(search) })
    }

    /// `ranks` has the chosen rank for the position of each package that is needed.
    pub(super) fn of_choice(search: &Search, ranks: BTreeMap<usize, usize>) -> Self {
        let (packages, positions) = (search.packages.borrow(), search.positions.borrow());
        let release = |position: usize| &packages[position].releases[ranks[&position]];
        let candidate =
            |position: usize| release(position).candidate.as_ref().expect("a chosen release was considered");
        let Order { nodes, cycles } = post_order(ROOT, packages.len(), &|position| {
            candidate(position).dependencies.keys().map(|id| positions[id]).collect()
        });
        let nodes = &nodes[..nodes.len() - 1];

        if let Some((position, breach)) =
            nodes.iter().find_map(|&position| Some((position, candidate(position).breach?)))
        {
            let (id, version) = (&packages[position].id, &release(position).version);
            let hint = "If you know why, and trust what is there now, upgrade it.";
            return Self::of_failure(
                search,
                Reason::Integrity,
                format!("{id} {version} {breach}.\nhint: {hint}"),
            );
        }
        let source = |position: usize| format!("{}@{}", packages[position].id, release(position).version);
        let mut solution = Solution {
            ok: true,
            packages: Vec::new(),
            permissions: Vec::new(),
            resources: Vec::new(),
            lock: String::new(),
            diagnostics: passed_over(search),
        };
        for cycle in cycles {
            let message = format!(
                "These depend on each other: {}",
                describe_cycle(&cycle, &|position| packages[position].id.clone())
            );
            solution.diagnostics.push(SourcedDiagnostic::of(&codes::CYCLE, source(cycle[0]), message));
        }
        let mut pins = BTreeMap::new();
        for &position in nodes {
            let (id, version, candidate) =
                (&packages[position].id, release(position).version.to_string(), candidate(position));
            let permissions = solution.add_needs(
                candidate,
                &source(position),
                search.lock.and_then(|lock| lock.capabilities.get(id)),
            );
            let listed_at = release(position).position.unwrap_or_default();
            let sha256 = candidate.sha256.clone().unwrap_or_else(|| search.hash(id, listed_at));
            let dependencies = candidate.dependencies.clone();
            let versions = dependencies
                .keys()
                .map(|id| (id.clone(), release(positions[id]).version.to_string()))
                .collect();
            solution.packages.push(Chosen {
                id: id.clone(),
                version: version.clone(),
                sha256: sha256.clone(),
                position: listed_at,
                dependencies: versions,
                unavailable_tools: candidate.unavailable_tools.clone(),
            });
            pins.insert(id.clone(), Pin { version, sha256, dependencies, permissions });
        }
        let skills = search.lock.map(|lock| lock.skills.clone()).unwrap_or_default();
        solution.lock = Lock::new(pins, skills).to_text();
        if search.request.lock.as_ref().is_some_and(|old| old.contains("\r\n")) {
            solution.lock = solution.lock.replace('\n', "\r\n");
        }
        Self::Solved(solution)
    }
}

impl Solution {
    /// Adds what a chosen manifest asks for and what was found in it. Returns its permissions for the lock.
    fn add_needs(&mut self, candidate: &Candidate, source: &str, pin: Option<&Pin>) -> Vec<Permission> {
        let mut permissions = Vec::new();
        for grant in &candidate.grants {
            let permission = Permission { id: grant.id.clone(), scope: grant.scope.clone() };
            let is_new = !pin.is_some_and(|pin| pin.permissions.iter().any(|old| old.covers(&permission)));
            self.permissions.push(Grant { is_new, ..grant.clone() });
            permissions.push(permission);
        }
        permissions.sort_by(|a, b| (&a.id, &a.scope).cmp(&(&b.id, &b.scope)));
        permissions.dedup();
        self.resources.extend(candidate.resources.iter().cloned());
        self.diagnostics.extend(
            candidate.diagnostics.iter().map(|diagnostic| SourcedDiagnostic {
                source: source.into(),
                diagnostic: diagnostic.clone(),
            }),
        );
        if candidate.lists_other_agents {
            let message = "It lists only other agents than that of the host, and has more than skills".into();
            self.diagnostics.push(SourcedDiagnostic::of(&codes::OTHER_AGENTS, source.into(), message));
        }
        permissions
    }
}

/// The manifests that the search reached and could not use.
fn passed_over(search: &Search) -> Vec<SourcedDiagnostic> {
    let mut found = Vec::new();
    for package in search.packages.borrow().iter() {
        let mut unreadable = package.unreadable_versions.clone();
        unreadable.sort();
        for text in unreadable {
            let message = format!("This manifest was passed over, since {} is not a version", quote(&text));
            let source = format!("{}@{}", package.id, escape(&text));
            let mut warning = SourcedDiagnostic::of(&codes::INVALID_MANIFEST, source, message);
            warning.diagnostic.pointer = "/version".into();
            found.push(warning);
        }
        for release in &package.releases {
            let (rule, message) =
                match release.candidate.as_ref().and_then(|candidate| candidate.obstacle.as_ref()) {
                    Some(Obstacle::Invalid(fault)) => {
                        (&codes::INVALID_MANIFEST, format!("This manifest was passed over: {fault}"))
                    }
                    Some(Obstacle::Unfit { cause, .. }) => {
                        (&codes::RULED_OUT, format!("This version was passed over, since it {cause}"))
                    }
                    None => continue,
                };
            found.push(SourcedDiagnostic::of(rule, format!("{}@{}", package.id, release.version), message));
        }
    }
    found
}
