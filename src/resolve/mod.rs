//! Chooses one version of each capability that a host needs.

mod fit;
mod prefetch;
mod request;
mod search;
pub mod spec_graph;
mod version_set;

pub use prefetch::Prefetch;
pub use request::{Policy, Request, Upgrade};
use search::Search;
pub use search::{Grant, Resolution, holds_manifests, is_capability_id, manifest_spans, vet, why_without_id};

use crate::base::Misuse;
use crate::check::codes::resolve as codes;
use crate::check::models::read_lock;
use crate::syntax::json;

/// Manifests are asked for one at a time, so that those which the search never reaches cost nothing.
pub trait Registry {
    /// The `version` of each manifest of `id`, or `None` if that id has not been fetched yet.
    fn versions(&self, id: &str) -> Option<Vec<String>>;
    /// The manifest at a position in that list, as JSON.
    fn manifest(&self, id: &str, position: usize) -> String;
    /// Its `dependencies` alone, as JSON. A host may have those at far less cost than the whole.
    fn dependencies(&self, id: &str, position: usize) -> String {
        let written = json::peek(self.manifest(id, position).as_bytes(), |root| {
            root.get("dependencies").map(json::written)
        });
        written.flatten().unwrap_or_default()
    }
    /// The ids to suggest for one that is not there.
    fn ids(&self) -> Vec<String>;
    /// Whether it is known to have no manifest at all.
    fn is_empty(&self) -> bool {
        self.ids().is_empty()
    }
}

/// `None` if the search came to an id that has not been fetched.
pub fn resolve(request: &Request, registry: &dyn Registry) -> Result<Option<Resolution>, Misuse> {
    request.verify()?;
    Ok(match request.lock.as_ref().map(|text| read_lock(text.as_bytes())).transpose() {
        Ok(lock) => Search::new(request, registry, lock.as_ref()).run(),
        Err(errors) => Some(Resolution::of_unreadable_lock(errors)),
    })
}
