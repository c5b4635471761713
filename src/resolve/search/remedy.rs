//! What the user could change in a request that has no solution. Each change is tried before it is offered.

use std::collections::BTreeMap;

use super::Search;
use crate::base::range;
use crate::base::text::phrase::{escape, join};

const MOST_ALTERNATIVES: usize = 3;

/// A range or a version for each id.
type ById = BTreeMap<String, String>;

/// A trial ran out of steps, or came to an id that has not been fetched.
pub struct Undecided;

/// Hints for a failure that the required ids in `named` take part in. All trials together get the steps of one search.
pub fn hints(search: &Search, named: &[&str]) -> Vec<String> {
    let mut trials = Trials { search, required: &search.request.dependencies, steps_left: search.most_steps };
    let mut hints = Vec::new();
    for &id in named {
        match trials.other_version(id) {
            Ok(Some(choice)) => hints.push(trials.describe(&choice, &[])),
            Ok(None) => {}
            Err(Undecided) => break,
        }
        if hints.len() == MOST_ALTERNATIVES {
            break;
        }
    }
    if hints.is_empty() {
        let untried = || format!("Allow other versions of {}, or do without {}.", any(named), one_of(named));
        hints.extend(trials.larger_change(named).unwrap_or_else(|Undecided| Some(untried())));
    }
    hints
}

/// The range that admits each of these versions. `*` leaves out prereleases, and as in npm it swallows any that follow.
pub fn any_version(versions: &[String]) -> String {
    let is_prerelease = |text: &&str| range::exact_version(text).is_some_and(|one| one.is_prerelease());
    let prereleases: Vec<&str> = versions.iter().map(String::as_str).filter(is_prerelease).collect();
    if prereleases.is_empty() {
        "*".into()
    } else {
        format!("0.0.0 || >0.0.0 || {}", prereleases.join(" || "))
    }
}

struct Trials<'a> {
    search: &'a Search<'a>,
    required: &'a ById,
    steps_left: u64,
}

impl Trials<'_> {
    fn solve(&mut self, ranges: &ById) -> Result<Option<ById>, Undecided> {
        self.search.try_instead(ranges, &mut self.steps_left)
    }

    fn versions(&self, id: &str) -> Vec<String> {
        self.search.registry.versions(id).unwrap_or_default()
    }

    /// A solution in which only `id` leaves its range. It is a prerelease only if nothing else works.
    fn other_version(&mut self, id: &str) -> Result<Option<ById>, Undecided> {
        let versions = self.versions(id);
        let mut wider = vec!["*".to_owned(), any_version(&versions)];
        wider.dedup();
        for range in wider {
            let is_new = |one: &String| range::admits(&range, one) && !range::admits(&self.required[id], one);
            if versions.iter().any(is_new) {
                let mut ranges = self.required.clone();
                ranges.insert(id.into(), range);
                if let Some(choice) = self.solve(&ranges)? {
                    return Ok(Some(choice));
                }
            }
        }
        Ok(None)
    }

    /// Moves several ids, and leaves out those that no version saves. `None` if that is only ids that the registry
    /// lacks, for which there are better hints.
    fn larger_change(&mut self, named: &[&str]) -> Result<Option<String>, Undecided> {
        let open = |id: &String| (id.clone(), any_version(&self.versions(id)));
        let open: ById = self.required.keys().map(open).collect();
        let (ranges, choice) = self.most_that_fit(&open, named)?;
        let left_out: Vec<&str> =
            open.keys().filter(|id| !ranges.contains_key(*id)).map(|id| &**id).collect();
        let choice = self.move_fewest(ranges, choice)?;
        if self.moved(&choice, &left_out).next().is_none() {
            if left_out.iter().all(|id| self.versions(id).is_empty()) {
                return Ok(None);
            }
            if let [only] = left_out[..] {
                let spare = self.each_that_can_go(only, named)?;
                let (ids, pronoun) = (any(&spare), one_of(&spare));
                return Ok(Some(format!(
                    "No other version of {ids} would work. You could do without {pronoun}."
                )));
            }
        }
        Ok(Some(self.describe(&choice, &left_out)))
    }

    /// As many of these ranges as have a solution together, and that solution. The named ones are the first to go.
    fn most_that_fit(&mut self, all: &ById, named: &[&str]) -> Result<(ById, ById), Undecided> {
        let (suspects, others): (Vec<_>, Vec<_>) =
            all.clone().into_iter().partition(|(id, _)| named.contains(&id.as_str()));
        let (mut ranges, mut choice, mut groups) =
            (ById::new(), ById::new(), vec![&suspects[..], &others[..]]);
        while let Some(group) = groups.pop() {
            let more: ById = ranges.clone().into_iter().chain(group.iter().cloned()).collect();
            match (self.solve(&more)?, group.split_at(group.len() / 2)) {
                (Some(solution), _) => (ranges, choice) = (more, solution),
                (None, ([], _)) => {}
                (None, (first, second)) => groups.extend([second, first]),
            }
        }
        Ok((ranges, choice))
    }

    /// Gives each id its own range back, if there is still a solution then.
    fn move_fewest(&mut self, mut ranges: ById, mut choice: ById) -> Result<ById, Undecided> {
        for (id, own) in self.required {
            let Some(open) = ranges.get_mut(id).map(|range| std::mem::replace(range, own.clone())) else {
                continue;
            };
            if !range::admits(own, &choice[id]) {
                match self.solve(&ranges)? {
                    Some(closer) => choice = closer,
                    None => _ = ranges.insert(id.clone(), open),
                }
            }
        }
        Ok(choice)
    }

    /// The ids without any one of which the rest has a solution, as it has without `known`.
    fn each_that_can_go<'i>(&mut self, known: &'i str, named: &[&'i str]) -> Result<Vec<&'i str>, Undecided> {
        let mut spare = vec![known];
        for &id in named.iter().filter(|id| **id != known) {
            let mut ranges = self.required.clone();
            ranges.remove(id);
            if spare.len() < MOST_ALTERNATIVES && self.solve(&ranges)?.is_some() {
                spare.push(id);
            }
        }
        spare.sort_unstable();
        Ok(spare)
    }

    /// In words, each version of a solution that is outside its required range.
    fn moved(&self, choice: &ById, left_out: &[&str]) -> impl Iterator<Item = String> {
        let kept = self.required.iter().filter(move |(id, _)| !left_out.contains(&id.as_str()));
        kept.filter_map(move |(id, own)| {
            let version = choice.get(id).filter(|version| !range::admits(own, version))?;
            Some(format!("{id} {version} instead of {}", escape(own)))
        })
    }

    fn describe(&self, choice: &ById, left_out: &[&str]) -> String {
        let moved: Vec<String> = self.moved(choice, left_out).collect();
        let changes = [
            (!moved.is_empty()).then(|| format!("require {}", join(moved, "and"))),
            (!left_out.is_empty()).then(|| format!("do without {}", join(left_out.to_vec(), "and"))),
        ];
        format!("It works if you {}.", changes.into_iter().flatten().collect::<Vec<_>>().join(", and "))
    }
}

fn any(ids: &[&str]) -> String {
    join(ids.iter().copied().take(MOST_ALTERNATIVES), "or")
}

fn one_of(ids: &[&str]) -> &'static str {
    if ids.len() == 1 { "it" } else { "one of them" }
}
