// The guard against the required tests of the public JSON-Schema-Test-Suite.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createToolGuard, formatForModel } from "capsift/tools";
import { NEEDS_SHARED, SHARED } from "./support.js";

const DRAFTS = {
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
  draft7: "http://json-schema.org/draft-07/schema#",
};

for (const [draft, $schema] of Object.entries(DRAFTS)) {
  test(`the suite for ${draft}`, NEEDS_SHARED, (t) => {
    const folder = join(SHARED, "cases/json-schema", draft);
    const groups = readdirSync(folder).flatMap((file) => JSON.parse(readFileSync(join(folder, file), "utf8")));
    const [wrong, remote] = [[], []];
    let passed = 0;
    for (const { description, schema, tests } of groups) {
      const inputSchema = typeof schema === "object" ? { $schema, ...schema } : schema;
      const guard = createToolGuard([{ name: "tool", inputSchema }], { assertFormats: false });
      if (guard.problems.length > 0 && JSON.stringify(schema).includes("localhost:1234")) {
        assert.match(guard.problems[0].message, /outside this one|no draft/, description);
        remote.push(description);
        continue;
      }
      assert.deepEqual(guard.problems, [], description);
      for (const { data, valid, description: what } of tests) {
        const reports = [guard.checkInput("tool", data), guard.checkInputText("tool", JSON.stringify(data))];
        // A trap would refuse the call too, and so pass for the right verdict.
        const isRight = (report) => report.valid === valid && report.diagnostics[0]?.code !== "limit/steps";
        if (reports.every(isRight)) passed += 1;
        else wrong.push(`${description}: ${what}: ${formatForModel(reports[0])}`);
      }
    }
    t.diagnostic(`${passed} passed; remote: ${remote.join("; ")}`);
    assert.deepEqual(wrong, []);
    assert.ok(remote.length <= 8 && passed > 900);
  });
}
