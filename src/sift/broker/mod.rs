//! The local broker: a user's own skills and capabilities, ranked against a plan.

mod builder;
mod offer;
mod ranking;
mod words;

use builder::Skipped;
pub use builder::{CatalogBuilder, CatalogOptions};
use offer::{File, Offer};
use ranking::Ranking;
use serde::de::DeserializeOwned;

use super::protocol::{
    Artifact, ArtifactType, InstallRequest, InstallStep, SiftHost, SiftManifest, SiftRequest,
};
use super::selection::{Selection, blockers};
use crate::base::diagnostics::Severity;
use crate::base::index::Index;
use crate::base::text::phrase::quote;
use crate::base::{Digest, Misuse, paths};
use crate::check::Options;
use crate::formats::Kind;

const DEFAULT_BUDGET: f64 = 4000.0;
const CAPABILITY_FOLDER: &str = ".agents/capabilities/";

pub struct Catalog {
    /// Sorted by id. All that one requires is among them.
    offers: Vec<Offer>,
    requires: Vec<Vec<usize>>,
    tokens: Vec<f64>,
    /// Those that belong to an offer, sorted by path.
    files: Vec<File>,
    by_hash: Index<String>,
    ranking: Ranking,
    pub skipped: Vec<Skipped>,
}

impl Catalog {
    pub fn artifacts(&self) -> Vec<&Artifact> {
        self.offers.iter().map(|offer| &offer.artifact).collect()
    }

    /// Answers a `SiftRequest`. The same request gets the same reply.
    pub fn sift(&self, request_json: &str) -> Result<SiftManifest, Misuse> {
        let request: SiftRequest = read_request(request_json, Kind::SiftRequest)?;
        let is_usable = |artifact: &Artifact| {
            is_offered_to(artifact, request.host)
                && request.min_trust.is_none_or(|least| artifact.trust.score as f64 >= least)
        };
        let unusable = (0..self.offers.len()).filter(|&at| !is_usable(&self.offers[at].artifact));
        let blockers = blockers(&self.requires, unusable.collect());
        let is_wanted = |at: usize| {
            blockers[at].is_none()
                && request.types.as_ref().is_none_or(|types| types.contains(&self.offers[at].artifact.r#type))
        };
        let mut ranked = self.ranking.search(&request.intent, &request.stack, &is_wanted);

        let mut selection =
            Selection::new(&self.tokens, &self.requires, request.budget_tokens.or(Some(DEFAULT_BUDGET)));
        let truncated = ranked.iter().filter(|&&at| !selection.take(at)).count() > 0;
        // What is there only as a requirement comes last.
        ranked.extend(selection.order);
        ranked.retain(|&at| std::mem::take(&mut selection.is_taken[at]));

        let mut digest = Digest::default();
        digest.update(request_json.as_bytes());
        let artifacts = ranked.into_iter().map(|at| self.offers[at].artifact.clone()).collect();
        Ok(SiftManifest { plan_id: format!("plan-{}", &digest.hex()[..24]), artifacts, truncated })
    }

    /// Answers an `InstallRequest`, or gives the id that is unknown. A file is at `content_base` and its hash.
    pub fn install(
        &self,
        request_json: &str,
        content_base: Option<&str>,
    ) -> Result<Result<Vec<InstallStep>, String>, Misuse> {
        let request: InstallRequest = read_request(request_json, Kind::SiftInstallRequest)?;
        let skills = request.host.unwrap_or(SiftHost::Generic).skill_folders()[0];
        let (mut steps, mut is_done) = (Vec::new(), vec![false; self.offers.len()]);
        for id in request.artifact_ids {
            let found = offer::position(&self.offers, &id)
                .filter(|&at| is_offered_to(&self.offers[at].artifact, request.host));
            let Some(at) = found else { return Ok(Err(id)) };
            if std::mem::replace(&mut is_done[at], true) {
                continue;
            }
            let offer = &self.offers[at];
            let whole = (offer.artifact.r#type == ArtifactType::Plugin)
                .then(|| (paths::parent(&offer.path), format!("{CAPABILITY_FOLDER}{id}")));
            let copies =
                offer.skills.iter().map(|skill| (skill.folder.as_str(), format!("{skills}{}", skill.name)));
            for (from, to) in copies.chain(whole) {
                steps.extend(offer::files_in(&self.files, from).map(|(path, file)| InstallStep {
                    artifact_id: id.clone(),
                    method: "file_write",
                    target: Some(format!("{to}/{path}")),
                    content_url: content_base.map(|base| format!("{base}{}", file.sha256)),
                    sha256: Some(file.sha256.clone()),
                    command: None,
                }));
            }
        }
        Ok(Ok(steps))
    }

    /// Which of the added files has this hash, or defines the artifact with this id.
    pub fn file_of(&self, id: &str) -> Option<usize> {
        let file = match offer::position(&self.offers, id) {
            Some(at) => offer::file_at(&self.files, &self.offers[at].path)?,
            None => &self.files[self.by_hash.find(&id.into())?],
        };
        Some(file.number)
    }
}

/// The named hosts load skills, and cannot run the tools of a capability.
fn is_offered_to(artifact: &Artifact, host: Option<SiftHost>) -> bool {
    artifact.r#type == ArtifactType::Skill || host.is_none_or(|host| host == SiftHost::Generic)
}

fn read_request<T: DeserializeOwned>(json: &str, kind: Kind) -> Result<T, Misuse> {
    let report = crate::check::validate(json.as_bytes(), &Options::of(kind));
    let invalid = |cause: &str| Misuse(format!("Invalid request: {cause}"));
    match report.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        Some(error) => Err(invalid(
            &[Some(&*error.message), error.help.as_deref()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n"),
        )),
        None => serde_json::from_str(json).map_err(|error| invalid(&quote(&error.to_string()))),
    }
}
