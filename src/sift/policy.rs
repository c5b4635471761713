//! What a caller will take, and why one artifact, by itself, is not that.

use chrono::DateTime;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use super::protocol::ArtifactType;
use super::reply::{Item, field};
use super::sources::{AllowedSource, normalized};
use crate::base::Misuse;
use crate::base::index::Index;
use crate::base::text::phrase::quote;
use crate::hosts::SkillHost;
use crate::syntax::document::{Node, Value};

const DAY_MS: f64 = 86_400_000.0;

/// An option that is left out filters nothing.
#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FilterOptions {
    pub budget_tokens: Option<f64>,
    pub min_trust: Option<f64>,
    pub verified_only: bool,
    /// What an artifact requires may be of any type.
    pub types: Option<Vec<ArtifactType>>,
    /// Ids never to take.
    pub deny: Vec<String>,
    /// Hosts, each with a scheme and the start of a path if you like, as in `github.com/acme`.
    pub allow_sources: Option<Vec<String>>,
    pub max_scan_age_days: Option<f64>,
    /// In milliseconds since 1970.
    pub now: Option<f64>,
    /// Ids that cost nothing, and satisfy a requirement.
    pub installed: Vec<String>,
    /// For the install request.
    pub host: Option<SkillHost>,
}

#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum DropReason {
    Denied,
    Installed,
    Malformed,
    Trust,
    Unverified,
    ScanAge,
    Source,
    Type,
    Requirement,
    Budget,
    Host,
    UserOnly,
    Weaker,
}

/// An option of the filter, and the value with which it would no longer stand in the way.
#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Remedy {
    #[cfg_attr(target_family = "wasm", tsify(type = r#""budgetTokens" | "minTrust" | "host" | "deny""#))]
    pub option: &'static str,
    pub value: String,
}

#[derive(Clone)]
pub struct Objection {
    pub reason: DropReason,
    /// They follow "It" or "which".
    pub words: String,
    pub remedy: Option<Remedy>,
}

impl DropReason {
    pub fn because(self, words: impl Into<String>) -> Objection {
        Objection { reason: self, words: words.into(), remedy: None }
    }
}

impl Objection {
    #[inline(never)]
    pub fn unless(self, option: &'static str, value: &dyn std::fmt::Display) -> Self {
        Self { remedy: Some(Remedy { option, value: value.to_string() }), ..self }
    }
}

pub struct Policy<'a> {
    options: &'a FilterOptions,
    denied: Index<&'a str>,
    installed: Index<&'a str>,
    sources: Option<Vec<AllowedSource>>,
}

impl<'a> Policy<'a> {
    pub fn new(options: &'a FilterOptions) -> Result<Self, Misuse> {
        if options.max_scan_age_days.is_some() && options.now.is_none() {
            return Err(Misuse("The age of a scan needs a valid time in \"now\"".into()));
        }
        let ids = |ids: &'a [String]| Index::new(ids.iter().map(String::as_str));
        let parse = |sources: &Vec<String>| sources.iter().map(|text| AllowedSource::parse(text)).collect();
        let sources = options.allow_sources.as_ref().map(parse).transpose()?;
        Ok(Self { options, denied: ids(&options.deny), installed: ids(&options.installed), sources })
    }

    /// What holds for an id, whether or not the reply has it.
    pub fn on_id(&self, id: &'a str) -> Option<Objection> {
        if self.denied.contains(&id) {
            Some(DropReason::Denied.because("is on the deny list"))
        } else {
            self.installed.contains(&id).then(|| DropReason::Installed.because("is already installed"))
        }
    }

    /// What binds requirements too.
    pub fn on_artifact(
        &self,
        Item { node, fault }: &Item<'a>,
        known: Option<Objection>,
    ) -> Option<Objection> {
        let malformed = || Some(DropReason::Malformed.because(format!("is malformed: {}", fault.as_ref()?)));
        let on_id = node.str("id").and_then(|id| self.on_id(id));
        on_id
            .or(known)
            .or_else(malformed)
            .or_else(|| self.on_trust(node.get("trust")?))
            .or_else(|| self.on_source(*node))
    }

    pub fn on_type(&self, artifact: Node) -> Option<Objection> {
        let (wanted, name) = self.options.types.as_ref().zip(artifact.str("type"))?;
        let own = ArtifactType::deserialize::<StrDeserializer<Error>>(name.into_deserializer()).ok()?;
        (!wanted.contains(&own)).then(|| {
            DropReason::Type.because(format!("is of the type {}, which was not asked for", quote(name)))
        })
    }

    fn on_trust(&self, trust: Node) -> Option<Objection> {
        let score = trust.get("score")?.as_number()?;
        if let Some(least) = self.options.min_trust.filter(|&least| score < least) {
            let words = format!("has a trust score of {score}, below the {least} that was asked for");
            return Some(DropReason::Trust.because(words).unless("minTrust", &score));
        }
        if self.options.verified_only && trust.get("verified")?.value() != Value::Boolean(true) {
            return Some(DropReason::Unverified.because("has not been verified by a person"));
        }
        let (most, now) = self.options.max_scan_age_days.zip(self.options.now)?;
        let scanned =
            field(trust, "scanned_at").and_then(|time| DateTime::parse_from_rfc3339(time.as_str()?).ok());
        let words = match scanned.map(|time| (now - time.timestamp_millis() as f64) / DAY_MS) {
            Some(age) if age <= most => return None,
            Some(age) => {
                format!("was scanned {} days ago, and the limit is {most}", (age * 10.0).ceil() / 10.0)
            }
            None => "does not say when it was scanned".into(),
        };
        Some(DropReason::ScanAge.because(words))
    }

    fn on_source(&self, artifact: Node) -> Option<Objection> {
        let (allowed, url) = self.sources.as_ref().zip(artifact.str("source_url"))?;
        let is_allowed = normalized(url).is_some_and(|url| allowed.iter().any(|source| source.admits(&url)));
        (!is_allowed).then(|| {
            DropReason::Source.because(format!("comes from {}, which is not an allowed source", quote(url)))
        })
    }
}
