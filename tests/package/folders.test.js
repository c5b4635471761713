// What a walk enters, whose settings it heeds, and what --fix leaves alone.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { createCatalog, filterSift, resolve } from "capsift";
import { loadRegistry } from "capsift/node";
import { capsift, codes, exampleText, folderWith } from "./support.js";

const HIDDEN = String.fromCodePoint(0xe006f, 0xe0062);
const skill = (name, more = "") => `---\nname: ${name}\ndescription: Sorts receipts.\n---\n${more}`;
const fixable = (name) => `---\nname: ${name}\ndescription: Sorts receipts: by month.\n---\n`;
const config = JSON.stringify;

function link(cwd, path, target) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  symlinkSync(target, join(cwd, path));
}

/** The status, and each finding as "path code". */
function check(cwd, ...args) {
  const { status, stdout, stderr } = capsift(["check", "--format", "json", ...args], { cwd });
  assert.equal(stderr, "");
  return [status, ...JSON.parse(stdout).reports.flatMap((file) => codes(file).map((code) => `${file.path} ${code}`))];
}

test("a linked skill is checked once, by its real name if that is in the walk", (t) => {
  const home = folderWith(t, {
    "project/.agents/skills/here/SKILL.md": skill("here", HIDDEN),
    "store/there/SKILL.md": skill("there", HIDDEN),
    "shelf/more/SKILL.md": skill("more", HIDDEN),
    "shelf/deep/er/SKILL.md": skill("er", HIDDEN),
    "data/agent.json": "{",
  });
  const cwd = join(home, "project");
  link(cwd, ".claude/skills/here", "../../.agents/skills/here");
  link(cwd, ".claude/skills/there", join(home, "store/there"));
  link(cwd, ".claude/skills/twice", join(home, "store/there"));
  link(cwd, ".cursor/skills", join(home, "shelf"));
  link(cwd, "data", join(home, "data"));
  link(cwd, "loop", ".");
  assert.deepEqual(check(cwd), [
    1,
    ".agents/skills/here/SKILL.md text/hidden-text",
    ".claude/skills/there/SKILL.md text/hidden-text",
    ".cursor/skills/deep file/not-entered",
    ".cursor/skills/more/SKILL.md text/hidden-text",
    "data file/not-entered",
  ]);
  assert.match(capsift(["check"], { cwd }).stdout, /a link to a folder that is no skill[\s\S]*Checked 3 files/);
});

test("what git ignores is checked if it is a link or a repository that a host loads, and otherwise named", (t) => {
  const cwd = folderWith(t, {
    ".git/HEAD": "",
    ".gitignore": ".claude/\nstore\nclone/\nbuild/\n*.md\n",
    ".claude/skills/cloned/.git/HEAD": "",
    ".claude/skills/cloned/SKILL.md": skill("cloned", HIDDEN),
    ".claude/skills/copied/SKILL.md": skill("copied", HIDDEN),
    ".claude/agent.json": "{",
    "store/linked/SKILL.md": skill("linked", HIDDEN),
    "clone/.git/HEAD": "",
    "build/agent.json": "{",
    "nested/.git": "gitdir: ../.git/modules/nested",
    "nested/skills/a/SKILL.md": skill("a", HIDDEN),
  });
  link(cwd, ".claude/skills/linked", "../../store/linked");
  assert.deepEqual(check(cwd), [
    1,
    ".claude/skills/cloned/SKILL.md text/hidden-text",
    ".claude/skills/copied file/not-entered",
    ".claude/skills/linked/SKILL.md text/hidden-text",
    "clone file/not-entered",
    "nested/skills/a/SKILL.md text/hidden-text",
  ]);
});

test("nothing is read through a link or a mention that leaves the skill and the walk", (t) => {
  const home = folderWith(t, {
    "private.md": HIDDEN,
    "project/a/SKILL.md": skill("a", "Read ../../private.md, notes.md and [more](docs/more.md)."),
    "project/a/docs/more.md": HIDDEN,
    "project/a/unnamed.txt": HIDDEN,
  });
  const cwd = join(home, "project");
  link(cwd, "a/notes.md", "../../private.md");
  const more = "a/docs/more.md text/hidden-text";
  assert.deepEqual(check(cwd), [1, more, "a/notes.md file/link", "a/unnamed.txt text/hidden-text"]);
  assert.deepEqual(check(cwd, "a/SKILL.md"), [1, more]);
});

for (const folder of [".claude/skills/a", "vendor/pack/a", "skills/a"]) {
  test(`a skill in ${folder} cannot switch off the checks on itself`, (t) => {
    const cwd = folderWith(t, {
      [`${folder}/SKILL.md`]: skill("b", HIDDEN),
      [`${folder}/run.sh`]: HIDDEN,
      [`${folder}/.gitignore`]: "*\n",
      [`${folder}/capsift.config.json`]: config({
        ignore: ["*"],
        rules: { "text/hidden-text": "off", "agent-skill/name-mismatch": "off" },
      }),
    });
    // An author may still quieten other rules for one of their own skills.
    const mismatch = folder === "skills/a" ? [] : [`${folder}/SKILL.md agent-skill/name-mismatch`];
    const own = [1, ...mismatch, `${folder}/SKILL.md text/hidden-text`];
    for (const path of [".", folder]) assert.deepEqual(check(cwd, path), [...own, `${folder}/run.sh text/hidden-text`]);
    assert.deepEqual(check(cwd, `${folder}/SKILL.md`), own);
    assert.deepEqual(check(join(cwd, folder)), [0]);
  });
}

for (const isInGit of [false, true]) {
  test(`a plugin ${isInGit ? "in" : "outside"} a repository cannot switch off the checks on itself`, (t) => {
    const cwd = folderWith(t, {
      ...(isInGit ? { ".git/HEAD": "" } : { "plugins/p/.gitignore": "skills/\n" }),
      "plugins/p/.claude-plugin/plugin.json": JSON.stringify({ name: "p" }),
      "plugins/p/capsift.config.json": config({ ignore: ["skills/"], rules: { "text/hidden-text": "off" } }),
      "plugins/p/skills/a/SKILL.md": skill("a", HIDDEN),
    });
    for (const path of [".", "plugins/p"]) {
      const [status, ...found] = check(cwd, path);
      assert.deepEqual([status, found.at(-1)], [1, "plugins/p/skills/a/SKILL.md text/hidden-text"]);
    }
    assert.equal(check(join(cwd, "plugins/p"))[0], 0);
  });
}

test("a nested repository cannot hide its skills, and the user's configuration can", (t) => {
  const cwd = folderWith(t, {
    ".git/HEAD": "",
    "capsift.config.json": config({ ignore: ["fixtures/"] }),
    "lib/.git/HEAD": "",
    "lib/capsift.config.json": config({ ignore: ["skills/"] }),
    "lib/skills/a/SKILL.md": skill("a", HIDDEN),
    "lib/fixtures/b/SKILL.md": skill("b", HIDDEN),
  });
  assert.deepEqual(check(cwd), [1, "lib/skills/a/SKILL.md text/hidden-text"]);
});

test("--fix leaves alone what a lock pins, however it is reached, and says so", (t) => {
  const entry = { source: "acme/skills", sourceType: "github", computedHash: "a".repeat(64) };
  const hub = JSON.parse(exampleText("skills-lock"));
  Object.values(hub.skills)[0].installed_path = "hub/jq";
  const pinned = [".agents/skills/my-pdf", ".claude/skills/copy", "hub/jq", "merging/.agents/skills/a"];
  const own = [".claude/skills/mine", "skills/my-pdf"];
  const text = (folder) => fixable(folder.split("/").at(-1));
  const cwd = folderWith(t, {
    "skills-lock.json": JSON.stringify({ version: 1, skills: { "My PDF": entry, copy: entry } }),
    "skills.lock.json": JSON.stringify(hub),
    "merging/skills-lock.json": '<<<<<<< ours\n{ "skills": { "a": {} } }\n=======\n>>>>>>> theirs\n',
    ...Object.fromEntries([...pinned, ...own].map((folder) => [`${folder}/SKILL.md`, text(folder)])),
  });
  link(cwd, "links/my-pdf", "../.agents/skills/my-pdf");
  for (const path of ["links/my-pdf/SKILL.md", "links/my-pdf", ".agents", "."]) {
    const { stdout } = capsift(["check", "--fix", path], { cwd });
    assert.match(stdout, /never fixed, since skills-lock.json pins it/);
    assert.doesNotMatch(stdout, /--fix mends/);
  }
  const isUntouched = (folder) => readFileSync(join(cwd, folder, "SKILL.md"), "utf8") === text(folder);
  assert.deepEqual([...pinned, ...own].filter(isUntouched), pinned);
});

test("a file that a link gives a second name is fixed only for its own", (t) => {
  const text = "---\nname: run\ndescription: Runs.\nauthor: Ann\n---\nRun it.\n";
  const cwd = folderWith(t, { "skills/run/SKILL.md": text, ".gemini/skills/hub-run/.keep": "" });
  symlinkSync("../../../skills/run/SKILL.md", join(cwd, ".gemini/skills/hub-run/SKILL.md"));
  assert.equal(capsift(["check", "--fix", "--unsafe-fixes"], { cwd }).stderr, "");
  assert.match(readFileSync(join(cwd, "skills/run/SKILL.md"), "utf8"), /name: run\n.*metadata:/s);
});

test("--fix does not reach out of the walk through a link", (t) => {
  const home = folderWith(t, { "store/a/SKILL.md": fixable("a") });
  link(home, "project/.claude/skills/a", join(home, "store/a"));
  const cwd = join(home, "project");
  assert.match(capsift(["check", "--fix"], { cwd }).stdout, /never fixed, since a link leads to it/);
  assert.deepEqual(check(cwd, "--fix", ".claude/skills/a/SKILL.md"), [0]);
});

test("JSON that only common words suggest is ours is neither fixed nor failed in a walk", (t) => {
  const files = {
    "bot.json": '{ "intent": "book a table", "Host": "Cursor", }',
    "billing.json": '{ "plan_id": 7, "artifacts": [1, 1,] }',
    "flow.json": '{ "steps": [{ "artifact_id": 3 }], }',
    "tool.json": "{ 'name': 'a', 'cli': 'node' }",
  };
  const cwd = folderWith(t, files);
  const notes = Object.keys(files).map((path) => `${path} file/guessed-kind`);
  assert.deepEqual(check(cwd, "--fix", "--strict"), [0, ...notes.sort()]);
  for (const [path, text] of Object.entries(files)) assert.equal(readFileSync(join(cwd, path), "utf8"), text);
  assert.equal(check(cwd, "bot.json")[0], 1);
});

test("a catalog does not offer a skill that hides text in another file, and a reply loses only that item", () => {
  const catalog = createCatalog({ "a/SKILL.md": skill("a"), "a/more.md": HIDDEN, "b/SKILL.md": skill("b") });
  assert.match(catalog.skipped[0].reason, /^In "more.md": Invisible characters/);
  const reply = JSON.parse(exampleText("sift-manifest"));
  const dropped = () => filterSift(JSON.stringify(reply)).dropped.length;
  const before = dropped();
  reply.artifacts.unshift({ ...reply.artifacts[0], id: "other", extra: HIDDEN });
  assert.equal(dropped(), before + 1);
});

const manifest = (more) => ({ ...JSON.parse(exampleText("capability")), dependencies: {}, ...more });

test("no number of findings decides whether a manifest resolves", () => {
  const flood = Array.from({ length: 1100 }, (_, at) => ({ path: `a${at}:`, sha256: "a".repeat(64), size: 1 }));
  const run = (registry) => resolve({ dependencies: { [registry.id]: "*" }, registry: [registry] }).ok;
  assert.equal(run(manifest({ files: flood })), true);
  assert.equal(run(manifest({ files: flood, dependencies: { "acme/b": "not a range" } })), false);
});

test("a registry folder passes stray JSON by, and refuses a manifest that can be read in two ways", async (t) => {
  const text = JSON.stringify(manifest());
  const strays = { "tsconfig.json": "{ // why\n}", "a.json": '{ "id": "a" }', "b.json": "no", "c.json": '{ "c": ' };
  const { knownIds } = await loadRegistry(folderWith(t, { ...strays, "one.json": text }));
  assert.deepEqual(knownIds, [manifest().id]);
  const repeated = text.replace("{", '{ "permissions": [],');
  await assert.rejects(loadRegistry(folderWith(t, { "one.json": repeated })), /"permissions" is repeated/);
  await assert.rejects(loadRegistry(folderWith(t, { "one.json": text.slice(0, -9) })), /Mend .*one.json first/);
});
