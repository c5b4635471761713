// Each command that writes meets a full disk, a kill, Ctrl+C, and someone else's edit.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, openSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillFile } from "./brokers.js";
import { lockOf, skill } from "./locks.js";
import { CLI, capsift, folderWith, ROOT, readJson } from "./support.js";

/** Does what ACT says at the step of writing that STEP counts to. A write gets halfway first. */
const MEDDLER = `const fs = require("node:fs");
const { writeSync, writeFileSync, fsyncSync, renameSync } = fs;
let left = Number(process.env.STEP);
for (const [name, real] of Object.entries({ writeFileSync, fsyncSync, renameSync })) {
  fs[name] = (...args) => {
    if (--left !== 0) return real(...args);
    if (process.env.ACT === "SIGKILL" && typeof args[0] === "number" && args[1]) writeSync(args[0], "{");
    eval(process.env.ACT.replace(/^SIG.*/, 'process.kill(process.pid, "$&")'));
    return real(...args);
  };
}`;

// Nothing can be written there, so the steps that are counted are all of the project.
process.env.CAPSIFT_CACHE = "/dev/null/cache";

const PADDING = "x".repeat(600);
const FILES = {
  "meddler.cjs": MEDDLER,
  "spec.json": `{ "name": "a", "cli": "pi", "description": "${PADDING}", }`,
  "base.json": "",
  "ours.json": lockOf([skill("a", "1.0.0"), skill("c", "1.0.0")]),
  "theirs.json": lockOf([skill("b", "1.0.0")]),
  "needs.json": '{ "dependencies": { "acme/reports": "*" } }',
  "remote.json": `{ "name": "saved", "cli": "pi", "description": "${PADDING}" }`,
  "agents/saved.json": "{}",
  "prose/notes.md": "New.",
  "catalog/pdf/SKILL.md": skillFile("pdf", "Extracts tables.") + PADDING,
  "catalog/pdf/A/first.md": "Written before SKILL.md.",
  ".agents/skills/pdf/SKILL.md": "Old.",
};
const INSTALL = ["sift", "install", "Extract the PDF tables", "--catalog", "catalog", "--force"];

function project(t) {
  const cwd = folderWith(t, FILES);
  cpSync(join(ROOT, "examples/prose-tools"), join(cwd, "prose"), { recursive: true });
  return cwd;
}

/** Every path below a folder, with the text of each file. */
function snapshot(folder) {
  const textOf = (path) => (statSync(path).isFile() ? readFileSync(path, "utf8") : null);
  const paths = readdirSync(folder, { recursive: true }).sort();
  return Object.fromEntries(paths.map((path) => [path, textOf(join(folder, path))]));
}

const meddled = (cwd, args, STEP, ACT) =>
  capsift(args, { cwd, env: { ...process.env, NODE_OPTIONS: "--require ./meddler.cjs", STEP, ACT } });

/** No file can grow past 512 bytes, so a longer write is a short one. */
const onFullDisk = (cwd, args, redirection = "") =>
  spawnSync("sh", ["-c", `trap '' XFSZ; ulimit -f 1; exec "$@" ${redirection}`, "sh", process.execPath, CLI, ...args], {
    cwd,
    encoding: "utf8",
  });

for (const [target, ...args] of [
  ["spec.json", "check", "--fix", "spec.json"],
  ["ours.json", "lock", "merge", "base.json", "ours.json", "theirs.json"],
  ["capabilities.lock.json", "resolve", "needs.json", "--yes", "--registry", join(ROOT, "examples/resolve/registry")],
  ["agents/saved.json", "resolve", "remote.json", "--out", "agents", "--force"],
  ["prose/capability.json", "verify", "--write", "prose"],
  [".agents/skills/pdf/SKILL.md", ...INSTALL],
]) {
  const command = `${args[0]}, writing ${target},`;
  const finished = (t) => {
    const cwd = project(t);
    assert.equal(capsift(args, { cwd }).status, 0);
    return snapshot(cwd);
  };

  test(`${command} changes nothing on a full disk, and says so`, (t) => {
    const cwd = project(t);
    const before = snapshot(cwd);
    const { status, stderr } = onFullDisk(cwd, args);
    assert.deepEqual([status, snapshot(cwd)], [2, before]);
    assert.match(stderr, new RegExp(`^(note: .*\n)?capsift: Cannot write \\S*${target}: file too large.*\n$`));
  });

  test(`${command} leaves the old file or the new one when killed, and the next run tidies up`, (t) => {
    const [cwd, after] = [project(t), finished(t)];
    const before = snapshot(cwd)[target];
    let step = 1;
    for (; meddled(cwd, args, step, "SIGKILL").signal === "SIGKILL"; step++) {
      assert.ok([before, after[target]].includes(snapshot(cwd)[target]));
    }
    assert.ok(step > 3);
    assert.deepEqual(snapshot(cwd), after);
  });

  test(`${command} stops at Ctrl+C with no file of its own left`, (t) => {
    const after = finished(t);
    for (const [step, signal] of [
      [1, "SIGINT"],
      [2, "SIGTERM"],
    ]) {
      const cwd = project(t);
      assert.deepEqual([meddled(cwd, args, step, signal).signal, snapshot(cwd)], [signal, after]);
    }
  });

  test(`${command} leaves alone an edit that is saved meanwhile`, (t) => {
    const cwd = project(t);
    const before = snapshot(cwd);
    const { status, stderr } = meddled(cwd, args, 2, `writeFileSync("${target}", "Edited.")`);
    assert.deepEqual([status, snapshot(cwd)], [2, { ...before, [target]: "Edited." }]);
    assert.match(stderr, /changed after capsift had read it/);
  });
}

test("an install that fails at any step puts the earlier files back", (t) => {
  const cwd = project(t);
  cpSync(join(cwd, "needs.json"), join(cwd, ".agents/skills/pdf/A/first.md"));
  const [before, causes] = [snapshot(cwd), []];
  for (let step = 1; ; step++) {
    const { status, stderr } = meddled(cwd, INSTALL, step, "throw new Error(name)");
    if (status === 0) break;
    assert.deepEqual([status, snapshot(cwd)], [2, before]);
    causes.push(stderr);
  }
  assert.match(causes.join(""), /SKILL\.md: renameSync/);
});

test("verify --write never lists a file of a capsift that is still writing, and verify does not overlook it", (t) => {
  const cwd = project(t);
  const name = ".capsift-00000000-1-00000000.tmp";
  writeFileSync(join(cwd, "prose", name), "{");
  assert.equal(capsift(["verify", "--write", "prose"], { cwd }).status, 0);
  assert.ok(readJson(cwd, "prose/capability.json").files.every(({ path }) => path !== name));
  assert.match(capsift(["verify", "prose"], { cwd }).stdout, /verify\/extra-file/);
});

test("two installs at once do not mix", async (t) => {
  const names = Array.from({ length: 8 }, (_, number) => `${number}.md`);
  const version = (word) => [
    [`${word}/pdf/SKILL.md`, skillFile("pdf", "Extracts tables.") + word],
    ...names.map((name) => [`${word}/pdf/${name}`, word]),
  ];
  const cwd = folderWith(t, Object.fromEntries([["meddler.cjs", MEDDLER], ...version("one"), ...version("two")]));
  const args = (catalog) => [CLI, ...INSTALL.with(4, catalog)];
  // The first dawdles halfway through its renames, while the second runs.
  const pause = 'writeSync(2, "."); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500)';
  const env = { NODE_OPTIONS: "--require ./meddler.cjs", STEP: 24, ACT: pause };
  const first = spawn(process.execPath, args("one"), { cwd, env });
  await once(first.stderr, "data");
  const second = spawn(process.execPath, args("two"), { cwd });
  const [[firstStatus], [secondStatus]] = await Promise.all([once(first, "exit"), once(second, "exit")]);
  assert.equal(firstStatus, 0);
  assert.deepEqual(snapshot(join(cwd, ".agents/skills")), snapshot(join(cwd, secondStatus === 0 ? "two" : "one")));
  assert.deepEqual(readdirSync(cwd).sort(), [".agents", "meddler.cjs", "one", "two"]);
});

test("a file with two names is fixed once, and that is no clash", (t) => {
  const cwd = folderWith(t, { "a.json": FILES["spec.json"], "sub/keep": "" });
  symlinkSync("../a.json", join(cwd, "sub/b.json"));
  assert.equal(capsift(["check", "--fix"], { cwd }).status, 0);
});

test("output that is lost fails the command, in one line", (t) => {
  const cwd = project(t);
  const cut = onFullDisk(cwd, ["check", "--fix", "-"], "< spec.json > fixed.json");
  assert.equal(cut.status, 2);
  assert.match(cut.stderr, /^capsift: Cannot write to standard output: file too large\n/);
  for (const args of existsSync("/dev/full") ? [["check"], ["explain"], ["--help"]] : []) {
    const { status, stderr } = capsift(args, { cwd, stdio: ["ignore", openSync("/dev/full", "w"), "pipe"] });
    assert.deepEqual([status, stderr], [2, "capsift: Cannot write to standard output: no space left on device\n"]);
  }
});

test("a pipe in the place of a file gets one line, and one that is named and fed is read", (t) => {
  const registry = ["--registry", join(ROOT, "examples/resolve/registry")];
  for (const [pipe, ...args] of [
    ["capsift.config.json", "check"],
    ["other.json", "check", "--config", "other.json"],
    ["capabilities.lock.json", "resolve", "needs.json", ...registry],
    ["host.json", "resolve", "needs.json", "--host", "host.json", ...registry],
    ["skills.lock.json", "lock", "merge", "skills.lock.json"],
    ["capability.json", "verify"],
  ]) {
    const cwd = folderWith(t, { "needs.json": FILES["needs.json"] });
    execFileSync("mkfifo", [pipe, ".gitignore"], { cwd });
    const { status, stderr } = capsift(args, { cwd, timeout: 20_000 });
    assert.equal(status, 2);
    assert.match(stderr, new RegExp(`^capsift: Cannot read ${pipe}: it is [^\n]+\n$`));
  }
  const script = `(sleep 0.5; cat remote.json) | "$0" "$1" check /dev/stdin`;
  assert.equal(spawnSync("sh", ["-c", script, process.execPath, CLI], { cwd: project(t) }).status, 0);
});
