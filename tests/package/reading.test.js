// What the engine reads, against JSON.parse and npm's semver.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fix, formatReport, validate, validateValue } from "capsift";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import semver from "semver";
import { codes, EXAMPLES, exampleText, offsetOf, seeded } from "./support.js";

const PIECES = [
  ..."{}[],:\"'\\/*#\n\r\t -+.0e",
  ...[
    "\u00a0",
    "\ufeff",
    "\0",
    "\v",
    "“",
    "”",
    "é",
    "🙂",
    "\u2028",
    "\u001b",
    "//",
    "/*",
    "*/",
    "\\u00e9",
    "\\u12",
    "1e999",
  ],
  ...["true", "None", "NaN", "0x1", "\n<<<<<<< a\n", '"a":1,', "${", "<<", "\u202e"],
];

function parses(text) {
  try {
    JSON.parse(text.replace(/^\ufeff/, ""));
    return true;
  } catch {
    return false;
  }
}

test("damaged text is JSON exactly when JSON.parse says so, and every range lies in it", () => {
  const random = seeded(4);
  const isSyntax = (code) => /^(json|file)\//.test(code) && !/bom|duplicate-key|other-format/.test(code);
  for (let round = 0; round < 12000; round++) {
    const kind = random.pick(Object.keys(EXAMPLES));
    const characters = [...exampleText(kind)];
    for (let count = random.below(3); count >= 0; count--) {
      characters.splice(
        random.below(characters.length + 1),
        random.below(3),
        random.below(4) ? random.pick(PIECES) : "",
      );
    }
    const text = characters.join("");
    const report = validate(text, { kind });
    if (codes(report).includes("file/other-format")) continue;
    assert.equal(!codes(report).some(isSyntax), parses(text), text);
    for (const { range, fix } of report.diagnostics) {
      for (const { start, end } of [range, ...(fix?.edits ?? []).map((edit) => edit.range)]) {
        assert.ok(offsetOf(text, start) <= offsetOf(text, end) && offsetOf(text, end) <= text.length, text);
      }
    }
    assert.doesNotMatch(formatReport(report, text).replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
    const fixed = fix(text, { kind });
    assert.equal(fix(fixed.text, { kind }).applied, 0, text);
    assert.ok(parses(fixed.text) || !parses(text), text);
  }
});

test("a range is on the token that jsonc-parser finds at the pointer", () => {
  const spec = {
    title: '🙂 "é"\n',
    cli: "pi",
    cliVersion: "1",
    name: 7,
    env: { "a/~b": [], B: "🙂\t\\" },
    packages: ["a", null],
  };
  for (const text of [
    JSON.stringify(spec),
    JSON.stringify(spec, null, "\t").replaceAll("\n", "\r\n"),
    `/* 🙂 */${JSON.stringify(spec)}`,
  ]) {
    const wrong = validate(text).diagnostics.filter(({ code }) => code === "schema/wrong-type");
    assert.deepEqual(
      wrong.map(({ pointer }) => pointer),
      ["/name", "/env/a~1~0b", "/packages/1"],
    );
    for (const [index, path] of [["name"], ["env", "a/~b"], ["packages", 1]].entries()) {
      const { offset, length } = findNodeAtLocation(parseTree(text), path);
      const { start, end } = wrong[index].range;
      assert.deepEqual([offsetOf(text, start), offsetOf(text, end)], [offset, offset + length]);
    }
  }
});

test("a range inside a string counts its escapes", () => {
  const text = String.raw`{ "name": "a", "cli": "pi", "cliVersion": "1", "env": { "A": "\ud83d\ude42🙂\\\u00e9 $HOME" } }`;
  const [{ range }] = validate(text).diagnostics;
  assert.equal(text.slice(range.start.character, range.end.character), "$HOME");
});

test("a version range is valid when npm says so, and empty only if npm finds no version", () => {
  const random = seeded(5);
  const manifest = JSON.parse(exampleText("capability"));
  const version = () =>
    Array.from({ length: random.pick([1, 2, 3, 3, 3, 3, 4]) }, () =>
      random.pick(["0", "1", "1", "2", "2", "10", "x", "*", "01", ""]),
    ).join(".") + random.pick(["", "", "", "", "", "-beta.1", "-0", "-01", "+b", ","]);
  const comparator = () =>
    random.pick(["", "", "^", "~", ">", ">=", "<", "<=", "=", "v", ">= ", "~>", "=>", "!="]) + version();
  const alternative = () =>
    random.pick([
      comparator,
      comparator,
      () => `${comparator()} ${comparator()}`,
      () => `${version()} - ${version()}`,
    ])();
  const disagreements = [];
  for (let round = 0; round < 20000; round++) {
    const range = random.below(5) ? alternative() : `${alternative()} || ${alternative()}`;
    // npm drops a stray "*", build label or operator in ways that depend on its version.
    if (/\*[^. ]|[^. ^~>=<v]\*|[x*]\.\d|(^|[ ^~>=<v])\+/.test(range) && range.length > 1) continue;
    if (/[~^<>] [<>=]/.test(range)) continue;
    manifest.dependencies = { "acme/a": range };
    const [code] = codes(validateValue(manifest));
    const isValid = semver.validRange(range) !== null;
    if (isValid === (code === "capability/invalid-range")) disagreements.push(range);
    else if (code === "capability/empty-range" && semver.minVersion(range)) disagreements.push(`${range} is not empty`);
  }
  assert.deepEqual(disagreements.slice(0, 20), []);
});
