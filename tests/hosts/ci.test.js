// What docs/hosts.md tells the users of CI to run, and the SARIF that they upload.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { capsift, folderWith, offsetOf, ROOT, readJson } from "../package/support.js";
import { projectWith, run } from "./support.js";

const spec = (more) => `{ "name": "a", "title": "🙂", "cli": "pi",\r\n  "description": "🙂"${more} }`;
const BROKEN = spec(', "resources": { "cpu": "1", "memory": "1.5Gi" }');

const BLOCKS = readFileSync(join(ROOT, "docs/hosts.md"), "utf8").split(/^```.*\n/m);
const recipe = (words) => BLOCKS.find((block, index) => index % 2 === 1 && block.includes(words));

test("the recipes", async (t) => {
  const { folder } = await projectWith(t, { "a.json": BROKEN, ".gitignore": "node_modules\n*.tgz\n" });
  const shell = (command) => run(folder, "sh", ["-c", command]);

  await t.test("fail a job, and leave it annotations or SARIF", async () => {
    const annotate = parse(recipe("--format github")).jobs.check.steps.at(-1);
    await assert.rejects(shell(annotate.run), { code: 1, stdout: /^::error file=a\.json,line=2,/m });
    const [scan, upload] = parse(recipe("--format sarif"));
    await assert.rejects(shell(scan.run), { code: 1 });
    assert.ok(readJson(folder, upload.with.sarif_file).runs[0].results.some(({ level }) => level === "error"));
  });

  await t.test("stop a commit until the file is mended", async () => {
    const git = (...args) => run(folder, "git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args]);
    const commit = () =>
      git("-c", "core.hooksPath=.git/hooks", "commit", "--no-gpg-sign", "--all", "--message", "test");
    await git("init");
    await git("add", ".");
    writeFileSync(join(folder, ".git/hooks/pre-commit"), recipe("#!/bin/sh"), { mode: 0o755 });
    const [hook] = parse(readFileSync(join(ROOT, ".pre-commit-hooks.yaml"), "utf8"));
    assert.equal(hook.id, parse(recipe("repos:")).repos[0].hooks[0].id);
    await assert.rejects(shell(hook.entry), { code: 1, stdout: /agent-spec\/invalid-limit/ });
    await assert.rejects(commit(), { stderr: /agent-spec\/invalid-limit/ });
    writeFileSync(join(folder, "a.json"), spec(""));
    assert.match(await commit(), /root-commit/);
  });
});

test("SARIF", async (t) => {
  const files = {
    "a b/é.json": BROKEN,
    "twice.json": spec(', "name": "[b](https://example.com) {0}", "image": "node"'),
    "notes/SKILL.md": "---\nname: Notes\n---\n",
    "bytes/capability.json": Buffer.from([0xff, 0xfe, 0x7b, 0]),
    "clean/package.json": "{}",
  };
  const cwd = folderWith(t, files);
  const [full, empty] = [".", "clean"].map((path) => capsift(["check", "--format", "sarif", path], { cwd }).stdout);
  const [{ tool, results }] = JSON.parse(full).runs;

  await t.test("has every field that 2.1.0 requires, and none that it lacks", async () => {
    // These types are generated from the standard's schema.
    const types = JSON.stringify(join(ROOT, "tests/hosts/node_modules/@types/sarif/index"));
    const compile = (logs) => {
      writeFileSync(join(cwd, "logs.ts"), `export const logs: import(${types}).Log[] = [${logs}];`);
      return run(cwd, join(ROOT, "node_modules/.bin/tsc"), ["--strict", "--noEmit", "logs.ts"]);
    };
    await compile([full, empty]);
    await assert.rejects(compile([full.replace('"deletedRegion"', '"region"')]), { stdout: /Replacement/ });
    assert.deepEqual(JSON.parse(empty).runs[0].results, []);
  });

  await t.test("gives each result a rule, a text and a place", () => {
    assert.deepEqual(new Set(results.map(({ level }) => level)), new Set(["error", "warning", "note"]));
    assert.ok(results.some(({ relatedLocations }) => relatedLocations?.length));
    for (const { ruleId, ruleIndex, message, locations } of results) {
      assert.equal(tool.driver.rules[ruleIndex].id, ruleId);
      assert.match(message.text, /\w/);
      const { artifactLocation, region } = locations[0].physicalLocation;
      assert.match(artifactLocation.uri, /^[\w%./-]+$/);
      assert.ok(decodeURIComponent(artifactLocation.uri) in files);
      assert.ok(Object.values(region).every((number) => number >= 1));
    }
  });

  await t.test("has fixes that land on their text", () => {
    const { fixes } = results.find(({ ruleId }) => ruleId === "agent-spec/invalid-limit");
    const [{ deletedRegion: region, insertedContent }] = fixes[0].artifactChanges[0].replacements;
    const at = (line, column) => offsetOf(BROKEN, { line: line - 1, character: column - 1 });
    const [start, end] = [at(region.startLine, region.startColumn), at(region.endLine, region.endColumn)];
    assert.equal(BROKEN.slice(0, start) + insertedContent.text + BROKEN.slice(end), BROKEN.replace("1.5Gi", "1536Mi"));
  });
});
