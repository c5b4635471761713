crate::base::diagnostics::rules! {
    FORM "mcp/form" Error Runtime
    "A server is written as another host would take it."
    "For Claude Code a `url` needs a `type`, and the servers go under `mcpServers`. Outside a plugin, VS Code's `servers` only warns, since Visual Studio reads a file of this name. OpenCode has no `args` or `env`, and Codex no `headers`."
    bad: r#""mcpServers": { "notes": { "url": "https://example.com/mcp" } }"#
    good: r#""mcpServers": { "notes": { "type": "http", "url": "https://example.com/mcp" } }"#

    VARIABLE "mcp/variable" Warning Runtime
    "A variable is written as another host would take it."
    "The server then gets it as text. Claude Code, Copilot and Gemini CLI take `${NAME}`, VS Code `${env:NAME}`, Cursor both, OpenCode `{env:NAME}`, and Codex none. A `${input:ID}` of VS Code must be declared."
    bad: r#""mcpServers": { "notes": { "command": "notes", "env": { "ROOM": "${env:ROOM}" } } }"#
    good: r#""mcpServers": { "notes": { "command": "notes", "env": { "ROOM": "${ROOM}" } } }"#

    ARGUMENTS_IN_COMMAND "mcp/arguments-in-command" Warning Runtime
    "`command` holds the arguments too."
    "No shell splits it, so no such program is found."
    bad: r#""mcpServers": { "notes": { "command": "npx -y notes" } }"#
    good: r#""mcpServers": { "notes": { "command": "npx", "args": ["-y", "notes"] } }"#

    PLAIN_HTTP "mcp/plain-http" Warning Safety
    "A server on another machine is reached without TLS."
    "Anyone on the way can read and change what its tools return."
    bad: r#""mcpServers": { "notes": { "type": "http", "url": "http://example.com/mcp" } }"#
    good: r#""mcpServers": { "notes": { "type": "http", "url": "https://example.com/mcp" } }"#

    LITERAL_SECRET "mcp/literal-secret" Warning Safety
    "A key or a password is written in the file."
    "The file is shared with the project or the plugin. Placeholders are left alone."
    bad: r#""mcpServers": { "notes": { "command": "notes", "env": { "NOTES_TOKEN": "q7Lm2Xw9Rt4Zp8Kd" } } }"#
    good: r#""mcpServers": { "notes": { "command": "notes", "env": { "NOTES_TOKEN": "${NOTES_TOKEN}" } } }"#
}
