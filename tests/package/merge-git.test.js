import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { resolve } from "capsift";
import { GIT_ENV as env, lockOf, pinOf, projectOf, skill, takeSide } from "./locks.js";
import { CLI, capsift, exampleText, folderWith } from "./support.js";

const [a, b, c, d] = ["a", "b", "c", "d"].map((slug) => skill(slug, "1.0.0"));
const at = (entry, version, digit) => ({ ...entry, version, commit: digit.repeat(40) });

/** A repository on `main`, which has `ours`, beside a branch `other` that has `theirs`. Each is a text, or several by path. */
function diverged(t, [base, ours, theirs], { path = "skills.lock.json", hasDriver = true, config = {} } = {}) {
  const cwd = folderWith(t);
  const git = (...args) => spawnSync("git", args, { cwd, env, encoding: "utf8" });
  const write = (text) => writeFileSync(join(cwd, path), text);
  const commit = (text) => {
    const files = typeof text === "string" || Buffer.isBuffer(text) ? { [path]: text } : (text ?? {});
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
    git("add", ".");
    assert.equal(git("commit", "--allow-empty", "-m", "Change the lock").status, 0);
  };
  const cli = (...args) => capsift(["lock", ...args], { cwd, env });
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  git("init", "-b", "main");
  for (const setting of Object.entries(config)) git("config", ...setting);
  if (hasDriver) assert.equal(cli("setup").status, 0);
  commit(base);
  git("switch", "-c", "other");
  commit(theirs);
  git("switch", "main");
  commit(ours);
  return { cwd, git, cli, commit, write, read: () => readFileSync(join(cwd, path), "utf8") };
}

const BOTH_INSTALL = [[a], [a, b], [a, c]].map(lockOf);

function skillsLock(digits) {
  const entry = (name, digit) => ({
    source: "acme/skills",
    sourceType: "github",
    skillPath: `skills/${name}/SKILL.md`,
    computedHash: digit.repeat(64),
  });
  const skills = Object.fromEntries(Object.entries(digits).map(([name, digit]) => [name, entry(name, digit)]));
  return `${JSON.stringify({ version: 1, skills }, null, 2)}\n`;
}

/** One side upgrades a skill, and the other puts another in its place. Git gives the new key to both. */
const SPLICED = [{ jira: "1" }, { jira: "2" }, { convex: "3" }].map(skillsLock);

test("with no history, no choice settles a spliced entry, and the file stays as it is", (t) => {
  const { git, read } = diverged(t, SPLICED, { hasDriver: false, path: "skills-lock.json" });
  git("merge", "other");
  const cwd = folderWith(t, { "skills-lock.json": read() });
  for (const flags of [[], ["--ours", "convex"], ["--theirs", "convex"], ["--strategy", "ours"]]) {
    const { status, stdout } = capsift(["lock", "merge", ...flags], { cwd, env });
    assert.deepEqual([status, readFileSync(join(cwd, "skills-lock.json"), "utf8")], [1, read()]);
    assert.doesNotMatch(stdout, /Merged/);
  }
});

test("a result that check refuses is no success, unless the configuration allows it", (t) => {
  const cwd = folderWith(t, { base: lockOf([a]), ours: lockOf([a, b]), theirs: lockOf([a, skill("c", "1.7")]) });
  for (const args of [["base", "ours", "theirs"], ["ours"]]) {
    const { status, stdout } = capsift(["lock", "merge", ...args], { cwd, env });
    assert.equal(status, 1);
    assert.match(stdout, /error\[schema\/malformed\].*is not a valid lock/s);
    assert.doesNotMatch(stdout, /Merged/);
  }
  writeFileSync(join(cwd, "capsift.config.json"), '{ "rules": { "schema/malformed": "warning" } }');
  assert.equal(capsift(["lock", "merge", "base", "ours", "theirs"], { cwd, env }).status, 0);
});

test("the driver prints nothing among the output of git merge-tree", (t) => {
  const { git } = diverged(t, BOTH_INSTALL);
  assert.match(git("merge-tree", "--write-tree", "main", "other").stdout, /^[0-9a-f]{40}\n$/);
});

test("without the driver, capabilities.json is settled too, or named", (t) => {
  const needs = (dependencies) => `${JSON.stringify({ dependencies }, null, 2)}\n`;
  for (const [theirs, args, status] of [
    [{ "a/c": "*" }, [], 0],
    [{ "a/c": "*" }, ["capabilities.lock.json"], 0],
    [{ "a/b": "^2.0.0" }, [], 1],
  ]) {
    const sides = [{}, { "a/b": "^1.0.0" }, theirs].map(needs);
    const { cwd, git, cli, read } = diverged(t, sides, { hasDriver: false, path: "capabilities.json" });
    writeFileSync(join(cwd, "capabilities.lock.json"), '{ "lockVersion": 1, "capabilities": {} }');
    assert.equal(git("merge", "other").status, 1);
    const result = cli("merge", ...args);
    assert.equal(result.status, status);
    if (status !== 0) assert.match(result.stdout, /a\/b: CONFLICT.*capabilities\.json has 1 conflict/s);
    if (status !== 0) assert.equal(cli("merge", "--theirs", "a/b").status, 0);
    assert.equal(read(), needs({ "a/b": "^1.0.0", ...theirs }));
  }
});

for (const operation of ["merge", "rebase", "cherry-pick"]) {
  test(`git ${operation} goes through with the driver`, (t) => {
    const { git, read } = diverged(t, BOTH_INSTALL, { path: "it's a $folder/skills.lock.json" });
    const { status, stderr } = git(operation, "other");
    assert.deepEqual([status, read()], [0, lockOf([a, b, c])]);
    if (operation === "merge") assert.match(stderr, /hub:c: added by theirs, at 1\.0\.0/);
  });

  test(`git ${operation} stops without the driver, and the index repairs it`, (t) => {
    const { git, cli, read } = diverged(t, BOTH_INSTALL, { hasDriver: false, path: "sub/skills.lock.json" });
    assert.equal(git(operation, "other").status, 1);
    const marked = read();
    const { status, stdout } = cli("merge");
    assert.deepEqual([status, read()], [0, lockOf([a, b, c])]);
    assert.doesNotMatch(stdout, /warning/);
    assert.equal(git("show", /git show (\w+)/.exec(stdout)[1]).stdout, marked);
  });

  test(`markers that git ${operation} left are settled from history, once added and once committed`, (t) => {
    for (const isCommitted of [false, true]) {
      const { cwd, git, cli, read } = diverged(t, SPLICED, { hasDriver: false, path: "sub/skills-lock.json" });
      assert.equal(git(operation, "other").status, 1);
      git("add", ".");
      if (isCommitted) {
        assert.equal(git(operation, "--continue").status, 0);
        // A clone does not have what the index remembers.
        rmSync(join(cwd, ".git/index"));
        git("reset");
      }
      const { status, stdout } = cli("merge");
      assert.equal(status, 1);
      assert.match(stdout, /jira: CONFLICT: .*removed it/);
      assert.equal(cli("merge", "--strategy", operation === "rebase" ? "theirs" : "ours").status, 0);
      assert.equal(read(), skillsLock({ convex: "3", jira: "2" }));
    }
  });

  test(`git ${operation} keeps both sides when the driver cannot start`, (t) => {
    const { git, read } = diverged(t, BOTH_INSTALL);
    git("config", "merge.capsift.driver", git("config", "merge.capsift.driver").stdout.replace(CLI, "gone.cjs"));
    assert.equal(git(operation, "other").status, 1);
    assert.deepEqual(["ours", "theirs"].map((side) => takeSide(read(), side)).sort(), BOTH_INSTALL.slice(1));
  });
}

for (const style of ["merge", "diff3", "zdiff3"]) {
  for (const lineEnd of ["\n", "\r\n"]) {
    test(`committed markers in the style ${style}, with ${JSON.stringify(lineEnd)}`, (t) => {
      const laidOut = (entries) => lockOf(entries).replaceAll("\n", lineEnd);
      const sides = [[a], [at(a, "1.1.0", "1"), b], [at(a, "1.2.0", "2"), c]].map(laidOut);
      const { git, cli, commit, read } = diverged(t, sides, {
        hasDriver: false,
        config: { "merge.conflictStyle": style },
      });
      assert.equal(git("merge", "other").status, 1);
      commit();
      const alone = folderWith(t, { "skills.lock.json": read() });
      const { status, stdout } = capsift(["lock", "merge"], { cwd: alone, env });
      assert.match(stdout, /warning\[merge\/from-markers\][\s\S]*BASE OURS THEIRS/);
      assert.equal(status, style === "merge" ? 1 : 0);
      assert.match(
        cli("merge", "skills.lock.json").stdout,
        /Merged skills\.lock\.json from the files in git's history/,
      );
      assert.equal(read(), laidOut([at(a, "1.2.0", "2"), b, c]));
      assert.match(cli("merge").stdout, /No lock is conflicted/);
    });
  }
}

test("an unstable order and no final newline change nothing", (t) => {
  const sides = [
    [b, a],
    [c, a, b],
    [d, b],
  ].map((entries) => lockOf(entries).trimEnd());
  const { git, read } = diverged(t, sides);
  assert.deepEqual([git("merge", "other").status, read()], [0, lockOf([b, c, d]).trimEnd()]);
});

test("both branches add the file, under each name of the other format", (t) => {
  const ours = exampleText("vercel-lock");
  for (const path of ["skills-lock.json", ".skill-lock.json"]) {
    const { git, read } = diverged(t, [undefined, ours, ours.replaceAll("edit-prose", "a")], { path });
    assert.equal(git("merge", "other").status, 0);
    assert.deepEqual(Object.keys(JSON.parse(read()).skills), ["a", "edit-prose"]);
  }
});

test("a criss-cross merge whose ancestors conflict", (t) => {
  const [one, two] = [at(a, "2.0.0", "1"), at(a, "2.0.0", "2")];
  const { git, commit, read } = diverged(t, [[a], [one], [two]].map(lockOf));
  assert.equal(git("merge", "other").status, 1);
  commit(lockOf([two, b]));
  git("switch", "other");
  assert.equal(git("merge", "main^1").status, 1);
  commit(lockOf([two, c]));
  assert.equal(git("merge-base", "--all", "main", "other").stdout.trim().split("\n").length, 2);
  assert.deepEqual([git("merge", "main").status, read()], [0, lockOf([two, b, c])]);
});

/** Each branch has merged the other's first commit. `main` has then removed the skill that it had added. */
function crissCrossed(t) {
  const repository = diverged(t, BOTH_INSTALL);
  const { git, commit } = repository;
  git("merge", "other");
  commit(lockOf([a, c]));
  git("switch", "other");
  git("merge", "main~2");
  commit(lockOf([a, b, c, d]));
  return repository;
}

test("a removal after a criss-cross stays", (t) => {
  const { git, read } = crissCrossed(t);
  assert.deepEqual([git("merge", "main").status, read()], [0, lockOf([a, c, d])]);
});

test("a clone with the setting that gave a wrong base stops, until it is set up again", (t) => {
  const { git, cli, read } = crissCrossed(t);
  git("config", "merge.capsift.recursive", "binary");
  const { status, stderr } = git("merge", "main");
  assert.equal(status, 1);
  assert.match(stderr, /Run "capsift lock setup" again/);
  git("merge", "--abort");
  cli("setup");
  assert.deepEqual([git("merge", "main").status, read()], [0, lockOf([a, c, d])]);
});

for (const hasDriver of [true, false]) {
  test(`a lock that is settled by hand is left alone, ${hasDriver ? "with" : "without"} the driver`, (t) => {
    const ours = lockOf([at(a, "2.0.0", "1"), b]);
    const { git, cli, read, write } = diverged(t, [lockOf([a]), ours, lockOf([c])], { hasDriver });
    assert.equal(git("merge", "other").status, 1);
    for (const [settled, status] of [
      [lockOf([b, d]), 0],
      [ours, 0],
      [ours.replace("},", "}"), 2],
    ]) {
      write(settled);
      assert.deepEqual([cli("merge").status, read()], [status, settled]);
    }
    git("checkout", "--merge", "skills.lock.json");
    assert.deepEqual([cli("merge", "--strategy", "ours").status, read()], [0, lockOf([at(a, "2.0.0", "1"), b, c])]);
  });
}

test("an edit beside git's markers stays", (t) => {
  const config = { "merge.conflictStyle": "diff3" };
  const { git, cli, read, write } = diverged(t, BOTH_INSTALL, { hasDriver: false, config });
  git("merge", "other");
  write(read().replace("1.0.0", "3.0.0"));
  assert.deepEqual([cli("merge").status, read()], [0, lockOf([{ ...a, version: "3.0.0" }, b, c])]);
});

test("our side, which git has left unmarked, is no settlement", (t) => {
  const { git, cli, read } = diverged(t, BOTH_INSTALL);
  git("config", "merge.capsift.driver", "false");
  assert.equal(git("merge", "other").status, 1);
  assert.deepEqual([cli("merge").status, read()], [0, lockOf([a, b, c])]);
});

test("a true conflict is marked alone, at git's marker size, and a flag settles it", (t) => {
  const sides = [
    [a, b],
    [at(a, "2.0.0", "1"), b, c],
    [b, d],
  ].map(lockOf);
  const { cwd, git, cli, read } = diverged(t, sides);
  writeFileSync(join(cwd, ".git/info/attributes"), "*.json conflict-marker-size=9\n");
  const { status, stderr } = git("merge", "other");
  assert.equal(status, 1);
  assert.match(stderr, /hub:a: CONFLICT: ours changed it, and theirs removed it\nskills\.lock\.json has 1 conflict/);
  assert.equal(read().match(/^<{9} /gm).length, 1);
  assert.equal(takeSide(read(), "theirs"), lockOf([b, c, d]));
  assert.deepEqual([cli("merge", "--ours", "hub:a").status, read()], [0, lockOf([at(a, "2.0.0", "1"), b, c, d])]);
});

test("a side that cannot be read is merged as text, with the cause", (t) => {
  const sides = [...BOTH_INSTALL.slice(0, 2), BOTH_INSTALL[2].replace('"1.0"', '"9.0"')];
  const { git, cli, read } = diverged(t, sides);
  const { status, stderr } = git("merge", "other");
  assert.equal(status, 1);
  assert.match(stderr, /merge\/unknown-version/);
  const marked = read();
  assert.match(marked, /hub:b[\s\S]*hub:c/);
  assert.deepEqual([cli("merge").status, read()], [2, marked]);
});

test("setting up twice changes nothing, and keeps other attributes", (t) => {
  const { cwd, cli } = diverged(t, BOTH_INSTALL, { hasDriver: false });
  writeFileSync(join(cwd, ".gitattributes"), "*.png binary\r\n*.sh text");
  const state = () => [".gitattributes", ".git/config"].map((name) => readFileSync(join(cwd, name), "utf8"));
  assert.match(cli("setup").stdout, /each teammate runs/);
  const first = state();
  cli("setup");
  assert.deepEqual(state(), first);
  assert.match(first[0], /^\*\.png binary\r\n\*\.sh text\r\nskills\.lock\.json merge=capsift\r\n/);
  assert.match(first[1], /recursive = capsift-ancestors/);
});

test("outdated reads an index, and says which hub it lacks", (t) => {
  const lock = JSON.parse(exampleText("skills-lock"));
  lock.skills["acme:edit-prose"].version = "0.9.0";
  lock.skills["hub:a"] = a;
  const cwd = folderWith(t, { "skills.lock.json": JSON.stringify(lock), "index.json": exampleText("hub-index") });
  const { status, stdout } = capsift(["lock", "outdated", "--hub", "acme=index.json"], { cwd });
  assert.equal(status, 1);
  assert.match(stdout, /Newer in the hub:\n {2}acme:edit-prose {2}0\.9\.0 → /);
  assert.match(stdout, /Not checked:\n {2}hub: 1 skill; add --hub hub=/);
  assert.equal(capsift(["lock", "outdated", "--hub", "acme=skills.lock.json"], { cwd }).status, 2);
});

const TWO_CONFLICTS = ["0", "1", "2"].map((digit) => lockOf([at(a, "1.0.0", digit), at(b, "1.0.0", digit)]));

test("conflicts can be settled one at a time, and edits made meanwhile stay", (t) => {
  const { git, cli, read, write } = diverged(t, TWO_CONFLICTS);
  assert.equal(git("merge", "other").status, 1);
  assert.equal(cli("merge", "--theirs", "hub:a").status, 1);
  write(read().replace("2".repeat(40), "3".repeat(40)));
  const { status, stdout } = cli("merge", "--ours", "hub:b");
  const settled = lockOf([at(a, "1.0.0", "3"), at(b, "1.0.0", "1")]);
  assert.deepEqual([status, read()], [0, settled]);
  assert.doesNotMatch(stdout, /warning/);
  assert.deepEqual([cli("merge").status, read()], [0, settled]);
});

test("a choice that names no conflict changes nothing", (t) => {
  const { git, cli, read } = diverged(t, TWO_CONFLICTS);
  git("merge", "other");
  const marked = read();
  const { status, stderr } = cli("merge", "--ours", "a", "--strategy", "theirs");
  assert.deepEqual([status, read()], [2, marked]);
  assert.match(stderr, /"a" is not in conflict.*hub:a, hub:b/);
});

test("a side that git takes for binary is kept too", (t) => {
  const wide = Buffer.from(`\uFEFF${BOTH_INSTALL[2]}`, "utf16le");
  const { git, cwd } = diverged(t, [...BOTH_INSTALL.slice(0, 2), wide]);
  assert.equal(git("merge", "other").status, 1);
  const left = readFileSync(join(cwd, "skills.lock.json"));
  assert.deepEqual([left.indexOf("<<<<<<< "), left.includes(BOTH_INSTALL[1]), left.includes(wide)], [0, true, true]);
});

test("neither an unreadable base nor a broken configuration stops a repair", (t) => {
  const { git, cli, read, cwd } = diverged(t, [`${BOTH_INSTALL[0]}=======\n`, ...BOTH_INSTALL.slice(1)]);
  assert.equal(git("merge", "other").status, 1);
  writeFileSync(join(cwd, "capsift.config.json"), "{");
  assert.deepEqual([cli("merge").status, read()], [0, lockOf([a, b, c])]);
});

test("setup says so if a later rule overrides it", (t) => {
  const { cli, cwd } = diverged(t, BOTH_INSTALL);
  writeFileSync(join(cwd, ".gitattributes"), "*.json merge=union\n", { flag: "a" });
  assert.match(cli("setup").stderr, /Another rule sets "merge" for skills\.lock\.json/);
});

const [REQUIREMENTS, LOCK] = Object.keys(projectOf());
const projectIn = (cwd) =>
  Object.fromEntries([REQUIREMENTS, LOCK].map((name) => [name, readFileSync(join(cwd, name), "utf8")]));
const pdfAt = (commit, source) => ({ pdf: pinOf("pdf", commit, source) });
const docx = pinOf("docx", 1);

for (const hasDriver of [true, false]) {
  const how = `${hasDriver ? "with" : "without"} the driver`;

  test(`branches that add, upgrade or remove different skills merge, ${how}`, (t) => {
    const firsts = [projectOf(pdfAt(1), ["pi"]), projectOf({ docx }, ["codex"])];
    const both = projectOf({ docx, ...pdfAt(1) }, ["codex", "pi"]);
    for (const [base, ours, theirs, merged] of [
      [projectOf(), ...firsts, both],
      [undefined, ...firsts, both],
      [undefined, projectOf(), firsts[0], firsts[0]],
      [pdfAt(0), pdfAt(1), { docx, ...pdfAt(0) }, { docx, ...pdfAt(1) }].map((pins) => projectOf(pins)),
      [pdfAt(0), {}, { docx, ...pdfAt(0) }, { docx }].map((pins) => projectOf(pins)),
      [{ docx, ...pdfAt(0) }, { docx }, pdfAt(0), {}].map((pins) => projectOf(pins)),
    ]) {
      const { cwd, git, cli } = diverged(t, [base, ours, theirs], { hasDriver });
      const { status, stderr } = git("merge", "other");
      assert.equal(hasDriver ? status : cli("merge").status, 0, stderr);
      assert.deepEqual(projectIn(cwd), merged);
      assert.equal(resolve({ dependencies: {}, registry: [], lock: merged[LOCK] }).lock, merged[LOCK]);
    }
  });

  test(`a skill that both branches changed is a conflict, and both files follow the choice, ${how}`, (t) => {
    for (const [base, ours, theirs, words] of [
      [pdfAt(0), pdfAt(1), pdfAt(2), 'ours has 1111111 of "github:acme/skills", and theirs 2222222'],
      [pdfAt(0), pdfAt(1), {}, 'ours changed it to 1111111 of "github:acme/skills", and theirs removed it'],
      [pdfAt(0), pdfAt(1), pdfAt(2, { ref: "v2" }), 'theirs 2222222 of "github:acme/skills" at "v2"'],
      [undefined, pdfAt(1), pdfAt(1, { git: "github:beta/skills" }), 'theirs 1111111 of "github:beta/skills"'],
    ]) {
      for (const [side, chosen] of Object.entries({ ours, theirs })) {
        const sides = [base, ours, theirs].map((pins) => projectOf(pins));
        const { cwd, git, cli } = diverged(t, sides, { hasDriver });
        const merge = git("merge", "other");
        assert.equal(merge.status, 1);
        const said = hasDriver ? merge.stderr : cli("merge").stdout;
        assert.ok(said.includes("skill:pdf: CONFLICT: ") && said.includes(words), said);
        const { status, stdout } = cli("merge", ...(side === "ours" ? [LOCK] : []), `--${side}`, "skill:pdf");
        assert.deepEqual([status, projectIn(cwd)], [0, projectOf(chosen)]);
        assert.doesNotMatch(stdout, /warning/);
        const wasTheirs = base !== undefined && sides[2][REQUIREMENTS] !== sides[0][REQUIREMENTS];
        assert.equal(/Changed capabilities\.json .*"git add" it too/.test(stdout), wasTheirs && side === "ours");
      }
    }
  });
}

test("the fields of a skill in capabilities.json are not merged by lines", (t) => {
  const sources = [{ ref: "v1" }, { ref: "v1", git: "github:beta/skills" }, { ref: "v2" }];
  const sides = sources.map((source) => projectOf(pdfAt(0, source))[REQUIREMENTS]);
  const { git, read } = diverged(t, sides, { path: REQUIREMENTS });
  assert.equal(git("merge", "other").status, 1);
  assert.deepEqual([takeSide(read(), "ours"), takeSide(read(), "theirs")], sides.slice(1));
});

test("the driver of an older setup leaves markers that can be settled", (t) => {
  const sides = [undefined, "v1", "v2"].map((ref) => projectOf(pdfAt(0, { ref })));
  const { cwd, git, cli } = diverged(t, sides);
  const driver = `'${process.execPath}' '${CLI}' lock merge %O %A %B --path=${REQUIREMENTS} || git merge-file %A %O %B`;
  git("config", "merge.capsift-requirements.driver", driver);
  assert.equal(git("merge", "other").status, 1);
  assert.equal(projectIn(cwd)[REQUIREMENTS].match(/^<{7}/gm).length, 1);
  assert.deepEqual([cli("merge", "--strategy", "theirs").status, projectIn(cwd)], [0, sides[2]]);
});

test("a lock that is settled by hand against capabilities.json is named", (t) => {
  const sides = [pdfAt(0), pdfAt(1), {}].map((pins) => projectOf(pins));
  const { git, cli, read, write } = diverged(t, sides, { path: LOCK });
  git("merge", "other");
  write(takeSide(read(), "ours"));
  assert.match(cli("merge").stdout, /skill-not-as-asked.*"pdf".*capabilities\.json asks for none/s);
});

for (const style of ["merge", "diff3", "zdiff3"]) {
  test(`markers alone, in the style ${style}, never give a skill the files of two commits`, (t) => {
    const sides = [0, 1, 2].map((commit) => projectOf(pdfAt(commit)));
    const { git, read } = diverged(t, sides, {
      path: LOCK,
      hasDriver: false,
      config: { "merge.conflictStyle": style },
    });
    git("merge", "other");
    const cwd = folderWith(t, { [LOCK]: read() });
    const { status, stdout } = capsift(["lock", "merge", "--strategy", "ours"], { cwd, env });
    assert.deepEqual([status, readFileSync(join(cwd, LOCK), "utf8")], [1, read()]);
    assert.match(stdout, /skill:pdf: CONFLICT: git merged a part of it by lines/);
  });
}
