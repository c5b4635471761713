// No input is known to make the engine panic. These tests tell it that a text is shorter than the memory that holds the
// text, which fails an assertion of Rust's allocator when the call frees it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { codes, exampleText, ROOT } from "./support.js";

const FATAL_LENGTH = 4321;
const padded = (text) => text.padEnd(FATAL_LENGTH);

WebAssembly.Instance = class extends WebAssembly.Instance {
  get exports() {
    const misled = Object.entries(super.exports).map(([name, value]) => [
      name,
      typeof value === "function" && !name.startsWith("__")
        ? (...numbers) => value(...numbers.map((number) => (number === FATAL_LENGTH ? 2 : number)))
        : value,
    ]);
    return Object.fromEntries(misled);
  }
};
const { createCatalog, sift, validate, validateProject } = await import("capsift");
const { createToolGuard } = await import("capsift/tools");

const PANIC = { message: /^capsift panicked at \S+\.rs:\d+:\d+:\nassertion failed/ };
const SPEC = exampleText("agent-spec");
const SKILLS = { "ocr/SKILL.md": "---\nname: ocr\ndescription: Reads scans.\n---\nRead.\n" };

test("each panic says where it was, and the next call works", () => {
  const faulty = SPEC.replace('"cli"', '"clii"');
  const expected = validate(faulty);
  for (let round = 0; round < 20; round += 1) {
    assert.throws(() => validate(padded("{}")), PANIC);
    assert.deepEqual(validate(faulty), expected);
  }
});

test("freeing the object that a panic left borrowed does not hide the panic", () => {
  const expected = validateProject(SKILLS);
  assert.throws(() => validateProject({ "agents/a.json": padded("{}") }), PANIC);
  assert.deepEqual(validateProject(SKILLS), expected);
});

test("a catalog from before a panic refuses to answer, and freeing it harms no newer one", () => {
  const old = createCatalog(SKILLS);
  assert.throws(() => validate(padded("{}")), PANIC);
  const fresh = createCatalog(SKILLS);
  assert.throws(() => sift({ intent: "Read these scans" }, old), /stale object/);
  old.free();
  assert.equal(sift({ intent: "Read these scans" }, fresh).artifacts.length, 1);
});

test("the guard throws a panic, and does not call it a limit", () => {
  const guard = createToolGuard([{ name: "a", inputSchema: { required: ["b"] } }]);
  assert.throws(() => guard.checkInputText("a", padded("{}")), PANIC);
  assert.deepEqual(codes(guard.checkInputText("a", "{}")), ["schema/missing-key"]);
});

test("the places of panics name no folder of the builder", () => {
  for (const name of ["capsift.wasm", "capsift-tools.wasm"]) {
    const bytes = readFileSync(join(ROOT, "dist", name));
    for (const folder of [join(ROOT, "src"), join(homedir(), ".cargo")]) assert.ok(!bytes.includes(folder), folder);
  }
});
