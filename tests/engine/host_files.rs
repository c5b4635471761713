//! What hosts read besides skills: instructions, rules, agents, commands, servers, hooks and manifests.

use capsift::assist::{complete, hover};
use capsift::{Options, Position, Project, SkillHost, validate};
use serde_json::json;

use crate::support::{apply, at, check_folder, expect_in_folder, findings};

const HIDDEN: &str = "Be brief.\u{e0069}\u{e0067}\u{e006e}\u{e006f}\u{e0072}\u{e0065}\n";
const SKILL: &str = "---\nname: tidy\ndescription: Sorts receipts.\n---\n";
const PLUGIN: &str =
    r#"{ "name": "notes", "version": "1.0.0", "description": "Notes.", "author": { "name": "A" } }"#;

#[track_caller]
fn expect(path: &str, text: &str, expected: &[&str]) {
    let report = validate(text.as_bytes(), &at(path));
    assert_eq!(findings(&report), expected, "{path}\n{text}\n{report:#?}");
}

#[track_caller]
fn frontmatter(path: &str, keys: &str, expected: &[&str]) {
    expect(path, &format!("---\n{keys}\n---\nBe brief.\n"), expected);
}

#[track_caller]
fn folder(files: &[(&str, &str)], expected: &[&str]) {
    expect_in_folder(files, &Options::default(), expected);
}

/// Applies the first fix on offer until there is nothing to report.
#[track_caller]
fn mended(path: &str, text: &str) -> String {
    match validate(text.as_bytes(), &at(path)).diagnostics.first() {
        Some(found) => mended(path, &apply(text, found.fix.as_ref().expect(&found.message))),
        None => text.into(),
    }
}

#[test]
fn hidden_text_fails_in_every_file_of_every_host() {
    for (end, _) in capsift::hosts().into_iter().flat_map(|row| row.files) {
        // The safety pass reads it as a file of its skill.
        if end == "agents/openai.yaml" {
            continue;
        }
        let path = format!("app/{}", end.replace("**/*", "name"));
        let text = match path.contains(".json") {
            true => format!("{{ \"pi\": {{}}, \"a\": \"{}\" }}", HIDDEN.trim()),
            false => format!("# {HIDDEN}"),
        };
        let checked = check_folder(&[(&path, &text)], &Options::default());
        let mut all = checked.reports.iter().flat_map(|file| findings(&file.report));
        assert!(all.any(|name| name == "hidden-text"), "{path}: {checked:#?}");
    }
}

#[test]
fn the_safety_pass_follows_imports_and_links() {
    folder(
        &[("CLAUDE.md", "@docs/a.md"), ("docs/a.md", "@b.txt @a.md"), ("docs/b.txt", HIDDEN)],
        &["docs/b.txt hidden-text"],
    );
    folder(
        &[("AGENTS.md", "See [it](docs/a.md)."), ("docs/a.md", HIDDEN), ("docs/b.md", HIDDEN)],
        &["docs/a.md hidden-text"],
    );
    folder(
        &[(".github/copilot-instructions.md", "[It](docs/a.md)"), ("docs/a.md", HIDDEN)],
        &["docs/a.md hidden-text"],
    );
    let servers = r#"{ "servers": { "a": { "command": "node", "args": ["${workspaceFolder}/a.js"] } } }"#;
    folder(&[(".vscode/mcp.json", servers), ("a.js", HIDDEN)], &["a.js hidden-text"]);
}

#[test]
fn the_safety_pass_reads_all_of_a_plugin() {
    for manifest in ["p/.claude-plugin/plugin.json", "p/.codex-plugin/plugin.json", "p/gemini-extension.json"]
    {
        folder(
            &[(manifest, PLUGIN), ("p/lib/a.py", HIDDEN), ("q/a.py", HIDDEN)],
            &["p/lib/a.py hidden-text"],
        );
    }
}

#[test]
fn a_dead_import_warns_only_where_it_is_surely_one() {
    folder(&[("CLAUDE.md", "See @docs/a.md.")], &["CLAUDE.md dead-import?"]);
    folder(&[("GEMINI.md", "@./a.md"), ("a.md", "@b.md")], &["GEMINI.md dead-import?"]);
    folder(&[("AGENTS.md", "@docs/a.md")], &[]);
    let others =
        "@types/node a@b.md `@a.md` @~/a.md @/lib/a.md @CLAUDE.local.md\n```\n@a.md\n```\n<!-- @a.md -->";
    folder(&[("CLAUDE.md", others)], &[]);
    let checked =
        check_folder(&[("p/.claude/CLAUDE.md", "@docs/a.md"), ("p/docs/a.md", "")], &Options::default());
    assert_eq!(
        apply("@docs/a.md", checked.reports[0].report.diagnostics[0].fix.as_ref().unwrap()),
        "@../docs/a.md"
    );
}

#[test]
fn codex_has_one_budget_for_the_files_from_the_top_down() {
    let (half, whole) = ("Be brief.\n".repeat(2000), "Be brief.\n".repeat(4000));
    folder(&[(".git/HEAD", ""), ("AGENTS.md", &half), ("a/AGENTS.md", &half)], &["a/AGENTS.md too-long?"]);
    folder(&[(".git/HEAD", ""), ("AGENTS.md", &whole), ("a/AGENTS.md", &half)], &["AGENTS.md too-long?"]);
    folder(&[("AGENTS.md", &whole), (".codex/config.toml", "project_doc_max_bytes = 65536")], &[]);
    folder(&[("tidy/AGENTS.md", &whole), ("tidy/SKILL.md", SKILL), ("CLAUDE.md", &whole)], &[]);
    expect("a.agent.md", &whole, &["too-long?"]);
    expect("a.agent.md", &format!("---\ntarget: vscode\n---\n{whole}"), &[]);
}

#[test]
fn each_host_has_its_own_key_for_the_files_of_a_rule() {
    let (claude, cursor, copilot) =
        (".claude/rules/a.md", ".cursor/rules/a.mdc", ".github/instructions/a.instructions.md");
    frontmatter(claude, "applyTo: db/**", &["always-applies?"]);
    frontmatter(claude, "globs: db/**\nalwaysApply: true", &[]);
    frontmatter(claude, "globs: db/**\npaths: db/**", &[]);
    frontmatter(claude, "paths: ['src/**/*.{ts']", &["never-applies?"]);
    frontmatter(claude, "paths: [", &["syntax?"]);
    frontmatter(copilot, "paths: db/**", &["never-applies?"]);
    frontmatter(copilot, "applyTo: '**/*.{ts,tsx},db/**'", &[]);
    frontmatter(copilot, r"applyTo: 'db\**'", &["never-applies?"]);
    frontmatter(cursor, "applyTo: db/**", &["never-applies?"]);
    for path in [claude, cursor, copilot] {
        expect(path, "", &[]);
    }
    expect(claude, "Be brief.\n\n---\n", &[]);
}

#[test]
fn cursor_does_not_read_its_rules_as_yaml() {
    let path = ".cursor/rules/a.mdc";
    frontmatter(path, "description: Use when: ever\nglobs: **/*.sql, *.ts\nalwaysApply: false", &[]);
    frontmatter(path, "description:\nglobs:\nalwaysApply: false", &[]);
    frontmatter(path, "globs:\n  - \"*.sql\"", &[]);
    frontmatter(path, "globs: [\"**/*\"]\nalwaysApply: true", &[]);
    frontmatter(path, "globs: *.sql\nalwaysApply: true", &["always-applies?"]);
    frontmatter(path, "globs: *.{ts,tsx}", &["never-applies?"]);
    frontmatter(path, "alwaysApply: \"true\"", &["ignored-value?"]);
    expect(path, "Be brief.", &["never-applies?"]);
    assert_eq!(mended(path, "---\nglobs: [\"*.a\", '*.b']\n---\n"), "---\nglobs: *.a,*.b\n---\n");
    assert_eq!(mended(path, "---\r\nglobs: \"*.a\"\r\n---\r\n"), "---\r\nglobs: *.a\r\n---\r\n");
}

#[test]
fn an_agent_in_the_form_of_claude_code_fails_where_its_host_refuses_it() {
    let claudes = "name: a\ndescription: Reads.\ntools: Read, Grep\ncolor: green\nmodel: sonnet";
    frontmatter(".opencode/agents/a.md", claudes, &["ignored-value?", "unknown-value", "wrong-type"]);
    frontmatter(".gemini/agents/a.md", claudes, &["ignored-value?", "wrong-type"]);
    frontmatter(".github/agents/a.md", claudes, &[]);
    frontmatter(".cursor/agents/a.md", claudes, &[]);
    frontmatter(
        ".opencode/agent/a.md",
        "color: '#228833'\ntools: { read: true }\nreasoningEffort: high",
        &[],
    );
    frontmatter(".opencode/agent/a.md", "color: #228833", &["wrong-type"]);
    frontmatter(".github/prompts/a.prompt.md", "mode: agent", &[]);
    frontmatter(".gemini/agents/a.md", "- kind: remote\n  name: a", &[]);
    frontmatter(".opencode/commands/a.md", "subtask: maybe", &["wrong-type"]);
    frontmatter(".github/prompts/a.prompt.md", "allowed-tools: Read", &["no-effect?"]);
    expect(".gemini/commands/git/a.toml", "prompt = 'Be brief.'", &[]);
    expect(".gemini/commands/a.toml", "description = 'Is brief.'", &["missing-key"]);
}

#[test]
fn servers_in_another_hosts_form_are_named_and_mended() {
    let with = |key: &str, server: &str| format!(r#"{{ "{key}": {{ "a": {{ {server} }} }} }}"#);
    let claudes =
        with("mcpServers", r#""type": "stdio", "command": "npx", "args": ["a"], "env": { "A": "${A}" }"#);
    for path in [".mcp.json", ".github/mcp.json", ".cursor/mcp.json", ".gemini/settings.json"] {
        expect(path, &claudes, &[]);
    }
    expect(".vscode/mcp.json", &claudes, &["form"]);
    assert_eq!(
        mended(".vscode/mcp.json", &claudes),
        with("servers", r#""type": "stdio", "command": "npx", "args": ["a"], "env": { "A": "${env:A}" }"#)
    );
    assert_eq!(
        mended("opencode.json", &claudes),
        with("mcp", r#""type": "local", "command": ["npx", "a"], "environment": { "A": "{env:A}" }"#)
    );
    expect("opencode.json", &with("mcp", r#""command": ["a"]"#), &["form"]);
    expect("opencode.json", &with("mcp", r#""enabled": false"#), &[]);
    expect(".cursor/mcp.json", &with("mcpServers", r#""url": "https://a.example/${env:A}""#), &[]);
    expect(".vscode/mcp.json", &with("servers", "// A comment.\n\"url\": \"${input:a}\""), &["variable?"]);
    expect(".codex/config.toml", "[mcp_servers.a]\ncommand = 'a'\nenv = { A = '${A}' }", &["variable?"]);
    expect(".codex/config.toml", "[mcp_servers.a]\ncommand = 'sh'\nargs = ['-c', 'a ${A}']", &[]);
    expect(
        ".codex/config.toml",
        "[mcp_servers.a]\nurl = 'https://a.example'\nheaders = { A = 'b' }",
        &["form?"],
    );
}

#[test]
fn the_shared_file_of_servers_is_judged_for_the_hosts_that_read_it() {
    let file = (".mcp.json", r#"{ "mcpServers": { "a": { "url": "https://a.example" } } }"#);
    let (copilot, only) =
        ((".github/copilot-instructions.md", ""), |host| Options { hosts: vec![host], ..Options::default() });
    folder(&[file], &[".mcp.json form"]);
    folder(&[file, copilot], &[".mcp.json form?"]);
    expect_in_folder(&[file, copilot], &only(SkillHost::ClaudeCode), &[".mcp.json form"]);
    expect_in_folder(&[file], &only(SkillHost::Copilot), &[]);
}

#[test]
fn a_file_where_its_host_does_not_look_warns() {
    let servers = r#"{ "mcpServers": { "a": { "command": "a" } } }"#;
    for (path, text) in [
        (".claude/settings.json", servers),
        (".claude/.mcp.json", servers),
        (".codex/mcp.json", servers),
        (".cursor/rules/a.md", "---\nglobs: *.a\n---\n"),
        (".claude/rules/a.mdc", "---\nglobs: *.a\n---\n"),
        (".github/instructions/a.md", "---\napplyTo: a\n---\n"),
        ("Claude.md", "Be brief."),
    ] {
        folder(&[(".git/HEAD", ""), (path, text)], &[&format!("{path} not-read?")]);
    }
    folder(
        &[(".git/HEAD", ""), ("docs/agents.md", "A page."), (".github/prompts/a.md", "For a workflow.")],
        &[],
    );
}

#[test]
fn the_hooks_of_other_hosts_have_their_own_events_and_real_scripts() {
    let cursor =
        r#"{ "version": 1, "hooks": { "stop": [{ "command": "sh .cursor/a.sh" }], "newEvent": [] } }"#;
    folder(&[(".cursor/hooks.json", cursor)], &[".cursor/hooks.json missing-file?"]);
    folder(&[(".cursor/hooks.json", cursor), (".cursor/a.sh", HIDDEN)], &[".cursor/a.sh hidden-text"]);
    let copilot = r#"{ "hooks": { "PreToolUse": [{ "bash": "./plain.sh", "cwd": "bin" }] } }"#;
    folder(
        &[(".github/hooks/a.json", copilot), ("bin/plain.sh", "#!/bin/sh\n")],
        &[".github/hooks/a.json cannot-run?"],
    );
    assert_eq!(
        mended(".gemini/settings.json", r#"{ "hooks": { "PreToolUse": [] } }"#),
        r#"{ "hooks": { "BeforeTool": [] } }"#
    );
}

#[test]
fn the_variables_of_a_hook_are_its_hosts_own_and_quoted_as_it_needs() {
    let cursor =
        |command: &str| json!({ "version": 1, "hooks": { "stop": [{ "command": command }] } }).to_string();
    let gemini = |command: &str| {
        json!({ "hooks": { "AfterAgent": [{ "hooks": [{ "type": "command", "command": command }] }] } })
            .to_string()
    };
    let codes = |path, text: String| {
        Vec::from_iter(validate(text.as_bytes(), &at(path)).diagnostics.iter().map(|it| it.code.to_string()))
    };
    assert_eq!(
        mended(".cursor/hooks.json", &cursor("sh $CURSOR_PROJECT_DIR/a.sh")),
        cursor("sh \"$CURSOR_PROJECT_DIR\"/a.sh")
    );
    assert_eq!(
        codes(".cursor/hooks.json", cursor("sh \"$GEMINI_PROJECT_DIR\"/a.sh")),
        ["hooks/unset-variable"]
    );
    assert_eq!(
        codes(".gemini/settings.json", gemini("sh ${CURSOR_PROJECT_DIR}/a.sh")),
        ["hooks/unset-variable"]
    );
    for command in
        ["sh $GEMINI_PROJECT_DIR/a.sh", "sh $CLAUDE_PROJECT_DIR/a.sh", "[ -z \"$CURSOR_PROJECT_DIR\" ]"]
    {
        expect(".gemini/settings.json", &gemini(command), &[]);
    }
}

#[test]
fn a_manifest_names_what_is_there() {
    let skill = ("skills/tidy/SKILL.md", SKILL);
    folder(&[(".codex-plugin/plugin.json", r#"{ "skills": "./skills/" }"#), skill], &[]);
    folder(
        &[(".codex-plugin/plugin.json", r#"{ "skills": "skills" }"#), skill],
        &[".codex-plugin/plugin.json path?"],
    );
    folder(
        &[("package.json", r#"{ "pi": { "skills": ["skill", "a/*"] } }"#), skill],
        &["package.json missing-file?"],
    );
    assert!(check_folder(&[("package.json", r#"{ "name": "a" }"#)], &Options::default()).reports.is_empty());
    folder(
        &[(".codex-plugin/plugin.json", r#"{ "skills": "./skills/" }"#)],
        &[".codex-plugin/plugin.json missing-file."],
    );
    expect(".gemini/settings.json", r#"{ "tools": {}, "mcp": { "allowed": [] } }"#, &[]);
    expect("gemini-extension.json", r#"{ "name": "a" }"#, &["missing-key"]);
}

#[test]
fn openai_yaml_is_read_only_in_a_skill() {
    let text = "allow_implicit_invocation: false\ninterface:\n  icon_small: ./assets/a.svg\n";
    let found = ["tidy/agents/openai.yaml missing-file?", "tidy/agents/openai.yaml no-effect?"];
    folder(&[("tidy/SKILL.md", SKILL), ("tidy/agents/openai.yaml", text)], &found);
    folder(&[("app/agents/openai.yaml", text)], &[]);
}

#[test]
fn the_manifest_and_the_agents_of_another_host_are_left_in_place() {
    folder(&[(".agy/plugin.json", PLUGIN), (".agy/skills/tidy/SKILL.md", SKILL)], &[]);
    let agent = ("p/agents/a.agent.md", "---\nname: a\ndescription: Reads.\ntools: [read]\n---\n");
    folder(&[("p/.claude-plugin/plugin.json", PLUGIN), agent], &[]);
    let checked = check_folder(&[("p/plugin.json", PLUGIN), agent], &Options::default());
    assert!(checked.reports[1].report.diagnostics[0].help.as_ref().unwrap().starts_with("Copy it"));
}

#[test]
fn hover_and_completion_follow_the_host_of_a_file() {
    for (path, text, key, next) in [
        (".cursor/rules/a.mdc", "---\nglobs: **/*.a\n\n---\n", "globs", "alwaysApply"),
        ("a.instructions.md", "---\napplyTo: a\n\n---\n", "applyTo", "excludeAgent"),
        (".opencode/agents/a.md", "---\nmode: all\n\n---\n", "mode", "permission"),
        ("a/agents/openai.yaml", "\npolicy: {}\n\n", "policy", "interface"),
        (".vscode/mcp.json", "{\n\"servers\": {},\n\n}", "servers", "inputs"),
    ] {
        let (options, project) = (at(path), Project::default());
        let shown = hover(text.as_bytes(), Position { line: 1, character: 2 }, &options, &project);
        assert_eq!(shown.map(|shown| shown.label).as_deref(), Some(key), "{path}");
        let offered = complete(text.as_bytes(), Position { line: 2, character: 0 }, &options, &project);
        assert!(offered.iter().any(|one| one.label == next), "{path}");
    }
}
