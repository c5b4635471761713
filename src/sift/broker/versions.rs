//! Which versions of the catalog's capabilities can be installed, and which go together.

use super::offer::{Offer, positions};
use crate::base::range;
use crate::base::text::phrase::{join, quote};
use crate::resolve::{Registry, Request, Resolution, resolve};

/// The versions of an id that are not withheld, the highest first.
pub fn offered(offers: &[Offer], id: &str) -> Vec<usize> {
    positions(offers, id).filter(|&at| offers[at].fault.is_empty()).collect()
}

/// Withholds each version with a dependency that no offered version meets. Conflicts wait for a plan.
pub fn withhold_unmet(offers: &mut [Offer]) {
    // Under the first position of each id.
    let mut dependents = vec![Vec::new(); offers.len() + 1];
    for (at, offer) in offers.iter().enumerate() {
        offer.artifact.requires.iter().for_each(|id| dependents[positions(offers, id).start].push(at));
    }
    let mut doubtful: Vec<usize> = (0..offers.len()).collect();
    while let Some(at) = doubtful.pop() {
        if let Some(cause) = unmet(&offers[at], offers).filter(|_| offers[at].fault.is_empty()) {
            offers[at].fault = cause;
            doubtful.extend(&dependents[positions(offers, &offers[at].artifact.id).start]);
        }
    }
}

fn unmet(offer: &Offer, offers: &[Offer]) -> Option<String> {
    offer.artifact.requires.iter().zip(&offer.ranges).find_map(|(id, wanted)| {
        let versions = OfferRegistry(offers).versions(id)?;
        if versions.iter().any(|version| range::admits(wanted, version)) {
            return None;
        }
        let has = if versions.is_empty() {
            "does not offer it".into()
        } else {
            format!("has {}", join(versions, "and"))
        };
        Some(format!("It depends on {id} {}, and the catalog {has}", quote(wanted)))
    })
}

/// One version of each wanted capability and of all that they need, or why there is none. Each is wanted at the
/// version beside its id, or at any if that is empty.
pub fn choose(offers: &[Offer], wanted: &[(&str, &str)]) -> Result<Vec<usize>, String> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let registry = OfferRegistry(offers);
    // "*" would not admit a prerelease.
    let any = |id: &str| registry.versions(id).unwrap_or_default().join(" || ");
    let range = |&(id, version): &(&str, &str)| {
        (id.into(), if version.is_empty() { any(id) } else { version.into() })
    };
    let request = Request { dependencies: wanted.iter().map(range).collect(), ..Request::default() };
    match resolve(&request, &registry).map_err(|misuse| misuse.0)? {
        Some(Resolution::Solved(solution)) => {
            Ok(solution.packages.iter().map(|chosen| offered(offers, &chosen.id)[chosen.position]).collect())
        }
        Some(Resolution::Failed(failure)) => {
            Err(failure.explanation.split("\nhint:").next().unwrap_or_default().trim().replace('\n', " "))
        }
        None => unreachable!("the catalog knows every id"),
    }
}

struct OfferRegistry<'a>(&'a [Offer]);

impl Registry for OfferRegistry<'_> {
    fn versions(&self, id: &str) -> Option<Vec<String>> {
        Some(offered(self.0, id).into_iter().map(|at| self.0[at].version().into()).collect())
    }

    fn manifest(&self, id: &str, position: usize) -> String {
        self.0[offered(self.0, id)[position]].manifest.clone()
    }

    fn ids(&self) -> Vec<String> {
        Vec::new()
    }
}
