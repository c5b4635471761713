// A team's whole way from publishing to removing, with the packed tarball.

import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillText, snapshot, staticFiles, writeCapability } from "../package/installing.js";
import { capsift as built, folderWith, readJson } from "../package/support.js";
import { projectWith, run, serve, tool } from "./support.js";

const READ = { id: "fs:read", scope: "workspace", reason: "Reads the figures." };
const CONNECT = { id: "net:connect", scope: "api.example.com", reason: "Sends the report." };

test("a team", async (t) => {
  const { folder: installed } = await projectWith(t, {});
  const program = join(installed, "node_modules/.bin/capsift");

  for (const way of ["a folder", "a web server"]) {
    await t.test(`with a registry that is ${way}`, async (t) => {
      const home = folderWith(t, { "sources/.keep": "", "one/.gitignore": ".agents\n.claude\n" });
      const [sources, site, one, two] = ["sources", "site", "one", "two"].map((name) => join(home, name));
      const env = { CAPSIFT_CACHE: join(home, "cache") };
      const capsift = (cwd, line) => run(cwd, program, line.split(" "), env);
      const git = (cwd, line) =>
        run(cwd, "git", [
          "-c",
          "user.name=test",
          "-c",
          "user.email=test@example.com",
          "-c",
          "commit.gpgsign=false",
          ...line.split(" "),
        ]);
      const edit = (path, changes) =>
        writeFileSync(path, `${JSON.stringify({ ...readJson(path), ...changes }, null, 2)}\n`);
      const publish = () => capsift(home, "registry build sources --out site");

      await capsift(sources, "init capability acme/reports");
      const source = join(sources, "reports");
      writeFileSync(join(source, "skills/reports/count.sh"), "#!/bin/sh\n", { mode: 0o755 });
      writeFileSync(join(source, "skills/reports/SKILL.md"), skillText("reports"));
      writeFileSync(join(source, "skills/reports/old.md"), "Old.\n");
      edit(join(source, "capability.json"), {
        version: "1.0.0",
        summary: "Writes reports.",
        license: "MIT",
        permissions: [READ],
        dependencies: { "acme/fonts": "^1.0.0" },
      });
      await capsift(source, "verify --write");
      for (const name of ["fonts", "charts", "tables"]) writeCapability(sources, `acme/${name}`, "1.0.0");
      assert.match(await publish(), /Added 4 versions/);
      const registry = way === "a folder" ? "../sources" : await serve(t, staticFiles(site));

      await capsift(one, "init");
      edit(join(one, "capabilities.json"), { skillsFor: ["claude-code", "generic"] });
      const before = snapshot(one);
      const shown = /acme\/reports 1\.0\.0\n {2}└─ acme\/fonts 1\.0\.0.*fs:read workspace \(new\)/s;
      await assert.rejects(capsift(one, `add acme/reports --registry ${registry}`), { code: 1, stdout: shown });
      assert.deepEqual(snapshot(one), before);
      await capsift(one, `add acme/reports --registry ${registry} --yes`);
      assert.deepEqual(readJson(one, "capabilities.json").dependencies, { "acme/reports": "^1.0.0" });
      assert.deepEqual(snapshot(join(one, ".agents/capabilities/acme/reports")), snapshot(source));
      assert.deepEqual(snapshot(join(one, ".claude/skills/reports")), snapshot(join(source, "skills/reports")));
      assert.match(await capsift(one, "check --strict"), /no problems|notes?\./);
      for (const line of ["init --initial-branch main", "add .", "commit -m first"]) await git(one, line);

      writeCapability(sources, "acme/reports", "1.1.0", {
        permissions: [READ, CONNECT],
        dependencies: { "acme/fonts": "^1.0.0" },
      });
      await publish();
      await git(home, "clone one two");
      for (const flags of ["--frozen", "--frozen --offline"]) {
        for (const name of [".agents", ".claude"]) rmSync(join(two, name), { recursive: true, force: true });
        if (flags === "--frozen") rmSync(env.CAPSIFT_CACHE, { recursive: true });
        await capsift(two, `install ${flags}${flags === "--frozen" ? "" : " --registry http://127.0.0.1:1"}`);
        assert.deepEqual(snapshot(two), snapshot(one));
      }
      await assert.rejects(capsift(two, "lock outdated"), { code: 1, stdout: /acme\/reports {2}1\.0\.0 → 1\.1\.0/ });

      const changes = /1\.0\.0 → 1\.1\.0.*- \.claude\/skills\/reports\/old\.md.*net:connect api\.example\.com \(new\)/s;
      await assert.rejects(capsift(two, "install --upgrade"), { code: 1, stdout: changes });
      assert.deepEqual(snapshot(two), snapshot(one));
      await capsift(two, "install --upgrade --yes");
      assert.deepEqual(snapshot(join(two, ".claude/skills/reports")), {
        "SKILL.md": `- ${skillText("reports", "1.1.0")}`,
      });

      const skill = (name) => join(one, ".claude/skills/reports", name);
      writeFileSync(skill("SKILL.md"), "Mine.");
      writeFileSync(skill("new.md"), "Mine.");
      rmSync(skill("old.md"));
      chmodSync(skill("count.sh"), 0o644);
      await assert.rejects(capsift(one, "lock verify"), {
        code: 1,
        stdout: /Edited:\n.*SKILL\.md\n\nMissing:\n.*old\.md\n\nExtra:\n.*new\.md\n\n.*bit:\n.*count\.sh/,
      });
      assert.match(await capsift(one, "install"), /wrote 2 files\. 2 files of yours differ/);
      assert.deepEqual(
        [readFileSync(skill("SKILL.md"), "utf8"), existsSync(skill("old.md")), existsSync(skill("new.md"))],
        ["Mine.", true, true],
      );
      await assert.rejects(capsift(one, "install --frozen"), { code: 1 });
      await capsift(one, "install --force");
      assert.match(await capsift(one, "lock verify"), /^Verified: 2 capabilities/);

      await capsift(one, "lock setup");
      for (const line of ["add .", "commit -m driver", "switch -c other"]) await git(one, line);
      for (const [id, next] of [
        ["charts", "switch main"],
        ["tables", "merge other -m merged"],
      ]) {
        await capsift(one, `add acme/${id}`);
        await git(one, `commit -am ${id}`);
        await git(one, next);
      }
      await capsift(one, "install --frozen");
      assert.match(await capsift(one, "lock verify"), /^Verified: 4 capabilities/);

      await capsift(one, "remove acme/reports acme/charts");
      const left = Object.keys(snapshot(one))
        .filter((path) => path.includes("/"))
        .sort();
      assert.deepEqual(
        left.filter((path) => !/tables|gitattributes/.test(path)),
        [".agents/capabilities/.gitignore", ".agents/capabilities/.installed.json"],
      );
      assert.deepEqual(Object.keys(readJson(one, "capabilities.lock.json").capabilities), ["acme/tables"]);
    });
  }
});

test("a skill is found in each folder that the real skills CLI installs into", (t) => {
  const program = readFileSync(join(import.meta.dirname, "node_modules/skills/dist/cli.mjs"), "utf8");
  const folders = [...new Set([...program.matchAll(/\bskillsDir: "(.+)"/g)].map(([, folder]) => folder))];
  const entry = { source: "acme/skills", sourceType: "github", computedHash: "a".repeat(64) };
  const cwd = folderWith(t, {
    "skills-lock.json": JSON.stringify({
      version: 1,
      skills: Object.fromEntries(folders.map((_, at) => [`s${at}`, entry])),
    }),
    ...Object.fromEntries(folders.map((folder, at) => [`${folder}/s${at}/SKILL.md`, skillText(`s${at}`)])),
  });
  assert.match(built(["lock", "verify"], { cwd }).stdout, /^53 of 53 skills installed/m);
  assert.doesNotMatch(built(["check"], { cwd }).stdout, /stale-entry/);
});

test("the hashes of the real skills CLI", async (t) => {
  const files = {
    "_c.md": "3",
    "a-b.md": "2\n",
    "a/b.md": "1",
    "B.md": "",
    ".dot": "4",
    "a_b/10.md": "",
    "a_b/9.md": "",
  };
  const own = Object.entries({ "SKILL.md": skillText("tidy"), ...files }).map(([path, text]) => [
    `source/tidy/${path}`,
    text,
  ]);
  const cwd = folderWith(t, Object.fromEntries(own));
  mkdirSync(join(cwd, "home"));
  // It needs a later Node than capsift does.
  await run(cwd, tool("bun"), [tool("skills"), "add", "./source", "--yes", "--agent", "codex"], {
    HOME: join(cwd, "home"),
    DISABLE_TELEMETRY: "1",
  });
  const verify = (...flags) => {
    const { status, stdout } = built(["lock", "verify", "--format", "json", ...flags], { cwd });
    return [status, JSON.parse(stdout).skills[0].state];
  };
  const path = join(cwd, ".agents/skills/tidy/a-b.md");
  assert.deepEqual(verify(), [0, "same"]);
  writeFileSync(path, "2\r\n");
  assert.deepEqual(verify("--strict"), [0, "line-ends"]);
  writeFileSync(path, "two\n");
  for (const flags of [[], ["--strict"]]) assert.deepEqual(verify(...flags), [1, "different"]);
  rmSync(join(cwd, ".agents"), { recursive: true });
  assert.deepEqual(verify(), [1, "missing"]);
});
