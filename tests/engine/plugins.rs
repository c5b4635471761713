//! The files of Claude Code plugins, against each other and their folder.

use capsift::{Kind, Options};
use serde_json::{Value, json};

use crate::support::{check_folder, expect_in_folder, findings};

const MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const TIDY: &str = "---\nname: tidy\ndescription: Sorts receipts.\n---\n";

fn with(mut object: Value, more: Value) -> String {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object.to_string()
}

fn manifest(more: Value) -> String {
    with(
        json!({ "name": "notes", "version": "1.0.0", "description": "Notes.", "author": { "name": "Acme" } }),
        more,
    )
}

fn marketplace(more: Value) -> String {
    with(json!({ "name": "shelf", "description": "Plugins.", "owner": { "name": "Acme" } }), more)
}

#[track_caller]
fn expect(files: &[(&str, &str)], expected: &[&str]) {
    expect_in_folder(files, &Options::default(), expected);
}

/// The findings in a plugin that has this file, and a few scripts.
fn found_with(path: &str, text: &str) -> Vec<String> {
    let manifest = manifest(json!({}));
    let files = [
        (MANIFEST, &*manifest),
        ("bin/a.sh", "#!/bin/sh\n"),
        ("bin/plain.sh", "#!/bin/sh\n"),
        ("skills/tidy/SKILL.md", TIDY),
        (path, text),
    ];
    check_folder(&files, &Options::default()).reports.iter().flat_map(|file| findings(&file.report)).collect()
}

#[test]
fn a_file_is_a_part_only_where_a_plugin_loads_it() {
    let kinds = |root: Option<(&str, &str)>| {
        let parts = [
            ("p/agents/a.md", TIDY),
            ("p/agents/README.md", ""),
            ("p/commands/a/b.md", "Go."),
            ("p/docs/agents/c.md", ""),
            ("p/hooks/hooks.json", r#"{ "hooks": {} }"#),
        ];
        let reports =
            check_folder(&parts.into_iter().chain(root).collect::<Vec<_>>(), &Options::default()).reports;
        reports
            .iter()
            .filter(|file| !file.path.contains(".claude-plugin"))
            .map(|file| file.report.kind)
            .collect::<Vec<_>>()
    };
    let all = [Some(Kind::Subagent), Some(Kind::SlashCommand), Some(Kind::Hooks)];
    assert_eq!(kinds(None), []);
    assert_eq!(kinds(Some(("p/.claude-plugin/plugin.json", "{ broken"))), all);
    assert_eq!(
        kinds(Some((MARKETPLACE, &marketplace(json!({ "plugins": [{ "name": "p", "source": "./p" }] }))))),
        all
    );
}

#[test]
fn the_files_that_a_manifest_declares_are_checked_under_any_name() {
    let declared = manifest(
        json!({ "hooks": "./a.json", "mcpServers": ["./b.json"], "agents": "./c.md", "commands": ["./d/"] }),
    );
    let files = [
        (MANIFEST, &*declared),
        ("a.json", r#"{ "hooks": { "stop": [] } }"#),
        ("b.json", r#"{ "notes": { "url": "https://example.com" } }"#),
        ("c.md", "---\nname: c\n---\n"),
        ("d/e/f.md", "---\neffort: huge\n---\n"),
    ];
    expect(&files, &["a.json unknown-event?", "b.json form", "c.md missing-key?", "d/e/f.md ignored-value?"]);
}

#[test]
fn what_a_plugin_leaves_unloaded_is_named() {
    let one = manifest(json!({ "commands": "./commands/a.md" }));
    expect(
        &[(MANIFEST, &one), ("commands/a.md", "A."), ("commands/b.md", "B.")],
        &[&format!("{MANIFEST} not-loaded?")],
    );
    let deep = ("skills/office/tidy/SKILL.md", TIDY);
    expect(&[(MANIFEST, &manifest(json!({}))), deep], &["skills/office/tidy/SKILL.md not-found?"]);
    for skills in ["./skills/office", "./skills/office/tidy/"] {
        expect(&[(MANIFEST, &manifest(json!({ "skills": skills }))), deep], &[]);
    }
}

#[test]
fn a_marketplace_is_held_to_its_plugins() {
    let own = manifest(json!({}));
    for (more, expected) in [
        (
            json!({ "metadata": { "pluginRoot": "./plugins" }, "plugins": [{ "name": "notes", "source": "notes" }] }),
            &[][..],
        ),
        (json!({ "plugins": [{ "name": "notes", "source": "./plugins/Notes" }] }), &["missing-file"]),
        (
            json!({ "plugins": [{ "name": "notes", "source": "./plugins/notes", "skills": "./gone" }] }),
            &["missing-file"],
        ),
        (
            json!({ "plugins": [{ "name": "memo", "source": "./plugins/notes", "version": "2.0.0" }] }),
            &["disagreement?"; 2],
        ),
        (
            json!({ "plugins": [{ "name": "far", "source": { "source": "github", "repo": "far" }, "skills": "./a" }] }),
            &["source"],
        ),
        (json!({ "plugins": [{ "source": "./plugins/notes", "author": {} }] }), &["missing-key"; 2]),
    ] {
        let checked = check_folder(
            &[(MARKETPLACE, &marketplace(more)), ("plugins/notes/.claude-plugin/plugin.json", &own)],
            &Options::default(),
        );
        assert_eq!(findings(&checked.reports[0].report), expected, "{checked:#?}");
    }
}

#[test]
fn the_command_of_a_hook_must_work_where_the_plugin_is_installed() {
    let cases: &[(&str, &[&str])] = &[
        (r#""ROOT/bin/a.sh" --all > "ROOT/log""#, &[]),
        (r#"DIR=ROOT sh "ROOT"/bin/plain.sh && ./gradlew check"#, &[]),
        (r#"[ -f "ROOT/gone.sh" ] && sh "ROOT/gone.sh""#, &[]),
        (r#"sh -c 'echo "ROOT"'"#, &[]),
        (r#"date; A=1 "ROOT/bin/plain.sh""#, &["cannot-run?"]),
        (r#"python3 -u "ROOT/bin/gone.py""#, &["missing-file"]),
        (r#"node "ROOT/dist/built.js""#, &["missing-file?"]),
        ("sh ROOT/bin/a.sh ROOT", &["quoting?"]),
        ("sh 'ROOT/bin/a.sh'", &["quoting?"]),
        ("./bin/a.sh", &["relative-path?"]),
        ("./bin/gone.sh", &["relative-path?"]),
        (r#"npx tsx "ROOT/gone.ts""#, &["missing-file"]),
        ("sh /Users/tk42/a.sh", &["home-path?"]),
        ("echo ${user_config.key}", &["undeclared-setting"]),
    ];
    for (command, expected) in cases {
        let hook = json!({ "type": "command", "command": command.replace("ROOT", "${CLAUDE_PLUGIN_ROOT}") });
        let text = json!({ "hooks": { "Stop": [{ "hooks": [hook] }] } }).to_string();
        assert_eq!(found_with("hooks/hooks.json", &text), *expected, "{command}");
    }
}

#[test]
fn the_hooks_of_a_project_are_in_its_settings() {
    let hook = json!({ "type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/gone.sh" });
    let settings = json!({ "model": "opus", "hooks": { "Stop": [{ "hooks": [hook] }] } }).to_string();
    expect(&[("app/.claude/settings.json", &settings)], &["app/.claude/settings.json missing-file"]);
    expect(
        &[
            ("app/.gemini/settings.json", &settings),
            ("app/.cursor/hooks.json", &settings),
            ("app/.claude/settings.json", "{}"),
        ],
        &["app/.cursor/hooks.json misspelt-key?", "app/.gemini/settings.json unknown-event?"],
    );
}

#[test]
fn a_server_is_started_without_a_shell_and_holds_no_secret() {
    let token = format!("ghp_{}", "a1B2c3D4e".repeat(4));
    let cases: &[(Value, &[&str])] = &[
        (
            json!({ "command": "/opt/My Tools/notes", "env": { "API_KEY": "${KEY}", "A_TOKEN": "your-token-here" } }),
            &[],
        ),
        (json!({ "type": "http", "url": "http://localhost:3000/?token=${TOKEN}" }), &[]),
        (json!({ "command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/gone.js"] }), &["missing-file"]),
        (json!({ "command": "notes", "env": { "GITHUB": token } }), &["literal-secret?"]),
        (json!({ "command": "notes", "args": ["--api-key", "q7Lm2Xw9Rt4Z"] }), &["literal-secret?"]),
        (json!({ "command": "notes", "args": ["postgres://app:q7Lm2Xw9@db/notes"] }), &["literal-secret?"]),
        (
            json!({ "type": "sse", "url": "https://example.com", "headers": { "Authorization": "Bearer q7Lm2Xw9Rt4Z" } }),
            &["literal-secret?"],
        ),
        (json!({ "type": "htp", "url": "https://example.com" }), &["unknown-value"]),
    ];
    for (server, expected) in cases {
        assert_eq!(
            found_with(".mcp.json", &json!({ "mcpServers": { "notes": server } }).to_string()),
            *expected,
            "{server}"
        );
    }
}

#[test]
fn a_subagent_gets_only_what_its_plugin_has_and_allows() {
    let cases: &[(&str, &[&str])] = &[
        ("skills: [tidy, notes:tidy, other:plan]\nmodel: claude-opus-4-1\nteam: docs", &[]),
        ("skills: tidy, tody", &["missing-skill?"]),
        ("permissionMode: plan", &["no-effect?"]),
        ("allowed-tools: Read", &["no-effect?"]),
        ("model: sonet\ncolor: gold", &["ignored-value?"; 2]),
        ("initialPrompt: Use when: asked", &["unquoted-value?"]),
    ];
    for (keys, expected) in cases {
        assert_eq!(
            found_with("agents/a.md", &format!("---\nname: a\ndescription: Reads.\n{keys}\n---\n")),
            *expected,
            "{keys}"
        );
    }
}

#[test]
fn a_script_that_a_hook_runs_gets_the_safety_pass() {
    let hooks = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/a.sh"] }] }] } });
    let hidden = "echo \u{202e}gnp.exe\n";
    expect(&[(MANIFEST, &manifest(hooks)), ("a.sh", hidden)], &["a.sh hidden-text"]);
}

#[test]
fn a_file_in_nearly_the_right_place_is_named() {
    let (own, skill) = (manifest(json!({})), ("p/skills/tidy/SKILL.md", TIDY));
    expect(&[("p/plugin.json", &own), skill], &["p/plugin.json not-loaded?"]);
    expect(&[("p/.claude-plugin/Plugin.json", &own)], &["p/.claude-plugin/Plugin.json not-loaded?"]);
    expect(
        &[("p/plugin.json", &own), ("p/.claude-plugin/plugin.json", &own), skill, ("q/plugin.json", &own)],
        &[],
    );
    assert_eq!(found_with("mcp.json", "{}"), ["not-loaded?"]);
    expect(&[("app/.mcp.json", r#"{ "notes": { "command": "notes" } }"#)], &["app/.mcp.json form?"]);
}
