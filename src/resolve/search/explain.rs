//! Says why there is no solution.
//!
//! pubgrub's proof has a step for each version that it tried. Its premises alone are what a person
//! can change, so they are told in order from the request, with like versions together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pubgrub::{DerivationTree, External, VersionSet};

use super::{Package, ROOT, Search};
use crate::base::text::phrase::{escape, join};
use crate::base::text::spelling;
use crate::resolve::fit::Obstacle;
use crate::resolve::version_set::Ranks;

const MOST_SENTENCES: usize = 14;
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
    told.finish()
}

/// Takes the proof apart without recursion, since it can be as deep as the graph.
fn premises(proof: Proof, packages: &[Package]) -> Premises {
    let mut premises = Premises::new();
    let mut pending = vec![Arc::new(proof)];
    while let Some(step) = pending.pop() {
        // A step that several others share is read when the last of them lets go of it.
        let (position, ranks, needed) = match Arc::into_inner(step) {
            Some(DerivationTree::Derived(derived)) => {
                pending.extend([derived.cause1, derived.cause2]);
                continue;
            }
            Some(DerivationTree::External(External::FromDependencyOf(position, ranks, needed, _))) => {
                (position, ranks, Some(needed))
            }
            Some(DerivationTree::External(External::Custom(position, ranks, _))) => (position, ranks, None),
            _ => continue,
        };
        premises.extend(
            (0..packages[position].releases.len())
                .filter(|rank| ranks.contains(rank))
                .map(|rank| (position, needed, rank)),
        );
    }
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
                self.hint(format!(
                    "Ask the publisher of {} to mend its manifest.",
                    self.packages[position].id
                ));
                format!("{subject} has an invalid manifest: {}", fault.trim_end_matches(['.', '?']))
            }
            Fact::Has(Obstacle::Unfit { cause, hint }) => {
                self.hint(hint.clone());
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
            let ids = if self.hints.len() < MOST_HINTS { self.search.registry.ids() } else { Vec::new() };
            let near = ids
                .iter()
                .map(String::as_str)
                .filter(|id| id.len().abs_diff(package.id.len()) <= 2 && *id != package.id);
            self.hint(match spelling::guess(&package.id, near) {
                Some(guess) => format!("Did you mean {} for {}?", escape(guess.word), package.id),
                None => format!("Check the spelling of {}, and that this is the right registry.", package.id),
            });
            ", which is not in the registry".into()
        } else if there.is_empty() {
            ", but none of its manifests has a valid version".into()
        } else {
            let has_prereleases = package.releases.iter().any(|release| release.version.is_prerelease());
            let note =
                if has_prereleases { " A prerelease matches only a range that names one." } else { "" };
            self.hint(format!("Ask for a version of {} that exists.{note}", package.id));
            format!(", but the registry has only {}", versions(package, &there))
        }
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
        let Some(((first, a, _), (second, b, _))) = clash else { return };
        let (id, other) = (&package.id, &self.packages[*second].id);
        self.sentences.push(format!(
            "Only one version of {id} can be installed, and none is in both {} and {}.",
            escape(a),
            escape(b)
        ));
        self.hint(match *first {
            ROOT => format!("Require {id} {} yourself, or allow another version of {other}.", escape(b)),
            _ => format!(
                "Allow other versions of {} or {other}, or do without one of them.",
                self.packages[*first].id
            ),
        });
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
        if self.hints.is_empty() {
            self.hint("Widen the ranges that you require, or do without one of those capabilities.".into());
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
