//! Merges random locks, against the table of docs/merging.md and by laws.

use std::collections::{BTreeMap, BTreeSet};

use capsift::{Kind, MergeOptions, MergeOutcome, merge_conflicted_lock, merge_locks, validate};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{Random, of};

const SLUGS: [&str; 4] = ["a", "b", "c", "d"];
/// Each time with its rank. Two of them are one instant.
const TIMES: [(&str, u8); 5] = [
    ("2026-01-01T11:00:00Z", 0),
    ("2026-01-01T13:00:00+02:00", 0),
    ("2026-01-01T12:00:00Z", 1),
    ("2026-02-01T00:00:00Z", 2),
    ("2026-02-02T00:00:00Z", 3),
];

#[derive(Serialize, Deserialize, Clone, PartialEq, Debug)]
struct Entry {
    hub_id: String,
    slug: String,
    version: String,
    commit: String,
    installed_path: String,
    installed_at: String,
}

type Entries = BTreeMap<String, Entry>;

#[derive(Serialize, Deserialize)]
struct Lock {
    version: String,
    skills: Entries,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Ours,
    Theirs,
}

impl Entry {
    fn new(slug: &str, version: &str) -> Self {
        Self {
            hub_id: "hub".into(),
            slug: slug.into(),
            version: version.into(),
            commit: "c".repeat(40),
            installed_path: format!("skills/{slug}"),
            installed_at: TIMES[0].0.into(),
        }
    }

    /// Whichever home folder it is in, with a final slash.
    fn folder(&self) -> String {
        format!("{}/", self.installed_path.replace("/home/a/", "~/").replace("/Users/b/", "~/"))
    }

    fn ordered_version(&self) -> Option<[u32; 3]> {
        let mut numbers = self.version.split('.').chain(["0"]).map(|number| number.parse().ok());
        Some([numbers.next()??, numbers.next()??, numbers.next()??])
    }
}

fn entries(list: impl IntoIterator<Item = Entry>) -> Entries {
    list.into_iter().map(|entry| (format!("hub:{}", entry.slug), entry)).collect()
}

fn write(skills: &Entries) -> String {
    serde_json::to_string_pretty(&Lock { version: "1.0".into(), skills: skills.clone() }).unwrap() + "\n"
}

fn read(outcome: &MergeOutcome, side: Side) -> Entries {
    serde_json::from_str::<Lock>(&take_side(outcome, side)).unwrap().skills
}

/// What an editor leaves after "accept all" for one side.
pub fn take_side(outcome: &MergeOutcome, side: Side) -> String {
    let (mut kept, mut is_kept) = (String::new(), true);
    for line in outcome.text.as_ref().unwrap().lines() {
        match line.get(..7) {
            Some("<<<<<<<") => is_kept = side == Side::Ours,
            Some("|||||||") => is_kept = false,
            Some("=======") => is_kept = side == Side::Theirs,
            Some(">>>>>>>") => is_kept = true,
            _ if is_kept => kept += line,
            _ => {}
        }
    }
    kept
}

pub fn options(options: Value) -> MergeOptions {
    serde_json::from_value(options).unwrap()
}

fn merge(sides: [&Entries; 3], strategy: &str) -> MergeOutcome {
    let [base, ours, theirs] = sides.map(|side| write(side).into_bytes());
    merge_locks(&base, &ours, &theirs, &options(json!({ "strategy": strategy })))
}

fn merge_marked(text: &str) -> MergeOutcome {
    merge_conflicted_lock(text.as_bytes(), &MergeOptions::default())
}

/// A base and two branches of it. An entry may also be put in one of `shared_folders`.
fn histories(count: usize, versions: &[&str], shared_folders: &[&str]) -> Vec<[Entries; 3]> {
    let mut random = Random(5);
    let mut branch = |from: &Entries| {
        entries(SLUGS.into_iter().filter_map(|slug| {
            let old = from.get(&format!("hub:{slug}")).cloned();
            let other = format!("{slug}-2");
            let folders = [&[slug, slug, slug, &other], shared_folders].concat();
            match random.below(6) {
                0 | 1 => old,
                2 => Some(Entry { installed_at: random.pick(&TIMES[3..]).0.into(), ..old? }),
                3 => None,
                _ => Some(Entry {
                    commit: random.pick(&["a", "a", "b"]).repeat(random.pick(&[7, 40])),
                    installed_path: [random.pick(&["/home/a", "/Users/b"]), random.pick(&folders)].join("/"),
                    installed_at: random.pick(&TIMES[..3]).0.into(),
                    ..Entry::new(slug, random.pick(versions))
                }),
            }
        }))
    };
    let history = |_| {
        let root = branch(&Entries::new());
        let base = branch(&root);
        [base.clone(), branch(&base), branch(&base)]
    };
    (0..count).map(history).collect()
}

fn competing_for_folders() -> Vec<[Entries; 3]> {
    histories(400, &["1.0.0", "2.0.0"], &["x", "x/y"])
}

#[derive(PartialEq, Debug)]
struct Conflict;

/// The table of docs/merging.md, written a second time.
fn expected(sides: [Option<&Entry>; 3], is_strict: bool) -> Result<Option<&Entry>, Conflict> {
    let [base, ours, theirs] = sides;
    let essence = |one: &Entry| (one.version.clone(), one.commit[..7].to_owned(), one.folder());
    let alike = |a: Option<&Entry>, b: Option<&Entry>| a.map(essence) == b.map(essence);
    if ours == base || theirs == base {
        return Ok(if ours == base { theirs } else { ours });
    }
    if alike(ours, theirs) {
        let time = |one: &Entry| TIMES.iter().find(|(text, _)| *text == one.installed_at).unwrap().1;
        let rank = |one: &&Entry| (time(one), one.commit.len(), json!(one).to_string());
        return Ok(ours.into_iter().chain(theirs).max_by_key(rank));
    }
    if alike(ours, base) || alike(theirs, base) {
        return Ok(if alike(ours, base) { theirs } else { ours });
    }
    let (a, b) = ours.zip(theirs).filter(|(a, b)| !is_strict && a.folder() == b.folder()).ok_or(Conflict)?;
    match (base.map_or(Some([0; 3]), Entry::ordered_version), a.ordered_version(), b.ordered_version()) {
        (Some(was), Some(a), Some(b)) if a != b && a.min(b) >= was => Ok(if a > b { ours } else { theirs }),
        _ => Err(Conflict),
    }
}

#[test]
fn each_key_comes_out_as_the_table_says() {
    let mut reasons = BTreeSet::new();
    for history in histories(1000, &["1.0.0", "1.7", "1.7.0", "1.10.0", "2.0.0", "latest"], &[]) {
        for strategy in ["auto", "strict"] {
            let outcome = merge(history.each_ref(), strategy);
            let [as_ours, as_theirs] = [Side::Ours, Side::Theirs].map(|side| read(&outcome, side));
            for key in SLUGS.map(|slug| format!("hub:{slug}")) {
                let sides = history.each_ref().map(|side| side.get(&key));
                let conflict = outcome.conflicts.iter().find(|conflict| conflict.key == key);
                let merged = conflict.map_or(Ok(as_ours.get(&key)), |_| Err(Conflict));
                assert_eq!(merged, expected(sides, strategy == "strict"), "{strategy}: {sides:#?}");
                let Some(conflict) = conflict else { continue };
                let reported = [&conflict.base, &conflict.ours, &conflict.theirs]
                    .map(|text| text.as_ref().map(|text| serde_json::from_str::<Entry>(text).unwrap()));
                assert_eq!(reported.each_ref().map(Option::as_ref), sides);
                assert_eq!([as_ours.get(&key), as_theirs.get(&key)], sides[1..]);
            }
            reasons.extend(outcome.changes.iter().map(|change| format!("{:?}", change.reason)));
            reasons.extend(outcome.conflicts.iter().map(|conflict| format!("{:?}", conflict.reason)));
        }
    }
    assert_eq!(reasons.len(), 11, "The cases reach only {reasons:?}");
}

#[test]
fn a_side_that_changed_nothing_gives_the_other() {
    for [base, side, _] in competing_for_folders() {
        for sides in [[&base, &base, &side], [&base, &side, &base], [&base, &side, &side]] {
            assert_eq!(merge(sides, "strict").text, Some(write(&side)));
        }
    }
}

#[test]
fn swapping_the_sides_swaps_only_the_sides_of_conflicts() {
    let mut clashes = 0;
    for [base, ours, theirs] in competing_for_folders() {
        let [straight, swapped] =
            [[&base, &ours, &theirs], [&base, &theirs, &ours]].map(|s| merge(s, "auto"));
        assert_eq!(read(&straight, Side::Ours), read(&swapped, Side::Theirs));
        assert_eq!(read(&straight, Side::Theirs), read(&swapped, Side::Ours));
        assert_eq!((straight.ok, straight.valid), (swapped.conflicts.is_empty(), swapped.valid));
        clashes += usize::from(straight.conflicts.iter().any(|conflict| conflict.rival.is_some()));
    }
    assert!(clashes > 10, "The cases have {clashes} clashes");
}

#[test]
fn no_entry_no_clash_of_folders_and_no_error_is_invented() {
    let is_valid = |side| validate(write(side).as_bytes(), &of(Kind::SkillsLock)).valid;
    for [base, ours, theirs] in &competing_for_folders() {
        for strategy in ["auto", "ours", "theirs"] {
            let outcome = merge([base, ours, theirs], strategy);
            if !outcome.ok {
                assert_eq!(outcome.text, merge([base, ours, theirs], "auto").text);
                continue;
            }
            let merged = read(&outcome, Side::Ours);
            assert_eq!(outcome.text, Some(write(&merged)), "The keys are sorted");
            for key in ours.keys().chain(theirs.keys()).chain(merged.keys()) {
                assert!([ours.get(key), theirs.get(key)].contains(&merged.get(key)), "{key}: {merged:#?}");
                for other in merged.keys().filter(|other| *other != key) {
                    let nests = |side: &Entries| {
                        let folders =
                            side.get(key).map(Entry::folder).zip(side.get(other).map(Entry::folder));
                        folders.is_some_and(|(a, b)| a.starts_with(&b) || b.starts_with(&a))
                    };
                    assert!(!nests(&merged) || nests(ours) || nests(theirs), "{merged:#?}");
                }
            }
            assert!(outcome.valid || !is_valid(ours) || !is_valid(theirs), "{outcome:#?}");
        }
    }
}

#[test]
fn merging_our_own_markers_again_settles_nothing() {
    for history in competing_for_folders() {
        let first = merge(history.each_ref(), "auto");
        let second = merge_marked(first.text.as_ref().unwrap());
        assert_eq!(second.ok, first.ok, "{first:#?}");
        for side in [Side::Ours, Side::Theirs] {
            assert_eq!(read(&second, side), read(&first, side), "{first:#?}");
        }
    }
}

fn mark(history: &[Entries; 3], shows_base: bool) -> String {
    mark_texts(&history.each_ref().map(write), shows_base)
}

/// One conflict over all lines but those that the files start and end with, as git writes it.
pub fn mark_texts(texts: &[String; 3], shows_base: bool) -> String {
    let [base, ours, theirs] = texts.each_ref().map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let shown = &[&ours, &theirs, &base][..2 + usize::from(shows_base)];
    let shortest = shown.iter().map(|lines| lines.len()).min().unwrap();
    let start = (0..shortest).take_while(|&at| shown.iter().all(|lines| lines[at] == ours[at])).count();
    let end = (1..=shortest - start)
        .take_while(|back| shown.iter().all(|lines| lines[lines.len() - back] == ours[ours.len() - back]))
        .count();
    let middle = |lines: &[&str]| lines[start..lines.len() - end].concat();
    let of_base = if shows_base { format!("||||||| base\n{}", middle(&base)) } else { String::new() };
    let hunk = format!("<<<<<<< HEAD\n{}{of_base}=======\n{}>>>>>>> b\n", middle(&ours), middle(&theirs));
    [ours[..start].concat(), hunk, ours[ours.len() - end..].concat()].concat()
}

#[test]
fn git_s_markers_are_settled_as_the_three_files_would_be_or_not_at_all() {
    let mut settled = 0;
    for history in competing_for_folders() {
        let marked = mark(&history, true);
        let outcome = merge_marked(&marked);
        assert!(outcome.diagnostics.iter().any(|found| found.diagnostic.code == "merge/from-markers"));
        if outcome.ok {
            assert_eq!(outcome.text, merge(history.each_ref(), "auto").text, "{marked}");
            settled += 1;
        }
    }
    assert!(settled > 50, "Only {settled} are settled");
}

#[test]
fn markers_with_no_base_neither_undo_a_removal_nor_overrule_a_downgrade() {
    let lock = |list: &[(&str, &str)]| entries(list.iter().map(|(slug, version)| Entry::new(slug, version)));
    let base = lock(&[("a", "2.0.0"), ("b", "2.0.0"), ("c", "2.0.0")]);
    for (ours, theirs) in [
        (lock(&[("a", "2.0.0"), ("c", "2.0.0")]), lock(&[("a", "2.0.0"), ("b", "3.0.0"), ("c", "2.0.0")])),
        (lock(&[("b", "2.0.0"), ("c", "2.0.0")]), lock(&[("a", "2.0.0"), ("b", "2.0.0")])),
        (lock(&[("a", "1.0.0")]), lock(&[("a", "3.0.0")])),
    ] {
        let marked = mark(&[base.clone(), ours, theirs], false);
        let outcome = merge_marked(&marked);
        assert!(!outcome.ok && !outcome.conflicts.is_empty(), "{marked}");
    }
}

#[test]
fn no_choice_makes_a_success_of_two_skills_in_one_folder() {
    let in_one_folder = |slug| Entry { installed_path: "skills/x".into(), ..Entry::new(slug, "1.0.0") };
    let history = [Entries::new(), entries([in_one_folder("a")]), entries([in_one_folder("b")])];
    let marked = mark(&history, true);
    assert!(merge_marked(&marked).conflicts.iter().any(|conflict| conflict.rival.is_some()), "{marked}");
    for (a, b, kept) in [
        ("ours", "ours", Some(&history[1])),
        ("theirs", "theirs", Some(&history[2])),
        ("ours", "theirs", None),
    ] {
        let choices = options(json!({ "choices": { "hub:a": a, "hub:b": b } }));
        let outcome = merge_conflicted_lock(marked.as_bytes(), &choices);
        assert_eq!(outcome.text.filter(|_| outcome.valid), kept.map(write), "{a} and {b}");
    }
}

#[test]
fn a_clash_with_an_entry_outside_the_markers_says_how_to_keep_either() {
    let in_one_folder = |slug| Entry { installed_path: "skills/x".into(), ..Entry::new(slug, "1.0.0") };
    let outside = entries([in_one_folder("b")]);
    let both = entries([in_one_folder("a"), in_one_folder("b")]);
    let entry = format!("\"hub:a\": {},\n", json!(both["hub:a"]));
    let hunk = format!("\"skills\": {{\n<<<<<<< HEAD\n{entry}||||||| base\n=======\n>>>>>>> b");
    let marked = write(&outside).replace("\"skills\": {", &hunk);
    let taking = |side| merge_conflicted_lock(marked.as_bytes(), &options(json!({ "strategy": side })));
    assert_eq!(taking("theirs").text, Some(write(&outside)));
    let [conflict] = &taking("ours").conflicts[..] else { panic!("{marked}") };
    assert!(conflict.detail.ends_with("to keep it, first delete that entry"), "{conflict:?}");
}

#[test]
fn entries_keep_fields_that_capsift_does_not_know() {
    let entry = |name: &str| {
        json!({
            "source": "acme/skills", "sourceType": "github", "computedHash": "0".repeat(64),
            "later": { "for": [name, null, 1.5] },
        })
    };
    let lock = |skills| json!({ "version": 1, "skills": skills, "dismissed": { "tip": true } });
    let [ours, theirs] = ["a", "b"].map(|name| format!("{:#}", lock(json!({ name: entry(name) }))));
    let outcome = merge_locks(b"", ours.as_bytes(), theirs.as_bytes(), &MergeOptions::default());
    let merged: Value = serde_json::from_str(&outcome.text.unwrap()).unwrap();
    assert_eq!(merged, lock(json!({ "a": entry("a"), "b": entry("b") })));
}

#[test]
fn the_lock_of_another_tool_is_refused() {
    for text in [
        r#"{ "lockfileVersion": 3, "packages": { "": { "name": "a" } } }"#,
        r#"{ "version": 1, "skills": [{ "name": "a", "digest": "0" }] }"#,
    ] {
        let outcome = merge_locks(b"", text.as_bytes(), text.as_bytes(), &MergeOptions::default());
        assert_eq!(outcome.text, None, "{text}");
        assert_eq!(outcome.diagnostics[0].diagnostic.code, "merge/not-a-lock");
    }
}
