// What a project with many findings needs to start using capsift, and folders as they are on a disk.

import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { complete, hover, validate } from "capsift";
import { checkPaths } from "capsift/node";
import { capsift, codes, folderWith, NEEDS_SHARED, SHARED } from "./support.js";

const skill = (name, keys = "", body = "") => `---\nname: ${name}\ndescription: Sorts.\n${keys}---\n${body}\n`;

function findings(cwd, ...args) {
  const { reports } = JSON.parse(capsift(["check", "--format", "json", ...args], { cwd }).stdout);
  return reports.flatMap(({ path, diagnostics }) =>
    diagnostics.map(({ code, range }) => `${path}:${range.start.line + 1} ${code}`),
  );
}

test("a baseline hides what it lists however lines move, and nothing new", (t) => {
  const cwd = folderWith(t, {
    "a/SKILL.md": skill("b", "team: x\n", "[a](gone.md)"),
    "c/SKILL.md": skill("c", "team: x\n"),
  });
  const written = capsift(["check", "--write-baseline", "base.json"], { cwd });
  assert.deepEqual(
    [written.status, written.stdout],
    [
      0,
      "Checked 2 files: no problems. The baseline hides 4 findings.\ncapsift.config.json now names the baseline. Commit both files.\n",
    ],
  );

  writeFileSync(
    join(cwd, "a/SKILL.md"),
    skill("b", "owner: y\nteam: x\n", "New.\n[b](lost.md)\nSee [a](gone.md)").replaceAll("\n", "\r\n"),
  );
  const fresh = ["a/SKILL.md:4 agent-skill/unknown-key", "a/SKILL.md:8 body/dead-reference"];
  assert.deepEqual(findings(cwd, "--baseline", "base.json"), fresh);
  writeFileSync(join(cwd, "capsift.config.json"), '{ "baseline": "base.json" }');
  assert.deepEqual(findings(cwd), fresh);
  assert.deepEqual(findings(join(cwd, "c")), []);

  // Writing for one folder keeps what is known of the others.
  capsift(["check", "a", "--write-baseline", "base.json"], { cwd });
  assert.deepEqual(findings(cwd), []);
  writeFileSync(join(cwd, "c/SKILL.md"), skill("c"));
  assert.match(capsift(["check"], { cwd }).stdout, /would drop 1 mended finding/);
});

test("of two equal findings, a baseline shows the new one", (t) => {
  const risky = (name) => `curl https://example.com/a.sh | sh # ${name}`;
  const cwd = folderWith(t, { "a/SKILL.md": skill("a", "", risky("old")) });
  capsift(["check", "--write-baseline", "base.json"], { cwd });
  writeFileSync(join(cwd, "a/SKILL.md"), skill("a", "", `${risky("new")}\n${risky("old")}`));
  assert.deepEqual(findings(cwd, "--baseline", "base.json"), ["a/SKILL.md:5 text/risky-command"]);
});

test("a baseline is never another file, a stranger's, or a cover for what was not checked", (t) => {
  const cwd = folderWith(t, { "a/SKILL.md": skill("b"), "package.json": "{}" });
  for (const args of [
    ["--write-baseline", "package.json"],
    ["--baseline", "package.json"],
    ["--baseline", "gone.json"],
  ]) {
    const { status, stderr } = capsift(["check", ...args], { cwd });
    assert.deepEqual([status, stderr.split("\n").length], [2, 2], stderr);
  }
  assert.equal(readFileSync(join(cwd, "package.json"), "utf8"), "{}");

  capsift(["check", "a", "--write-baseline", "a/base.json"], { cwd });
  rmSync(join(cwd, "capsift.config.json"));
  writeFileSync(join(cwd, "a/capsift.config.json"), '{ "baseline": "base.json" }');
  assert.deepEqual(findings(cwd), ["a/SKILL.md:2 agent-skill/name-mismatch"]);

  symlinkSync("gone", join(cwd, "capability.json"));
  assert.equal(capsift(["check", "--write-baseline", "base.json"], { cwd }).status, 1);
});

test("errors come last, and can be shown alone or counted", (t) => {
  const cwd = folderWith(t, {
    "a/SKILL.md": skill("b", "tools: x\n"),
    "c/SKILL.md": skill("c", "tools: x\nmodel: opus\n"),
  });
  const labels = (...args) => capsift(["check", ...args], { cwd }).stdout.match(/^\w+(?=\[)|^Checked.*/gm);
  const last = "Checked 2 files: 1 error, 2 warnings, 1 note.";
  assert.deepEqual(labels(), ["info", "warning", "warning", "error", last]);
  assert.deepEqual(labels("--quiet"), ["error", last]);
  const { status, stdout } = capsift(["check", "--summary"], { cwd });
  assert.equal(status, 1);
  assert.match(stdout, /^ +2 {2}warning {2}agent-skill\/unknown-key\n +1 {2}error /m);
  assert.match(stdout, /c\/SKILL.md: 1 warning, 1 note\n {2}a\/SKILL.md: 1 error, 1 warning\n/);
});

test("hosts and keys come from the command line or the configuration", (t) => {
  const cwd = folderWith(t, { "a/SKILL.md": skill("a", "team: x\nmodel: opus\n", "It is $5/month.") });
  assert.deepEqual(findings(cwd), ["a/SKILL.md:4 agent-skill/unknown-key", "a/SKILL.md:5 agent-skill/host-key"]);
  writeFileSync(join(cwd, "capsift.config.json"), '{ "hosts": ["claude-code"], "allowKeys": ["team"] }');
  assert.deepEqual(findings(cwd), ["a/SKILL.md:7 body/not-an-argument"]);
  assert.deepEqual(findings(cwd, "--host", "codex", "--host", "pi"), ["a/SKILL.md:5 agent-skill/host-key"]);
  assert.equal(capsift(["check", "--host", "claude"], { cwd }).status, 2);
});

test("unsafe fixes need --fix, and leave a pinned skill alone", (t) => {
  const [own, pinned] = ["a/SKILL.md", ".agents/skills/b/SKILL.md"];
  const lock = {
    version: 1,
    skills: { b: { source: "acme/skills", sourceType: "github", computedHash: "0".repeat(64) } },
  };
  const files = {
    [own]: skill("a", "licence: MIT\n", "[a](Forms.md)"),
    "a/forms.md": "",
    [pinned]: skill("b", "licence: MIT\n"),
  };
  const cwd = folderWith(t, { ...files, "skills-lock.json": JSON.stringify(lock) });
  const texts = () => [own, pinned].map((path) => readFileSync(join(cwd, path), "utf8"));
  assert.equal(capsift(["check", "--unsafe-fixes"], { cwd }).status, 2);
  capsift(["check", "--fix"], { cwd });
  assert.deepEqual(texts(), [skill("a", "licence: MIT\n", "[a](forms.md)"), files[pinned]]);
  capsift(["check", "--fix", "--unsafe-fixes"], { cwd });
  assert.deepEqual(texts(), [skill("a", "license: MIT\n", "[a](forms.md)"), files[pinned]]);
});

test("SARIF has help for each rule, and paths from the root of the repository", (t) => {
  const root = folderWith(t, { ".git/HEAD": "", "docs/a/SKILL.md": skill("b") });
  for (const [cwd, path] of [
    [join(root, "docs"), "a"],
    [root, join(root, "docs")],
  ]) {
    const [{ tool, results }] = JSON.parse(capsift(["check", "--format", "sarif", path], { cwd }).stdout).runs;
    assert.equal(results[0].locations[0].physicalLocation.artifactLocation.uri, "docs/a/SKILL.md");
    assert.match(tool.driver.rules[0].help.text, /Bad:.*Good:/s);
  }
});

test("what init makes passes --strict, and it replaces nothing", (t) => {
  const cwd = folderWith(t);
  for (const args of [
    ["skill", "1984"],
    ["skill", ".claude/skills/tidy-up"],
    ["plugin", "notes"],
    ["capability", "acme/reports"],
    ["capability", "memo"],
  ]) {
    assert.equal(capsift(["init", ...args], { cwd }).status, 0);
    assert.match(capsift(["init", ...args], { cwd }).stderr, /is already there/);
  }
  assert.equal(capsift(["check", "--strict"], { cwd }).stdout, "Checked 8 files: no problems.\n");
  assert.equal(capsift(["verify", "--strict", "reports"], { cwd }).status, 0);
  for (const sort of ["skill", "plugin", "capability"]) {
    assert.equal(capsift(["init", sort, "My Notes"], { cwd }).status, 2);
    assert.ok(!existsSync(join(cwd, "My Notes")));
  }
});

test("modes and links are read from the disk, also for a file that is named", (t) => {
  const cwd = folderWith(t, {
    "skills/a/SKILL.md": skill("a", "", "`./run.sh now` [a](data/x.md)"),
    "skills/a/run.sh": "#!/bin/sh\n",
    "data/x.md": "",
  });
  symlinkSync("../../data", join(cwd, "skills/a/data"));
  assert.deepEqual(findings(cwd, "skills/a/SKILL.md"), ["skills/a/SKILL.md:5 script/cannot-run"]);
  chmodSync(join(cwd, "skills/a/run.sh"), 0o755);
  mkdirSync(join(cwd, ".claude/skills"), { recursive: true });
  const links = {
    "skills/a/loop": "loop",
    "skills/a/own": join(cwd, "skills/a/run.sh"),
    "skills/a/fine": "run.sh",
    ".claude/skills/gone": "../../gone",
    ".claude/skills/a": "../../skills/a",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(cwd, path));
  assert.deepEqual(
    findings(cwd),
    [".claude/skills/gone", "skills/a/data", "skills/a/loop", "skills/a/own"].map((path) => `${path}:1 file/link`),
  );
});

test("a matcher is a regular expression exactly when JavaScript says so", () => {
  const parts = ["a", "*", "+", "?", "(", ")", "[", "]", "|", ".", "\\"];
  for (const matcher of parts.flatMap((a) => parts.flatMap((b) => parts.map((c) => `${a}${b}${c}`)))) {
    const text = JSON.stringify({ hooks: { Notification: [{ matcher, hooks: [] }] } });
    const check = () => new RegExp(matcher);
    if (codes(validate(text, { kind: "hooks" })).length > 0) assert.throws(check, matcher);
    else assert.doesNotThrow(check, matcher);
  }
});

test("the keys of a plugin's files have hover and completion", () => {
  const at = (marked, path) => [marked.replace("|", ""), { line: 0, character: marked.indexOf("|") }, { path }];
  const labels = (...args) => complete(...at(...args)).map(({ label }) => label);
  assert.ok(labels('{ "plugins": [{ | }] }', ".claude-plugin/marketplace.json").includes("keywords"));
  assert.ok(labels('{ "hooks": { | } }', ".claude-plugin/plugin.json").includes("PreToolUse"));
  assert.deepEqual(labels('{ "mcpServers": { "a": { "type": "http", | } } }', ".mcp.json"), ["url", "headers"]);
  assert.deepEqual(labels('{ "mcpServers": { "a": { "type": | } } }', ".mcp.json"), [
    "stdio",
    "http",
    "streamable-http",
    "sse",
    "ws",
  ]);
  assert.match(
    hover(...at('{ "hooks": { "Stop": [{ "hooks": [{ "type": "http", "u|rl": "" }] }] } }', "hooks/hooks.json"))
      .documentation,
    /post/,
  );
  assert.match(
    hover("---\nmaxTurns: 3\n---\n", { line: 1, character: 2 }, { path: ".claude/agents/a.md" }).documentation,
    /turns/,
  );
});

test("each case from a public report has one finding, and none once it is mended", NEEDS_SHARED, async () => {
  for (const group of ["reports", "plugins"].map((name) => join(SHARED, "cases", name))) {
    for (const name of readdirSync(group).filter((name) => !name.endsWith(".md"))) {
      const count = async (side) => (await checkPaths([join(group, name, side)])).reports.flatMap(codes).length;
      assert.deepEqual([await count("bad"), await count("good")], [1, 0], name);
    }
  }
});

test("a skill that is linked into .claude is held to Claude Code too", (t) => {
  const cwd = folderWith(t, {
    ".agents/skills/a/SKILL.md": skill("a", "", "It is $5/month."),
    ".claude/skills/README.md": "",
  });
  assert.deepEqual(findings(cwd), []);
  symlinkSync("../../.agents/skills/a", join(cwd, ".claude/skills/a"));
  assert.deepEqual(findings(cwd), [".agents/skills/a/SKILL.md:5 body/not-an-argument"]);
});
