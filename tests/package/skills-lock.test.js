// Restoring and importing the lock of the `skills` CLI.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillText } from "./installing.js";
import { asInstalled, computedHash, fromGitHub, inFolder, NO_GIT, skillsLock, world } from "./repositories.js";
import { readJson } from "./support.js";

const version = (name, body = "One.") => ({
  "SKILL.md": skillText(name, body),
  "run.sh": "#!/bin/sh\nls\n",
  "_notes/a.md": "A.\n",
});
const withCrlf = (files, only = /./) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, only.test(path) ? text.replaceAll("\n", "\r\n") : text]),
  );
const SOURCE = "acme/skills";

for (const filters of [true, false]) {
  test(`each hash is found wherever its skill has gone, from a server ${filters ? "with" : "without"} filters`, (t) => {
    const { folder, hosted } = world(t, { filters });
    const source = hosted(SOURCE);
    const names = ["current", "changed", "renamed", "deleted", "pathless", "misplaced", "server", "windows", "mixed"];
    source.commit(Object.assign({}, ...names.map((name) => inFolder(`skills/${name}`, version(name, "Zero.")))));
    source.commit({
      ...Object.assign({}, ...names.map((name) => inFolder(`skills/${name}`, version(name)))),
      ...inFolder("odd/folder", version("declared")),
    });
    source.git("switch -q -c side");
    source.commit(inFolder("skills/branched", version("branched")));
    source.git("switch -q main");
    const later = names.slice(1).map((name) => inFolder(`skills/${name}`, version(name, "Two.")));
    source.commit({ ...Object.assign({}, ...later), odd: null });
    source.commit({ "skills/deleted": null, "skills/renamed": null, ...inFolder("skills/other", version("other")) });
    const top = hosted("acme/top");
    top.commit(version("top"));
    top.commit(version("top", "Two."));

    const at = (name, more) => fromGitHub(SOURCE, version(name), { skillPath: `skills/${name}/SKILL.md`, ...more });
    const entries = {
      ...Object.fromEntries(names.map((name) => [name, at(name)])),
      pathless: at("pathless", { skillPath: undefined }),
      declared: at("declared", { skillPath: undefined }),
      misplaced: at("misplaced", { skillPath: "never/SKILL.md" }),
      branched: at("branched", { ref: "deleted-branch" }),
      server: at("server", { computedHash: computedHash(version("server"), "\0") }),
      windows: at("windows", { computedHash: computedHash(withCrlf(version("windows"))) }),
      mixed: at("mixed", { computedHash: computedHash(withCrlf(version("mixed"), /md$/)) }),
      top: fromGitHub("acme/top", version("top")),
    };
    const project = folder("project", { "skills-lock.json": `\ufeff${skillsLock(entries)}`, "src/a.js": "" });
    project.unchanged(0, "install --dry-run --host claude-code", /dry run/);
    project.git("init -q");
    folder("project/src").expect(
      0,
      "install --host claude-code",
      /mixed, windows was taken with other line endings|windows, mixed/,
    );
    for (const name of Object.keys(entries))
      for (const base of [".agents", ".claude"])
        assert.deepEqual(project.files(`${base}/skills/${name}`), asInstalled(version(name)), name);
    assert.deepEqual(readdirSync(project.root), [".agents", ".claude", ".git", "skills-lock.json", "src"]);
    folder("warm", { "skills-lock.json": skillsLock(entries) }).expect(
      0,
      "install --frozen",
      /^12 skills installed/m,
      NO_GIT,
    );
  });
}

test("what cannot be proven is named and left alone, and the rest is installed", (t) => {
  const { folder, hosted } = world(t);
  hosted(SOURCE).commit({
    ...inFolder("a", version("a")),
    ...inFolder("b", version("b")),
    ...inFolder("c", { ...version("c"), out: { link: "../a" } }),
  });
  const project = folder("project", { "skills-lock.json": skillsLock({ b: fromGitHub(SOURCE, version("b")) }) });
  project.expect(0, "install");
  const entries = {
    a: fromGitHub(SOURCE, version("a")),
    b: fromGitHub(SOURCE, version("b", "Never.")),
    c: fromGitHub(SOURCE, version("c")),
    d: fromGitHub("acme/absent", version("d")),
    e: { source: "skills.example.com", sourceType: "well-known", computedHash: computedHash(version("e")) },
    f: { source: "ext::sh -c id", sourceType: "git", computedHash: "0" },
    "../..": fromGitHub(SOURCE, version("a")),
  };
  project.write({ "skills-lock.json": skillsLock(entries) });
  const text = project.expect(
    1,
    "install",
    /^1 skill installed.*\nNot proven, and so left out: b, c, d, e, f, \.\.\/\.\.\.$/m,
  );
  for (const cause of [
    /another hash/,
    /"out" is a link to "\.\.\/a", outside/,
    /Cannot fetch .*absent/,
    /not a git repository and has no history/,
    /run a program/,
  ])
    assert.match(text, new RegExp(`${cause.source}[^]*hint: `));
  assert.deepEqual(readdirSync(join(project.root, ".agents/skills")), ["a", "b"]);
  assert.deepEqual(project.files(".agents/skills/b"), asInstalled(version("b")));

  project.write({ "skills-lock.json": skillsLock({ a: entries.a }) });
  project.expect(0, "install", /removed 3 files/);
  project.write({ "skills-lock.json": '{ "version": 1, "skills": {\n<<<<<<< ours\n' });
  project.unchanged(2, "install", /Mend .*skills-lock\.json first/);
});

test("committed copies stay as they are, with their differing files named", (t) => {
  const { folder, hosted } = world(t);
  const full = (name) => ({ ...version(name), "metadata.json": "{}" });
  hosted(SOURCE).commit({ ...inFolder("a", full("a")), ...inFolder("b", full("b")) });
  const project = folder("project", {
    "skills-lock.json": skillsLock({ a: fromGitHub(SOURCE, full("a")), b: fromGitHub(SOURCE, full("b")) }),
    ...inFolder(".agents/skills/a", version("a")),
    ...inFolder(".agents/skills/b", { ...version("b", "Reformatted."), "run.sh": null, "mine.md": "Mine." }),
    ...inFolder(".claude/skills", { a: { link: "../../.agents/skills/a" }, b: { link: "../../.agents/skills/b" } }),
  });
  const kept = ["SKILL.md (edited)", "mine.md (extra)", "run.sh (missing)"].map(
    (line) => `  .agents/skills/b/${line}\n`,
  );
  assert.ok(project.unchanged(0, "install").startsWith(`Yours, and kept:\n${kept.join("")}\n`));
  project.unchanged(1, "install --frozen");

  project.expect(0, "import", /b\/SKILL\.md \(edited\)/);
  assert.match(project.files(".agents/skills/b")["SKILL.md"], /Reformatted/);
  project.expect(0, "install --force");
  assert.deepEqual(project.files(".claude/skills/b"), asInstalled(full("b")));
  project.expect(0, "lock verify --strict");
});

test("a changed copy fails, and one that only lacks what the CLI leaves out verifies once its source was seen", (t) => {
  const { folder, hosted } = world(t);
  const full = { ...version("a"), "metadata.json": "{}" };
  hosted(SOURCE).commit(inFolder("a", full));
  const withCopy = (name, changes) =>
    folder(name, {
      "skills-lock.json": skillsLock({ a: fromGitHub(SOURCE, full) }),
      ...inFolder(".agents/skills/a", { ...version("a"), ...changes }),
      ".claude/skills/a": { link: "../../.agents/skills/a" },
    });
  const sound = withCopy("sound", { "__pycache__/a.pyc": "", ".env": "A=1\n" });
  sound.unchanged(1, "lock verify", /hint: "capsift install"/);
  sound.unchanged(0, "install --frozen");
  sound.unchanged(0, "lock verify", /1 known to be unchanged/, NO_GIT);
  for (const [at, changes] of [{ "run.sh": "make\n" }, { "more.sh": "make\n" }, { "run.sh": null }].entries())
    for (const line of ["install --frozen", "lock verify"]) withCopy(`changed-${at}`, changes).unchanged(1, line);
});

test("a copy or a folder that has the hash needs no git", (t) => {
  const { folder } = world(t);
  const local = (source, sourceType, name) => ({ source, sourceType, computedHash: computedHash(version(name)) });
  folder("beside", inFolder("skills/x", version("b")));
  const project = folder("project", {
    "skills-lock.json": skillsLock({
      a: local("example.com", "well-known", "a"),
      b: local("../beside", "local", "b"),
      c: local("kit", "node_modules", "c"),
    }),
    ...inFolder(".claude/skills/a", version("a")),
    ...inFolder("node_modules/kit/skills/c", version("c")),
  });
  project.expect(0, "install", /^3 skills installed/m, NO_GIT);
  for (const name of "abc") assert.deepEqual(project.files(`.agents/skills/${name}`), asInstalled(version(name)));
});

test("import asks only before it takes a version that the lock did not name", (t) => {
  const { folder, hosted } = world(t);
  const source = hosted(SOURCE);
  const uses = { ...version("a"), "run.sh": "#!/bin/sh\nqpdf a\n" };
  const first = source.commit({ ...inFolder("a", uses), ...inFolder("b", version("b")) });
  const second = source.commit({ a: null, ...inFolder("moved/a", version("a", "Two.")) });
  const entries = { a: fromGitHub(SOURCE, uses), b: fromGitHub(SOURCE, version("b", "Never.")) };
  const project = folder("project", { "skills-lock.json": skillsLock({ a: entries.a }) });
  project.expect(0, "import");
  project.write({ "skills-lock.json": skillsLock(entries) });
  project.unchanged(1, "install", /Only skills-lock\.json has b/);
  project.unchanged(1, "import", /newest version is offered instead:\n {2}b\n.*The new versions were not approved/s);
  project.expect(0, "import --yes");
  const { a, b } = readJson(project.root, "capabilities.lock.json").skills;
  assert.deepEqual([a.commit, a.permissions, b.commit], [first, [{ id: "process:spawn", scope: "qpdf" }], second]);

  project.expect(0, "install --upgrade a");
  assert.doesNotMatch(project.expect(0, "lock verify"), /formatter/);
  project.expect(0, "install", /that entry is stale/);
  project.write(inFolder(".windsurf/skills/a", version("a", "Edited.")));
  project.unchanged(1, "lock verify", /its other copies differ/);
  assert.equal(readJson(project.root, "capabilities.json").skills.a.path, "moved/a");
  folder("futile", { "skills-lock.json": skillsLock({ z: fromGitHub(SOURCE, {}) }) }).unchanged(
    1,
    "import --yes",
    /No skill could/,
  );
});

test("a project may have both locks", (t) => {
  const { folder, hosted, clone } = world(t);
  const source = hosted(SOURCE);
  source.commit({ ...inFolder("a", version("a")), ...inFolder("b", version("b")) });
  hosted("other/skills").commit(inFolder("a", version("a")));
  const lockOf = (body) => ({ "skills-lock.json": skillsLock({ a: fromGitHub(SOURCE, version("a", body)) }) });
  const project = folder("project", { ...lockOf(), ".gitignore": ".agents\n" });
  project.expect(0, "install");
  project.unchanged(2, "add other/skills --all", /already has a skill a, from github\.com\/acme\/skills/);
  project.expect(0, `add ${SOURCE} --skill b --yes`, /capsift import/);
  project.expect(0, "lock verify");
  project.commit();
  clone(project, "clone").expect(0, "install --frozen", /^2 skills installed: wrote 6 files/m);
  source.commit(inFolder("a", version("a", "Two.")));
  project.unchanged(1, "lock outdated", /Changed in their sources:\n {2}a /);

  project.expect(0, "import");
  project.write(lockOf("Two."));
  project.unchanged(0, "install --frozen", /skills-lock\.json names other files of a/);
  project.unchanged(1, "import", /~ a .*new versions were not approved/s);
  project.expect(0, "import --yes");
  assert.deepEqual(project.files(".agents/skills/a"), asInstalled(version("a", "Two.")));

  project.write({ ".claude/skills/a": { link: "../../.agents/skills/a" } });
  project.expect(0, "install --host claude-code generic");
  project.expect(0, "remove a");
  assert.deepEqual(
    [readdirSync(join(project.root, ".claude/skills")), readJson(project.root, "skills-lock.json").skills],
    [["b"], {}],
  );
  project.write({
    ...lockOf(),
    "capabilities.json": JSON.stringify({
      ...readJson(project.root, "capabilities.json"),
      policy: { allowSources: ["acme"] },
    }),
  });
  project.unchanged(1, "install", /The policy cannot be applied/);
});

test("what is left in a skill's folder is kept only if it is someone's work", (t) => {
  const { folder, hosted } = world(t);
  const source = hosted(SOURCE);
  const full = { ...version("a"), "metadata.json": "{}" };
  const old = { ...version("a", "Zero."), "old.md": "Old." };
  source.commit(inFolder("a", { ...old, "metadata.json": "{}" }));
  source.commit({ "a/old.md": null, ...inFolder("a", full) });
  const withCopy = (name, files) =>
    folder(name, {
      "skills-lock.json": skillsLock({ a: fromGitHub(SOURCE, full) }),
      ...inFolder(".agents/skills/a", files),
    });

  const stale = withCopy("stale", old);
  stale.expect(0, "install");
  assert.deepEqual(stale.files(".agents/skills/a"), asInstalled(full));
  withCopy("emptied", { "__pycache__/a.pyc": "" }).expect(0, "install", /wrote 4 files/);
  withCopy("windows", withCrlf(version("a"))).unchanged(0, "install --frozen");
  const edited = withCopy("edited", version("a", "Mine."));
  for (const env of [{}, NO_GIT]) edited.unchanged(0, "install", /SKILL\.md \(edited\).*--force/s, env);
  const unlinked = withCopy("unlinked", full);
  unlinked.write({ ".claude/skills/a": "../../.agents/skills/a" });
  unlinked.unchanged(1, "install --frozen", /core\.symlinks/);
});

test("a hash is found whatever its files are called, and behind a link that came later", (t) => {
  const { folder, hosted } = world(t);
  const names = ["はじめに", "ガイド", "設定", "😀", "a – b", "a b", "a", "A_1", "é", "z"];
  const files = { ...version("a"), ...Object.fromEntries(names.map((name) => [`${name}.md`, name])) };
  const source = hosted(SOURCE);
  source.commit(inFolder("a", files));
  source.commit({ "a/LICENSE": { link: "../LICENSE" } });
  const project = folder("project", { "skills-lock.json": skillsLock({ a: fromGitHub(SOURCE, files) }) });
  project.expect(0, "install");
  project.expect(0, "lock verify --strict");
  // Outside a repository, a lock further up is not this folder's.
  folder("project/new").unchanged(2, "install", /There is no capabilities\.json here/);
});
