use serde_json::{Value, json};

use crate::support::check_edited;

#[track_caller]
fn check(edits: Value, expected: &[&str]) {
    check_edited("sift/install-response.json", edits, expected);
}

#[test]
fn targets_stay_in_the_project() {
    for target in [
        "/etc/passwd",
        "a/../../b",
        "C:\\b",
        "~/.bashrc",
        "a/.GIT/hooks/x",
        "a\\.git\\x",
        "",
        "a/NUL",
        "https://a.test/b",
    ] {
        check(json!({ "/steps/0/target": target }), &["unsafe-target"]);
    }
    check(json!({ "/steps/0/target": "./.github/a.md" }), &[]);
    check(json!({ "/steps/0/target": ".claude/Skills" }), &["target-collision"]);
}

#[test]
fn each_method_has_its_fields() {
    let step = |fields: Value| {
        let mut step = fields;
        step["artifact_id"] = "a".into();
        json!({ "/steps/-": step })
    };
    check(step(json!({ "method": "shell", "command": "make" })), &[]);
    check(step(json!({ "method": "shell", "command": " " })), &["incomplete-step"]);
    check(step(json!({ "method": "mcp_add", "target": "https://a.test/mcp" })), &[]);
    check(step(json!({ "method": "mcp_add" })), &["incomplete-step"]);
    check(step(json!({ "method": "fetch" })), &["incomplete-step", "incomplete-step"]);
    check(json!({ "/steps/0/sha256": "abc" }), &["malformed"]);
}

#[test]
fn a_malformed_id_does_not_make_requirements_dangle() {
    check_edited("sift/manifest.json", json!({ "/artifacts/1/id": 7 }), &["wrong-type"]);
    check_edited("sift/manifest.json", json!({ "/artifacts/1/id": "other" }), &["unknown-requirement?"]);
}
