//! A broker's writes as packages of an install, and the verdicts that only a project can give them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::plan::{PlanOptions, StepVerdict, Verdict, plan_install};
use crate::base::text::phrase::escape;
use crate::check::models::read_lock;
use crate::install::{Action, Installation, WantedFile};
use crate::resolve::{Grant, Request, vet};

/// A step that writes a file, and that [`plan_install`] did not refuse.
#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BrokerWrite {
    pub artifact: String,
    pub target: String,
    pub sha256: String,
    pub executable: bool,
    pub verdict: StepVerdict,
    /// Where the target is with every link followed, or why no file can be there.
    #[cfg_attr(target_family = "wasm", tsify(type = "{ Ok: string } | { Err: string }"))]
    pub landing: Result<String, String>,
    /// The origin of its content, unless that is the broker's.
    #[serde(default)]
    pub foreign_origin: Option<String>,
}

pub struct Delivery {
    writes: Vec<BrokerWrite>,
    /// The project's host, policy and lock.
    project: Request,
    permissions: BTreeMap<String, Result<Vec<Grant>, String>>,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Judgement {
    /// For each write.
    pub verdicts: Vec<StepVerdict>,
    /// For each write, whether its file is yet to be written.
    pub pending: Vec<bool>,
    pub permissions: Vec<Grant>,
}

impl Delivery {
    pub fn new(mut writes: Vec<BrokerWrite>, project: Request, installation: &mut Installation) -> Self {
        // A link may lead from a skills folder to any other, so each write is judged again where it lands.
        let step = |write: &BrokerWrite| {
            let target = write.landing.as_ref().unwrap_or(&write.target);
            json!({ "artifact_id": write.artifact, "method": "file_write", "target": target, "sha256": write.sha256 })
        };
        let response = json!({ "steps": writes.iter().map(step).collect::<Vec<_>>() }).to_string();
        let artifact_ids = writes.iter().map(|write| write.artifact.clone()).collect();
        let mut landed =
            plan_install(response.as_bytes(), &PlanOptions { artifact_ids, host: None }).steps.into_iter();
        for BrokerWrite { artifact, target, sha256, executable, verdict, landing, foreign_origin } in
            &mut writes
        {
            if let Some(origin) = foreign_origin {
                verdict.doubt(format!("Its content comes from {origin}, and not from the broker"));
            }
            match (landing.as_ref(), landed.next()) {
                (Err(cause), _) => verdict.refuse(format!("It cannot be written: {cause}")),
                (Ok(path), Some(there)) if there.verdict != Verdict::Refused => {
                    if there.verdict != Verdict::Ready && path != target {
                        verdict.doubt(format!("It leads to {path}, which is in no skills folder"));
                    }
                    let (capability, source, sha256) = (artifact.clone(), path.clone(), sha256.clone());
                    installation.add_file(
                        path,
                        WantedFile { capability, source, sha256, size: 0, executable: *executable },
                    );
                }
                (Ok(path), there) => {
                    verdict.refuse(format!(
                        "It leads to {path}. {}",
                        there.and_then(|there| there.reason).unwrap_or_default()
                    ));
                }
            }
        }
        Self { writes, project, permissions: BTreeMap::new() }
    }

    /// Holds a manifest of an artifact to the project's host and policy.
    pub fn add_manifest(&mut self, artifact: &str, manifest: &[u8]) {
        let verdict = vet(&String::from_utf8_lossy(manifest), &self.project);
        match (self.permissions.entry(artifact.into()).or_insert(Ok(Vec::new())), verdict) {
            (Ok(grants), Ok(more)) => {
                let key = |grant: &Grant| (grant.capability.clone(), grant.id.clone(), grant.scope.clone());
                let known: BTreeSet<_> = grants.iter().map(key).collect();
                grants.extend(more.into_iter().filter(|grant| !known.contains(&key(grant))));
            }
            (own @ Ok(_), refusal) => *own = refusal,
            (Err(_), _) => {}
        }
    }

    pub fn judge(&self, installation: &Installation) -> Judgement {
        let plan = installation.plan();
        let actions: BTreeMap<&str, Action> =
            plan.changes.iter().map(|change| (&*change.path, change.action)).collect();
        let unsafe_files: BTreeSet<&str> =
            plan.findings.iter().filter(|found| found.is_error()).map(|found| &*found.path).collect();
        let doubtful_files: BTreeSet<&str> = plan.findings.iter().map(|found| &*found.path).collect();
        let lock = self.project.lock.as_ref().and_then(|text| read_lock(text.as_bytes()).ok());
        let judge = |BrokerWrite { artifact, verdict, landing, .. }: &BrokerWrite| {
            let (mut verdict, path) = (verdict.clone(), landing.as_deref().unwrap_or_default());
            let action = actions.get(path);
            match self.permissions.get(artifact) {
                Some(Err(cause)) => verdict.refuse(cause.clone()),
                Some(Ok(grants)) if !grants.is_empty() && action.is_some() => {
                    verdict.doubt(format!("{} asks for permissions", escape(artifact)));
                }
                _ => {}
            }
            if unsafe_files.contains(path) {
                verdict.refuse("It has a safety error".into());
            } else if doubtful_files.contains(path) && action.is_some() {
                verdict.doubt("It has a safety warning".into());
            }
            let pin = lock.as_ref().and_then(|lock| lock.capabilities.get(artifact));
            let folder = installation.places().folder_of(path).filter(|_| installation.is_locked(path));
            let locked = pin
                .map(|pin| format!("{artifact} {}", pin.version))
                .or(folder.map(|folder| format!("what is in {folder}")));
            match (action, locked) {
                (Some(_), Some(what)) => verdict.refuse(format!(
                    "The project's lock has {what}. Change it with \"capsift add\" or \"capsift install --upgrade\""
                )),
                (Some(Action::Conflict | Action::Keep), _) => {
                    verdict.refuse("A different file is there, and only force (--force) replaces it".into());
                }
                _ => {}
            }
            (verdict, action.is_some())
        };
        let (verdicts, pending) = self.writes.iter().map(judge).unzip();
        Judgement {
            verdicts,
            pending,
            permissions: self.permissions.values().flatten().flatten().cloned().collect(),
        }
    }
}

impl StepVerdict {
    /// The first refusal stands.
    fn refuse(&mut self, reason: String) {
        if self.verdict != Verdict::Refused {
            *self = Self { verdict: Verdict::Refused, reason: Some(reason) };
        }
    }

    fn doubt(&mut self, reason: String) {
        if self.verdict != Verdict::Refused {
            let reason = self.reason.take().map_or(reason.clone(), |earlier| format!("{earlier}. {reason}"));
            *self = Self { verdict: Verdict::NeedsApproval, reason: Some(reason) };
        }
    }
}
