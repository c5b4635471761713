// Each limit from both sides, in the built wasm and under a cap on its memory.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { codes, exampleText, importWithMemory } from "./support.js";

const MIB = 2 ** 20;
setFlagsFromString(`--wasm-max-mem-pages=${(256 * MIB) / 2 ** 16}`);
const { capsift, memory } = await importWithMemory();

const GOOD = exampleText("agent-spec");
const withFrontmatter = (yaml) => `---\nname: a\ndescription: b\n${yaml}\n---\nDo it.\n`;
const nested = (depth, opening = "[", closing = "]") => `${opening.repeat(depth)}1${closing.repeat(depth)}`;
const listOf = (length, item) => `[${Array(length).fill(item)}]`;
const indented = (depth) => Array.from({ length: depth }, (_, level) => `${" ".repeat(level)}x:`).join("\n");
const withCondition = (condition) => withFrontmatter(`tool_constraints:\n  - pay:\n      requires: ${condition}`);

/** The kind, the code of the refusal, the most that is allowed, and a document with so much. */
const LIMITS = {
  "the size of JSON": ["agent-spec", "limit/size", 32 * MIB, (size) => GOOD.padEnd(size)],
  "the size of a skill": ["agent-skill", "limit/size", 32 * MIB, (size) => withFrontmatter("").padEnd(size, "a")],
  "the size of frontmatter": [
    "agent-skill",
    "limit/size",
    4 * MIB,
    (size) => `---\n${"name: a\ndescription: b\nx: ".padEnd(size - 1, "a")}\n---\nDo it.\n`,
  ],
  "the size of TOML": ["codex-config", "limit/size", 4 * MIB, (size) => 'model = "a"\n'.padEnd(size)],
  "deep JSON": ["capability", "limit/nesting", 128, (depth) => nested(depth, '{"x":', "}")],
  "deep YAML in brackets": ["agent-skill", "limit/nesting", 128, (depth) => withFrontmatter(`x: ${nested(depth - 1)}`)],
  "deep YAML by indentation": ["agent-skill", "limit/nesting", 128, (depth) => withFrontmatter(indented(depth))],
  "values that aliases copy": [
    "agent-skill",
    "limit/aliases",
    100,
    (copies) => withFrontmatter(`x: &x ${listOf(999, 1)}\ny: ${listOf(copies, "*x")}`),
  ],
  mistakes: [
    "sift-install-request",
    "limit/diagnostics",
    1000,
    (count) => `{ "plan_id": "p", "artifact_ids": ${listOf(count, 1)} }`,
  ],
};

function assertStillWorks() {
  assert.deepEqual(capsift.validate(GOOD), { kind: "agent-spec", valid: true, diagnostics: [] });
}

test("the cap is in force", () => {
  assert.throws(() => memory.grow((256 * MIB) / 2 ** 16), RangeError);
});

for (const [name, [kind, code, most, documentWith]] of Object.entries(LIMITS)) {
  test(`${name}: ${most} is allowed, and one more is not`, () => {
    const isRefused = (amount) => codes(capsift.validate(documentWith(amount), { kind })).includes(code);
    assert.deepEqual([isRefused(most), isRefused(most + 1)], [false, true]);
    assertStillWorks();
  });
}

test("far past a limit comes one refusal", () => {
  const bomb = Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} ${listOf(9, `*a${at}`)}`).join("\n");
  for (const [kind, text, code] of [
    ["capability", "x".repeat(300 * MIB), "limit/size"],
    ["agent-skill", withFrontmatter(`x: ${listOf(10_000_000, 1)}`), "limit/size"],
    ["capability", nested(1_000_000), "limit/nesting"],
    ["agent-skill", withFrontmatter(`x: ${nested(1_000_000)}`), "limit/nesting"],
    ["agent-skill", withFrontmatter(`a0: &a0 1\n${bomb}`), "limit/aliases"],
  ]) {
    assert.deepEqual(codes(capsift.validate(text, { kind })), [code]);
    assertStillWorks();
  }
});

test("commas in a string or a body take no more memory than letters do", () => {
  const commas = "1,".repeat(10 * MIB);
  for (const text of [withFrontmatter("") + commas, JSON.stringify({ name: "a", cli: "pi", other: commas })]) {
    assert.equal(capsift.validate(text).valid, true);
  }
});

test("a deep condition is read or refused, and never overflows the stack", () => {
  const complaints = (condition) =>
    capsift
      .validate(withCondition(condition), { kind: "rasa-skill" })
      .diagnostics.filter(({ message }) => /deep|nest/.test(message)).length;
  const inParentheses = (depth) => nested(depth, "(", ")");
  assert.deepEqual([128, 129, 1_000_000].map(inParentheses).map(complaints), [0, 1, 1]);
  assert.equal(complaints(`${"not ".repeat(1_000_000)}True`), 0);
  assertStillWorks();
});

test("of 100,000 mistakes, all are counted and all are fixed", () => {
  const ids = Array.from({ length: 100_000 }, (_, at) => `'id-${at}'`);
  const text = `{ "plan_id": "p", "artifact_ids": [${ids.join(",\n")}] }`;
  assert.match(capsift.validate(text).diagnostics.at(-1).message, /^99,?000 more/);
  assert.equal(capsift.fix(text).text, text.replaceAll("'", '"'));
});

test("a graph may have 1,000 specs", async () => {
  const isResolved = async (count) => {
    const load = async (source) => {
      const at = Number.parseInt(source, 10);
      const registryDependencies = at < count ? [`${at + 1}.json`] : [];
      return JSON.stringify({ name: `spec-${at}`, cli: "pi", registryDependencies });
    };
    return (await capsift.resolveAgentSpec("1.json", { load })).ok;
  };
  assert.deepEqual([await isResolved(1000), await isResolved(1001)], [true, false]);
});
