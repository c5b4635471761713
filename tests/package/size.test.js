import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT } from "./support.js";

const skip = process.env.CAPSIFT_UNOPTIMISED !== undefined;

for (const [name, most] of Object.entries({ "capsift.wasm": 900, "capsift-tools.wasm": 700 })) {
  test(`${name} has no more than ${most} KB gzipped`, { skip }, (t) => {
    const { length } = gzipSync(readFileSync(join(ROOT, "dist", name)), { level: 9 });
    t.diagnostic(`${length} bytes`);
    assert.ok(length <= most * 1000, `It has ${length} bytes.`);
  });
}
