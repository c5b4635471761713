// Skill files against independent readers: npm's yaml, and Python for what Rasa reads with it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { fix, formatReport, validate, validateValue } from "capsift";
import YAML from "yaml";
import { fullInstance, MUTATIONS, mutated, pathsIn } from "./mutations.js";
import { capsift, codes, folderWith, offsetOf, ROOT, readJson, seeded } from "./support.js";

const PYTHON = process.env.PYTHON ?? "python3";
const needsPython = (module) => ({
  skip: spawnSync(PYTHON, ["-c", `import ${module}`]).status !== 0 && `no Python with ${module}`,
});

/** Applies a Python function `judge` to each input. */
function python(script, inputs) {
  const program = `import json, sys\n${script}\nprint(json.dumps([judge(item) for item in json.load(sys.stdin)]))`;
  return JSON.parse(
    spawnSync(PYTHON, ["-W", "ignore", "-c", program], { input: JSON.stringify(inputs), encoding: "utf8" }).stdout,
  );
}

const soup = (random, pieces, most, glue = "") =>
  Array.from({ length: 1 + random.below(most) }, () => random.pick(pieces)).join(glue);

for (const kind of ["rasa-skill", "agent-skill"]) {
  test(`${kind}: frontmatter gets Ajv's verdict, as YAML and as a value`, () => {
    const schema = readJson(ROOT, "schemas", `${kind}.schema.json`);
    const ajv = new Ajv2020({ strict: false }).compile(schema);
    const full = fullInstance(schema);
    assert.ok(ajv(full));
    for (const path of pathsIn(full)) {
      for (const mutation of MUTATIONS) {
        const value = mutated({ name: "abcd", description: "abcd", [path[0]]: full[path[0]] }, path, mutation);
        const yaml = YAML.stringify(value, {
          defaultStringType: "QUOTE_DOUBLE",
          defaultKeyType: "QUOTE_DOUBLE",
          aliasDuplicateObjects: false,
          lineWidth: 0,
        });
        const text = `---\n${yaml.replace("1e+21", "1.0e+21")}---\nDo it.\n`;
        assert.equal(validate(text, { kind, schemaOnly: true }).valid, ajv(value), text);
        assert.equal(validateValue(value, { kind, schemaOnly: true }).valid, ajv(value), text);
        // Rasa's loader takes blanks, and other spellings of the routing flags.
        const isLoaderForm = kind === "rasa-skill" && (text.includes("null") || path[0] === "routing");
        assert.ok(ajv(value) || isLoaderForm || !validate(text, { kind }).valid, text);
      }
    }
  });
}

const SCALAR_PIECES = [
  ..."0178_.-+:eExob",
  "59",
  "60",
  "yes",
  "No",
  "ON",
  "y",
  "true",
  "Null",
  "~",
  ".inf",
  ".NaN",
  "2026-01-01",
  "T10:00:00",
  "a",
];
const isReadAsText = (scalar, kind) =>
  !codes(validate(`---\nname: a\ndescription: ${scalar}\n---\nDo it.`, { kind })).includes("schema/wrong-type");
const scalars = (random) =>
  Array.from({ length: 6000 }, () => soup(random, SCALAR_PIECES, 5)).filter((text) => !/:$|^[-:]$|^---/.test(text));

test("an unquoted value is text exactly when npm's yaml says so", () => {
  for (const scalar of scalars(seeded(7))) {
    assert.equal(isReadAsText(scalar, "agent-skill"), typeof YAML.parse(`a: ${scalar}`).a === "string", scalar);
  }
});

test("in a Rasa skill, exactly when PyYAML says so", needsPython("yaml"), () => {
  const inputs = scalars(seeded(8));
  const script = `import yaml
def judge(text):
    try: return isinstance(yaml.safe_load("a: " + text)["a"], str)
    except ValueError: return None`;
  const verdicts = python(script, inputs);
  assert.deepEqual(
    inputs.filter(
      (scalar, index) => verdicts[index] !== null && isReadAsText(scalar, "rasa-skill") !== verdicts[index],
    ),
    [],
  );
});

test("a quoted description means what its author wrote", () => {
  const random = seeded(9);
  let quoted = 0;
  for (let round = 0; round < 3000; round++) {
    const written = soup(
      random,
      ["Use", "when:", "a:b", '"it"', "it's", "C:\\n", "*", "[x]", "`y`", "@z", "é🙂", "{a}", "-", "%"],
      6,
      " ",
    );
    const { text, applied, report } = fix(`---\nname: a\ndescription: ${written}\nlicense: MIT\n---\n`, {
      path: "a/SKILL.md",
    });
    if (applied === 0) continue;
    quoted += 1;
    assert.deepEqual(YAML.parse(text.slice(4, -4)), { name: "a", description: written, license: "MIT" });
    assert.deepEqual(report.diagnostics, []);
  }
  assert.ok(quoted > 1000);
});

test("a condition is valid exactly when Python parses it into what Rasa allows", needsPython("ast"), () => {
  const random = seeded(10);
  const values = [
    "session.a.b",
    "session.project.é",
    "True",
    "None",
    "1",
    "0.5",
    "1_000",
    "1e3",
    "0x1F",
    "'a'",
    '"b\\""',
    "(session.a.b)",
  ];
  const odd = [
    "true",
    "a",
    "session.a",
    "session.a.b.c",
    "session.a-b.c",
    "session.a.from",
    "-1",
    "01",
    "1.",
    "1__0",
    "'a",
    "r'a'",
    "f'a'",
    "[1]",
    "not",
    "(",
    ")",
    "#",
    "\n",
  ];
  const operators = ["==", "!=", "<", ">=", "and", "or", "and not", "=", "&&", "in", "is", "+", ""];
  const inputs = Array.from({ length: 8000 }, () => {
    const value = () => random.pick(random.below(6) ? values : odd);
    const more = Array.from(
      { length: random.below(3) },
      () => ` ${random.pick(random.below(5) ? operators.slice(0, 7) : operators)} ${value()}`,
    );
    return random.pick(["", "", "not ", "("]) + value() + more.join("") + random.pick(["", "", "", ")"]);
  });
  const script = `import ast
def allowed(node):
    if isinstance(node, ast.BoolOp): return all(map(allowed, node.values))
    if isinstance(node, ast.UnaryOp): return isinstance(node.op, ast.Not) and allowed(node.operand)
    if isinstance(node, ast.Compare):
        return not any(isinstance(op, (ast.In, ast.NotIn, ast.Is, ast.IsNot)) for op in node.ops) and all(map(allowed, [node.left, *node.comparators]))
    if isinstance(node, ast.Attribute): return isinstance(node.value, ast.Attribute) and getattr(node.value.value, "id", "") == "session"
    return isinstance(node, ast.Constant)
def judge(text):
    try: return allowed(ast.parse(text.strip(), mode="eval").body)
    except SyntaxError: return False`;
  const verdicts = python(script, inputs);
  const isValid = (condition) =>
    validateValue({ name: "A", description: "B", complete_when: { condition } }, { kind: "rasa-skill" }).valid;
  assert.deepEqual(inputs.filter((condition, index) => isValid(condition) !== verdicts[index]).slice(0, 20), []);
  assert.ok(verdicts.filter(Boolean).length > 2000);
});

test("damaged skills never throw, their ranges lie in the text, and their fixes settle", () => {
  const random = seeded(11);
  const pieces = [
    ..."[]{}:,\"'\\#\n\r\t -|>&*!@.()=?",
    ": ",
    " #",
    "\n  ",
    "\n- ",
    "---",
    ":::",
    "\n\n",
    "é",
    "🙂",
    "\u202e",
    "\ufeff",
    "\0",
    "&a ",
    "*a",
    "<<: ",
    "true",
    "&&",
    "if: ",
    ">\n",
    "!!str ",
  ];
  const samples = [
    ["rasa-skill", "examples/bank-assistant/skills/check_balance/skill.md"],
    ["rasa-skill", "tests/snapshots/rasa-skill/skill.md"],
    ["agent-skill", "tests/snapshots/agent-skill/SKILL.md"],
  ].map(([kind, path]) => [kind, [...readFileSync(join(ROOT, path), "utf8")]]);
  for (let round = 0; round < 15000; round++) {
    const [kind, original] = random.pick(samples);
    const characters = [...original];
    for (let count = random.below(4); count >= 0; count--)
      characters.splice(random.below(characters.length), random.below(4), random.pick(pieces));
    const text = characters.join("");
    try {
      const report = validate(text, { kind });
      formatReport(report, text);
      for (const { start, end } of report.diagnostics.map(({ range }) => range)) {
        assert.ok(offsetOf(text, start) <= offsetOf(text, end) && offsetOf(text, end) <= text.length);
      }
      assert.equal(fix(fix(text, { kind }).text, { kind }).applied, 0);
    } catch (error) {
      assert.fail(`${error.message} in ${JSON.stringify(text)}`);
    }
  }
});

function reports(cwd, ...args) {
  const { reports } = JSON.parse(capsift(["check", "--format", "json", ...args], { cwd }).stdout);
  return reports.filter((report) => report.diagnostics.length > 0).map((report) => `${report.path}: ${codes(report)}`);
}

test("part of a Rasa project is checked against the whole", (t) => {
  const cwd = folderWith(t);
  cpSync(join(ROOT, "examples/bank-assistant"), cwd, { recursive: true });
  writeFileSync(join(cwd, "responses.yml"), "responses:\n  utter_call_recorded:\n    - text: Recorded.\n");
  mkdirSync(join(cwd, "skills/empty"));
  const unknown = "skills/check_balance/skill.md: rasa-skill/unknown-response";
  assert.deepEqual(reports(cwd), [unknown, "skills/empty: rasa-skill/missing-skill-file"]);
  assert.deepEqual(reports(cwd, "skills/check_balance"), [unknown]);
  assert.deepEqual(reports(join(cwd, "skills/check_balance"), "skill.md"), ["skill.md: rasa-skill/unknown-response"]);
  assert.deepEqual(reports(cwd, "skills/sign_in", "--rasa-version", "3.20"), [
    "skills/sign_in/skill.md: rasa-skill/wrong-release",
  ]);
});

test("the files of a capability count even where git ignores them", (t) => {
  const cwd = folderWith(t, { ".gitignore": "tools/\nskills/\n" });
  cpSync(join(ROOT, "examples/prose-tools"), cwd, { recursive: true });
  assert.deepEqual(reports(cwd), []);
  writeFileSync(join(cwd, "skills/edit-prose/SKILL.md"), "---\nname: other\ndescription: a\n---\n");
  rmSync(join(cwd, "tools"), { recursive: true });
  assert.deepEqual(reports(cwd), [
    "capability.json: capability/missing-file",
    "skills/edit-prose/SKILL.md: agent-skill/name-mismatch",
  ]);
  assert.match(capsift(["check"], { cwd }).stdout, /2 \| name: other/);
  assert.deepEqual(reports(cwd, "capability.json"), []);
  assert.deepEqual(reports(join(cwd, "skills/edit-prose")), ["SKILL.md: agent-skill/name-mismatch"]);
});

test("a note that many files share is folded", (t) => {
  const skill = (name) => [`${name}/SKILL.md`, `---\nname: ${name}\ndescription: a\nmodel: b\n---\n`];
  const cwd = folderWith(t, Object.fromEntries([..."abcde"].map(skill)));
  const shown = (...args) => capsift(["check", ...args], { cwd }).stdout;
  assert.match(shown(), /\nFound 5 times\. Also at b\/SKILL\.md:4, .*\n\nChecked 5 files: 5 notes.\n$/);
  assert.equal(shown("--verbose").match(/^info/gm).length, 5);
});

test("--fix moves a whole Rasa project to another release, and tells what is left to do", (t) => {
  const cwd = folderWith(t);
  cpSync(join(ROOT, "examples/bank-assistant"), cwd, { recursive: true });
  const skill = join(cwd, "skills/check_balance/skill.md");
  const steps = "  - id: wait\n    action: action_listen\n  - id: end\n    link: default_completed\n:::\n";
  const original = readFileSync(skill, "utf8").replace(/:::\n$/, steps);
  writeFileSync(skill, original);
  assert.deepEqual(reports(cwd, "--rasa-version", "3.23", "--fix"), ["agent.yml: rasa-skill/wrong-release"]);
  assert.match(capsift(["check", "--rasa-version", "3.23"], { cwd }).stdout, /lacks "builtin_session_start"/);
  assert.match(readFileSync(skill, "utf8"), /execute_tool: listen\n.*\n +link: builtin_completed/);
  assert.match(readFileSync(join(cwd, "agent.yml"), "utf8"), /satisfied_when: memory\.project/);
  assert.deepEqual(reports(cwd, "--rasa-version", "3.21", "--fix"), []);
  assert.equal(readFileSync(skill, "utf8"), original);
  assert.deepEqual(reports(cwd, "--rasa-version", "3.22"), []);

  writeFileSync(join(cwd, "responses.yml"), "responses: [");
  assert.deepEqual(reports(cwd, "skills"), ["skills/check_balance/skill.md: rasa-skill/check-skipped"]);
});
