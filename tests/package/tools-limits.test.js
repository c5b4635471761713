// Schemas and arguments that would take a validator for ever, or all of its memory.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { doubling } from "./guarding.js";
import { codes } from "./support.js";

let memory;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parts) {
    super(...parts);
    memory = this.exports.memory;
  }
};
const { createToolGuard } = await import("capsift/tools");

const PLAIN = { name: "plain", inputSchema: { properties: { a: { type: "string" }, b: { type: "string" } } } };
const nested = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, {});
const circular = {};
circular.self = circular;

for (const [what, inputSchema, value, code] of [
  ["references that double the work", { $ref: "#/$defs/0", $defs: doubling(60) }, {}, "limit/steps"],
  ["a loop of references", { $ref: "#/$defs/a", $defs: { a: { not: { $ref: "#" } } } }, {}, "tool/faulty-schema"],
  ["a pattern that others backtrack on", { pattern: "^(a+)+$" }, `${"a".repeat(9999)}b`, "schema/malformed"],
  ["a pattern that needs backtracking", { pattern: "^(a*)*\\1$" }, `${"a".repeat(99)}b`, "limit/steps"],
  ["a deep schema", nested(1000, (inner) => ({ not: inner })), {}, "tool/faulty-schema"],
  ["a deep value", { items: { $ref: "#" } }, nested(1000, (inner) => [inner]), "limit/nesting"],
  ["a value too deep to write", {}, nested(100_000, (inner) => [inner]), "file/unreadable"],
  ["a circular value", {}, circular, "file/unreadable"],
  ["a huge value", {}, "a".repeat(40e6), "limit/size"],
  ["a million mistakes", { items: { type: "string" } }, Array(1e6).fill(0), "schema/wrong-type"],
]) {
  test(`${what} is a finding, and each guard works afterwards`, () => {
    const [other, guard] = [createToolGuard([PLAIN]), createToolGuard([{ name: "hard", inputSchema }, PLAIN])];
    assert.equal(other.checkInput("plain", {}).valid, true);
    const report = guard.checkInput("hard", value);
    assert.deepEqual([report.valid, codes(report).includes(code)], [false, true], codes(report).join());
    for (const each of [other, guard]) assert.equal(each.checkInput("plain", { a: 1, b: 1 }).diagnostics.length, 2);
    assert.ok(memory.buffer.byteLength <= 64 * 2 ** 20);
  });
}

test("an ordinary call is never refused for its size", () => {
  const range = (length, make) => Array.from({ length }, (_, n) => make(n));
  const properties = {
    id: { type: "integer" },
    code: { type: "string", pattern: "^[A-Z]{2}-\\d+$" },
    at: { format: "date" },
  };
  const kinds = range(40, (kind) => ({
    properties: { kind: { const: kind }, id: { type: "integer" }, left: { $ref: "#" }, right: { $ref: "#" } },
    required: ["kind", "id"],
  }));
  const keyed = (length, name) => Object.fromEntries(range(length, (n) => [name(n), {}]));
  const tree = (depth, id = 1) => ({
    kind: id % 40,
    id,
    ...(depth > 0 && { left: tree(depth - 1, 2 * id), right: tree(depth - 1, 2 * id + 1) }),
  });
  for (const [inputSchema, value] of [
    [{ uniqueItems: true }, range(50_000, (n) => n)],
    [{ uniqueItems: true }, range(20_000, (id) => ({ id, tags: ["a"] }))],
    [
      { items: { properties, required: ["id"] } },
      range(100_000, (id) => ({ id, code: `AB-${id}`, at: "2026-01-31", other: 1 })),
    ],
    [{ items: { anyOf: kinds } }, range(50_000, (n) => ({ kind: n % 40, id: n }))],
    [{ anyOf: kinds }, tree(14)],
    [
      { items: { anyOf: range(300, (n) => ({ required: [`step_${n}`] })) } },
      range(100, () => keyed(61, (n) => `step_${n * 1000}`)),
    ],
    [
      {
        items: {
          properties: keyed(300, (n) => `p${n}`),
          allOf: range(40, (n) => JSON.parse(`{"if":{"required":["p${n}"]},"then":{}}`)),
        },
      },
      range(2000, (row) => keyed(4, (n) => `p${Math.floor(row / 7 ** n) % 40}`)),
    ],
    [{ pattern: "^(\\p{L}+\\s?){1,50}$" }, "漢".repeat(300)],
    [{ pattern: "^(\\p{L}+-){1,40}$" }, "é-"],
  ]) {
    assert.deepEqual(createToolGuard([{ name: "a", inputSchema }]).checkInput("a", value).diagnostics, []);
  }
});

test("a long chain of references, which would overflow a stack, gets a verdict or a finding", () => {
  const links = Array.from({ length: 30_000 }, (_, n) => [n, { allOf: [{ $ref: `#/$defs/${n + 1}` }] }]);
  const inputSchema = { $ref: "#/$defs/0", $defs: { ...Object.fromEntries(links), 30000: { type: "string" } } };
  const guard = createToolGuard([{ name: "long", inputSchema }, PLAIN]);
  assert.equal(guard.checkInput("long", 1).valid, false);
  assert.equal(guard.checkInput("plain", {}).valid, true);
});

test("a schema that is too costly to compile does not touch the calls of its neighbours", () => {
  const costly = { allOf: Array.from({ length: 3000 }, (_, n) => ({ pattern: `^(\\p{L}+-){50}${n}$` })) };
  const guard = createToolGuard([{ ...PLAIN, name: "first" }, PLAIN, { name: "costly", inputSchema: costly }]);
  for (const name of ["first", "plain"]) assert.equal(guard.checkInput(name, { a: 1, b: 1 }).diagnostics.length, 2);
  assert.deepEqual(codes({ diagnostics: guard.problems }), ["limit/steps"]);
});

function useAndDrop(n) {
  const inputSchema = { enum: Array.from({ length: 500 }, (_, at) => `${n} ${at} ${"a".repeat(100)}`) };
  assert.equal(createToolGuard([{ name: "a", inputSchema }]).checkInput("a", inputSchema.enum[0]).valid, true);
}

test("dropped guards give their memory back when they are collected", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const sizes = [];
  for (let round = 0; round < 10; round += 1) {
    for (let n = 0; n < 10; n += 1) useAndDrop(n);
    collect();
    await setTimeout(0);
    sizes.push([memory, memory.buffer.byteLength]);
  }
  assert.ok(sizes[9][0] === sizes[2][0] && sizes[9][1] === sizes[2][1]);
});

test("and in a loop that never lets them be collected", () => {
  for (let n = 0; n < 600; n += 1) {
    useAndDrop(n);
    assert.ok(memory.buffer.byteLength < 100 * 2 ** 20);
  }
});
