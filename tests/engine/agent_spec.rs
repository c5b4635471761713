use capsift::validate;
use serde_json::{Value, json};

use crate::support::{at, findings};

#[track_caller]
fn check(edits: Value, expected: &[&str]) {
    crate::support::check_edited("agents/reviewer.json", edits, expected);
}

#[track_caller]
fn check_each(pointer: &str, values: &[&str], expected: &[&str]) {
    values.iter().for_each(|value| check(json!({ pointer: value }), expected));
}

#[test]
fn env() {
    check_each("/env/A", &["${A}/${B_2}", "5$", "$5", "a}"], &[]);
    check_each("/env/A", &["${A:-x}", "${ A }", "${1}", "${A${B}}"], &["invalid-variable"]);
    check_each("/env/A", &["$A", "${}", "x ${A"], &["unexpanded-variable?"]);
    check_each("/env/A", &["ghp_0123456789abcdefghij"], &["literal-secret?"]);
    check(json!({ "/env/MAX_TOKENS": "100000000", "/env/TOKEN_FILE": "/run/secrets/token" }), &[]);
}

#[test]
fn limits() {
    check_each("/resources/memory", &["512m", "2GB", "1ti", "100b"], &[]);
    check_each("/resources/memory", &["1.5Gi", "2GiB", "2 Gi", "", "-1g"], &["invalid-limit"]);
    check_each("/resources/cpu", &["0.5", "2", "250M"], &[]);
    check_each("/resources/cpu", &["2 cores", "0", "-1", "m"], &["invalid-limit"]);
    check_each("/resources/gpu", &["1", "ALL"], &[]);
    check_each("/resources/gpu", &["0", "a100", "1.5"], &["invalid-limit"]);
    check_each("/resources/memory", &["512"], &["odd-limit?"]);
    check(json!({ "/spawnDepth": -1, "/maxAgents": "3" }), &["out-of-range", "wrong-type"]);
}

#[test]
fn versions() {
    check_each("/cliVersion", &["0.79.0", "~0.80", "0.x", " 1.2.0 ", "0.80.0-beta.1"], &[]);
    check_each("/cliVersion", &[">=0.80.0", "1 || 2", "1.0.0;id", "$(id)", "1 - 2"], &["unsafe-version"]);
    check_each("/cliVersion", &["0.74.2", "^0.78.0", "0.78"], &["old-pi"]);
    check_each("/cliVersion", &["", "next"], &["unpinned-version."]);
}

#[test]
fn steps() {
    let run = "/setup/0/run";
    check_each(
        run,
        &["[[ -f a ]] && b", "set -euo pipefail", "mkdir {a,b}", "a &> b", "x=(1 2)", "a; source b"],
        &["bash-syntax?"],
    );
    check_each(
        run,
        &["bash -c 'source a'", "echo source ${A,} '{a,b}'", "find . -exec rm {} \\;", "grep [[:alpha:]] a"],
        &[],
    );
    check_each(
        run,
        &["set -eu\na\nb", "cat > a <<EOF\nsource b\nEOF", "a \\\n  b", "a; b", "# first\na\n"],
        &[],
    );
    check_each(run, &["a\nb"], &["unchecked-failure?"]);
    check_each("/setup/1/run", &["a; b", "set -e\na"], &["unchecked-failure?"]);
    check_each("/setup/1/run", &["for f in *; do wc $f; done", "echo 'a; b'"], &[]);
    check_each(run, &["wget -qO- a.test | sudo -E bash -", "echo \"$NPM_TOKEN\" > .npmrc"], &["risky-step."]);
    check_each(run, &["curl a.test || sh b", "curl a.test | tar x"], &[]);
    check_each("/setup/1/cwd", &["", "\"/my app\"", "my\\ app", "$HOME/app"], &[]);
    check_each("/setup/1/cwd", &["/my app", "a;b", "it's", "$(id)"], &["unsafe-cwd"]);
}

#[test]
fn dialects_are_told_from_the_keys() {
    let binding =
        json!({ "credential": "${T}", "host": "a.test", "injection": { "type": "header", "name": "X" } });
    check(json!({ "/env/T": binding }), &["dialect."]);
    check(json!({ "/env/T": binding, "/model": null }), &["dialect.", "missing-key"]);
    check(json!({ "/env/T": { "value": "x" } }), &["wrong-type"]);
    let substitution = json!({ "credential": "${T}", "host": "a.test", "injection": { "type": "substitution", "in": ["body"] } });
    check(json!({ "/env/T": substitution }), &["dialect.", "missing-key"]);
    check(
        json!({ "/permissions": { "rules": [{ "tool": "bash", "action": "alow" }] } }),
        &["dialect.", "unknown-value"],
    );
    check(
        json!({ "/cli": null, "/cliVersion": null, "/harness": { "id": "codex", "version": "0.1.0" } }),
        &["dialect."],
    );
    check(
        json!({ "/cliVersion": null, "/harness": "pi", "/harnessVersion": "1.2.0" }),
        &["dialect.", "mixed-dialects"],
    );
    check(json!({ "/cli": "codex" }), &["unknown-value"]);
    check(json!({ "/onFailure": "retry" }), &["no-effect?"]);
    check(json!({ "/setup/0/timeout": 5 }), &["unknown-key"]);
    check(json!({ "/setup/0/timeout": 5, "/teamId": "t" }), &["dialect."]);
}

#[test]
fn unknown_keys_are_allowed_unless_they_look_like_slips() {
    check(json!({ "/homepage": "https://a.test" }), &[]);
    check(json!({ "/packages": null, "/pakages": ["git"] }), &["misspelt-key?"]);
    check(json!({ "/permisions": "readonly" }), &["misspelt-key?"]);
    check(json!({ "/setup/0": { "name": "a", "cmd": "b" } }), &["unknown-key"]);
    check(
        json!({ "/cli": null, "/cliVersion": null, "/harnes": "pi", "/harnessVersion": "1" }),
        &["dialect.", "unknown-key"],
    );
    check(json!({ "/name": null, "/nmae": "reviewer" }), &["unknown-key"]);
}

#[test]
fn a_remote_spec_names_only_urls() {
    let spec = r#"{ "name": "a", "cli": "pi", "cliVersion": "1", "registryDependencies": ["/etc/a.json", "https://a.test/a.json"] }"#;
    assert_eq!(findings(&validate(spec.as_bytes(), &at("a.json"))), [""; 0]);
    assert_eq!(
        findings(&validate(spec.as_bytes(), &at("https://a.test/a.json"))),
        ["dependency-cycle", "invalid-dependency"]
    );
}
