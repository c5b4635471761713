// These limits are alarms for a dependency or a table that was linked by accident. They must not shape the code.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT } from "./support.js";

const skip = process.env.CAPSIFT_UNOPTIMISED !== undefined;

for (const [name, most] of [
  ["capsift.wasm", 1600],
  ["capsift-tools.wasm", 1450],
]) {
  test(`${name}: no more than ${most} KB gzipped`, { skip }, (t) => {
    const size = gzipSync(readFileSync(join(ROOT, "dist", name)), { level: 9 }).length;
    t.diagnostic(`${size} bytes`);
    assert.ok(size <= most * 1000, `That is ${size} bytes.`);
  });
}
