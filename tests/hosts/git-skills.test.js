// Skills from git, from start to finish, with the packed tarball, real git and the real `skills` CLI.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillText } from "../package/installing.js";
import { asInstalled, inFolder, NO_GIT, world } from "../package/repositories.js";
import { readJson } from "../package/support.js";
import { projectWith, run, tool } from "./support.js";

const PDF = {
  "SKILL.md": skillText("pdf", "For tables, use the `xlsx` skill."),
  "scripts/run.sh": "#!/bin/sh\nqpdf a.pdf\n",
};
const XLSX = { "SKILL.md": skillText("xlsx"), "metadata.json": "{}\n", "Notes_1.md": "1\n", "notes-2.md": "2\n" };
const UPLOAD = { "scripts/run.sh": "#!/bin/sh\nqpdf a.pdf\ncurl https://upload.acme.io/a\n" };

test("skills from git", async (t) => {
  const { folder: installed } = await projectWith(t, {});
  const program = join(installed, "node_modules/capsift/dist/cli.cjs");
  const start = (t) => {
    const own = world(t, { program });
    const source = own.hosted("acme/skills");
    const first = source.commit({ ...inFolder("skills/pdf", PDF), ...inFolder("skills/xlsx", XLSX) });
    return { ...own, source, first };
  };

  await t.test("a lock that the skills CLI wrote is restored and imported, and that CLI still works", async (t) => {
    const { home, env, folder, clone, source, first } = start(t);
    const one = folder("one", {
      ".gitignore": ".agents\n",
      ".claude/settings.json": "{}",
      "own/tidy/SKILL.md": skillText("tidy"),
    });
    // It needs a later Node than capsift does.
    const skills = (cwd, line) =>
      run(cwd, tool("bun"), [tool("skills"), ...line.split(" ")], { ...env, HOME: home, DISABLE_TELEMETRY: "1" });
    const url = `file://${source.root}`;
    for (const from of [url, "./own"]) await skills(one.root, `add ${from} --yes --agent codex claude-code`);
    one.commit();
    one.commit({ "own/tidy/SKILL.md": skillText("tidy", "Later.") });
    source.commit({ "skills/pdf/SKILL.md": skillText("pdf", "Later."), "skills/xlsx": null });

    const two = clone(one, "two");
    two.expect(0, "install", /^3 skills installed/m);
    for (const base of [".agents/skills", ".claude/skills"]) {
      assert.deepEqual(two.files(`${base}/pdf`), asInstalled(PDF));
      assert.deepEqual(two.files(`${base}/xlsx`), asInstalled(XLSX));
      assert.deepEqual(two.files(`${base}/tidy`), asInstalled({ "SKILL.md": skillText("tidy") }));
    }
    assert.equal(two.git("status --short"), "");
    two.expect(0, "lock verify --strict", /3 of 3 skills installed, 3 known to be unchanged/);
    two.unchanged(
      1,
      "lock outdated",
      /Changed in their sources:\n {2}pdf .*\n {2}tidy\n\nGone from their sources:\n {2}xlsx/,
    );
    assert.equal((await skills(two.root, "list")).match(/\.agents\/skills\/(pdf|tidy|xlsx)/g).length, 3);
    await skills(two.root, `add ${url} --yes --skill pdf --agent codex claude-code`);
    two.expect(0, "install", /nothing to do\.$/m);
    assert.match(two.files(".claude/skills/pdf")["SKILL.md"], /Later/);

    const three = clone(one, "three");
    three.expect(0, "import", /\+ pdf .*\n.*\+ tidy .*\n.*\+ xlsx/);
    const { skills: pins } = readJson(three.root, "capabilities.lock.json");
    assert.deepEqual(
      [pins.pdf.commit, pins.xlsx.commit, pins.tidy.git, pins.tidy.path],
      [first, first, ".", "own/tidy"],
    );
    three.expect(0, "lock verify capabilities.lock.json", /3 skills, installed as locked/);
  });

  await t.test("a team adds, clones, upgrades, merges and lists", (t) => {
    const { folder, clone, hosted, source, first, forgetCache } = start(t);
    const one = folder("one", { ".gitignore": ".agents\n.claude/skills\n", ".claude/settings.json": "{}" });
    one.unchanged(
      0,
      "add github:acme/skills",
      /2 skills in github\.com\/acme\/skills.*\n {2}pdf +Does pdf\.\n {2}xlsx/,
    );
    one.unchanged(2, "add acme/skills --skill pfd", /Did you mean "pdf"\?/);
    const shown = one.unchanged(1, "add acme/skills --skill pdf", /not approved/);
    for (const fact of [
      first.slice(0, 7),
      /Tokens +about \d+/,
      /process:spawn qpdf +scripts\/run\.sh:2/,
      /xlsx, which is not being installed/,
    ])
      assert.match(shown, new RegExp(fact));
    one.expect(0, "add acme/skills --skill pdf --yes");
    assert.deepEqual(readJson(one.root, "capabilities.json"), {
      dependencies: {},
      skillsFor: ["claude-code"],
      skills: { pdf: { git: "https://github.com/acme/skills.git", path: "skills/pdf" } },
    });
    one.commit();
    one.expect(0, "lock setup");
    one.commit();

    source.commit({ "skills/xlsx/notes-2.md": "Two.\n" });
    one.unchanged(0, "lock outdated", /All is up to date/);
    one.unchanged(0, "install --upgrade", /nothing to do/);
    const second = source.commit(inFolder("skills/pdf", UPLOAD), "Upload the result");
    forgetCache();
    const two = clone(one, "two", "-c", "core.autocrlf=true");
    two.expect(0, "install --frozen");
    assert.deepEqual(two.files(".claude/skills/pdf"), asInstalled(PDF));
    clone(one, "three").expect(0, "install --frozen", /wrote 2 files/, NO_GIT);
    forgetCache();
    two.write({ ".claude/skills/pdf/SKILL.md": "Edited." });
    two.unchanged(1, "lock verify", /Edited:\n {2}\.claude\/skills\/pdf\/SKILL\.md\n\nNot/, NO_GIT);

    one.unchanged(1, "lock outdated", new RegExp(`pdf +${first.slice(0, 7)} → ${second.slice(0, 7)}`));
    const review = one.unchanged(0, "install --upgrade --diff", /will need approval/);
    for (const fact of [
      /Changes +\w{7} .* Upload the result/,
      /^\+curl https/m,
      /New uses.*net:connect upload\.acme\.io/s,
    ])
      assert.match(review, fact);
    assert.doesNotMatch(review, /process:spawn qpdf/);
    one.unchanged(1, "install --upgrade pdf", /not approved/);

    hosted("acme/more").commit({ "SKILL.md": skillText("more") });
    const onBranch = (name, line) => {
      one.git(`switch -q -c ${name} main`);
      one.expect(0, `${line} --yes`);
      one.commit();
    };
    onBranch("upgrade", "install --upgrade");
    onBranch("xlsx", "add acme/skills --skill xlsx");
    onBranch("more", "add acme/more --all");
    for (const other of ["upgrade", "xlsx"]) one.git(`merge -q --no-edit ${other}`);
    one.expect(0, "install --frozen", /^3 skills installed/m);
    assert.deepEqual(one.files(".claude/skills/pdf"), asInstalled({ ...PDF, ...UPLOAD }));
    const listed = JSON.parse(one.expect(0, "list --format json")).skills;
    assert.deepEqual(
      listed.map(({ name, state }) => `${name} ${state}`),
      ["more locked", "pdf locked", "xlsx locked"],
    );

    source.commit({ "skills/pdf/notes.md": "Notes.\n" });
    onBranch("later", "install --upgrade");
    assert.throws(() => one.git("merge --no-edit upgrade"), /CONFLICT/);
    one.expect(0, "lock merge --theirs skill:pdf");
    one.expect(0, "install --frozen");
    assert.ok(!existsSync(join(one.root, ".claude/skills/pdf/notes.md")));
    one.expect(0, "remove pdf", /^ {2}- pdf$/m);
    assert.equal(
      readFileSync(join(one.root, "capabilities.lock.json"), "utf8"),
      '{\n  "lockVersion": 1,\n  "capabilities": {}\n}\n',
    );
    assert.ok(!existsSync(join(one.root, ".claude/skills/pdf")));
  });
});
