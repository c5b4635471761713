//! Resolves small random registries, against brute force and by laws.

use std::collections::BTreeMap;

use capsift::{Registry, Resolution, resolve, validate};
use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Random, at};

const IDS: [&str; 5] = ["a/p", "a/q", "a/r", "a/s", "a/t"];
const VERSIONS: [&str; 5] = ["0.9.0", "1.0.0", "1.1.0", "2.0.0-beta.1", "2.0.0"];
/// Each range with the versions that it admits, so that brute force shares no code with the resolver.
const RANGES: [(&str, &[&str]); 8] = [
    ("*", &["0.9.0", "1.0.0", "1.1.0", "2.0.0"]),
    ("^1.0.0", &["1.0.0", "1.1.0"]),
    (">=1.1.0", &["1.1.0", "2.0.0"]),
    ("<2", &["0.9.0", "1.0.0", "1.1.0"]),
    ("1.0.0 || 2.0.0", &["1.0.0", "2.0.0"]),
    ("^2.0.0-beta.0", &["2.0.0-beta.1", "2.0.0"]),
    ("~1.0", &["1.0.0"]),
    ("<=1.0.0", &["0.9.0", "1.0.0"]),
];

/// A range or a version for each id.
type ById = BTreeMap<&'static str, &'static str>;

#[derive(Clone, Debug)]
struct Release {
    id: &'static str,
    version: &'static str,
    dependencies: ById,
    /// Fields of the manifest that rule it out.
    obstacle: Option<Value>,
}

#[derive(Clone, Debug)]
struct Problem {
    dependencies: ById,
    releases: Vec<Release>,
}

fn release(id: &'static str, version: &'static str, needs: &[(&'static str, &'static str)]) -> Release {
    Release { id, version, dependencies: needs.iter().copied().collect(), obstacle: None }
}

fn obstacles() -> [Value; 3] {
    [
        json!({ "compat": { "platforms": ["darwin-x64"] } }),
        json!({ "permissions": [{ "id": "gpu", "reason": "Draws." }] }),
        json!({ "stray": true }),
    ]
}

fn problems(seed: u64, count: usize) -> impl Iterator<Item = Problem> {
    fn some_ranges(random: &mut Random) -> ById {
        (0..random.below(3)).map(|_| (random.pick(&IDS), random.pick(&RANGES).0)).collect()
    }
    let mut random = Random(seed);
    (0..count).map(move |_| {
        let mut releases = Vec::new();
        for (id, version) in IDS.into_iter().flat_map(|id| VERSIONS.map(|version| (id, version))) {
            if random.below(10) < 6 {
                let obstacle = obstacles().into_iter().nth(random.below(10));
                releases.push(Release { id, version, dependencies: some_ranges(&mut random), obstacle });
            }
        }
        let mut dependencies = some_ranges(&mut random);
        dependencies.entry("a/p").or_insert("*");
        Problem { dependencies, releases }
    })
}

impl Registry for Problem {
    fn versions(&self, id: &str) -> Option<Vec<String>> {
        Some(self.releases_of(id).map(|release| release.version.into()).collect())
    }

    fn manifest(&self, id: &str, position: usize) -> String {
        let release = self.releases_of(id).nth(position).unwrap();
        let mut manifest = json!({
            "adcap": "1.0", "id": id, "name": &id[2..], "version": release.version, "summary": "A test.",
            "license": "MIT", "publisher": { "id": "a" }, "dependencies": release.dependencies,
        });
        for (key, value) in release.obstacle.iter().flat_map(|fields| fields.as_object().unwrap()) {
            manifest[key] = value.clone();
        }
        manifest.to_string()
    }

    fn ids(&self) -> Vec<String> {
        IDS.into_iter().filter(|id| self.releases_of(id).next().is_some()).map(Into::into).collect()
    }
}

/// It stands for every version, prereleases too, and only brute force reads it.
const ANY: &str = "any";

fn admits(range: &str, version: &str) -> bool {
    range == ANY
        || range == version
        || RANGES.iter().any(|(known, versions)| *known == range && versions.contains(&version))
}

impl Problem {
    fn releases_of(&self, id: &str) -> impl Iterator<Item = &Release> {
        self.releases.iter().filter(move |release| release.id == id)
    }

    /// `request` has any fields beside the dependencies, the host and the policy.
    fn resolve_with(&self, mut request: Value) -> Resolution {
        request["dependencies"] = json!(self.dependencies);
        request["host"] = json!({ "platform": "linux-x64" });
        request["policy"] = json!({ "denyPermissions": [{ "id": "gpu" }] });
        resolve(&serde_json::from_value(request).unwrap(), self).unwrap().unwrap()
    }

    fn resolve(&self) -> Resolution {
        self.resolve_with(json!({}))
    }

    /// Every choice of versions that meets all ranges and has nothing that is not needed.
    fn brute_force(&self) -> Vec<ById> {
        let mut solutions = Vec::new();
        let mut pending = vec![(ById::new(), Vec::from_iter(self.dependencies.clone()))];
        while let Some((taken, mut wanted)) = pending.pop() {
            let Some((id, range)) = wanted.pop() else {
                solutions.push(taken);
                continue;
            };
            if let Some(version) = taken.get(id) {
                if admits(range, version) {
                    pending.push((taken, wanted));
                }
                continue;
            }
            for release in self.releases_of(id) {
                if release.obstacle.is_none() && admits(range, release.version) {
                    let (mut taken, mut wanted) = (taken.clone(), wanted.clone());
                    taken.insert(id, release.version);
                    wanted.extend(release.dependencies.clone());
                    pending.push((taken, wanted));
                }
            }
        }
        solutions
    }

    /// The lock of a time when the registry had nothing but these versions.
    fn lock_of(&self, choice: &ById) -> String {
        let mut earlier = self.clone();
        earlier.releases.retain(|release| choice.get(release.id) == Some(&release.version));
        outcome(earlier.resolve()).unwrap()
    }
}

/// The lock, or the reason and the explanation.
fn outcome(resolution: Resolution) -> Result<String, String> {
    match resolution {
        Resolution::Solved(solution) => Ok(solution.lock),
        Resolution::Failed(failure) => Err(format!("{:?}: {}", failure.reason, failure.explanation)),
    }
}

fn chosen(resolution: &Resolution) -> Option<BTreeMap<&str, &str>> {
    let Resolution::Solved(solution) = resolution else { return None };
    Some(solution.packages.iter().map(|package| (package.id.as_str(), package.version.as_str())).collect())
}

#[test]
fn the_choice_is_one_that_brute_force_finds_and_no_version_of_it_could_be_higher() {
    let (mut failures, mut deep) = (0, 0);
    for problem in problems(1, 1000) {
        let (solutions, resolution) = (problem.brute_force(), problem.resolve());
        let Some(choice) = chosen(&resolution) else {
            assert!(solutions.is_empty(), "{problem:?}\n{resolution:?}");
            failures += 1;
            continue;
        };
        assert!(solutions.contains(&choice), "{problem:?}\n{choice:?}");
        deep += usize::from(choice.len() > problem.dependencies.len());
        for other in &solutions {
            let differences: Vec<_> =
                other.iter().filter(|(id, version)| choice.get(*id) != Some(version)).collect();
            // These versions sort as text, once prereleases are left out.
            if let [(id, version)] = differences[..] {
                assert!(version.contains('-') || *version < choice[id], "{problem:?}\n{choice:?}\n{other:?}");
            }
        }
    }
    assert!(failures > 200 && deep > 100, "The cases have {failures} failures and {deep} deep solutions");
}

#[test]
fn a_solution_has_a_valid_lock_and_lists_dependencies_first() {
    let mut cycles = 0;
    for problem in problems(2, 300) {
        let Resolution::Solved(solution) = problem.resolve() else { continue };
        let report = validate(solution.lock.as_bytes(), &at("capabilities.lock.json"));
        assert_eq!(report.diagnostics, [], "{}", solution.lock);
        let is_in_order = solution.packages.iter().enumerate().all(|(place, package)| {
            package.dependencies.keys().all(|id| solution.packages[..place].iter().any(|one| one.id == *id))
        });
        let has_cycle = solution.diagnostics.iter().any(|found| found.diagnostic.code == "resolve/cycle");
        assert_eq!(is_in_order, !has_cycle, "{problem:?}");
        cycles += usize::from(has_cycle);
    }
    assert!(cycles > 5);
}

#[test]
fn the_order_of_the_registry_never_matters() {
    let mut random = Random(3);
    for problem in problems(4, 300) {
        let mut shuffled = problem.clone();
        shuffled.releases.sort_by_cached_key(|_| random.below(1000));
        assert_eq!(outcome(shuffled.resolve()), outcome(problem.resolve()), "{shuffled:?}");
    }
}

#[test]
fn any_lock_that_still_fits_is_kept_until_an_upgrade() {
    let (mut random, mut held_back) = (Random(5), 0);
    for problem in problems(6, 300) {
        let solutions = problem.brute_force();
        if solutions.is_empty() {
            continue;
        }
        let lock = problem.lock_of(&solutions[random.below(solutions.len())]);
        assert_eq!(outcome(problem.resolve_with(json!({ "lock": lock }))).as_ref(), Ok(&lock), "{problem:?}");
        let fresh = outcome(problem.resolve());
        assert_eq!(outcome(problem.resolve_with(json!({ "lock": lock, "upgrade": true }))), fresh);
        held_back += usize::from(fresh != Ok(lock));
    }
    assert!(held_back > 30);
}

#[test]
fn a_lock_that_no_longer_fits_never_changes_the_verdict() {
    let (mut random, mut moved) = (Random(7), 0);
    for mut problem in problems(8, 300) {
        let Ok(lock) = outcome(problem.resolve()) else { continue };
        problem.dependencies.insert(random.pick(&IDS), random.pick(&RANGES).0);
        let (solutions, resolution) = (problem.brute_force(), problem.resolve_with(json!({ "lock": lock })));
        match chosen(&resolution) {
            Some(choice) => assert!(solutions.contains(&choice), "{problem:?}\n{lock}"),
            None => assert!(solutions.is_empty(), "{problem:?}\n{lock}"),
        }
        moved += usize::from(outcome(resolution).is_ok_and(|new| new != lock));
    }
    assert!(moved > 20);
}

#[test]
fn the_capabilities_that_a_failure_names_are_enough_to_cause_it() {
    let mut narrowed = 0;
    for problem in problems(9, 600) {
        let Err(explanation) = outcome(problem.resolve()) else { continue };
        let (causes, _) = explanation.split_once("\nhint: ").unwrap();
        assert!(causes.starts_with("Unsatisfiable: No set of versions works:\n  You require "), "{causes}");
        let mut named = problem.clone();
        let of_releases = named.releases.iter_mut().map(|release| &mut release.dependencies);
        for ranges in of_releases.chain([&mut named.dependencies]) {
            ranges.retain(|id, _| causes.contains(id));
        }
        assert!(named.brute_force().is_empty(), "{problem:?}\n{causes}");
        narrowed += usize::from(IDS.iter().any(|id| !causes.contains(id)));
    }
    assert!(narrowed > 100);
}

#[test]
fn a_hint_names_only_what_is_required_and_a_change_that_works() {
    let (mut single, mut several, mut spare) = (0, 0, 0);
    for problem in problems(10, 1000) {
        let Err(explanation) = outcome(problem.resolve()) else { continue };
        let context = format!("{problem:?}\n{explanation}");
        let works = |change: &dyn Fn(&mut ById)| {
            let mut changed = problem.clone();
            change(&mut changed.dependencies);
            !changed.brute_force().is_empty()
        };
        let ids_in = |text: &str| IDS.into_iter().filter(|id| text.contains(id)).collect::<Vec<_>>();
        let hints: Vec<&str> = explanation.split("\nhint: ").skip(1).collect();
        for hint in hints.iter().filter(|hint| !hint.starts_with("Did you mean")) {
            assert!(ids_in(hint).iter().all(|id| problem.dependencies.contains_key(id)), "{context}");
            if hint.starts_with("No other version") {
                assert!(ids_in(hint).iter().all(|id| works(&|ranges| _ = ranges.remove(id))), "{context}");
                spare += 1;
            } else if hint.starts_with("It works") {
                let (moves, left_out) = hint.split_once("do without").unwrap_or((hint, ""));
                let follow = |ranges: &mut ById| {
                    for id in ids_in(moves) {
                        let is_named = |version: &&str| moves.contains(&format!("{id} {version} instead"));
                        ranges.insert(id, VERSIONS.into_iter().find(is_named).unwrap());
                    }
                    ranges.retain(|id, _| !left_out.contains(id));
                };
                assert!(works(&follow), "{context}");
                *(if ids_in(hint).len() == 1 { &mut single } else { &mut several }) += 1;
            }
        }
        let can_be_saved = works(&|ranges| ranges.values_mut().for_each(|range| *range = ANY));
        let offers_versions = |hint: &&str| hint.starts_with("It works") && !hint.contains("do without");
        assert_eq!(hints.iter().any(offers_versions), can_be_saved, "{context}");
        if problem.dependencies.keys().any(|id| works(&|ranges| _ = ranges.insert(id, ANY))) {
            assert!(hints.iter().any(|hint| offers_versions(hint) && ids_in(hint).len() == 1), "{context}");
        }
    }
    assert!(single > 50 && several > 5 && spare > 30, "The cases have {single}, {several} and {spare}");
}

#[test]
fn the_spelling_is_doubted_only_of_a_required_id_in_a_registry_that_has_some() {
    let hints = |releases: &[Release]| {
        let problem = Problem { dependencies: [("a/tools", "*")].into(), releases: releases.into() };
        outcome(problem.resolve()).unwrap_err().split_once("\nhint: ").unwrap().1.to_owned()
    };
    expect!["No manifest was found in the registry. Check that it is the right one."].assert_eq(&hints(&[]));
    let other = release("a/p", "1.0.0", &[]);
    expect![[r#"
        Check that this is the right registry.
        hint: No other version of a/tools would work. You could do without it."#]]
    .assert_eq(&hints(&[other.clone(), release("a/tools", "1.0.0", &[("a/q", "*")])]));
    expect!["Check the spelling of a/tools, and that this is the right registry."]
        .assert_eq(&hints(&[other]));
}

#[test]
fn a_failure_is_explained_in_an_author_s_words() {
    let mut releases = vec![
        release("a/p", "1.0.0", &[("a/r", "^1.0.0")]),
        release("a/q", "1.0.0", &[("a/r", "^2.0.0")]),
        release("a/r", "1.0.0", &[]),
        release("a/r", "2.0.0", &[]),
    ];
    for (version, obstacle) in VERSIONS.into_iter().zip(obstacles()) {
        releases.push(Release { obstacle: Some(obstacle), ..release("a/s", version, &[]) });
    }
    let explain = |ids: &[&'static str]| {
        let dependencies = ids.iter().map(|id| (*id, "*")).collect();
        outcome(Problem { dependencies, releases: releases.clone() }.resolve()).unwrap_err()
    };
    expect![[r#"
        Unsatisfiable: No set of versions works:
          You require a/p *.
          You require a/q *.
          a/p 1.0.0 requires a/r ^1.0.0.
          a/q 1.0.0 requires a/r ^2.0.0.
          Only one version of a/r can be installed, and none is in both ^1.0.0 and ^2.0.0.
        hint: No other version of a/p or a/q would work. You could do without one of them."#]]
    .assert_eq(&explain(&["a/p", "a/q"]));
    expect![[r#"
        Unsatisfiable: No set of versions works:
          You require a/s *.
          a/s 0.9.0 runs only on darwin-x64, not on linux-x64.
          a/s 1.0.0 asks for gpu, which the policy denies.
          a/s 1.1.0 has an invalid manifest: This capability cannot have the key "stray".
        hint: If you trust it with gpu, narrow "denyPermissions".
        hint: No other version of a/s would work. You could do without it."#]]
    .assert_eq(&explain(&["a/p", "a/s"]));
}

#[test]
fn a_locked_version_whose_manifest_has_changed_is_refused() {
    let releases = vec![release("a/p", "1.0.0", &[]), release("a/q", "1.0.0", &[])];
    let mut problem = Problem { dependencies: [("a/p", "*")].into(), releases };
    let lock = outcome(problem.resolve()).unwrap();
    problem.releases[0].dependencies.insert("a/q", "*");
    let refusal = outcome(problem.resolve_with(json!({ "lock": lock }))).unwrap_err();
    assert!(refusal.starts_with("Integrity: a/p 1.0.0 "), "{refusal}");
    let upgraded = problem.resolve_with(json!({ "lock": lock, "upgrade": ["a/p"] }));
    assert_eq!(outcome(upgraded), outcome(problem.resolve()));
}
