//! From a plan to a selection. All is ranked before anything is ruled out, so that what is ruled out can be shown.

use serde::Serialize;

use super::offer::{Offer, positions};
use super::{Catalog, read_request, versions};
use crate::base::{Digest, Misuse};
use crate::formats::Kind;
use crate::hosts::SkillHost;
use crate::rank::{Scores, ranked_part};
use crate::sift::filter::{FilterOutcome, Insight, filter};
use crate::sift::policy::{DropReason, FilterOptions, Objection};
use crate::sift::protocol::{ArtifactType, SiftManifest, SiftRequest};

/// Every match, and what the filter made of them.
#[derive(Serialize)]
pub struct Answer {
    pub manifest: SiftManifest,
    pub outcome: FilterOutcome,
}

impl Catalog {
    /// The text whose vector `query` needs.
    pub fn text_of(request_json: &str) -> Result<String, Misuse> {
        Ok(text_of(&read_request(request_json, Kind::SiftRequest)?))
    }

    /// Answers a `SiftRequest`, whose filters hold where `options` has none. The same request gets the same answer.
    pub fn query(
        &self,
        request_json: &str,
        mut options: FilterOptions,
        vector: Vec<f32>,
    ) -> Result<Answer, Misuse> {
        let request: SiftRequest = read_request(request_json, Kind::SiftRequest)?;
        let scores = self.ranking.score(&text_of(&request), vector)?;
        options.host = options.host.or(request.host.map(Into::into));
        options.types = options.types.or(request.types);
        options.min_trust = options.min_trust.or(request.min_trust);
        options.budget_tokens = options.budget_tokens.or(request.budget_tokens);
        let is_wanted = |entry: usize| {
            options.types.as_ref().is_none_or(|types| types.contains(&self.entry(entry).artifact.r#type))
        };
        let matches = scores.matches(&is_wanted);
        let mut digest = Digest::default();
        digest.update(request_json.as_bytes());
        let plan_id = format!("plan-{}", &digest.hex()[..24]);

        let mut ruled_out = vec![None; matches.len()];
        let mut answer = self.select(&plan_id, &scores, &matches, &ruled_out, &options)?;
        if answer.manifest.plan_id != plan_id {
            // There were versions to choose, and a match that is not taken must not hold back one that is.
            for dropped in answer.outcome.dropped.into_iter().filter(|dropped| dropped.index < matches.len())
            {
                let words = dropped.detail.trim_start_matches("It ");
                ruled_out[dropped.index] =
                    Some(Objection { remedy: dropped.remedy, ..dropped.reason.because(words) });
            }
            answer = self.select(&plan_id, &scores, &matches, &ruled_out, &options)?;
        }
        for dropped in &mut answer.outcome.dropped {
            let artifact = &answer.manifest.artifacts[dropped.index];
            (dropped.score, dropped.matched) = (artifact.score, artifact.matched.clone());
            if dropped.reason == DropReason::Trust && !artifact.trust.findings.is_empty() {
                dropped.detail += &format!(" ({})", artifact.trust.findings.join(", "));
            }
        }
        Ok(answer)
    }

    fn entry(&self, entry: usize) -> &Offer {
        &self.offers[self.entries[entry]]
    }

    fn select(
        &self,
        plan_id: &str,
        scores: &Scores,
        matches: &[usize],
        ruled_out: &[Option<Objection>],
        options: &FilterOptions,
    ) -> Result<Answer, Misuse> {
        let (mut wanted, mut chosen, mut insights) = (Vec::new(), Vec::new(), Vec::new());
        let score_of = |entry: usize| (f64::from(scores.of(entry)) * 1000.0).round() / 1000.0;
        for (&entry, earlier) in matches.iter().zip(ruled_out) {
            let offer = self.entry(entry);
            let mut objection = earlier.clone().or_else(|| objection_to(offer, options.host));
            if objection.is_none() && !offer.reserve.is_empty() && !scores.is_asked_for(entry) {
                let words = format!("{}, and the plan does not ask for it by name", offer.reserve);
                objection = Some(DropReason::UserOnly.because(words));
            }
            if objection.is_none() && offer.is_capability() {
                wanted.push((offer.artifact.id.as_str(), ""));
                match versions::choose(&self.offers, &wanted) {
                    Ok(versions) => chosen = versions,
                    Err(conflict) => {
                        wanted.pop();
                        let words = format!("needs versions that do not go together. {conflict}");
                        objection = Some(DropReason::Requirement.because(words));
                    }
                }
            }
            insights.push(Insight { score: Some(score_of(entry)), objection });
        }

        // Each match at the version that was chosen, and then what is there only as a requirement.
        let mut listed: Vec<usize> = matches.iter().map(|&entry| self.entries[entry]).collect();
        let mut manifest = SiftManifest { plan_id: plan_id.into(), artifacts: Vec::new(), truncated: false };
        for &at in &chosen {
            let (offer, id) = (&self.offers[at], &self.offers[at].artifact.id);
            let place =
                matches.iter().position(|&entry| self.entry(entry).artifact.id == *id).unwrap_or_else(|| {
                    insights.push(Insight { score: None, objection: None });
                    listed.push(at);
                    listed.len() - 1
                });
            listed[place] = at;
            insights[place].objection =
                objection_to(offer, options.host).or(insights[place].objection.take());
            // An install request has only ids, so the versions travel in the id of the plan.
            if positions(&self.offers, id).len() > 1 {
                manifest.plan_id += &format!(",{id}@{}", offer.version());
            }
        }
        for &at in &listed {
            let mut artifact = self.offers[at].artifact.clone();
            let entry = self.entries.partition_point(|&other| self.offers[other].artifact.id < artifact.id);
            (artifact.score, artifact.matched) = (Some(score_of(entry)), Some(scores.matched(entry)));
            if !chosen.contains(&at) {
                artifact.requires.clear();
            }
            if !self.offers[at].fault.is_empty() {
                (artifact.name, artifact.summary) = (artifact.id.clone(), artifact.id.clone());
            }
            manifest.artifacts.push(artifact);
        }

        let outcome = filter(&serde_json::to_vec(&manifest).unwrap_or_default(), options, &insights)?;
        Ok(Answer { manifest, outcome })
    }
}

fn text_of(request: &SiftRequest) -> String {
    ranked_part(format!("{} {}", request.intent, request.stack.join(" ")).trim())
}

/// Why this host cannot have it, whatever the filters are.
pub fn objection_to(offer: &Offer, host: Option<SkillHost>) -> Option<Objection> {
    let words = match host.unwrap_or(SkillHost::Generic) {
        _ if !offer.fault.is_empty() => {
            return Some(DropReason::Malformed.because(format!("is not offered. {}", offer.fault)));
        }
        SkillHost::Generic => return None,
        _ if offer.artifact.r#type != ArtifactType::Skill => {
            "is more than skills, and this host loads only those".into()
        }
        host if host.profile().is_strict && !offer.leniency.is_empty() => {
            format!("breaks the standard, which this host holds to: {}", offer.leniency)
        }
        _ => return None,
    };
    Some(DropReason::Host.because(words).unless("host", &"generic"))
}
