// Small Rasa projects whose verdicts were read in Rasa's source.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { explain } from "capsift";
import { capsift, NEEDS_SHARED, SHARED } from "./support.js";

const CASES = join(SHARED, "cases/rasa");

function errorsIn(cwd) {
  const { reports } = JSON.parse(capsift(["check", "--format", "json"], { cwd }).stdout);
  return reports.flatMap(({ diagnostics }) => diagnostics).filter(({ severity }) => severity === "error");
}

test("each fault is one error whose rule names Rasa's code, and the mended project has none", NEEDS_SHARED, () => {
  const rows = [...readFileSync(join(CASES, "README.md"), "utf8").matchAll(/^\| `([\w-]+)` \|.*?\| (.*?) \|/gm)];
  assert.ok(rows.length > 20);
  for (const [, name, verdict] of rows) {
    assert.deepEqual(errorsIn(join(CASES, name, "good")), [], name);
    if (!existsSync(join(CASES, name, "bad"))) continue;
    const errors = errorsIn(join(CASES, name, "bad"));
    assert.equal(errors.length, 1, name);
    const code = verdict.match(/`(.*?)`/)[1].replace(/^V\./, "mantle.validation.");
    assert.ok(explain(errors[0].code).details.includes(code), `${name}: ${code}`);
  }
});
