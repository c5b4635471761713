import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as capsift from "capsift";
import { checkPaths } from "capsift/node";
import { codes, EXAMPLES, exampleText, folderWith } from "./support.js";

const { validate, validateValue, validateProject, fix, explain } = capsift;

test("each example is clean as text, as bytes and as a value", () => {
  for (const kind of Object.keys(EXAMPLES)) {
    const text = exampleText(kind);
    const foreignBytes = runInNewContext("Uint8Array.from(bytes)", { bytes: Buffer.from(text) });
    for (const report of [validate(text), validate(foreignBytes), validateValue(JSON.parse(text))]) {
      assert.deepEqual(report, { kind, valid: true, diagnostics: [] });
    }
  }
});

test("require gives the same functions as import", () => {
  const required = createRequire(import.meta.url)("capsift");
  assert.deepEqual(Object.keys(required).sort(), Object.keys(capsift).sort());
  assert.deepEqual(required.validate("{,}"), validate("{,}"));
});

test("only misuse throws, and says what is wrong", () => {
  assert.throws(() => validate("{}", { stict: true }), { name: "TypeError", message: /unknown field `stict`/ });
  assert.throws(() => validate("{}", { rules: { "json/coment": "off" } }), /Did you mean "json\/comment"/);
  assert.throws(() => validate({ name: "a" }), /validateValue/);
  assert.throws(() => validateProject({}, { kind: "skill" }), TypeError);
  assert.throws(() => explain("trailing-comma"), /Did you mean "json\/trailing-comma"/);
  assert.equal(validate(exampleText("capability"), { kind: undefined, strict: undefined }).valid, true);
});

test("input past a limit is a finding, and the next call works", () => {
  let deep = [];
  for (let depth = 0; depth < 100_000; depth++) deep = [deep];
  assert.deepEqual(codes(validate(" ".repeat(2 ** 25 + 1))), ["limit/size"]);
  assert.deepEqual(codes(validate(new Uint8Array(2 ** 28))), ["limit/size"]);
  assert.deepEqual(codes(validate("[".repeat(100_000))), ["limit/nesting"]);
  assert.deepEqual(codes(validateValue(deep)), ["limit/nesting"]);
  assert.equal(validate(exampleText("capability")).valid, true);
});

test("fix returns the text, the count and what is left", () => {
  const { text, applied, report } = fix('\ufeff{ "nme": "a", "cli": "Pi", "cliVersion": "1", }');
  assert.deepEqual(
    [text, applied, codes(report)],
    ['\ufeff{ "name": "a", "cli": "pi", "cliVersion": "1" }', 3, ["json/bom"]],
  );
});

test("validateProject and checkPaths report the files that they know", async (t) => {
  const files = {
    "b/lock.json": exampleText("skills-lock"),
    "a/capability.json": "{",
    "package.json": "{}",
    "a.txt": "",
  };
  const { valid, reports } = validateProject(files);
  assert.equal(valid, false);
  assert.deepEqual(
    reports.map(({ path, kind }) => [path, kind]),
    [
      ["a/capability.json", "capability"],
      ["b/lock.json", "skills-lock"],
    ],
  );
  const checked = await checkPaths([folderWith(t, files)]);
  assert.deepEqual(checked.reports.map(codes), reports.map(codes));
});
