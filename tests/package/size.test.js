import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT } from "./support.js";

const skip = process.env.CAPSIFT_UNOPTIMISED !== undefined;

const LIMITS = [
  [["capsift-core.wasm", "capsift-checks.wasm"], 750],
  [["capsift.wasm"], 900],
  [["capsift-tools.wasm"], 700],
];

for (const [names, most] of LIMITS) {
  test(`${names.join(" and ")}: no more than ${most} KB gzipped`, { skip }, (t) => {
    const sizes = names.map((name) => gzipSync(readFileSync(join(ROOT, "dist", name)), { level: 9 }).length);
    t.diagnostic(`${sizes.join(" and ")} bytes`);
    assert.ok(sizes.reduce((sum, size) => sum + size) <= most * 1000, `That is ${sizes.join(" and ")} bytes.`);
  });
}
