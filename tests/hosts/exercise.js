// One use of each part of the API, which every runtime must answer alike.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
  locks: {
    base: LOCK,
    ours: LOCK.replace(/"version": "\d+\.\d+\.\d+"/, '"version": "9.1.0"'),
    theirs: LOCK.replace(/"version": "\d+\.\d+\.\d+"/, '"version": "9.2.0"'),
  },
};

async function exercise(capsift, { documents, registry, locks, reply, steps, skills }) {
  const dependencies = { "acme/reports": "^1.0.0" };
  const lookUp = async (id) => registry.filter((manifest) => manifest.id === id);
  const cursor = [documents[0], { line: 1, character: 4 }];
  const catalog = capsift.createCatalog(skills, { scannedAt: "2026-03-01T09:00:00Z" });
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
    misuse,
  });
}

/** An expression that promises the answers as JSON, wherever `capsift` is in scope. */
export const EXERCISE = `(${exercise})(capsift, ${JSON.stringify(INPUTS)})`;
export const EXPECTED = await exercise(await import("../../dist/index.js"), INPUTS);
