// Holds JSON with comments to VS Code's parser, and TOML to smol-toml, on texts that are spoilt at random.

import assert from "node:assert/strict";
import { test } from "node:test";
import { parse, validate } from "capsift";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { codes, seeded } from "./support.js";

const JSONC = `// One.
{ "a": [1, -2.5e3, true, null, /* two */ "é\\n\\u00e9",], /* "b": 1, */
  "c": { "d//": "/* e */", "f": {}, }, // Three.
}`;

const TOML = `a = "é\\n\\u00e9" # One.
b.c = 'd\\e'
"f g" = [1, -2.5e3, 0x1f, 1_000, true, { h = [], i.j = 1 },]
k = """
l \\
  m"""
[n.o]
p = ${"'".repeat(3)}q
r${"'".repeat(3)}
[[s]]
t = 1
[n.u]
[[s]]
`;

// The `toml` crate lets a line break stand beside the `=` in an inline table, and smol-toml loses the quotes that end a
// string just after a line that is continued.
const DISPUTED = /\{ h\n =|\{ h =\n|\\\n +""""/;

function readJsonc(text) {
  const errors = [];
  const value = parseJsonc(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new SyntaxError();
  return value;
}

for (const [kind, sample, pieces, readByOther] of [
  ["opencode-config", JSONC, [...'{}[],:"/*\n\\1 ', "//", "/*", "*/", ""], readJsonc],
  ["codex-config", TOML, [..."{}[],=.\"'#\n\\1 n", '"""', "[n]\n", "a = 1\n", ""], parseToml],
]) {
  test(`${kind}: the verdict and the value are those of another parser`, () => {
    const random = seeded(1);
    const verdicts = { true: 0, false: 0 };
    for (let round = 0; round < 3000; round++) {
      const at = random.below(sample.length);
      const text = sample.slice(0, at) + random.pick(pieces) + sample.slice(at + random.below(3));
      if (DISPUTED.test(text)) continue;
      let expected;
      try {
        expected = JSON.parse(JSON.stringify(readByOther(text)));
      } catch {}
      assert.deepEqual(parse(text, { kind, schemaOnly: true }).value, expected, text);
      verdicts[expected !== undefined] += 1;
    }
    assert.ok(verdicts.true > 500 && verdicts.false > 500);
  });
}

test("the deepest TOML is read, and deeper is refused, without overflowing the stack", () => {
  const nested = (tables) =>
    `[${"a.".repeat(70)}a]\nb = ${`{ ${"a.".repeat(59)}a = `.repeat(tables)}1${" }".repeat(tables)}`;
  assert.deepEqual(codes(validate(nested(2), { kind: "codex-config" })), []);
  assert.deepEqual(codes(validate(nested(70), { kind: "codex-config" })), ["limit/nesting"]);
});
