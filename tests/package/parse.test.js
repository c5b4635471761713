import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { listFormats, parse, validate } from "capsift";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { codes, exampleText, NEEDS_SHARED, SHARED } from "./support.js";

function readByOthers(path, text) {
  if (path.endsWith(".json")) return JSON.parse(text.replace(/^\ufeff/, ""));
  if (path.endsWith(".jsonc")) return parseJsonc(text);
  if (path.endsWith(".toml")) return structuredClone(parseToml(text));
  return parseYaml(path.endsWith(".md") ? (text.match(/^\ufeff?---\s*?\n(.*?)^---/ms)?.[1] ?? "") : text) ?? {};
}

test("each kind has a value", () => {
  for (const { kind, path, text } of listFormats()) {
    assert.deepEqual(parse(text, { kind, path }), {
      value: readByOthers(path, text),
      ...(/\.mdc?$/.test(path) && { body: text.replace(/^---\n.*?^---\n/ms, "") }),
      report: validate(text, { kind, path }),
    });
  }
});

test("a skill has its body, and only those keys of hosts that are of their type", () => {
  const text = "---\nname: a\ndescription: B.\nmodel: 4\neffort: low\nmine: 4\n---\n# Steps\n\n---\n";
  for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
    const { value, body } = parse(saved, { kind: "agent-skill" });
    assert.deepEqual([value, body], [{ name: "a", description: "B.", effort: "low", mine: 4 }, "# Steps\n\n---\n"]);
  }
  assert.equal(parse("---\nname: a\n---\nB", { kind: "agent-skill" }).body, undefined);
});

test("each way to write frontmatter has the value that another reader gives", () => {
  for (const fields of [
    "description: Files the post\n  by sender,\n\n  and by date. # A comment.",
    "description: >-\n  Files the post.\n\n    Indented.\n  By date.",
    "description: |+\n  Files the post.\n  # No comment.\n",
    "description: |2\n    Files\n  the post.",
    "description: 'Files the clerk''s\n  post: all of it.'",
    'description: "Files \\"post\\"\\t\\u00e9\\U0001F4EC \\\n  by date."',
    "description: Files C# post 📬 at https://example.com/a#b\nmetadata: { version: '1.0', \"a b\": c }",
    "description: &text Files the post.\nmetadata:\n  summary: *text",
    "description: Files the post.\nallowed-tools:\n- Read\n- Bash(git log:*)\nuser-invocable: false",
  ]) {
    for (const lineEnd of ["\n", "\r\n"]) {
      const text = `---\nname: a\n${fields}\n---\nFile it.\n\n---\n`.replaceAll("\n", lineEnd);
      assert.deepEqual(parse(text, { kind: "agent-skill" }).value, readByOthers("SKILL.md", text), fields);
    }
  }
});

test("each valid file of the corpus has the value that other readers give", NEEDS_SHARED, (t) => {
  let count = 0;
  for (const name of readdirSync(join(SHARED, "corpus"), { recursive: true })) {
    const path = join(SHARED, "corpus", name);
    if (!/\.(json|md)$/.test(name) || !statSync(path).isFile()) continue;
    const text = readFileSync(path, "utf8");
    const report = validate(text, { path });
    if (!report.kind || !report.valid) continue;
    assert.deepEqual(parse(text, { kind: report.kind, path }).value, readByOthers(path, text), name);
    count += 1;
  }
  t.diagnostic(`${count} files`);
  assert.ok(count > 100);
});

test("there is no value unless the report is valid", () => {
  for (const text of ["", "{", "[]", '{ "name": 1 }', new Uint8Array([255])]) {
    assert.deepEqual(parse(text, { kind: "capability" }), { report: validate(text, { kind: "capability" }) });
  }
  assert.throws(() => parse("{}"), /TypeError: Give the kind/);
  assert.throws(() => parse("{}", { kind: "capabilty" }), TypeError);
});

test("no setting lets through a value that is not of its type", () => {
  const text = JSON.stringify({ ...JSON.parse(exampleText("capability")), keywords: "prose" });
  const options = { kind: "capability", rules: { "schema/wrong-type": "off" } };
  assert.equal(validate(text, options).valid, true);
  const { value, report } = parse(text, options);
  assert.deepEqual([value, report.valid, codes(report)], [undefined, false, ["schema/wrong-type"]]);
  assert.equal(report.diagnostics[0].pointer, "/keywords");
});

test("a warning about such a value becomes the error", () => {
  const { value, report } = parse("---\nname: a\ndescription: Does b.\ncolor: teal\n---\nDo b.\n", {
    kind: "subagent",
  });
  assert.deepEqual(
    [value, report.valid, report.diagnostics.map(({ range }) => range.start.line)],
    [undefined, false, [3]],
  );
});

test("a later dialect of a spec, a command with no frontmatter and a key of JavaScript's own are kept", () => {
  const spec = { name: "a", harness: "pi", model: "m" };
  assert.deepEqual(parse(JSON.stringify(spec), { kind: "agent-spec" }).value, spec);
  assert.deepEqual(parse("Review the diff.\n", { kind: "slash-command" }).value, {});
  const skill = "---\r\nname: a\r\ndescription: Does b.\r\nmetadata: { __proto__: c }\r\n---\r\nDo b.\r\n";
  const { value } = parse(skill, { kind: "agent-skill" });
  assert.deepEqual(Object.entries(value.metadata), [["__proto__", "c"]]);
});
