// Plugins and marketplaces, for `claude plugin validate`. It does not look for scripts or fetch sources, so neither varies.

import { type Files, seeded, type Tree } from "../tree.js";

type Change = Record<string, unknown>;

const MANIFEST = { name: "notes", version: "1.0.0", description: "Keeps notes.", author: { name: "Acme" } };
const MARKETPLACE = { name: "shelf", description: "Plugins for the office.", owner: { name: "Acme" } };
const ENTRY = { name: "notes", description: "Keeps notes." };
const PAGE = "---\nname: tidy\ndescription: Sorts notes.\n---\n\nSort them.\n";
const [ZIP, GIT] = ["https://example.com/notes.zip", "https://example.com/notes.git"];
const DATE = { type: "command", command: "date" };

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const plugin = (change: Change, files: Files = {}): Files => ({
  ".claude-plugin/plugin.json": json({ ...MANIFEST, ...change }),
  "extra/tidy/SKILL.md": PAGE,
  "extra/tidy.md": PAGE,
  ...files,
});
const marketplace = (change: Change): Files => ({
  ".claude-plugin/marketplace.json": json({
    ...MARKETPLACE,
    plugins: [{ ...ENTRY, source: { source: "archive", url: ZIP } }],
    ...change,
  }),
});
const entry = (change: Change) =>
  marketplace({ plugins: [{ ...ENTRY, source: { source: "archive", url: ZIP }, ...change }] });
const source = (base: Change) => (change: Change) => entry({ source: { ...base, ...change } });
const events = (hooks: Change) => plugin({}, { "hooks/hooks.json": json({ hooks }) });
const hook = (event: string, base: Change) => (change: Change) =>
  events({ [event]: [{ hooks: [{ ...base, ...change }] }] });
const inside = (key: string, name: string, base: Change) => (change: Change) =>
  plugin({ [key]: { [name]: { ...base, ...change } } });

/** Each object, how to make a tree of it, and for each of its keys the values that are worth trying. */
const OBJECTS: [string, (change: Change) => Files, Record<string, unknown[]>][] = [
  [
    "plugin.json",
    plugin,
    {
      name: ["Notes", "my notes", "my_notes", "claude-notes", "officialclaude", "notes-for-claude", ""],
      displayName: ["Notes"],
      version: ["one"],
      description: [],
      author: ["Acme", { name: "" }, { name: "Acme", url: "acme" }],
      homepage: ["https://example.com", "example.com"],
      repository: ["acme/notes", { type: "git", url: GIT }],
      license: ["MIT"],
      keywords: [["notes"]],
      engines: [
        ...[">=2.1.0", "^2", "2.x || 3.x", "*", "banana", "", ">=2.1 <", "latest", ">=99.0.0", 2].map((range) => ({
          "claude-code": range,
        })),
        { node: ">=20" },
        { claude: ">=2.1.0" },
        ">=2.1.0",
      ],
      skills: ["./extra", "extra", "./extra/tidy", "./extra/tidy/SKILL.md", "./gone", "../extra"],
      commands: ["./extra/tidy.md", "./extra/*.md", ".\\extra", { tidy: { content: "Sort." } }, { tidy: {} }],
      agents: ["./extra/tidy.md", "./extra"],
      hooks: [{ Stop: [{ hooks: [DATE] }] }, { hooks: { Stop: [{ hooks: [DATE] }] } }, "./gone.json"],
      outputStyles: ["./extra"],
      workflows: [],
      dependencies: [["tasks"], ["tasks@shelf"], ["my tasks"], [{ name: "tasks", version: "^1" }], [{}]],
      defaultEnabled: [false],
      settings: [],
      channels: [[{}]],
      metadata: [],
      experimental: [{ themes: "./extra" }, { themes: 7 }, { monitors: [{}] }],
      binaries: [],
      icon: [],
      supportUrl: ["https://example.com"],
      category: ["office"],
    },
  ],
  [
    "a setting",
    inside("userConfig", "folder", { type: "string", title: "Folder", description: "Where notes are." }),
    { type: ["text"], title: [undefined], default: [], sensitive: [], options: [["a", "b"]], min: [], hint: [] },
  ],
  [
    "userConfig",
    (userConfig) => plugin({ userConfig }),
    Object.fromEntries(
      ["my-folder", "2nd", "my_folder"].map((key) => [key, [{ type: "file", title: "File", description: "A file." }]]),
    ),
  ],
  [
    "a language server",
    inside("lspServers", "go", { command: "gopls", extensionToLanguage: { ".go": "go" } }),
    {
      command: ["gopls serve", ""],
      extensionToLanguage: [{}, { go: "go" }],
      args: [["serve"]],
      transport: ["socket", "pipe"],
      env: [],
      startupTimeout: [0],
      maxRestarts: [-1],
      restartOnCrash: [],
      hint: [],
    },
  ],
  [
    "a command",
    inside("commands", "tidy", { content: "Sort." }),
    { source: ["./extra/tidy.md"], description: [], argumentHint: [], model: [], allowedTools: [] },
  ],
  [
    "marketplace.json",
    marketplace,
    {
      name: [
        "my shelf",
        "my..shelf",
        "inline",
        "claude-plugin-test",
        "claude-official",
        "officialclaude",
        "claude-kit",
      ],
      owner: ["Acme", undefined],
      version: [],
      metadata: [{ pluginRoot: "./plugins" }],
      plugins: [[]],
      renames: [{ old: "notes" }, { old: null }, { old: "gone" }],
      forceRemoveDeletedPlugins: [],
      allowCrossMarketplaceDependenciesOn: [],
    },
  ],
  [
    "an entry",
    entry,
    {
      name: ["my notes", "claude-notes"],
      source: [GIT, "notes", "../notes", { source: "git", url: GIT }],
      category: [],
      tags: [],
      strict: [false],
      engines: [{ "claude-code": ">=2.1.0" }, { "claude-code": "banana" }],
      headers: [{ "X-Team": "office" }],
      headersHelper: ["print-headers"],
      relevance: [],
    },
  ],
  [
    "a github source",
    source({ source: "github", repo: "acme/notes" }),
    { repo: [undefined], ref: ["v1"], sha: ["a".repeat(40), "A".repeat(40), "4f9c2e7"] },
  ],
  ["a url source", source({ source: "url", url: GIT }), { url: ["git@example.com:acme/notes.git"], ref: [] }],
  [
    "a git-subdir source",
    source({ source: "git-subdir", url: GIT, path: "notes" }),
    { path: ["", "../notes", "a/../b", "/notes", "./notes", "a..b", "a\\b"] },
  ],
  [
    "an npm source",
    source({ source: "npm", package: "notes" }),
    {
      package: ["@acme/notes", "../notes"],
      version: ["^1"],
      registry: ["https://example.com", "example.com", "ftp://a"],
    },
  ],
  [
    "an archive source",
    source({ source: "archive", url: ZIP }),
    {
      url: ["http://example.com/a.zip", "https://localhost/a.zip", "https://127.0.0.1/a.zip", "a.zip"],
      sha256: ["a".repeat(64), "A".repeat(64), "abc"],
    },
  ],
  [
    "a command source",
    source({ source: "command", command: "print-folder" }),
    { command: ["", "a    b", "é", "a".repeat(501)], timeout: [600, 601, 0, 1.5], mode: ["link", "move"] },
  ],
  [
    "hooks",
    events,
    Object.fromEntries(
      ["Stop", "stop", "Interrupt", "PreToolUse", "PreSkillShellCommand", "PostModelSwitch", "OnSave"].map((event) => [
        event,
        [[{ hooks: [DATE] }], [{ hooks: [{ type: "command" }] }], [DATE]],
      ]),
    ),
  ],
  ...["PreToolUse", "PostToolUse"].map((event): (typeof OBJECTS)[number] => [
    `a command at ${event}`,
    hook(event, DATE),
    {
      type: ["shell"],
      args: [],
      timeout: [0, "5"],
      shell: ["zsh"],
      onFailure: ["block", "deny"],
      async: [],
      holdsTools: [],
      rewakeMessage: [""],
      rewakeSummary: [],
      once: [],
    },
  ]),
  [
    "an http hook",
    hook("PreToolUse", { type: "http", url: "https://example.com/hook" }),
    { url: ["example.com"], onFailure: ["block", "deny"], headers: [], allowedEnvVars: [] },
  ],
  [
    "a prompt hook",
    hook("PreToolUse", { type: "prompt", prompt: "Is it safe?" }),
    { continueOnBlock: [true], model: [] },
  ],
  [
    "an mcp_tool hook",
    hook("PreToolUse", { type: "mcp_tool", server: "notes", tool: "check" }),
    { input: [], onFailure: ["block", "deny"] },
  ],
];

/** The seed gives each key one of these as well. */
const ANY_VALUES = [null, 7, "x", true, [], ["x"], [7], {}, { a: 7 }];

export function pluginTrees(seed: number): Tree[] {
  return OBJECTS.flatMap(([object, make, keys]) =>
    Object.entries(keys).flatMap(([key, values]) => {
      const labelled = [...values, seeded(seed, object, key).pick(ANY_VALUES)].map(
        (value) => [`${object}, ${key}: ${JSON.stringify(value)?.slice(0, 70) ?? "absent"}`, value] as const,
      );
      return [...new Map(labelled)].map(
        ([label, value]): Tree => ({
          host: "claude-code",
          subject: "plugin",
          label,
          files: make({ [key]: value }),
          markers: [],
        }),
      );
    }),
  );
}
