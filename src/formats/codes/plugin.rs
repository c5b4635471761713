crate::base::diagnostics::rules! {
    NAME "plugin/name" Error Runtime
    "Claude Code refuses the name of a plugin or a marketplace."
    "Some names are kept for Anthropic's own. One that loads, but is not in lower case with hyphens or is refused only outside Anthropic's repositories, gets a warning."
    bad: r#""name": "note keeper""#
    good: r#""name": "note-keeper""#

    PATH "plugin/path" Error Runtime
    "A path of a plugin or a marketplace is not written as Claude Code needs."
    "It starts with `./`, has no `..`, backslash or pattern, and is a file or a folder as its key asks."
    bad: r#""commands": "extra/count.md""#
    good: r#""commands": "./extra/count.md""#

    MISSING_FILE "plugin/missing-file" Error Runtime
    "A manifest, a hook or a server names a file that is not there."
    "Letter case counts, as on Linux. One under a folder such as `dist`, which a build may make, gets a warning."
    bad: r#"==> .claude-plugin/plugin.json <==
"agents": ["./proofreader.md"]
"#
    good: r#"==> .claude-plugin/plugin.json <==
"agents": ["./proofreader.md"]
==> proofreader.md <==
---
name: proofreader
description: Finds misspelt words.
---
"#

    NOT_LOADED "plugin/not-loaded" Warning Runtime
    "A part of a plugin lies where Claude Code does not read it."
    "Nothing but the manifests is read in `.claude-plugin`, and neither is a CLAUDE.md. Listing `commands` or `agents` hides the rest of the folder of that name."
    bad: r#"==> .claude-plugin/plugin.json <==
{ "name": "notes", "version": "1.2.0", "description": "Keeps notes.", "author": { "name": "Acme" } }
==> .claude-plugin/hooks/hooks.json <==
{}
"#
    good: r#"==> .claude-plugin/plugin.json <==
{ "name": "notes", "version": "1.2.0", "description": "Keeps notes.", "author": { "name": "Acme" } }
==> hooks/hooks.json <==
{ "hooks": {} }
"#

    UNKNOWN_KEY "plugin/unknown-key" Warning Format
    "Claude Code ignores a key of a manifest."
    "A later release may know it. `allowKeys` lists keys of your own."
    bad: r#""tags": ["notes"]"#
    good: r#""keywords": ["notes"]"#

    INCOMPLETE "plugin/incomplete" Info Style
    "A manifest leaves out what lists show."
    "It loads all the same. Without a version, each commit counts as an update."
    bad: r#"{ "name": "notes" }"#
    good: r#"{ "name": "notes", "version": "1.2.0", "description": "Keeps notes.", "author": { "name": "Acme" } }"#

    SETTING "plugin/setting" Error Runtime
    "Claude Code refuses a setting in `userConfig`."
    "Its name is that of a variable. `options` are for one plain string, which is `required` or has one of them as its `default`."
    bad: r#""userConfig": { "tone": { "type": "string", "title": "Tone", "description": "Of notes.", "options": ["dry"] } }"#
    good: r#""userConfig": { "tone": { "type": "string", "title": "Tone", "description": "Of notes.", "options": ["dry"], "default": "dry" } }"#

    UNDECLARED_SETTING "plugin/undeclared-setting" Error Runtime
    "`${user_config.KEY}` names a setting that `userConfig` does not have, or stands in a line for the shell."
    "Claude Code drops the server or the hook."
    bad: r#""mcpServers": { "notes": { "command": "notes", "args": ["${user_config.folder}"] } }"#
    good: r#""mcpServers": { "notes": { "command": "notes", "args": ["${user_config.folder}"] } },
"userConfig": { "folder": { "type": "directory", "title": "Folder", "description": "Where notes are." } }"#

    RELATIVE_PATH "plugin/relative-path" Warning Runtime
    "A hook or a server names a file of the plugin by a relative path."
    "They run in the user's project, where that file is not."
    bad: r#"==> .claude-plugin/plugin.json <==
"mcpServers": { "notes": { "command": "node", "args": ["./server.js"] } }
==> server.js <==

"#
    good: r#"==> .claude-plugin/plugin.json <==
"mcpServers": { "notes": { "command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server.js"] } }
==> server.js <==

"#
}
