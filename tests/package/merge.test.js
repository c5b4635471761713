// Merging through the package. Its table and its laws are tested in tests/engine/merge.rs.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findOutdated, fix, mergeConflictedLock, mergeLocks, resolve, validate } from "capsift";
import { lockOf, skill } from "./locks.js";
import { codes, exampleText, NEEDS_SHARED, SHARED } from "./support.js";

const entriesOf = (text) => JSON.parse(text).skills;
const merge = (base, ours, theirs, options) =>
  mergeLocks({ base: lockOf(base), ours: lockOf(ours), theirs: lockOf(theirs), ...options });

test("choices come before the strategy, and touch only conflicts", () => {
  const side = (commit) => ["a", "b"].map((slug) => skill(slug, "2.0.0", { commit: commit.repeat(40) }));
  const choices = { "hub:a": "theirs", "hub:c": "ours" };
  const { text } = merge([], side("1"), [...side("2"), skill("c", "1.0.0")], { strategy: "ours", choices });
  assert.deepEqual(Object.values(entriesOf(text)), [side("2")[0], side("1")[1], skill("c", "1.0.0")]);
});

test("the layout is ours, and unknown fields keep their spelling", () => {
  const theirs = lockOf([skill("b", "1.0.0")]).replace("{", '{ "stamp": 12345678901234567890, "__proto__": 1.0,');
  for (const indent of ["\t", 4, 0]) {
    for (const [start, lineEnd, end] of [
      ["", "\n", ""],
      ["\uFEFF", "\r\n", "\r\n"],
    ]) {
      const laidOut = (text) => start + JSON.stringify(JSON.parse(text), null, indent).replaceAll("\n", lineEnd) + end;
      const ours = laidOut(lockOf([skill("c", "1.0.0"), skill("a", "1.0.0")]));
      const all = lockOf(["a", "b", "c"].map((slug) => skill(slug, "1.0.0")));
      assert.equal(mergeLocks({ ours, theirs: lockOf([skill("b", "1.0.0")]) }).text, laidOut(all));
      assert.match(mergeLocks({ ours, theirs }).text, /"stamp": ?12345678901234567890,\s*"__proto__": ?1\.0/);
    }
  }
});

test("what cannot be read as a lock is never taken for an empty one", () => {
  const good = lockOf([skill("a", "1.0.0")]);
  const repeated = (version) => good.replace('"hub:a"', `"hub:a": ${JSON.stringify(skill("a", version))}, "hub:a"`);
  const cases = [
    [good.slice(0, -20), "json/syntax"],
    ["[]", "merge/not-a-lock"],
    ['{ "version": "1.0", "skills": [] }', "merge/not-a-lock"],
    [good.replace('"1.0"', '"2.0"'), "merge/unknown-version"],
    [exampleText("vercel-lock"), "merge/mixed-formats"],
    [repeated("2.0.0"), "json/duplicate-key"],
    [Buffer.from(`\uFEFF${good}`, "utf16le"), "file/encoding"],
  ];
  for (const [bad, code] of cases) {
    for (const side of ["base", "ours", "theirs"]) {
      const result = mergeLocks({ base: good, ours: good, theirs: good, [side]: bad });
      assert.deepEqual([result.ok, result.text, codes(result)], [false, null, [code]]);
    }
  }
  assert.equal(mergeLocks({ base: good, ours: good, theirs: "" }).text, null);
  const exact = mergeLocks({ ours: repeated("1.0.0"), theirs: good });
  assert.deepEqual([exact.text, codes(exact)], [good, ["json/duplicate-key"]]);
  assert.equal(mergeLocks({ base: "\uFEFF\r\n", ours: good, theirs: good }).text, good);
});

test("entries with no version conflict when both sides change them", () => {
  const base = exampleText("vercel-lock");
  const [ours, theirs] = ["1", "2"].map((digit) => base.replace(/\w{64}/, digit.repeat(64)));
  assert.deepEqual(
    mergeLocks({ base, ours, theirs }).conflicts.map(({ key, reason }) => [key, reason]),
    [["edit-prose", "both-changed"]],
  );
  assert.equal(mergeLocks({ base, ours: base, theirs }).text, theirs);
});

test("pins that no longer fit are reported, and resolving mends them", () => {
  const { dependencies: _, ...body } = JSON.parse(exampleText("capability"));
  const manifest = (id, version, dependencies = {}) => ({ ...body, id, version, dependencies });
  const registry = [
    manifest("acme/lib", "1.0.0"),
    manifest("acme/lib", "2.0.0"),
    manifest("acme/app", "1.0.0", { "acme/lib": "^1.0.0" }),
  ];
  const locked = (dependencies, lock) => resolve({ dependencies, registry, lock }).lock;
  const base = locked({ "acme/lib": "1.0.0" });
  const result = mergeLocks({ base, ours: locked({ "acme/lib": "2.0.0" }), theirs: locked({ "acme/app": "*" }, base) });
  assert.deepEqual(codes(result), ["capability-lock/unmet-dependency"]);
  assert.match(result.diagnostics[0].help, /capsift resolve/);
  assert.deepEqual(codes(validate(locked({ "acme/app": "*" }, result.text))), []);
});

test("a marked lock gets one diagnostic, with a fix that is not applied unasked", () => {
  const [ours, theirs] = ["a", "b"].map((slug) => `    "hub:${slug}": ${JSON.stringify(skill(slug, "1.0.0"))}`);
  const marked = `{\n  "version": "1.0",\n  "skills": {\n<<<<<<< HEAD\n${ours}\n||||||| base\n=======\n${theirs}\n>>>>>>> b\n  }\n}\n`;
  const { diagnostics } = validate(marked, { path: "skills.lock.json" });
  assert.deepEqual(codes({ diagnostics }), ["json/conflict-markers"]);
  assert.equal(diagnostics[0].fix.safe, false);
  assert.equal(diagnostics[0].fix.edits[0].newText, lockOf([skill("a", "1.0.0"), skill("b", "1.0.0")]));
  assert.equal(fix(marked, { path: "skills.lock.json" }).applied, 0);
  assert.deepEqual(codes(mergeConflictedLock(marked)), ["merge/from-markers"]);
  assert.deepEqual(codes(mergeConflictedLock(marked.replace("=======\n", ""))), ["merge/broken-markers"]);
  const disputed = marked.replace("hub:b", "hub:a");
  assert.equal(validate(disputed, { path: "skills.lock.json" }).diagnostics[0].fix, undefined);
});

test("a conflict has the value of each side, and null for none", () => {
  const [base, theirs] = [skill("a", "1.0.0"), skill("a", "2.0.0")];
  const [conflict] = merge([base], [], [theirs]).conflicts;
  assert.deepEqual([conflict.base, conflict.ours, conflict.theirs], [base, null, theirs]);
});

test("a conflict names the fields that differ", () => {
  const [base, ours] = [skill("a", "1.0.0"), skill("a", "1.0.0", { commit: "1".repeat(40), pinned: true })];
  const [conflict] = merge([base], [ours], [skill("a", "1.0.0", { commit: "2".repeat(40) })]).conflicts;
  assert.deepEqual(conflict.fields, ["commit", "pinned"]);
  assert.match(conflict.detail, /they differ in "commit" and "pinned"$/);
  assert.deepEqual(merge([base], [], [ours]).conflicts[0].fields, ["commit", "pinned"]);
});

test("no strategy and no choice takes an entry that git has mixed with another", () => {
  const marked = lockOf([skill("a", "1.0.0")]).replace(
    /.*"slug".*\n/,
    (line) => `<<<<<<< HEAD\n${line.replace('"a"', '"b"')}=======\n${line}>>>>>>> other\n`,
  );
  const first = mergeConflictedLock(marked, { strategy: "ours" });
  const second = mergeConflictedLock(first.text, { strategy: "ours" });
  assert.deepEqual([first.conflicts[0].reason, second.conflicts[0].reason], ["mixed-by-git", "mixed-by-git"]);
  assert.equal(mergeConflictedLock(first.text, { choices: { "hub:a": "theirs" } }).ok, false);
});

test("no choice makes a success of what git has spliced, or of two skills in one folder", NEEDS_SHARED, () => {
  const outcomes = (path) => {
    const marked = readFileSync(join(SHARED, "cases", path), "utf8");
    const keys = mergeConflictedLock(marked).conflicts.map(({ key }) => key);
    const taking = (side) =>
      mergeConflictedLock(marked, { choices: Object.fromEntries(keys.map((key) => [key, side])) });
    return [mergeConflictedLock(marked), taking("ours"), taking("theirs")].map(({ valid }) => valid);
  };
  for (const path of ["markers/spliced-entry.txt", "markers/swapped-hash.txt", "merge/one-folder/marked.txt"])
    assert.deepEqual(outcomes(path), [false, false, false], path);
  assert.deepEqual(outcomes("markers/one-folder-twice.txt"), [false, false, true]);
});

test("two upgrades that strict has marked are settled by a later merge", () => {
  const { text } = merge([skill("a", "1.0.0")], [skill("a", "1.1.0")], [skill("a", "1.2.0")], { strategy: "strict" });
  assert.equal(mergeConflictedLock(text).text, lockOf([skill("a", "1.2.0")]));
});

test("real conflicts are settled as their three files would, or not at all", NEEDS_SHARED, () => {
  for (const name of readdirSync(join(SHARED, "cases/merge")).filter((name) => !name.includes("."))) {
    const read = (file) => readFileSync(join(SHARED, "cases/merge", name, file));
    const exact = mergeLocks({ base: read("base.json"), ours: read("ours.json"), theirs: read("theirs.json") });
    const { ok, text } = mergeConflictedLock(read("marked.txt"));
    assert.ok(!ok || text === exact.text || !read("marked.txt").includes("<<<<<<<"), name);
  }
});

function corpus(name) {
  const folder = join(SHARED, "corpus", name);
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".json"));
  return files.map((file) => readFileSync(join(folder, file), "utf8"));
}

test("real locks keep every field, and those of other tools are refused", NEEDS_SHARED, () => {
  let merged = 0;
  for (const text of corpus("other-locks")) {
    const lock = JSON.parse(text);
    if (validate(text).kind !== "vercel-lock") {
      assert.equal(mergeLocks({ ours: text, theirs: text }).text, null);
      continue;
    }
    const half = (parity) => {
      const skills = Object.fromEntries(Object.entries(lock.skills).filter((_, at) => at % 2 === parity));
      return JSON.stringify({ ...lock, skills }, null, 2);
    };
    assert.deepEqual(JSON.parse(mergeLocks({ ours: half(0), theirs: half(1) }).text), lock);
    merged += 1;
  }
  assert.ok(merged > 0);
});

test("outdated tells a newer version from another one, and counts re-pins", () => {
  const commit = "c".repeat(40);
  const offers = [
    { slug: "same", version: "1.7.0", commit: commit.slice(0, 7) },
    { slug: "unversioned", commit },
    { slug: "other-slug", name: "by-name", version: "1.7.0", commit },
    { slug: "repinned", version: "1.7.0", commit: "d".repeat(40) },
    { slug: "newer", version: "1.10", commit },
    { slug: "lower", version: "1.6.0", commit },
  ];
  const lock = lockOf([
    ...["same", "by-name", "repinned", "newer", "lower", "withdrawn"].map((slug) => skill(slug, "1.7.0")),
    skill("unversioned", "0.1.0"),
    skill("same", "1.0.0", { hub_id: "other" }),
  ]);
  for (const layout of [{ skills: offers }, { type: "skills", entries: offers }]) {
    const index = JSON.stringify(layout);
    const { current, repinned, unusedHubs, skills } = findOutdated(lock, { hub: index, spare: index });
    assert.deepEqual([current, repinned, unusedHubs], [3, 1, ["spare"]]);
    assert.deepEqual(
      skills.map(({ key, status }) => `${key} ${status}`),
      ["hub:lower different", "hub:newer newer", "hub:withdrawn gone", "other:same not-checked"],
    );
  }
});

test("outdated lists what is newer or gone in real hubs, and counts re-pins", NEEDS_SHARED, () => {
  const indexes = corpus("hub-index").filter((text) => JSON.parse(text).skills?.length >= 3);
  assert.ok(indexes.length > 0);
  for (const index of indexes) {
    const [same, repinned, old] = JSON.parse(index).skills;
    const entries = [
      skill(same.slug, same.version ?? "0.1.0", { commit: same.commit }),
      skill(repinned.slug, repinned.version ?? "0.1.0"),
      skill(old.slug, "0.0.1"),
      skill("zz-withdrawn", "1.0.0"),
      skill("zz", "1.0.0", { hub_id: "other" }),
    ];
    const result = findOutdated(lockOf(entries), { hub: index });
    assert.deepEqual(
      [result.current, result.repinned, result.skills.map(({ status }) => status)],
      [1, 1, ["newer", "gone", "not-checked"]],
    );
  }
});
