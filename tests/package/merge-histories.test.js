// Seeded histories through real git. HISTORIES=10 runs ten times as many.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { mergeConflictedLock, mergeLocks } from "capsift";
import { GIT_ENV, pinOf, projectOf, skill, takeSide } from "./locks.js";
import { capsift, folderWith, seeded } from "./support.js";

const SCALE = Number(process.env.HISTORIES ?? 1);
const NAMES = [..."abcdefghij"];
const entriesOf = (text) => JSON.parse(text).skills;

/** An entry for each name, minor version and serial number. No two serial numbers give equal entries. */
const SHAPES = {
  hub: {
    version: "1.0",
    key: (name) => `hub:${name}`,
    entry: (name, minor, serial) =>
      skill(name, `1.${minor}.0`, { commit: String(serial).padStart(40, "c"), installed_at: time(serial) }),
  },
  project: {
    version: 1,
    key: (name) => name,
    entry: (name, _, serial) => ({
      source: name < "f" ? "acme/skills" : `acme/${name}`,
      sourceType: "github",
      computedHash: String(serial).padStart(64, "c"),
    }),
  },
  user: {
    version: 3,
    key: (name) => name,
    entry: (name, _, serial) => ({
      source: "acme/skills",
      sourceType: "github",
      sourceUrl: "https://github.com/acme/skills.git",
      skillPath: `skills/${name}/SKILL.md`,
      skillFolderHash: String(serial).padStart(40, "c"),
      installedAt: time(name.charCodeAt(0)),
      updatedAt: time(serial),
    }),
  },
};
const time = (serial) => new Date(Date.UTC(2026, 0, 1, 0, serial)).toISOString();
const textOf = ({ version }, skills) => `${JSON.stringify({ version, skills }, null, 2)}\n`;

/** Adds, removes, upgrades, downgrades or installs again. The user's lock keeps the order of installing. */
function editor(shape, { below, pick }) {
  let serial = 1000;
  return (before) => {
    const name = pick(NAMES);
    const { [shape.key(name)]: old, ...others } = before;
    const fresh = shape.entry(name, below(9), ++serial);
    const again = { ...old, ...(old?.installed_at && { installed_at: time(serial) }) };
    const entry = old ? pick([undefined, undefined, fresh, fresh, again]) : fresh;
    const after = Object.entries(entry ? { ...before, [shape.key(name)]: entry } : others);
    return Object.fromEntries(shape === SHAPES.user ? after : after.sort());
  };
}

for (const [style, flags, leastSettled] of [
  ["merge", [], 0],
  ["diff3", ["--diff3"], 0.7],
  ["zdiff3", ["--zdiff3"], 0.5],
]) {
  test(`from markers in the style ${style}, what is settled is what the three files give`, (t) => {
    const cwd = folderWith(t);
    const counts = { marked: 0, settleable: 0, settled: 0, mixed: 0 };
    for (const shape of Object.values(SHAPES)) {
      const random = seeded(7);
      const edit = editor(shape, random);
      const edited = (from, times) => Array.from({ length: times }).reduce(edit, from);
      for (let round = 0; round < 300 * SCALE; round++) {
        const start = edited({}, 12);
        const [base, ours, theirs] = [0, 1 + random.below(3), 1 + random.below(3)].map((times) =>
          textOf(shape, edited(start, times)),
        );
        for (const [name, text] of Object.entries({ base, ours, theirs })) writeFileSync(join(cwd, name), text);
        const git = spawnSync("git", ["merge-file", "-p", ...flags, "ours", "base", "theirs"], { cwd, env: GIT_ENV });
        if (git.status === 0) continue;
        const marked = git.stdout.toString();
        const [exact, result] = [mergeLocks({ base, ours, theirs }), mergeConflictedLock(marked)];
        counts.marked += 1;
        counts.settleable += exact.ok;
        counts.settled += result.ok;
        for (const side of ["ours", "theirs"]) {
          const choices = Object.fromEntries(NAMES.map((name) => [shape.key(name), side]));
          const { valid, text } = mergeConflictedLock(marked, { choices });
          for (const [key, entry] of Object.entries(valid ? entriesOf(text) : {})) {
            // Which of two times of installation is kept does not matter.
            const timeless = (entry) => ({ ...entry, installed_at: "", installedAt: "", updatedAt: "" });
            const isReal = [ours, theirs].some((file) =>
              isDeepStrictEqual(timeless(entriesOf(file)[key]), timeless(entry)),
            );
            assert.ok(isReal, `Taking ${side} gives a ${key} that no branch had:\n${marked}`);
          }
        }
        if (!result.ok || (exact.ok && isDeepStrictEqual(entriesOf(result.text), entriesOf(exact.text)))) continue;
        // The only excuse is an entry that git has changed outside the markers, so that they misstate a file.
        const files = Object.entries(style === "merge" ? { ours, theirs } : { base, ours, theirs });
        const differ = (a, b, key) => !isDeepStrictEqual(entriesOf(a)[key], entriesOf(b)[key]);
        const isMisstated = (key) =>
          files.some(([name, text]) => differ(text, withCommas(takeSide(marked, name)), key));
        const wrong = exact.ok
          ? NAMES.map(shape.key).filter((key) => differ(result.text, exact.text, key))
          : exact.conflicts.map(({ key }) => key);
        assert.ok(wrong.some(isMisstated), marked);
        counts.mixed += 1;
      }
    }
    t.diagnostic(JSON.stringify(counts));
    assert.ok(counts.marked > 200 && counts.mixed < counts.marked / 100, JSON.stringify(counts));
    assert.ok(counts.settled >= leastSettled * counts.settleable, JSON.stringify(counts));
  });
}

test("from git's markers in any style, no choice gives a skill from git that no branch had", (t) => {
  const [cwd, { below, pick }] = [folderWith(t), seeded(3)];
  const edit = (pins) => {
    const name = pick(NAMES.slice(0, 4));
    const { [name]: old, ...others } = pins;
    return old && below(3) === 0
      ? others
      : { ...pins, [name]: pinOf(name, below(4), { ref: pick([undefined, "v2"]) }) };
  };
  const counts = { marked: 0, settled: 0 };
  for (let round = 0; round < 150 * SCALE; round++) {
    const start = Array.from({ length: below(4) }).reduce(edit, {});
    const projects = [start, edit(start), edit(edit(start))].map((pins) => projectOf(pins));
    for (const file of Object.keys(projects[0])) {
      const [base, ours, theirs] = projects.map((project) => project[file]);
      for (const [name, text] of Object.entries({ base, ours, theirs })) writeFileSync(join(cwd, name), text);
      for (const flags of [[], ["--diff3"], ["--zdiff3"]]) {
        const git = spawnSync("git", ["merge-file", "-p", ...flags, "ours", "base", "theirs"], { cwd, env: GIT_ENV });
        if (git.status === 0) continue;
        counts.marked += 1;
        for (const strategy of ["ours", "theirs"]) {
          const { valid, text } = mergeConflictedLock(git.stdout, { strategy });
          counts.settled += valid;
          for (const [name, entry] of Object.entries((valid && entriesOf(text)) || {})) {
            const isReal = [ours, theirs].some((side) => isDeepStrictEqual(entriesOf(side)?.[name], entry));
            assert.ok(isReal, `Taking ${strategy} gives a ${name} that no branch had:\n${git.stdout}`);
          }
        }
      }
    }
  }
  t.diagnostic(JSON.stringify(counts));
  assert.ok(counts.settled > counts.marked / 4, JSON.stringify(counts));
});

const withCommas = (text) => text.replace(/,(\s*})/g, "$1").replace(/(["}])(\n\s*")/g, "$1,$2");

/**
 * What the edits imply, worked out with no merge bases. A branch is the set of the edits that it has seen, and an edit
 * overrules those of its key that it had seen. The latest edits that both branches have seen are what each started from.
 */
function implied(key, ours, theirs) {
  const latest = (seen) => {
    const edits = [...seen].filter((edit) => edit.key === key);
    const values = edits.filter((edit) => !edits.some((other) => other.seen.has(edit))).map(({ value }) => value);
    return values.length > 0 ? values : [undefined];
  };
  const [[own], [other]] = [latest(ours), latest(theirs)];
  const outcomes = latest([...ours].filter((edit) => theirs.has(edit))).map((start) => byTable(key, start, own, other));
  return outcomes.every((outcome) => isDeepStrictEqual(outcome, outcomes[0])) ? outcomes[0] : CONFLICT;
}

const CONFLICT = Symbol("conflict");

/** Other tests hold the merge of three files to its table. */
function byTable(key, ...values) {
  const [base, ours, theirs] = values.map((value) => textOf(SHAPES.hub, value ? { [key]: value } : {}));
  const { ok, text } = mergeLocks({ base, ours, theirs });
  return ok ? entriesOf(text)[key] : CONFLICT;
}

for (let seed = 1; seed <= 3 * SCALE; seed++) {
  test(`merges of merges, rebases and cherry-picks give what the edits imply, or stop (seed ${seed})`, (t) => {
    const [cwd, random] = [folderWith(t), seeded(seed * 7919)];
    const [path, keys] = [join(cwd, "skills.lock.json"), NAMES.map(SHAPES.hub.key)];
    const git = (...args) => spawnSync("git", args, { cwd, env: GIT_ENV, encoding: "utf8" });
    const revision = (name) => git("rev-parse", name).stdout.trim();
    const edit = editor(SHAPES.hub, {
      ...random,
      pick: (items) => random.pick(items === NAMES ? NAMES.slice(0, 4) : items),
    });
    let steps = 0;

    /** Commits these entries. Each key in which they differ from a parent is an edit. */
    const record = (entries, parents) => {
      writeFileSync(path, textOf(SHAPES.hub, entries));
      git("add", ".");
      assert.equal(git("commit", "--allow-empty", "-m", `Step ${steps++}`).status, 0);
      const seen = new Set(parents.flatMap((parent) => [...parent.seen]));
      const isEdit = (key) => {
        const values = [...seen].filter((edit) => edit.key === key);
        const latest = values.filter((edit) => !values.some((other) => other.seen.has(edit)));
        return latest.length === 0
          ? key in entries
          : latest.some(({ value }) => !isDeepStrictEqual(value, entries[key]));
      };
      const edits = keys.filter(isEdit).map((key) => ({ key, value: entries[key], seen }));
      return { id: revision("HEAD"), entries, parents, seen: new Set([...seen, ...edits]) };
    };
    /** What git has left, with any conflicts settled at random. */
    const outcome = (status, expected) => {
      const text = readFileSync(path, "utf8");
      const sides = ["ours", "theirs"].map((side) => entriesOf(takeSide(text, side)));
      for (const key of keys) {
        const isMarked = !isDeepStrictEqual(sides[0][key], sides[1][key]);
        assert.ok(!isMarked || status !== 0);
        if (!isMarked)
          assert.deepEqual(sides[0][key], expected(key), `${key} in\n${git("log", "--graph", "--all", "-p").stdout}`);
        else if (expected(key) !== CONFLICT) counts.needlessStops += 1;
      }
      const settled = keys.map((key) => [key, random.pick(sides)[key]]);
      return Object.fromEntries(settled.filter(([, entry]) => entry));
    };

    git("init");
    assert.equal(capsift(["lock", "setup"], { cwd, env: GIT_ENV }).status, 0);
    const counts = { crissCrosses: 0, needlessStops: 0 };
    const root = record(edit(edit(edit({}))), []);
    const tips = [root, root, root];
    // Each branch merges what the others had at the start of the round, as people who pull at once do.
    for (let round = 0; round < 14; round++) {
      const before = [...tips];
      for (const [at, tip] of before.entries()) {
        const other = before[(at + 1 + random.below(2)) % 3];
        const action = round % 2 === 0 ? "edit" : random.pick(["merge", "merge", "merge", "cherry-pick", "rebase"]);
        const [picked, onto] = action === "rebase" ? [tip, other] : [other, tip];
        git("checkout", "--detach", onto.id);
        if (action === "edit") {
          tips[at] = record(edit(edit(tip.entries)), [tip]);
        } else if (action === "merge") {
          counts.crissCrosses += git("merge-base", "--all", tip.id, other.id).stdout.trim().includes("\n");
          const { status } = git("merge", "--no-commit", "--no-ff", other.id);
          const entries = outcome(status, (key) => implied(key, tip.seen, other.seen));
          tips[at] = record(entries, [tip, other]);
        } else {
          const [parent] = picked.parents;
          const replay = action === "rebase" ? ["--onto", onto.id, parent.id, picked.id] : ["--no-commit", picked.id];
          const { status } = git(action, ...replay);
          const entries = outcome(status, (key) =>
            byTable(key, parent.entries[key], onto.entries[key], picked.entries[key]),
          );
          git(action, "--quit");
          git("reset", "--hard", onto.id);
          tips[at] = record(entries, [onto]);
        }
      }
    }
    t.diagnostic(JSON.stringify(counts));
    assert.ok(counts.crissCrosses > 0 && counts.needlessStops <= counts.crissCrosses, JSON.stringify(counts));
  });
}
