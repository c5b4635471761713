// Node loads the engine in parts. Every other test of the package runs on them too.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as inParts from "capsift";
import * as whole from "capsift/slim";
import { exampleText, folderWith, ROOT } from "./support.js";

/** Runs `code` in a new process, and gives what it printed. `loaded` has the parts that were read. */
function inNewProcess(code, cwd = ROOT) {
  const script = `const fs = require("node:fs");
    const [loaded, read] = [[], fs.readFileSync];
    fs.readFileSync = (path, ...rest) => {
      loaded.push(...(/capsift-(\\w+)\\.wasm$/.exec(path)?.slice(1) ?? []));
      return read(path, ...rest);
    };
    const capsift = require("capsift");
    ${code}`;
  return execFileSync(process.execPath, ["-"], { cwd, input: script, encoding: "utf8" }).trim();
}

const partsAfter = (code) => inNewProcess(`${code}; console.log(loaded.join());`);

test("a sound JSON document needs only the core", () => {
  const kinds = ["capability", "agent-spec", "skills-lock", "vercel-lock", "hub-index", "sift-manifest"];
  const texts = JSON.stringify(kinds.map(exampleText));
  assert.equal(partsAfter(`for (const text of ${texts}) capsift.validate(text, { strict: true })`), "core");
});

test("no format, mistake or fix needs the jobs", () => {
  const code = `for (const { bad, good } of capsift.listRules()) {
    // A conflict in a lock is offered its merge.
    for (const { text, path } of [bad, good].filter(({ text }) => !text.includes("<<<<<<<"))) {
      const files = text.split("==> ").slice(1).map((file) => file.split(" <==\\n"));
      if (files.length > 0) capsift.validateProject(Object.fromEntries(files));
      else capsift.formatReport(capsift.fix(text, { path }).report, text);
    }
  }`;
  assert.equal(partsAfter(code), "core,checks");
});

test("a job may be the first call", () => {
  assert.equal(partsAfter("capsift.resolve({ dependencies: {}, registry: [] })"), "core,checks,jobs");
});

test("the parts and the whole module agree on the example of each rule", () => {
  whole.initSync(readFileSync(join(ROOT, "dist/capsift.wasm")));
  for (const { text, path } of whole.listRules().map(({ bad }) => bad)) {
    assert.deepEqual(inParts.fix(text, { path }), whole.fix(text, { path }));
  }
});

test("a part that is gone, or is of another build, is an error that says what to do", (t) => {
  const folder = folderWith(t);
  for (const name of ["package.json", "dist"]) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  const code = `const [path, skill] = ["dist/capsift-checks.wasm", "---\\nname: a\\ndescription: Reads.\\n---\\nRead."];
    const sound = read(path);
    const attempt = () => { try { return capsift.validate(skill).valid; } catch (error) { return error.message; } };
    fs.rmSync(path);
    console.log(attempt());
    fs.writeFileSync(path, sound.toString("latin1").replace(/memory-./, "memory-x"), "latin1");
    console.log(attempt());
    fs.writeFileSync(path, sound);
    console.log(attempt());`;
  const [gone, other, restored] = inNewProcess(code, folder).split("\n");
  for (const message of [gone, other])
    assert.match(message, /^A part of capsift cannot be loaded.*start the program again/);
  assert.equal(restored, "true");
});
