import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillFile } from "./brokers.js";
import { lockOf, skill } from "./locks.js";
import { exampleText, importWithMemory, ROOT, readJson } from "./support.js";

const { capsift, memory } = await importWithMemory();

const SPEC = exampleText("agent-spec");
const FAULTY = SPEC.replace('"cli"', "clii");
const FILES = { "pdf/SKILL.md": skillFile("pdf", "Reads: tables"), "ocr/SKILL.md": skillFile("ocr", "Reads scans.") };
const REGISTRY = join(ROOT, "examples/resolve/registry");
const registry = readdirSync(REGISTRY).map((name) => readJson(REGISTRY, name));
const [ours, theirs] = ["a", "b"].map((slug) => lockOf([skill(slug, "1.0.0")]));
const [reply, steps, lock, index] = ["sift-manifest", "sift-install-response", "skills-lock", "hub-index"].map(
  exampleText,
);

const CALLS = [
  () => capsift.validate(SPEC),
  () => capsift.validateValue({ name: "a", cli: 1 }),
  () => capsift.formatReport(capsift.validate(FAULTY), FAULTY),
  () => capsift.fix(FAULTY),
  () => capsift.validateProject(FILES),
  () => capsift.complete(SPEC, { line: 1, character: 4 }),
  () => capsift.resolve({ dependencies: { "acme/reports": "*" }, registry }),
  () => capsift.resolve({ dependencies: { "acme/fonts": "9" }, registry }),
  () => capsift.resolveAsync({ dependencies: { "acme/fonts": "1" }, registry: async () => [] }),
  () => capsift.resolveAgentSpec("a.json", { load: async () => '{ "name": "a", "cli": "pi" }' }),
  () => capsift.mergeLocks({ ours, theirs }),
  () => capsift.findOutdated(lock, { acme: index }),
  () => capsift.filterSift(reply, { budgetTokens: 300 }),
  () => capsift.planInstall(steps, { artifactIds: ["a"] }),
  () => capsift.verifySha256(SPEC, "0".repeat(64)),
  () => assert.throws(() => capsift.validate(SPEC, { strct: true })),
  () => assert.throws(() => capsift.resolve({ dependencies: 1, registry })),
  () => {
    const catalog = capsift.createCatalog(FILES);
    capsift.sift({ intent: "Read the text of these scans" }, catalog);
    catalog.free();
  },
];

test("100,000 mixed calls leave the engine's memory as it was", async () => {
  // The first calls build tables that stay. They leave up to 4 MiB to spare, so this shows a leak of 42 bytes a call.
  for (const call of [...CALLS, ...CALLS]) await call();
  const before = memory.buffer.byteLength;
  for (let call = 0; call < 100_000; call += 1) await CALLS[call % CALLS.length]();
  assert.equal(memory.buffer.byteLength, before);
});
