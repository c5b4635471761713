import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT } from "./support.js";

test("the wasm has no more than 900 KB gzipped", { skip: process.env.CAPSIFT_UNOPTIMISED !== undefined }, (t) => {
  const { length } = gzipSync(readFileSync(join(ROOT, "dist/capsift.wasm")), { level: 9 });
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 900_000, `It has ${length} bytes.`);
});
