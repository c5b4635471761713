crate::base::diagnostics::rules! {
    DEAD_IMPORT "instructions/dead-import" Warning Runtime
    "An `@` import names a file that is not there."
    "Claude Code and Gemini CLI look for it from the folder of the file that has the import, and go on without it. Only a path that starts with a dot or names a page is judged, since `@scope/package` is none."
    bad: r#"==> CLAUDE.md <==
Follow @docs/style.md
"#
    good: r#"==> CLAUDE.md <==
Follow @docs/style.md
==> docs/style.md <==
Name each index after its table.
"#

    TOO_LONG "instructions/too-long" Warning Runtime
    "Instructions are longer than their host reads."
    "Codex stops after 32 KiB of the AGENTS.md files from the top of the repository down, unless `project_doc_max_bytes` is raised. Copilot on GitHub takes 30,000 characters of an agent."
    bad: "«3000 × Run the tests. »"
    good: "Run the tests.\n"

    ALWAYS_APPLIES "rule/always-applies" Warning Runtime
    "A rule names the files that it is for, and is loaded for all."
    "Claude Code reads `paths` and no other host's key. In Cursor, `alwaysApply: true` wins over `globs`."
    path: ".claude/rules/sql.md"
    bad: "---\napplyTo: \"db/**/*.sql\"\n---\nName each index after its table.\n"
    good: "---\npaths: \"db/**/*.sql\"\n---\nName each index after its table.\n"

    NEVER_APPLIES "rule/never-applies" Warning Runtime
    "A rule is not loaded for the files that it is meant for."
    "It has another host's key, or a pattern that matches nothing. Cursor does not read its frontmatter as YAML, so brackets and quotes can become part of a pattern."
    path: ".cursor/rules/sql.mdc"
    bad: "---\nglobs: [\"**/*.sql\"]\n---\nName each index after its table.\n"
    good: "---\nglobs: **/*.sql\n---\nName each index after its table.\n"

    NOT_READ "file/not-read" Warning Runtime
    "Servers, a rule or a command lie where their host does not look."
    "Hosts say nothing about such a file. Claude Code, for one, reads a project's servers from `.mcp.json`, and from nothing in `.claude`."
    bad: r#"==> .claude/mcp.json <==
{ "mcpServers": { "notes": { "command": "notes-server" } } }
"#
    good: r#"==> .mcp.json <==
{ "mcpServers": { "notes": { "command": "notes-server" } } }
"#
}
