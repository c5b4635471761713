//! The search, which is pubgrub's. This feeds it packages as it reaches them.

mod explain;
mod manifest;
mod outcome;
mod remedy;

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use manifest::Candidate;
pub use manifest::{holds_manifests, is_capability_id, manifest_spans, vet, why_without_id};
use nodejs_semver::Version;
use outcome::Reason;
pub use outcome::{Grant, Resolution};
use pubgrub::{Dependencies, DependencyProvider, PackageResolutionStatistics, PubGrubError, VersionSet};
use remedy::Undecided;
pub use remedy::any_version;

use super::fit::Obstacle;
use super::version_set::{Ranks, comparisons};
use super::{Registry, Request};
use crate::base::limits::DEFAULT_MAX_STEPS;
use crate::base::range;
use crate::formats::capability;
use crate::formats::capability_lock::{Lock, Pin};
use crate::syntax::document::Node;
use crate::syntax::json;

/// The request is the package at position 0, with one version.
pub const ROOT: usize = 0;

/// A choice costs more with each conflict that has been learned from, so that work is charged too.
const COMPARISONS_PER_STEP: u64 = 2000;

pub struct Search<'a> {
    pub request: &'a Request,
    pub registry: &'a dyn Registry,
    pub lock: Option<&'a Lock>,
    /// In the order in which they were reached, which depends only on ids and versions.
    pub packages: RefCell<Vec<Package>>,
    pub positions: RefCell<BTreeMap<String, usize>>,
    may_skim: bool,
    most_steps: u64,
    choices: Cell<u64>,
    earlier_comparisons: u64,
}

#[derive(Default)]
pub struct Package {
    pub id: String,
    /// From the oldest. A rank is a position here.
    pub releases: Vec<Release>,
    pub unreadable_versions: Vec<String>,
    locked: Option<usize>,
    /// What the search had left of it when it last said.
    allowed: Option<Ranks>,
    /// The releases that skimmed ones need, and that were ruled out at the time.
    counted_out: RefCell<Ranks>,
    /// The same few ranges are asked for again and again.
    ranges: RefCell<BTreeMap<String, Ranks>>,
}

pub struct Release {
    pub version: Version,
    /// In the registry's list. `None` for a locked version that is gone.
    pub position: Option<usize>,
    /// Once the search has looked at it.
    pub candidate: Option<Candidate>,
}

#[derive(Debug)]
pub enum Stop {
    NotFetched,
    /// What ruled out a release that was only skimmed has been taken back.
    Misjudged,
    Budget,
    Ambiguous(String),
}

impl<'a> Search<'a> {
    pub fn new(request: &'a Request, registry: &'a dyn Registry, lock: Option<&'a Lock>) -> Self {
        Self::of(&request.dependencies, request, registry, lock)
    }

    fn of(
        dependencies: &BTreeMap<String, String>,
        request: &'a Request,
        registry: &'a dyn Registry,
        lock: Option<&'a Lock>,
    ) -> Self {
        let candidate = Some(Candidate { dependencies: dependencies.clone(), ..Candidate::default() });
        let root = Package {
            releases: vec![Release { version: (0, 0, 0).into(), position: None, candidate }],
            ..Package::default()
        };
        Self {
            request,
            registry,
            lock,
            packages: RefCell::new(vec![root]),
            positions: RefCell::default(),
            may_skim: true,
            most_steps: request.max_steps.unwrap_or(DEFAULT_MAX_STEPS),
            choices: Cell::new(0),
            earlier_comparisons: comparisons(),
        }
    }

    pub fn run(self) -> Option<Resolution> {
        let (reason, explanation) = match pubgrub::resolve(&self, ROOT, 0_usize) {
            Ok(chosen) => return Some(Resolution::of_choice(&self, chosen.into_iter().collect())),
            // A skimmed release may be invalid too, and a hint must not lead to it.
            Err(PubGrubError::NoSolution(_)) if self.has_skimmed() => return self.run_again_in_full(),
            Err(PubGrubError::NoSolution(proof)) => (Reason::Unsatisfiable, explain::failure(&self, proof)),
            Err(
                PubGrubError::ErrorRetrievingDependencies { source, .. }
                | PubGrubError::ErrorChoosingVersion { source, .. }
                | PubGrubError::ErrorInShouldCancel(source),
            ) => match source {
                Stop::NotFetched => return None,
                Stop::Misjudged => return self.run_again_in_full(),
                Stop::Ambiguous(release) => (
                    Reason::Registry,
                    format!(
                        "The registry has two different manifests for {release}.\nhint: If the registry is yours, remove one or give it another version."
                    ),
                ),
                Stop::Budget => (
                    Reason::Budget,
                    format!(
                        "The search stopped at its limit of {} steps, so there may or may not be a solution.\nhint: Narrow some ranges, or raise \"maxSteps\", as with \"capsift resolve --max-steps\".",
                        self.most_steps
                    ),
                ),
            },
        };
        Some(Resolution::of_failure(&self, reason, explanation))
    }

    fn has_skimmed(&self) -> bool {
        self.packages.borrow().iter().any(|package| *package.counted_out.borrow() != Ranks::empty())
    }

    /// With all its steps again, so that skimming never costs a solution.
    fn run_again_in_full(&self) -> Option<Resolution> {
        Self { may_skim: false, ..Self::new(self.request, self.registry, self.lock) }.run()
    }

    /// The version of each id in a solution for other dependencies, if they have one.
    fn try_instead(
        &self,
        dependencies: &BTreeMap<String, String>,
        steps_left: &mut u64,
    ) -> Result<Option<BTreeMap<String, String>>, Undecided> {
        for may_skim in [true, false] {
            let fresh = Self::of(dependencies, self.request, self.registry, self.lock);
            let trial = Self { may_skim, most_steps: *steps_left, ..fresh };
            let outcome = pubgrub::resolve(&trial, ROOT, 0_usize);
            *steps_left = steps_left.saturating_sub(trial.steps() + dependencies.len() as u64);
            let packages = trial.packages.borrow();
            let version = |(position, rank): (usize, usize)| {
                let release = &packages[position].releases[rank];
                // A breach of the lock would only be the next failure.
                match release.candidate.as_ref().and_then(|candidate| candidate.breach) {
                    Some(_) => Err(Undecided),
                    None => Ok((packages[position].id.clone(), release.version.to_string())),
                }
            };
            match outcome {
                Ok(chosen) => return chosen.into_iter().map(version).collect::<Result<_, _>>().map(Some),
                Err(PubGrubError::NoSolution(proof)) => {
                    explain::discard(proof);
                    return Ok(None);
                }
                Err(PubGrubError::ErrorChoosingVersion { source: Stop::Misjudged, .. }) => {}
                Err(_) => break,
            }
        }
        Err(Undecided)
    }

    fn steps(&self) -> u64 {
        self.choices.get() + (comparisons() - self.earlier_comparisons) / COMPARISONS_PER_STEP
    }

    fn pin(&self, id: &str) -> Option<&'a Pin> {
        self.lock?.capabilities.get(id).filter(|_| !self.request.upgrades(id))
    }

    pub fn hash(&self, id: &str, position: usize) -> String {
        json::peek(self.registry.manifest(id, position).as_bytes(), capability::sha256)
            .flatten()
            .unwrap_or_default()
    }

    /// The position of a package, which is listed when it is first reached.
    fn reach(&self, id: &str) -> Result<usize, Stop> {
        if let Some(&position) = self.positions.borrow().get(id) {
            return Ok(position);
        }
        let mut package = Package { id: id.into(), ..Package::default() };
        for (position, text) in self.registry.versions(id).ok_or(Stop::NotFetched)?.into_iter().enumerate() {
            match range::exact_version(&text) {
                Some(version) => {
                    package.releases.push(Release { version, position: Some(position), candidate: None })
                }
                None => package.unreadable_versions.push(text),
            }
        }
        let locked = self.pin(id).and_then(|pin| range::exact_version(&pin.version));
        package.releases.extend(locked.clone().map(|version| Release {
            version,
            position: None,
            candidate: None,
        }));
        package.releases.sort_by(|a, b| a.version.cmp(&b.version));

        let differ = |pair: &&[Release]| {
            pair[0].version == pair[1].version
                && pair[0]
                    .position
                    .zip(pair[1].position)
                    .is_some_and(|(a, b)| self.hash(id, a) != self.hash(id, b))
        };
        if let Some(pair) = package.releases.windows(2).find(differ) {
            return Err(Stop::Ambiguous(format!("{id} {}", pair[0].version)));
        }
        package.releases.dedup_by(|later, first| later.version == first.version);
        package.locked =
            package.releases.iter().position(|release| Some(&release.version) == locked.as_ref());

        let mut packages = self.packages.borrow_mut();
        self.positions.borrow_mut().insert(id.into(), packages.len());
        packages.push(package);
        Ok(packages.len() - 1)
    }

    /// A release that needs what is ruled out will be passed over, so the rest of its manifest is not read. That is the
    /// fate of most releases when a package that many need is held back.
    fn skim(&self, packages: &[Package], package: &Package, rank: usize) -> Option<Candidate> {
        let position =
            package.releases[rank].position.filter(|_| self.may_skim && !package.is_likely(rank))?;
        let contradicts = |(node, wanted): (Node, &str)| {
            let id = node.key().filter(|id| *id != package.id)?;
            let other = &packages[*self.positions.borrow().get(id)?];
            let fitting = other.ranks_in(wanted);
            // A range that nothing satisfies may be no range, which makes the manifest invalid.
            if fitting == Ranks::empty() || !fitting.is_disjoint(other.allowed.as_ref()?) {
                return None;
            }
            other.counted_out.replace_with(|earlier| earlier.union(&fitting));
            Some([(id.to_owned(), wanted.to_owned())].into())
        };
        let written = self.registry.dependencies(&package.id, position);
        let dependencies = json::peek(written.as_bytes(), |all| {
            all.children().filter_map(Node::with_text).find_map(contradicts)
        })??;
        Some(Candidate { dependencies, ..Candidate::default() })
    }

    /// A locked manifest that has changed or is gone takes part as the lock describes it. It is a
    /// failure only if the solution needs it.
    fn consider(&self, package: &Package, rank: usize) -> Candidate {
        let (id, release) = (&package.id, &package.releases[rank]);
        let text = release.position.map(|position| self.registry.manifest(id, position));
        let is_likely = package.is_likely(rank);
        let mut candidate =
            text.as_ref().map(|text| Candidate::read(id, text, self.request, is_likely)).unwrap_or_default();
        if let Some(pin) = self
            .pin(id)
            .filter(|pin| package.locked == Some(rank) && Some(&pin.sha256) != candidate.sha256.as_ref())
        {
            let breach = Some(if text.is_some() {
                "has changed since it was locked"
            } else {
                "is locked, but is no longer in the registry"
            });
            candidate = Candidate { breach, dependencies: pin.dependencies.clone(), ..Candidate::default() };
        }
        if let Some(own) =
            candidate.dependencies.get(id).filter(|own| !range::admits(own, &release.version.to_string()))
        {
            candidate.obstacle.get_or_insert(Obstacle::Invalid(format!("It depends on {own} of itself")));
        }
        candidate
    }
}

impl Package {
    /// Whether it is the release that is locked, or the first to be tried.
    fn is_likely(&self, rank: usize) -> bool {
        self.locked == Some(rank) || self.releases.iter().all(|release| release.candidate.is_none())
    }

    pub fn ranks_in(&self, wanted: &str) -> Ranks {
        let find = || {
            let range = range::parse(wanted);
            let is_in = |&rank: &usize| {
                range.as_ref().is_some_and(|range| range.satisfies(&self.releases[rank].version))
            };
            Ranks::of((0..self.releases.len()).filter(is_in))
        };
        self.ranges.borrow_mut().entry(wanted.into()).or_insert_with(find).clone()
    }
}

impl DependencyProvider for Search<'_> {
    type P = usize;
    type V = usize;
    type VS = Ranks;
    type M = &'static str;
    type Err = Stop;
    type Priority = (bool, bool, u32, Reverse<usize>);

    /// What is to be upgraded goes first and what is locked next, so that each gets its wish if it can.
    fn prioritize(
        &self,
        &position: &usize,
        ranks: &Ranks,
        conflicts: &PackageResolutionStatistics,
    ) -> Self::Priority {
        let package = &mut self.packages.borrow_mut()[position];
        package.allowed = Some(ranks.clone());
        let keeps_its_lock = package.locked.is_some_and(|rank| ranks.contains(&rank));
        (
            self.request.names_for_upgrade(&package.id),
            keeps_its_lock,
            conflicts.conflict_count() / 8,
            Reverse(position),
        )
    }

    fn choose_version(&self, &position: &usize, ranks: &Ranks) -> Result<Option<usize>, Stop> {
        let package = &mut self.packages.borrow_mut()[position];
        package.allowed = Some(ranks.clone());
        let mut preferred = package.locked.into_iter().chain((0..package.releases.len()).rev());
        match preferred.find(|rank| ranks.contains(rank)) {
            Some(rank) if package.counted_out.get_mut().contains(&rank) => Err(Stop::Misjudged),
            chosen => Ok(chosen),
        }
    }

    fn get_dependencies(
        &self,
        &position: &usize,
        &rank: &usize,
    ) -> Result<Dependencies<usize, Ranks, &'static str>, Stop> {
        let (own_id, wanted) = {
            let mut packages = self.packages.borrow_mut();
            let known = packages[position].releases[rank].candidate.take();
            let candidate = known
                .or_else(|| self.skim(&packages, &packages[position], rank))
                .unwrap_or_else(|| self.consider(&packages[position], rank));
            let package = &mut packages[position];
            let candidate = package.releases[rank].candidate.insert(candidate);
            if candidate.obstacle.is_some() {
                return Ok(Dependencies::Unavailable("it has an obstacle"));
            }
            (package.id.clone(), candidate.dependencies.clone())
        };
        let constraint = |(id, range): (&String, &String)| {
            self.reach(id).map(|other| (other, self.packages.borrow()[other].ranks_in(range)))
        };
        wanted
            .iter()
            .filter(|(id, _)| **id != own_id)
            .map(constraint)
            .collect::<Result<_, _>>()
            .map(Dependencies::Available)
    }

    fn should_cancel(&self) -> Result<(), Stop> {
        self.choices.update(|choices| choices + 1);
        if self.steps() > self.most_steps { Err(Stop::Budget) } else { Ok(()) }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the search was stopped")
    }
}

impl std::error::Error for Stop {}
