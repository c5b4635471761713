// Whatever `claude plugin validate` rejects, capsift finds, and capsift has no error where that has nothing to say.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { checkPaths } from "../../dist/node.js";
import { fullInstance, mutated, pathsIn } from "../package/mutations.js";
import { folderWith, ROOT, readJson, seeded } from "../package/support.js";
import { run } from "./support.js";

const PROGRAM = join(
  ROOT,
  `tests/hosts/node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
);
const NEEDS_CLAUDE = { skip: !existsSync(PROGRAM) && "npm has no Claude Code for this system" };
const EXAMPLE = join(ROOT, "examples/note-keeper");
const [MANIFEST, MARKETPLACE] = [".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"];
/** How many of the mutations to try. `CLAUDE_SAMPLE=10000` tries them all. */
const SAMPLE = Number(process.env.CLAUDE_SAMPLE ?? 80);

const edited = (file, change) => ({ [file]: JSON.stringify({ ...readJson(EXAMPLE, file), ...change }) });
const manifest = (change) => edited(MANIFEST, change);
const marketplace = (change) => edited(MARKETPLACE, change);
const entry = (change) => marketplace({ plugins: [{ name: "note-keeper", source: "./", ...change }] });
const hook = (event, handler) => edited("hooks/hooks.json", { hooks: { [event]: [{ hooks: [handler] }] } });
const server = (notes) => edited(".mcp.json", { mcpServers: { notes } });

const FAULTS = [
  ...["note keeper", "claude-notes", "anthropic", "cc-plugin-notes", "notes-official-claude"].map((name) =>
    manifest({ name }),
  ),
  ...["commands", "./../commands", ".\\commands", "./gone", "./commands/*.md", "/commands"].map((commands) =>
    manifest({ commands }),
  ),
  manifest({ agents: "./agents" }),
  manifest({ skills: "./skills/sort-notes/SKILL.md" }),
  manifest({ hooks: "./gone.json" }),
  manifest({ mcpServers: "./scripts/remind.sh" }),
  manifest({ author: "Acme" }),
  manifest({ homepage: "example.com" }),
  manifest({ userConfig: {} }),
  ...["office shelf", "-shelf", "inline", "official-claude-plugins", "anthropic-plugins-v2"].map((name) =>
    marketplace({ name }),
  ),
  ...["../notes", "notes", "https://example.com/notes.git", { source: "git", url: "https://example.com/n.git" }].map(
    (source) => entry({ source }),
  ),
  entry({ source: { source: "github", repo: "acme/notes", sha: "4f9c2e7" } }),
  entry({ name: "claude-notes", source: { source: "github", repo: "acme/notes" } }),
  entry({ strict: false, commands: "./commands" }),
  marketplace({ plugins: [1, 2].map(() => ({ name: "note-keeper", source: "./" })) }),
  { "hooks/hooks.json": "{" },
  { "hooks/hooks.json": '{ "Stop": [] }' },
  hook("PreToolUse", { type: "command" }),
  hook("PermissionRequest", { type: "shell", command: "date" }),
  server({ url: "https://example.com/mcp" }),
  server({ type: "grpc", url: "https://example.com/mcp" }),
  server({ command: "notes", args: "--quiet" }),
  { ".mcp.json": '{ "servers": { "notes": { "command": "notes" } } }' },
  { "agents/proofreader.md": '---\nname: proofreader\ndescription: "Open\ntools: [Read\n---\n' },
  { "commands/count-tasks.md": "---\ndescription: [a, b]\n---\n" },
];

/** Each value of each example, and each key of the schemas, as something of another type. */
function mutations() {
  const schema = (name) => readJson(ROOT, "schemas", `${name}.schema.json`);
  const values = [null, 7, "x", true, [], ["x"], [7], {}, { a: 7 }];
  const inExamples = [MANIFEST, MARKETPLACE, "hooks/hooks.json", ".mcp.json"].flatMap((file) => {
    const document = readJson(EXAMPLE, file);
    const set = (value) => (parent, key) => Object.assign(parent, { [key]: value });
    const changes = [...values.map(set), (parent, key) => delete parent[key]];
    return pathsIn(document).flatMap((path) =>
      changes.map((change) => ({ [file]: JSON.stringify(mutated(document, path, change)) })),
    );
  });
  const keys = (object) => Object.keys(fullInstance(object));
  const each = (names, make) => names.flatMap((key) => values.map((value) => make({ [key]: value })));
  const { plugins, ...top } = schema("claude-marketplace").properties;
  return [
    ...inExamples,
    ...each(keys(schema("claude-plugin")), manifest),
    ...each(Object.keys(top), marketplace),
    ...each(keys(plugins.items), entry),
  ];
}

async function verdicts(t, files) {
  const home = folderWith(t);
  const plugin = join(home, "plugin");
  cpSync(EXAMPLE, plugin, { recursive: true });
  if (!(MARKETPLACE in files)) rmSync(join(plugin, MARKETPLACE));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(plugin, path)), { recursive: true });
    writeFileSync(join(plugin, path), text);
  }
  const env = { HOME: home, CLAUDE_CONFIG_DIR: home, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  const printed = await run(home, PROGRAM, ["plugin", "validate", "--json", plugin], env).catch(({ stdout }) => stdout);
  const { reports } = await checkPaths([plugin]);
  const ours = reports.flatMap(({ diagnostics }) => diagnostics).filter(({ severity }) => severity !== "info");
  const theirs = [];
  // It also has advice for a listing in Anthropic's directory, which is about no fault.
  const { success } = JSON.parse(printed, (key, value) => {
    if (key === "errors" || key === "warnings") theirs.push(...value.map(({ path, message }) => `${path}: ${message}`));
    return value;
  });
  return { accepts: success, theirs, ours };
}

test("both accept the example", NEEDS_CLAUDE, async (t) => {
  for (const files of [{}, { [MARKETPLACE]: readFileSync(join(EXAMPLE, MARKETPLACE)) }]) {
    assert.deepEqual(await verdicts(t, files), { accepts: true, theirs: [], ours: [] });
  }
});

test("both reject each known fault", NEEDS_CLAUDE, async (t) => {
  const disagreements = [];
  for (const files of FAULTS) {
    const { accepts, theirs, ours } = await verdicts(t, files);
    if (accepts || !ours.some(({ severity }) => severity === "error"))
      disagreements.push({ files, theirs, ours: ours.map(({ message }) => message) });
  }
  assert.deepEqual(disagreements, []);
});

test("they agree on values of the wrong type", NEEDS_CLAUDE, async (t) => {
  const [all, random, disagreements] = [mutations(), seeded(14), []];
  for (const files of SAMPLE < all.length ? Array.from({ length: SAMPLE }, () => random.pick(all)) : all) {
    const { accepts, theirs, ours } = await verdicts(t, files);
    const refusals = ours.filter(({ code, severity }) => severity === "error" && code.startsWith("schema/"));
    // It lets an empty list stand for no servers.
    if (files[".mcp.json"] === '{"mcpServers":[]}') continue;
    if (!accepts && ours.length === 0) disagreements.push(`missed: ${theirs} in ${Object.values(files)}`);
    if (theirs.length === 0 && refusals.length > 0)
      disagreements.push(`false: ${refusals[0].pointer} ${refusals[0].message}`);
  }
  assert.deepEqual(disagreements, []);
});
