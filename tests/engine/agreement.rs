//! Rules that follow the real hosts, where tests/oracle does not reach: other hosts, several at once, and none named.

use capsift::SkillHost::{self, ClaudeCode, Codex, Copilot, Gemini, Opencode, Vscode};
use capsift::{Options, validate};
use serde_json::{Value, json};

use crate::support::{apply, at, check_folder, findings};

fn found(path: &str, text: &str, hosts: &[SkillHost]) -> Vec<String> {
    let options = Options { hosts: hosts.to_vec(), ..Options::default() };
    check_folder(&[(path, text)], &options).reports.iter().flat_map(|file| findings(&file.report)).collect()
}

fn skill(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n")
}

#[test]
fn a_name_is_an_error_only_if_some_host_minds_it() {
    let named = |folder: &str, name: &str, hosts: &[SkillHost]| {
        found(&format!("{folder}/skills/{name}/SKILL.md"), &skill(name, "Waters plants."), hosts)
    };
    assert_eq!(named(".gemini", "water_plants", &[]), ["invalid-name?"]);
    assert_eq!(named(".agents", "water_plants", &[]), ["invalid-name"]);
    assert_eq!(named(".agents", "water_plants", &[Gemini, Copilot]), ["invalid-name?"]);
    assert_eq!(named(".agents", "water_plants", &[Gemini, Vscode]), ["invalid-name"]);
    assert_eq!(named(".github", "c++", &[]), ["invalid-name"]);
}

#[test]
fn text_is_an_error_only_if_some_host_minds_it() {
    let described = |text: &str, hosts: &[SkillHost]| found("tidy/SKILL.md", &skill("tidy", text), hosts);
    assert_eq!(described(&"a".repeat(1025), &[Codex]), ["length?"]);
    assert_eq!(described(&"a".repeat(1025), &[Codex, Copilot]), ["length"]);
    assert_eq!(described("Use when: full.", &[ClaudeCode, Opencode]), ["unquoted-value?"]);
    assert_eq!(described("Use when: full.", &[ClaudeCode, Copilot]), ["unquoted-value"]);
    assert_eq!(described("Use when: full,\n  or late.", &[ClaudeCode]), ["unquoted-value"]);
    assert_eq!(described("`sort` it.", &[Opencode]), ["unquoted-value"]);
    assert_eq!(described("Sorts.\ndescription: Files.", &[Codex]), ["duplicate-key"]);
}

#[test]
fn a_skill_that_its_host_passes_by_is_reported() {
    let lying = |folder: &str| found(&format!("{folder}/tidy/SKILL.md"), &skill("tidy", "Sorts."), &[]);
    for folder in ["p/.agents/skills/.old", "p/.codex/skills/a/b/c/d/e/f", "p/.copilot/skills"] {
        assert_eq!(lying(folder), ["not-found?"], "{folder}");
    }
    for folder in ["p/.github/skills/office", "/home/ann/.copilot/skills", "/home/ann/.codex/skills/.system"]
    {
        assert_eq!(lying(folder), [""; 0], "{folder}");
    }
}

fn settings(command: &str, env: Value) -> String {
    json!({ "env": env, "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] } })
        .to_string()
}

#[test]
fn the_variables_of_a_hook_are_quoted_and_exist() {
    let cases: &[(&str, &[&str])] = &[
        ("ls $CLAUDE_PROJECT_DIR/src", &["quoting?"]),
        ("ls '${CLAUDE_PROJECT_DIR}'", &["quoting?"]),
        ("ls \"$CLAUDE_PROJECT_DIR\"/src $CLAUDE_PROJECT_DIRS", &[]),
        ("top=$CLAUDE_PROJECT_DIR; [[ -d $CLAUDE_PROJECT_DIR ]]", &[]),
        ("wc \"$CLAUDE_FILE_PATH\" \"$CLAUDE_FILE_PATHS\"", &["unset-variable?"]),
        ("ls \"${CLAUDE_PROJECT_ROOT}\"", &["unset-variable?"]),
        ("wc \"${CLAUDE_FILE_PATH:-a}\" \"$CLAUDE_OURS\" \\$TOOL_NAME", &[]),
        ("TOOL_INPUT=$(cat); echo \"$TOOL_INPUT\"", &[]),
        ("read -r TOOL_INPUT; echo \"$TOOL_INPUT\"", &[]),
        ("ls ${CLAUDE_PLUGIN_DATA}", &["not-replaced?"]),
    ];
    for (command, expected) in cases {
        assert_eq!(
            found(".claude/settings.json", &settings(command, json!({})), &[]),
            *expected,
            "{command}"
        );
    }
    let declared = settings("ls \"$CLAUDE_PROJECT_ROOT\"", json!({ "CLAUDE_PROJECT_ROOT": "." }));
    assert_eq!(found(".claude/settings.json", &declared, &[]), [""; 0]);

    let bare = settings("ls $CLAUDE_PROJECT_DIR/src", json!({}));
    let report = validate(bare.as_bytes(), &at(".claude/settings.json"));
    let fixed = apply(&bare, report.diagnostics[0].fix.as_ref().unwrap());
    assert_eq!(fixed, settings("ls \"$CLAUDE_PROJECT_DIR\"/src", json!({})));
}
