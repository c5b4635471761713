// One use of each part of the API, which every runtime must answer alike.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { doubling } from "../package/guarding.js";
import { EXAMPLES, exampleText, ROOT, readJson } from "../package/support.js";

const REGISTRY = join(ROOT, "examples/resolve/registry");
const LOCK = exampleText("skills-lock");
const INPUTS = {
  documents: [
    ...Object.keys(EXAMPLES).map(exampleText),
    '{ "name": "🙂 é",\r\n  "cli": "pi", "resources": { "cpu": "1", "memory": "1.5Gi" }, }',
    "---\nname: Bad Name\ndescription: Use: always\n---\n",
  ],
  registry: readdirSync(REGISTRY).map((name) => readJson(REGISTRY, name)),
  reply: exampleText("sift-manifest"),
  steps: exampleText("sift-install-response"),
  skills: {
    "edit-prose/SKILL.md": readFileSync(join(ROOT, "examples/prose-tools/skills/edit-prose/SKILL.md"), "utf8"),
  },
  doubling: doubling(40),
  locks: {
    base: LOCK,
    ours: LOCK.replace(/"version": "\d+\.\d+\.\d+"/, '"version": "9.1.0"'),
    theirs: LOCK.replace(/"version": "\d+\.\d+\.\d+"/, '"version": "9.2.0"'),
  },
};

async function exercise(capsift, tools, { documents, registry, locks, reply, steps, skills, doubling }) {
  const dependencies = { "acme/reports": "^1.0.0" };
  const lookUp = async (id) => registry.filter((manifest) => manifest.id === id);
  const cursor = [documents[0], { line: 1, character: 4 }];
  const catalog = capsift.createCatalog(skills, { scannedAt: "2026-03-01T09:00:00Z" });
  // Before anything is awaited, so that workerd runs it at the top of a module, where it allows least.
  const word = { type: "string", pattern: "^\\p{L}+$" };
  const guard = tools.createToolGuard([
    { name: "count", inputSchema: { properties: { word, most: { type: "integer" }, day: { format: "date" } } } },
    { name: "faulty", inputSchema: { pattern: "(" } },
    { name: "slow", inputSchema: { $ref: "#/$defs/0", $defs: doubling } },
  ]);
  const calls = [
    guard.checkInput("slow", {}),
    guard.checkInputText("count", '{ "word": "é1", "most": "5", "day": "x" }'),
  ];
  const guarded = { problems: guard.problems, calls, told: calls.map(tools.formatForModel) };
  let misuse;
  try {
    capsift.validate("{}", { strct: true });
  } catch (error) {
    misuse = `${error.name}: ${error.message}`;
  }
  return JSON.stringify({
    reports: documents.map((text) => capsift.validate(text)),
    drawn: documents.map((text) => capsift.formatReport(capsift.validate(text), text)),
    fixed: documents.map((text) => capsift.fix(text)),
    ofBytes: capsift.validate(new Uint8Array([0x7b, 0xff, 0x7d])),
    ofValue: capsift.validateValue({ name: "a", cli: "pi", packages: "git" }),
    resolved: capsift.resolve({ dependencies, registry }),
    fetched: await capsift.resolveAsync({ dependencies, registry: lookUp }),
    merged: capsift.mergeLocks(locks),
    filtered: capsift.filterSift(reply, { budgetTokens: 300 }),
    planned: capsift.planInstall(steps, { artifactIds: ["edit-prose"] }),
    sifted: capsift.sift({ intent: "Edit the prose of a draft" }, catalog),
    hover: capsift.hover(...cursor),
    completions: capsift.complete(...cursor),
    parsed: capsift.parse(documents[0], { kind: "capability" }),
    guarded,
    misuse,
  });
}

/** An expression that promises the answers as JSON, wherever `capsift` and `tools` are in scope. */
export const EXERCISE = `(${exercise})(capsift, tools, ${JSON.stringify(INPUTS)})`;
export const EXPECTED = await exercise(
  await import("../../dist/index.js"),
  await import("../../dist/tools.js"),
  INPUTS,
);
