// Each command that writes is killed at every step of its writing.

import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillFile } from "./brokers.js";
import { lockOf, skill } from "./locks.js";
import { capsift, folderWith, ROOT } from "./support.js";

/** Dies at the step that KILL_AT counts to. A write gets halfway. */
const ASSASSIN = `const fs = require("node:fs");
let left = Number(process.env.KILL_AT);
for (const name of ["write", "fsync", "rename"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (--left > 0) return real(...args);
    if (name === "write") fs.writeSync(args[0], String(args[1]).slice(0, args[1].length / 2));
    process.kill(process.pid, "SIGKILL");
  };
}`;

const FILES = {
  "assassin.cjs": ASSASSIN,
  "spec.json": '{ "name": "a", "cli": "pi", }',
  "base.json": "",
  "ours.json": lockOf([skill("a", "1.0.0")]),
  "theirs.json": lockOf([skill("b", "1.0.0")]),
  "needs.json": '{ "dependencies": { "acme/fonts": "^1.0.0" } }',
  "prose/notes.md": "New.",
  "catalog/pdf/SKILL.md": skillFile("pdf", "Extracts tables."),
  ".agents/skills/pdf/SKILL.md": "Old.",
};

for (const [target, ...args] of [
  ["spec.json", "check", "--fix", "spec.json"],
  ["ours.json", "lock", "merge", "base.json", "ours.json", "theirs.json"],
  ["capabilities.lock.json", "resolve", "needs.json", "--registry", join(ROOT, "examples/resolve/registry")],
  ["prose/capability.json", "verify", "--write", "prose"],
  [".agents/skills/pdf/SKILL.md", "sift", "install", "Extract the PDF tables", "--catalog", "catalog", "--force"],
]) {
  test(`a killed ${args[0]} leaves the old file or the new one`, (t) => {
    const cwd = folderWith(t, FILES);
    cpSync(join(ROOT, "examples/prose-tools"), join(cwd, "prose"), { recursive: true });
    const read = () => (existsSync(join(cwd, target)) ? readFileSync(join(cwd, target), "utf8") : undefined);
    const run = (step) => capsift(args, { cwd, env: { NODE_OPTIONS: "--require ./assassin.cjs", KILL_AT: step } });
    const before = read();
    const left = [];
    while (run(left.length + 1).signal === "SIGKILL") left.push(read());
    const after = read();
    assert.notEqual(after, before);
    assert.ok(left.length >= 3);
    for (const text of left) assert.ok(text === before || text === after, text);
  });
}
