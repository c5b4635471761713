import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { listSkills } from "capsift/node";
import { capsift, folderWith } from "./support.js";

const page = (name, more = "") => `---\nname: ${name}\ndescription: Sorts files.\n${more}---\n`;
const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const list = (cwd, ...args) => capsift(["list", ...args], { cwd });
const states = (folder) => listSkills(folder).skills.map(({ name, state, source }) => [name, state, source]);

test("a skill that is copied and linked is one entry", (t) => {
  const folder = folderWith(t, {
    ".agents/skills/tidy/SKILL.md": page("tidy"),
    ".agents/skills/tidy/run.sh": "\ngit status\n",
    ".pi/skills/tidy/SKILL.md": page("tidy"),
    ".pi/skills/tidy/run.sh": "\ngit status\n",
    "skills/unloaded/SKILL.md": page("unloaded"),
  });
  mkdirSync(join(folder, ".claude/skills"), { recursive: true });
  symlinkSync("../../.agents/skills/tidy", join(folder, ".claude/skills/tidy"));
  const { status, stdout, stderr } = list(folder, "--format", "json");
  assert.deepEqual([status, stderr], [0, ""]);
  assert.deepEqual(JSON.parse(stdout).skills, [
    {
      name: "tidy",
      paths: [".agents/skills/tidy", ".claude/skills/tidy", ".pi/skills/tidy"],
      hosts: ["claude-code", "codex", "copilot", "cursor", "gemini", "opencode", "pi", "vscode", "generic"],
      state: "unlocked",
      tokens: { listed: 4, loaded: 12 },
      uses: [{ id: "process:spawn", scope: "git", path: "run.sh", line: 2 }],
      unread: [],
    },
  ]);
  assert.deepEqual(listSkills(folder), JSON.parse(stdout));
});

test("the source and the state come from either lock", (t) => {
  const [git, commit] = ["https://git.test/acme/skills", "a".repeat(40)];
  const pin = (name) => ({ git, path: name, commit, permissions: [], files: { "SKILL.md": sha256(page(name)) } });
  const entry = { source: "acme/skills", sourceType: "github", computedHash: sha256(`SKILL.md${page("d")}`) };
  const folder = folderWith(t, {
    "capabilities.lock.json": JSON.stringify({
      lockVersion: 2,
      capabilities: {},
      skills: { a: pin("a"), b: pin("b"), c: pin("c") },
    }),
    "skills-lock.json": JSON.stringify({ version: 1, skills: { d: entry } }),
    ".agents/skills/a/SKILL.md": page("a"),
    ".agents/skills/b/SKILL.md": `${page("b")}More.\n`,
    ".agents/skills/d/SKILL.md": page("d"),
  });
  const source = `${git}#${commit}`;
  assert.deepEqual(states(folder), [
    ["a", "locked", source],
    ["b", "edited", source],
    ["c", "missing", source],
    ["d", "locked", "acme/skills"],
  ]);
  assert.match(list(folder).stdout, /^a +locked +4 +11 +git\.test\/acme\/skills#a{7}$/m);
  assert.match(list(join(folder, ".agents"), "c").stdout, /^c \(missing\)/);

  appendFileSync(join(folder, "capabilities.lock.json"), "}");
  assert.match(list(folder).stderr, /Mend capabilities\.lock\.json first/);
});

test("the skills of a capability are held to its manifest", (t) => {
  const cwd = folderWith(t);
  const steps = ["init capability acme/notes", "verify --write notes", "init --registry notes", "add acme/notes --yes"];
  for (const step of steps) assert.equal(capsift(step.split(" "), { cwd }).status, 0, step);
  assert.deepEqual(states(cwd), [["notes", "locked", "acme/notes@0.1.0"]]);
  appendFileSync(join(cwd, ".agents/skills/notes/SKILL.md"), "```sh\nmake\n```\n");
  assert.equal(states(cwd)[0][1], "edited");
  rmSync(join(cwd, ".agents"), { recursive: true });
  assert.deepEqual(states(cwd), [["acme/notes", "missing", "acme/notes@0.1.0"]]);

  appendFileSync(join(cwd, "notes/skills/notes/SKILL.md"), "```sh\nmake all\n```\n");
  const { status, stdout } = capsift(["check", "notes"], { cwd });
  assert.equal(status, 0);
  assert.match(stdout, /capability\/undeclared-use.*This runs "make".*make all/s);
});

test("a path shows a stranger's skills", (t) => {
  const cwd = folderWith(t, {
    "repo/skills/a/SKILL.md": page("a"),
    "repo/skills/b/SKILL.md": page("b"),
    "empty/x": "",
  });
  const elsewhere = folderWith(t, { "SKILL.md": page("c") });
  const paths = (...args) =>
    JSON.parse(list(cwd, ...args, "--format", "json").stdout).skills.flatMap(({ paths }) => paths);
  assert.deepEqual(paths("repo"), ["repo/skills/a", "repo/skills/b"]);
  assert.deepEqual(paths("repo/skills/a", "repo/skills/a/SKILL.md"), ["repo/skills/a"]);
  assert.deepEqual(paths(elsewhere), [elsewhere]);
  assert.deepEqual(paths(), []);
  for (const path of ["./empty", "./absent", "empty/x"]) assert.equal(list(cwd, path).status, 2, path);
});

test("a name comes before a folder, and a misspelt one gets a guess", (t) => {
  const cwd = folderWith(t, { ".claude/skills/tidy/SKILL.md": page("tidy"), "tidy/SKILL.md": page("other") });
  assert.match(list(cwd, "tidy").stdout, /^tidy \(unlocked\)/);
  const { status, stderr } = list(cwd, "tidi");
  assert.deepEqual([status, stderr], [2, 'capsift: This project has no skill "tidi". Did you mean "tidy"?\n']);
});

test("a link out of a skill is named and not read", (t) => {
  const cwd = folderWith(t, { ".claude/skills/tidy/SKILL.md": page("tidy"), "private.sh": "make\n" });
  symlinkSync("../../../private.sh", join(cwd, ".claude/skills/tidy/run.sh"));
  const { stdout, stderr } = list(cwd, "tidy");
  assert.match(stdout, /loaded\n {2}Not read:\n {4}run\.sh/);
  assert.match(stderr, /^note: \.claude\/skills\/tidy\/run\.sh was not read, since it is a link that leads out/);
});

test("text from a skill stays text", (t) => {
  const cwd = folderWith(t, {
    ".claude/skills/a\x1b[2J/SKILL.md": page('"b\\e[2J\\nc"', 'allowed-tools: "Bash(\\e[2J\\u202e)"\n'),
    ".claude/skills/a\x1b[2J/\x1b[2J.sh": "make\n",
  });
  for (const args of [[], ["."], ["--format", "json"]]) {
    const { status, stdout } = list(cwd, ...args);
    assert.equal(status, 0);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\p{Cf}]/u);
  }
});
