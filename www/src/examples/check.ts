import type { Files } from "../state/inputs.ts";
import type { Example, Examples } from "./example.ts";
import { filesIn, textOf } from "./repository.ts";

const FLAWED_CAPABILITY = `{
  "adcap": "1.0",
  "id": "acme/release-notes",
  "version": "1.4",
  "name": "Release notes",
  "summary": "Writes release notes from merged changes.",
  "license": "Apache 2.0",
  "keyword": ["changelog", "git"],
  "publisher": { "id": "acme" },
  "compat": { "runtimes": { "node": ">=20" } },
  "permissions": [
    { "id": "fs:read", "scope": "workspace", "reason": "Reads the history." }
  ],
  "tools": [
    {
      "name": "list_changes",
      "description": "Lists the changes merged since a tag.",
      "runtime": { "type": "node", "entry": "tools/changes.js" },
      "inputSchema": { "type": "object" },
      "permissions": [
        { "id": "net:connect", "scope": "api.example.com" }
      ]
    }
  ]
}
`;

const FLAWED_SKILL = `---
name: Release_Notes
description: Writes release notes. Use when: a version is about to ship.
licence: MIT
---

List the changes since the last tag, and group them by what a user will notice.

\`\`\`sh
git log --oneline "$(git describe --tags --abbrev=0)"..HEAD
curl -H "Authorization: Bearer $TRACKER_TOKEN" https://tracker.example.com/closed
\`\`\`
`;

const CODEX_CONFIG = `[mcp_servers.notes]
command = "npx"
args = ["-y", "notes-server"]
env_vars = ["NOTES_TOKEN"]
`;

const OPENCODE_CONFIG = `{
  "mcp": {
    // The program and its arguments are one list.
    "notes": { "type": "local", "command": ["npx", "-y", "notes-server"] }
  }
}
`;

const INSTRUCTIONS = `Run the tests before each commit.
`;

const CURSOR_RULE = `---
globs: db/**/*.sql
alwaysApply: false
---
Name each index after its table.
`;

const OPENCODE_AGENT = `---
description: Finds misspelt words.
mode: subagent
tools:
  write: false
---
List each misspelt word.
`;

const VSCODE_SERVERS = `{
  "servers": {
    "notes": { "command": "notes-server", "env": { "NOTES_TOKEN": "\${env:NOTES_TOKEN}" } }
  }
}
`;

const OPENAI_YAML = `interface:
  display_name: Tidy receipts
policy:
  allow_implicit_invocation: false
`;

const FLAWED_SPEC = `{
  "name": "reviewer",
  "cli": "pi",
  "packages": "git",
  "env": { "GEMINI_API_KEY": "$GEMINI_API_KEY" },
  "resources": { "cpu": "500m", "memory": "1.5Gi" },
}
`;

function alone(name: string, path: string, text = textOf(path)): Example<"check"> {
  return { name, input: { files: [{ path, text }], openPath: null, kind: null, strict: false, host: null } };
}

function folder(name: string, root: string, open: string, above = ""): Example<"check"> {
  const files = filesIn(above + root).map((file) => ({ ...file, path: file.path.slice(above.length) })) as Files;
  return { name, input: { files, openPath: `${root}/${open}`, kind: null, strict: false, host: null } };
}

const SEVERAL_HOSTS: Example<"check"> = {
  name: "Folder for several hosts",
  input: {
    files: [
      { path: "project/.agents/skills/edit-prose/SKILL.md", text: textOf("prose-tools/skills/edit-prose/SKILL.md") },
      { path: "project/.codex/config.toml", text: CODEX_CONFIG },
      { path: "project/.cursor/rules/sql.mdc", text: CURSOR_RULE },
      { path: "project/.opencode/agents/proofreader.md", text: OPENCODE_AGENT },
      { path: "project/.vscode/mcp.json", text: VSCODE_SERVERS },
      { path: "project/AGENTS.md", text: INSTRUCTIONS },
      { path: "project/opencode.jsonc", text: OPENCODE_CONFIG },
    ],
    openPath: "project/.agents/skills/edit-prose/SKILL.md",
    kind: null,
    strict: false,
    host: null,
  },
};

export const CHECK_EXAMPLES: Examples<"check"> = [
  alone("Skill with mistakes", "release-notes/SKILL.md", FLAWED_SKILL),
  alone("Capability with mistakes", "capability.json", FLAWED_CAPABILITY),
  alone("Agent spec with mistakes", "reviewer.json", FLAWED_SPEC),
  folder("Folder of a skill", "edit-prose", "SKILL.md", "prose-tools/skills/"),
  SEVERAL_HOSTS,
  folder("Folder of a capability", "prose-tools", "capability.json"),
  folder("Folder of a Rasa project", "bank-assistant", "skills/check_balance/skill.md"),
  folder("Folder of a plugin", "note-keeper", ".claude-plugin/plugin.json"),
  alone("Agent Skill", "prose-tools/skills/edit-prose/SKILL.md"),
  alone("Rasa skill", "bank-assistant/skills/check_balance/skill.md"),
  alone("Rasa memory", "bank-assistant/memory.yml"),
  alone("Rasa responses", "bank-assistant/responses.yml"),
  alone("Plugin manifest", "note-keeper/.claude-plugin/plugin.json"),
  alone("Marketplace", "note-keeper/.claude-plugin/marketplace.json"),
  alone("Subagent", "note-keeper/agents/proofreader.md"),
  alone("Slash command", "note-keeper/commands/count-tasks.md"),
  alone("Hooks", "note-keeper/hooks/hooks.json"),
  alone("MCP servers", "note-keeper/.mcp.json"),
  alone("Codex configuration", ".codex/config.toml", CODEX_CONFIG),
  alone("OpenCode configuration", "opencode.jsonc", OPENCODE_CONFIG),
  alone("Instructions", "AGENTS.md", INSTRUCTIONS),
  alone("Rule", ".cursor/rules/sql.mdc", CURSOR_RULE),
  alone("Agent or command", ".opencode/agents/proofreader.md", OPENCODE_AGENT),
  alone("Host configuration", ".vscode/mcp.json", VSCODE_SERVERS),
  alone("Codex skill metadata", "tidy-receipts/agents/openai.yaml", OPENAI_YAML),
  alone("Capability manifest", "prose-tools/capability.json"),
  alone("Agent spec", "agents/reviewer.json"),
  alone("Requirements", "capabilities.json", textOf("resolve/success/needs.json")),
  alone("Registry index", "resolve/registry-index.json"),
  alone("Capability lock", "resolve/success/capabilities.lock.json"),
  alone("Skills lock", "locks/skills.lock.json"),
  alone("Skills CLI lock", "locks/skills-lock.json"),
  alone("Hub index", "hub/index.json"),
  alone("Sift request", "sift/request.json"),
  alone("Sift reply", "sift/manifest.json"),
  alone("Install request", "sift/install-request.json"),
  alone("Install response", "sift/install-response.json"),
];
