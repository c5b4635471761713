//! Says why there is no solution.
//!
//! pubgrub's proof has a step for each version that it tried. Its premises alone are what a person
//! needs to know, so they are told in order from the request, with like versions together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pubgrub::{DerivationTree, External, VersionSet};

use super::{Package, ROOT, Search, remedy};
use crate::base::text::phrase::{escape, join};
use crate::base::text::spelling;
use crate::resolve::fit::Obstacle;
use crate::resolve::version_set::Ranks;

const MOST_SENTENCES: usize = 14;
/// Of those about the host, the policy and the registry.
const MOST_HINTS: usize = 3;

type Proof = DerivationTree<usize, Ranks, &'static str>;

/// What the proof says of a release: that it needs a package, or else that it has an obstacle.
type Premises = BTreeSet<(usize, Option<usize>, usize)>;

#[derive(PartialEq)]
enum Fact<'a> {
    Needs(usize, &'a str),
    Has(&'a Obstacle),
}

pub fn failure(search: &Search, proof: Proof) -> String {
    let packages = search.packages.borrow();
    let mut facts: BTreeMap<usize, Vec<(Fact, Vec<usize>)>> = BTreeMap::new();
    for (position, needed, rank) in premises(proof, &packages) {
        let Some(candidate) = &packages[position].releases[rank].candidate else { continue };
        let needs = |other: usize| Some(Fact::Needs(other, candidate.dependencies.get(&packages[other].id)?));
        let Some(fact) = needed.map_or_else(|| candidate.obstacle.as_ref().map(Fact::Has), needs) else {
            continue;
        };
        let known = facts.entry(position).or_default();
        match known.iter_mut().find(|(own, _)| *own == fact) {
            Some((_, ranks)) => ranks.push(rank),
            None => known.push((fact, vec![rank])),
        }
    }

    let mut told = Telling { search, packages: &packages, sentences: Vec::new(), hints: Vec::new() };
    let mut demands: BTreeMap<usize, Vec<(usize, &str)>> = BTreeMap::new();
    for (position, (fact, ranks)) in
        facts.iter().flat_map(|(&position, facts)| facts.iter().map(move |fact| (position, fact)))
    {
        told.tell(position, ranks, fact);
        if let Fact::Needs(other, range) = *fact {
            demands.entry(other).or_default().push((position, range));
        }
    }
    demands.iter().for_each(|(&position, demands)| told.tell_clash(position, demands));
    let is_named = |(_, demands): &(&usize, &Vec<(usize, &str)>)| demands[0].0 == ROOT;
    let named: Vec<&str> = demands.iter().filter(is_named).map(|(&at, _)| packages[at].id.as_str()).collect();
    told.hints.extend(remedy::hints(search, &named));
    told.finish()
}

/// Dropping a deep proof would overflow the stack.
pub fn discard(proof: Proof) {
    for_each_premise(proof, |_| {});
}

/// Takes the proof apart without recursion, since it can be as deep as the graph.
fn for_each_premise(proof: Proof, mut visit: impl FnMut(External<usize, Ranks, &'static str>)) {
    let mut pending = vec![Arc::new(proof)];
    while let Some(step) = pending.pop() {
        // A step that several others share is read when the last of them lets go of it.
        match Arc::into_inner(step) {
            Some(DerivationTree::Derived(derived)) => pending.extend([derived.cause1, derived.cause2]),
            Some(DerivationTree::External(premise)) => visit(premise),
            None => {}
        }
    }
}

fn premises(proof: Proof, packages: &[Package]) -> Premises {
    let mut premises = Premises::new();
    for_each_premise(proof, |premise| {
        let (position, ranks, needed) = match premise {
            External::FromDependencyOf(position, ranks, needed, _) => (position, ranks, Some(needed)),
            External::Custom(position, ranks, _) => (position, ranks, None),
            _ => return,
        };
        premises.extend(
            (0..packages[position].releases.len())
                .filter(|rank| ranks.contains(rank))
                .map(|rank| (position, needed, rank)),
        );
    });
    premises
}

struct Telling<'a> {
    search: &'a Search<'a>,
    packages: &'a [Package],
    sentences: Vec<String>,
    hints: Vec<String>,
}

impl Telling<'_> {
    fn tell(&mut self, position: usize, ranks: &[usize], fact: &Fact) {
        let subject = self.subject(position, ranks);
        let sentence = match *fact {
            Fact::Has(Obstacle::Invalid(fault)) => {
                format!("{subject} has an invalid manifest: {}", fault.trim_end_matches(['.', '?']))
            }
            Fact::Has(Obstacle::Unfit { cause, hint }) => {
                hint.iter().for_each(|hint| self.hint(hint.clone()));
                format!("{subject} {cause}")
            }
            Fact::Needs(other, range) => {
                let needs =
                    if position == ROOT { "You require".into() } else { format!("{subject} requires") };
                format!("{needs} {} {}{}", self.packages[other].id, escape(range), self.lack(other, range))
            }
        };
        self.sentences.push(sentence + ".");
    }

    fn subject(&self, position: usize, ranks: &[usize]) -> String {
        let package = &self.packages[position];
        if ranks.len() > 1 && ranks.len() == package.releases.len() {
            return format!("Every version of {}", package.id);
        }
        format!("{} {}", package.id, versions(package, ranks))
    }

    /// What the registry has instead, if nothing in it is in `range`.
    fn lack(&mut self, position: usize, range: &str) -> String {
        let package = &self.packages[position];
        let there: Vec<usize> =
            (0..package.releases.len()).filter(|&rank| package.releases[rank].position.is_some()).collect();
        if package.ranks_in(range) != Ranks::empty() {
            String::new()
        } else if there.is_empty() && package.unreadable_versions.is_empty() {
            self.hint_at_missing(&package.id);
            ", which is not in the registry".into()
        } else if there.is_empty() {
            ", but none of its manifests has a valid version".into()
        } else {
            let has_prereleases = package.releases.iter().any(|release| release.version.is_prerelease());
            let note =
                if has_prereleases { ". A prerelease matches only a range that names one" } else { "" };
            format!(", but the registry has only {}{note}", versions(package, &there))
        }
    }

    /// The user can mend the spelling only of an id that they wrote.
    fn hint_at_missing(&mut self, id: &str) {
        let registry = self.search.registry;
        if self.hints.len() == MOST_HINTS {
            return;
        }
        self.hint(if registry.is_empty() {
            "No manifest was found in the registry. Check that it is the right one.".into()
        } else if self.search.request.dependencies.contains_key(id) {
            let ids = registry.ids();
            let is_near = |other: &&str| other.len().abs_diff(id.len()) <= 2 && *other != id;
            match spelling::guess(id, ids.iter().map(String::as_str).filter(is_near)) {
                Some(guess) => format!("Did you mean {} for {id}?", escape(guess.word)),
                None => format!("Check the spelling of {id}, and that this is the right registry."),
            }
        } else {
            "Check that this is the right registry.".into()
        });
    }

    /// Two packages that want versions of a third which have nothing in common.
    fn tell_clash(&mut self, position: usize, demands: &[(usize, &str)]) {
        const MOST_COMPARED: usize = 20;
        let package = &self.packages[position];
        let met =
            demands.iter().take(MOST_COMPARED).map(|&(asker, range)| (asker, range, package.ranks_in(range)));
        let met: Vec<_> = met.filter(|(.., ranks)| *ranks != Ranks::empty()).collect();
        let clash =
            met.iter().find_map(|a| Some((a, met.iter().find(|b| a.0 < b.0 && a.2.is_disjoint(&b.2))?)));
        let Some(((_, a, _), (_, b, _))) = clash else { return };
        let id = &package.id;
        self.sentences.push(format!(
            "Only one version of {id} can be installed, and none is in both {} and {}.",
            escape(a),
            escape(b)
        ));
    }

    fn hint(&mut self, hint: String) {
        if self.hints.len() < MOST_HINTS && !self.hints.contains(&hint) {
            self.hints.push(hint);
        }
    }

    fn finish(mut self) -> String {
        if self.sentences.len() > MOST_SENTENCES {
            let middle = MOST_SENTENCES / 2..self.sentences.len() - (MOST_SENTENCES / 2 - 1);
            let summary = format!("({} more causes lie between these.)", middle.len());
            self.sentences.splice(middle, [summary]);
        }
        let sentences: String = self.sentences.iter().map(|sentence| format!("\n  {sentence}")).collect();
        let hints: String = self.hints.iter().map(|hint| format!("\nhint: {hint}")).collect();
        format!("No set of versions works:{sentences}{hints}")
    }
}

/// `1.0.0 to 1.4.0 or 2.1.0`, for ranks in order.
fn versions(package: &Package, ranks: &[usize]) -> String {
    let version = |rank: usize| package.releases[rank].version.to_string();
    let runs = ranks.chunk_by(|a, b| a + 1 == *b).map(|run| match *run {
        [first, .., last] => format!("{} to {}", version(first), version(last)),
        _ => version(run[0]),
    });
    join(runs, "or")
}
