//! Merges of skills from git, in a capability lock and in capabilities.json.

use std::collections::{BTreeMap, BTreeSet};

use capsift::{MergeOutcome, merge_conflicted_lock, merge_locks};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::merge::{Side, mark_texts, options, take_side};
use crate::support::Random;

/// One of the names is also a field of the lock.
const NAMES: [&str; 3] = ["capabilities", "docx", "pdf"];

#[derive(Serialize, Deserialize, Clone, PartialEq, Debug)]
struct Pin {
    git: String,
    path: String,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    reference: Option<String>,
    commit: String,
    permissions: Vec<Value>,
    files: BTreeMap<String, String>,
}

type Pins = BTreeMap<String, Pin>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Lock {
    lock_version: u32,
    capabilities: Value,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    skills: Pins,
}

/// Each commit after the first changes one file of its own, so that git would merge the files of two.
fn pin(owner: &str, commit: usize) -> Pin {
    let hash = |file: usize| if file == commit { commit } else { 0 }.to_string().repeat(64);
    Pin {
        git: format!("github:{owner}/skills"),
        path: "skills/pdf".into(),
        reference: None,
        commit: commit.to_string().repeat(40),
        permissions: Vec::new(),
        files: [("SKILL.md".into(), hash(1)), ("run.sh".into(), hash(2))].into(),
    }
}

fn pdf(pin: Pin) -> Pins {
    Pins::from([("pdf".into(), pin)])
}

fn write(skills: &Pins) -> String {
    let entry =
        json!({ "version": "1.0.0", "sha256": "0".repeat(64), "dependencies": {}, "permissions": [] });
    let lock_version = if skills.is_empty() { 1 } else { 2 };
    let lock = Lock { lock_version, capabilities: json!({ "acme/pdf": entry }), skills: skills.clone() };
    serde_json::to_string_pretty(&lock).unwrap() + "\n"
}

fn read(outcome: &MergeOutcome, side: Side) -> Pins {
    serde_json::from_str::<Lock>(&take_side(outcome, side)).unwrap().skills
}

fn merge(sides: [&Pins; 3], with: Value) -> MergeOutcome {
    let [base, ours, theirs] = sides.map(|side| write(side).into_bytes());
    merge_locks(&base, &ours, &theirs, &options(with))
}

/// The capabilities.json that asks for these.
fn requirements(skills: &Pins) -> String {
    let request = |pin: &Pin| {
        let mut request = json!({ "git": pin.git, "path": pin.path, "ref": pin.reference });
        request.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        request
    };
    let skills: BTreeMap<_, _> = skills.iter().map(|(name, pin)| (name, request(pin))).collect();
    format!("{:#}\n", json!({ "dependencies": {}, "skills": skills }))
}

fn histories() -> Vec<[Pins; 3]> {
    let mut random = Random(11);
    let mut branch = |from: &Pins| -> Pins {
        let mut edit = |name: &str| match random.below(5) {
            0 | 1 => from.get(name).cloned(),
            2 => None,
            _ => Some(Pin {
                reference: random.pick(&[None, None, Some("v2")]).map(String::from),
                ..pin(random.pick(&["acme", "acme", "beta"]), random.below(3))
            }),
        };
        NAMES.into_iter().filter_map(|name| Some((name.into(), edit(name)?))).collect()
    };
    let history = |_| {
        let base = branch(&Pins::new());
        [base.clone(), branch(&base), branch(&base)]
    };
    (0..400).map(history).collect()
}

#[test]
fn a_side_that_changed_nothing_gives_the_other() {
    for [base, side, _] in histories() {
        for sides in [[&base, &base, &side], [&base, &side, &base], [&base, &side, &side]] {
            assert_eq!(merge(sides, json!({})).text, Some(write(&side)));
            let [base, ours, theirs] = sides.map(|side| requirements(side).into_bytes());
            assert_eq!(
                merge_locks(&base, &ours, &theirs, &options(json!({}))).text,
                Some(requirements(&side))
            );
        }
    }
}

#[test]
fn swapping_the_sides_swaps_only_the_sides_of_conflicts() {
    for [base, ours, theirs] in histories() {
        let [straight, swapped] =
            [[&base, &ours, &theirs], [&base, &theirs, &ours]].map(|s| merge(s, json!({})));
        assert_eq!(read(&straight, Side::Ours), read(&swapped, Side::Theirs));
        assert_eq!(read(&straight, Side::Theirs), read(&swapped, Side::Ours));
        assert!(straight.ok == swapped.ok && (!straight.ok || straight.text == swapped.text));
    }
}

#[test]
fn each_skill_is_one_that_a_side_had_and_no_strategy_guesses() {
    let mut versions = BTreeSet::new();
    for history in histories() {
        for strategy in ["auto", "strict", "ours", "theirs"] {
            let (mut expected, mut conflicts) = (Pins::new(), Vec::new());
            for name in NAMES {
                let [base, ours, theirs] = history.each_ref().map(|side| side.get(name));
                let is_conflict = ours != base && theirs != base && ours != theirs;
                let taken = if ours == base || is_conflict && strategy == "theirs" { theirs } else { ours };
                expected.extend(taken.map(|pin| (name.into(), pin.clone())));
                if is_conflict && matches!(strategy, "auto" | "strict") {
                    conflicts.push(format!("skill:{name}"));
                }
            }
            let outcome = merge(history.each_ref(), json!({ "strategy": strategy }));
            assert!(outcome.conflicts.iter().map(|conflict| &conflict.key).eq(&conflicts), "{outcome:#?}");
            assert_eq!((read(&outcome, Side::Ours), outcome.valid), (expected.clone(), conflicts.is_empty()));
            if outcome.ok {
                assert_eq!(outcome.text, Some(write(&expected)));
                versions.insert([&history[1], &history[2], &expected].map(Pins::is_empty));
            }
        }
    }
    assert_eq!(versions.len(), 7, "The cases reach only {versions:?}");
}

#[test]
fn our_own_markers_stay_until_a_choice_settles_them_as_the_three_files_would() {
    for history in histories() {
        let marked = merge(history.each_ref(), json!({})).text.unwrap();
        for with in
            [json!({}), json!({ "strategy": "ours" }), json!({ "choices": { "skill:pdf": "theirs" } })]
        {
            let again = merge_conflicted_lock(marked.as_bytes(), &options(with.clone()));
            assert_eq!(again.text, merge(history.each_ref(), with).text, "{marked}");
        }
    }
}

#[test]
fn git_s_markers_are_settled_as_the_three_files_would_be_or_not_at_all() {
    let mut settled = 0;
    for history in histories() {
        let marked = mark_texts(&history.each_ref().map(write), true);
        let outcome = merge_conflicted_lock(marked.as_bytes(), &options(json!({})));
        if outcome.ok {
            assert_eq!(outcome.text, merge(history.each_ref(), json!({})).text, "{marked}");
            settled += 1;
        }
    }
    assert!(settled > 50, "Only {settled} are settled");
}

#[test]
fn capabilities_json_follows_each_choice() {
    let mut followed = 0;
    for history in histories() {
        let [base, ours, theirs] = history.each_ref().map(|side| requirements(side).into_bytes());
        for strategy in ["ours", "theirs"] {
            let asked =
                merge_locks(&base, &ours, &theirs, &options(json!({ "strategy": strategy }))).text.unwrap();
            let outcome = merge(history.each_ref(), json!({ "strategy": strategy, "requirements": asked }));
            assert!(outcome.diagnostics.is_empty(), "{outcome:#?}");
            let wanted = requirements(&read(&outcome, Side::Ours));
            assert_eq!(outcome.new_requirements, (wanted != asked).then_some(wanted));
            if outcome.new_requirements.is_some() {
                let alone = merge(history.each_ref(), json!({ "strategy": strategy }));
                assert_eq!(alone.diagnostics[0].diagnostic.code, "merge/skill-not-as-asked");
                followed += 1;
            }
        }
    }
    assert!(followed > 5, "Only {followed} had to follow");
}

#[test]
fn a_capabilities_json_that_would_lose_something_is_not_rewritten() {
    let history = [pdf(pin("acme", 0)), pdf(pin("acme", 1)), Pins::new()];
    for asked in [
        "<<<<<<<",
        r#"{ "dependencies": {}, "skills": [] }"#,
        r#"{ "dependencies": {}, "skills": { "a": { "git": "a", "path": "a", "later": 1 } } }"#,
        r#"{ "permissions": [] }"#,
    ] {
        let outcome = merge(history.each_ref(), json!({ "strategy": "ours", "requirements": asked }));
        assert_eq!((outcome.new_requirements, outcome.diagnostics.len()), (None, 1), "{asked}");
    }
}

#[test]
fn a_conflict_says_what_each_side_has() {
    let at_v2 = Pin { reference: Some("v2".into()), path: "pdf".into(), ..pin("beta", 1) };
    for (theirs, detail) in [
        (
            pdf(pin("acme", 2)),
            r#"ours has 1111111 of "github:acme/skills", and theirs 2222222 of "github:acme/skills"; they differ in "SKILL.md" and "run.sh""#,
        ),
        (
            pdf(at_v2),
            r#"ours has 1111111 of "skills/pdf" in "github:acme/skills", and theirs 1111111 of "pdf" in "github:beta/skills" at "v2"; their files are the same; capabilities.json must follow the choice"#,
        ),
        (
            Pins::new(),
            r#"ours changed it to 1111111 of "github:acme/skills", and theirs removed it; capabilities.json must follow the choice"#,
        ),
    ] {
        let outcome = merge([&pdf(pin("acme", 0)), &pdf(pin("acme", 1)), &theirs], json!({}));
        assert_eq!(outcome.conflicts[0].detail, detail);
    }
}

#[test]
fn a_choice_for_a_capability_does_not_settle_a_skill_of_that_name() {
    let [base, ours, theirs] = [0, 1, 2].map(|commit| {
        let skills = Pins::from([("acme/pdf".into(), pin("acme", commit))]);
        write(&skills).replace("1.0.0", &format!("1.{commit}.0")).into_bytes()
    });
    let with = options(json!({ "strategy": "strict", "choices": { "acme/pdf": "theirs" } }));
    let outcome = merge_locks(&base, &ours, &theirs, &with);
    assert_eq!([&outcome.changes[0].key, &outcome.conflicts[0].key], ["acme/pdf", "skill:acme/pdf"]);
}

#[test]
fn hosts_are_a_set() {
    let merged = |sides: [&str; 3]| {
        let [base, ours, theirs] = sides.map(|hosts| {
            let member = if hosts.is_empty() { String::new() } else { format!(r#","skillsFor":{hosts}"#) };
            format!(r#"{{"dependencies":{{}}{member}}}"#).replace('\'', "\"")
        });
        let outcome = merge_locks(base.as_bytes(), ours.as_bytes(), theirs.as_bytes(), &options(json!({})));
        let text = outcome.text.filter(|_| outcome.ok)?;
        Some(serde_json::from_str::<Value>(&text).unwrap()["skillsFor"].to_string().replace('"', "'"))
    };
    for (base, one, other, expected) in [
        ("", "['pi']", "['codex']", Some("['codex','pi']")),
        ("", "['pi','codex']", "['codex','pi']", Some("['codex','pi']")),
        ("['pi','codex']", "['pi']", "['pi','codex','cursor']", Some("['cursor','pi']")),
        ("['pi']", "['pi']", "['pi','codex']", Some("['pi','codex']")),
        ("['pi','codex']", "['pi']", "['codex']", None),
        ("['pi']", "", "['pi','codex']", None),
        ("['pi']", "['pi','pi']", "['codex']", None),
    ] {
        for sides in [[base, one, other], [base, other, one]] {
            assert_eq!(merged(sides).as_deref(), expected, "{sides:?}");
        }
    }
}
