//! The local broker: a user's own skills and capabilities, ranked against a plan.

mod analysis;
mod builder;
mod names;
mod offer;
mod query;
mod steps;
mod trust;
mod versions;

use builder::Skipped;
pub use builder::{CatalogBuilder, CatalogOptions};
use offer::{File, Offer};
use serde::de::DeserializeOwned;

use super::protocol::Artifact;
use crate::base::Misuse;
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::base::index::Index;
use crate::base::text::phrase::quote;
use crate::check::Options;
use crate::formats::Kind;
use crate::rank::Ranking;
use crate::syntax::json;

pub struct Catalog {
    /// Sorted by id, and then from the highest version.
    offers: Vec<Offer>,
    /// Those that belong to an offer that is not withheld, sorted by path.
    files: Vec<File>,
    by_hash: Index<String>,
    /// The position of one version of each artifact, in the order that the ranking has them.
    entries: Vec<usize>,
    ranking: Ranking,
    pub skipped: Vec<Skipped>,
}

impl Catalog {
    /// The highest version of each.
    pub fn artifacts(&self) -> Vec<&Artifact> {
        self.entries().filter(|offer| offer.fault.is_empty()).map(|offer| &offer.artifact).collect()
    }

    /// The texts to make vectors of.
    pub fn passages(&self) -> String {
        Ranking::texts(self.entries().map(|offer| offer.passages.as_str()))
    }

    pub fn set_vectors(&mut self, vectors: Vec<f32>) -> Result<(), Misuse> {
        self.ranking.set_vectors(&self.passages(), vectors)
    }

    /// Which of the added files has this hash, or defines the artifact with this id.
    pub fn file_of(&self, id: &str) -> Option<usize> {
        let file = match versions::offered(&self.offers, id).first() {
            Some(&at) => offer::file_at(&self.files, &self.offers[at].path)?,
            None => &self.files[self.by_hash.find(&id.into())?],
        };
        Some(file.number)
    }

    pub fn renamed(skill: &[u8], name: &str) -> Vec<u8> {
        names::renamed(skill, name)
    }

    fn entries(&self) -> impl Iterator<Item = &Offer> {
        self.entries.iter().map(|&at| &self.offers[at])
    }
}

fn read_request<T: DeserializeOwned>(json: &str, kind: Kind) -> Result<T, Misuse> {
    let invalid = |cause: &str| Misuse(format!("Invalid request: {cause}"));
    check_request(json, kind).map_err(|cause| invalid(&cause))?;
    serde_json::from_str(json).map_err(|error| invalid(&quote(&error.to_string())))
}

/// A catalog takes a plan of any length that is not blank.
fn check_request(text: &str, kind: Kind) -> Result<(), String> {
    let plan = json::peek(text.as_bytes(), |root| root.str("intent").map(str::to_owned)).flatten();
    if plan.as_ref().is_some_and(|plan| plan.trim().is_empty()) {
        return Err("The plan is empty".into());
    }
    let counts = |found: &Diagnostic| {
        found.severity == Severity::Error
            && !(found.pointer == "/intent" && found.code == crate::schema::codes::LENGTH.code)
    };
    let report = crate::check::validate(text.as_bytes(), &Options::of(kind));
    match report.diagnostics.into_iter().find(counts) {
        Some(Diagnostic { message, help: Some(help), .. }) => Err(format!("{message}\n{help}")),
        Some(error) => Err(error.message),
        None => Ok(()),
    }
}
