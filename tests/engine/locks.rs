use capsift::validate;
use serde_json::{Value, json};

use crate::support::{at, check_edited, example, findings};

const PATH: &str = "/skills/acme:edit-prose/installed_path";

#[track_caller]
fn check(edits: Value, expected: &[&str]) {
    check_edited("locks/skills.lock.json", edits, expected);
}

#[test]
fn installed_paths() {
    for path in [
        "",
        ".",
        "./",
        "/",
        "~",
        "~/",
        "/home/me",
        "/Users/me/",
        "C:\\",
        "C:\\Users\\me",
        "/etc",
        "..",
        "skills/../..",
    ] {
        check(json!({ PATH: path }), &["dangerous-path"]);
    }
    for path in ["skills/release-notes", "./skills//release-notes/", "skills", "skills\\release-notes\\x"] {
        check(json!({ PATH: path }), &["path-collision"]);
    }
    check(json!({ PATH: "skills/Release-Notes" }), &["path-collision?"]);
    check(json!({ PATH: "skills/release-notes-2" }), &[]);
    check(
        json!({ PATH: "/home/me/.agent/a", "/skills/acme:release-notes/installed_path": "D:\\s\\b" }),
        &["absolute-path."],
    );
}

#[test]
fn timestamps_follow_rfc_3339() {
    let with = |time: &str| json!({ "/skills/acme:edit-prose/installed_at": time });
    for valid in ["2026-03-11T10:26:36.637028412+00:00", "2024-02-29t00:00:00z", "2016-12-31T15:59:60-08:00"]
    {
        check(with(valid), &[]);
    }
    for invalid in [
        "2026-03-11",
        "2026-03-11 10:26:36Z",
        "2026-03-11T10:26:36",
        "2026-02-29T00:00:00Z",
        "2026-03-11T10:26:60Z",
        "2026-03-11T10:26:36+0100",
    ] {
        check(with(invalid), &["malformed"]);
    }
}

#[test]
fn a_bad_hub_name_is_one_mistake_though_the_key_has_it_too() {
    let mut entry = example("locks/skills.lock.json")["skills"]["acme:edit-prose"].take();
    entry["hub_id"] = "Acme".into();
    check(json!({ "/skills": { "Acme:edit-prose": entry } }), &["malformed"]);
}

#[test]
fn the_version_of_a_skills_cli_lock_suits_its_entries() {
    let check = |edits, expected| check_edited("locks/skills-lock.json", edits, expected);
    let entry = json!({ "source": "a.test", "sourceType": "well-known", "sourceUrl": "https://a.test", "skillFolderHash": "" });
    check(json!({ "/version": 3, "/skills/edit-prose": entry }), &[]);
    check(json!({ "/version": 2, "/skills/edit-prose": entry }), &["version"]);
    check(json!({ "/version": 4 }), &["version?"]);
    check(json!({ "/version": "1" }), &["wrong-type"]);
}

#[test]
fn a_byte_order_mark_is_an_error_in_the_lock_that_it_empties() {
    for (path, expected) in [("locks/skills-lock.json", "bom"), ("locks/skills.lock.json", "bom?")] {
        let text = format!("\u{feff}{}", example(path));
        assert_eq!(findings(&validate(text.as_bytes(), &at(path))), [expected]);
    }
}
