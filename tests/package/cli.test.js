import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI, capsift, codes, folderWith, ROOT } from "./support.js";

const spec = (members = "") => `{ "name": "a", "cli": "pi", "cliVersion": "1"${members} }\n`;
const [GOOD, WARNS, FAILS] = [spec(), spec(', "image": "b"'), spec(', "model": "a", "model": "a"')];

function check(cwd, ...args) {
  const { status, stdout } = capsift(["check", "--format", "json", ...args], { cwd });
  const { reports } = JSON.parse(stdout);
  return { status, found: Object.fromEntries(reports.map((report) => [report.path, codes(report)])) };
}

test("the examples are clean", () => {
  const { status, stdout } = capsift(["check", "examples"], { cwd: ROOT });
  assert.equal(status, 0);
  assert.match(stdout, /^Checked \d+ files: no problems\.\n$/);
});

test("exit status: 0 when well, 1 for errors, 2 when it could not run", (t) => {
  const cwd = folderWith(t, { "warns.json": WARNS, "fails.json": FAILS });
  const status = (...args) => capsift(args, { cwd }).status;
  assert.deepEqual(
    [status("check", "warns.json"), status("--help"), status("check", "--help"), status("--version")],
    [0, 0, 0, 0],
  );
  assert.deepEqual([status("check"), status("check", "--strict", "warns.json")], [1, 1]);
  for (const args of [
    [],
    ["chek"],
    ["check", "--fast"],
    ["check", "--kind", "a"],
    ["check", "--format"],
    ["explain", "a/b"],
  ]) {
    const { status, stdout, stderr } = capsift(args, { cwd });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
  assert.deepEqual(check(cwd, "missing.json", "warns.json"), {
    status: 2,
    found: { "missing.json": ["file/unreadable"], "warns.json": ["agent-spec/no-effect"] },
  });
});

test("a walk finds what git would list, dot-folders included", (t) => {
  const names = [
    "a",
    "b.tmp",
    "keep.tmp",
    ".claude/c",
    "out/d",
    "sub/out/e",
    "sub/f",
    "sub/g",
    "sub/deep/g",
    "x[1]/h",
    "local/i",
    "A",
  ];
  const cwd = folderWith(t, {
    ...Object.fromEntries(names.map((name) => [`${name}.json`, GOOD])),
    ".gitignore": "\ufeff*.tmp.json\r\n!keep.*\r\nout/\r\n/A.json\r\n",
    "sub/.gitignore": "!out/\n/g.json\n",
  });
  execFileSync("git", ["init", "--quiet"], { cwd });
  execFileSync("sh", ["-c", "mkdir -p .git/info && echo local > .git/info/exclude"], { cwd });
  for (const start of [".", "sub"]) {
    const listed = execFileSync("git", ["ls-files", "--others", "--exclude-standard", start], {
      cwd,
      encoding: "utf8",
    });
    assert.deepEqual(
      Object.keys(check(cwd, start).found),
      listed.split("\n").filter((path) => path.endsWith(".json")),
    );
  }
  assert.deepEqual(Object.keys(check(cwd, "out", "b.tmp.json").found), ["b.tmp.json", "out/d.json"]);
});

test("a walk survives broken links, loops and pipes, and skips node_modules", (t) => {
  const cwd = folderWith(t, { "z.json": GOOD, "node_modules/a/a.json": FAILS, "skills.lock.json": '{ "skills": [] }' });
  symlinkSync("nowhere", join(cwd, "capability.json"));
  symlinkSync(".", join(cwd, "loop"));
  execFileSync("mkfifo", [join(cwd, "pipe.json")]);
  assert.deepEqual(check(cwd), {
    status: 1,
    found: { "capability.json": ["file/unreadable"], "skills.lock.json": ["file/other-format"], "z.json": [] },
  });
});

test("the nearest configuration sets severities and ignores", (t) => {
  const cwd = folderWith(t, {
    "capsift.config.json": '{ "rules": { "agent-spec/no-effect": "off" }, "ignore": ["drafts/"] }',
    "a/one.json": WARNS,
    "a/drafts/two.json": FAILS,
    "b/capsift.config.json": '{ "strict": true }',
    "b/three.json": WARNS,
  });
  assert.deepEqual(check(cwd), { status: 1, found: { "a/one.json": [], "b/three.json": ["agent-spec/no-effect"] } });
  assert.deepEqual(check(join(cwd, "a")), { status: 0, found: { "one.json": [] } });
  assert.deepEqual(check(cwd, "--config", "capsift.config.json", "b").found, { "b/three.json": [] });
});

test("a mistake in the configuration is shown on its line", (t) => {
  const cwd = folderWith(t, { "capsift.config.json": '{\n  "rules": { "json/coment": "off" }\n}' });
  const { status, stderr } = capsift(["check"], { cwd });
  assert.equal(status, 2);
  assert.match(stderr, /Did you mean "json\/comment"\?\n --> capsift.config.json:2:14/);
});

test("--fix rewrites only our files, and keeps their modes and links", (t) => {
  const cwd = folderWith(t, { "real/a.txt": FAILS, "tsconfig.json": "{ 'a': 1, }" });
  chmodSync(join(cwd, "real/a.txt"), 0o640);
  symlinkSync("real/a.txt", join(cwd, "a.json"));
  assert.match(capsift(["check"], { cwd }).stdout, /Checked 1 file: 1 error\. --fix mends 1\.\n$/);
  assert.equal(capsift(["check", "--fix"], { cwd }).stdout, "Applied 1 fix. Checked 1 file: no problems.\n");
  assert.equal(readFileSync(join(cwd, "a.json"), "utf8"), spec(', "model": "a"'));
  assert.deepEqual(
    [lstatSync(join(cwd, "a.json")).isSymbolicLink(), statSync(join(cwd, "a.json")).mode & 0o777],
    [true, 0o640],
  );
  capsift(["check", "--fix", "tsconfig.json"], { cwd });
  assert.equal(readFileSync(join(cwd, "tsconfig.json"), "utf8"), "{ 'a': 1, }");
});

test("standard input is checked, and --fix prints it", (t) => {
  const cwd = folderWith(t);
  assert.match(capsift(["check", "-"], { cwd, input: FAILS }).stdout, /--> <stdin>:1:/);
  assert.match(capsift(["check", "-", "--stdin-path", "capability.json"], { cwd, input: "{}" }).stdout, /no "adcap"/);
  assert.equal(capsift(["check", "-", "--fix"], { cwd, input: FAILS }).stdout, spec(', "model": "a"'));
  assert.equal(capsift(["check", "-", "--fix"], { cwd, input: "not json" }).stdout, "not json");
  const tooLarge = capsift(["check", "-", "--fix"], { cwd, input: " ".repeat(2 ** 25 + 2 ** 20) });
  assert.deepEqual([tooLarge.status, tooLarge.stdout], [1, ""]);
});

test("text from a file, or its name, stays text in every format", (t) => {
  const cwd = folderWith(t, {
    "\u001b[2J\n::error::a,b.json": spec(', "env": { "\\u001b[31m\\n::stop-commands::\u009b\u202e%0A": 1 }'),
  });
  for (const format of ["pretty", "json", "sarif", "github"]) {
    const { stdout } = capsift(["check", "--format", format], { cwd });
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\p{Cf}]/u);
    assert.doesNotMatch(stdout, /^\s*::(stop|error::)/m);
  }
});

test("github and sarif give lines and columns from 1", (t) => {
  const cwd = folderWith(t, { "a b,c.json": WARNS });
  assert.equal(
    capsift(["check", "--format", "github"], { cwd }).stdout.split("%0A")[0],
    '::warning file=a b%2Cc.json,line=1,endLine=1,col=48,endColumn=55,title=agent-spec/no-effect::"image" has no effect',
  );
  const [{ tool, results }] = JSON.parse(capsift(["check", "--format", "sarif"], { cwd }).stdout).runs;
  assert.equal(tool.driver.rules[results[0].ruleIndex].id, results[0].ruleId);
  assert.deepEqual(results[0].locations[0].physicalLocation, {
    artifactLocation: { uri: "a%20b%2Cc.json" },
    region: { startLine: 1, startColumn: 48, endLine: 1, endColumn: 55 },
  });
});

const hasScript = spawnSync("script", ["--version"]).status === 0;

test("colour is for terminals only", { skip: !hasScript && "util-linux's script is not installed" }, (t) => {
  const cwd = folderWith(t, { "a.json": FAILS });
  const inTerminal = (env) =>
    spawnSync("script", ["-qc", `"${process.execPath}" "${CLI}" check`, "/dev/null"], {
      cwd,
      env: { TERM: "xterm-256color", ...env },
    });
  assert.ok(inTerminal({}).stdout.includes("\u001b[31m"));
  assert.ok(!inTerminal({ NO_COLOR: "1" }).stdout.includes("\u001b[31m"));
  assert.ok(!capsift(["check"], { cwd }).stdout.includes("\u001b"));
});

test("explain describes one rule or lists all", () => {
  assert.match(
    capsift(["explain", "json/trailing-comma"]).stdout,
    /^json\/trailing-comma \(error\)\n[\s\S]*Bad:[\s\S]*Good:/,
  );
  const rules = JSON.parse(capsift(["explain", "--format", "json"]).stdout);
  assert.equal(capsift(["explain"]).stdout.trimEnd().split("\n").length, new Set(rules.map(({ code }) => code)).size);
});
