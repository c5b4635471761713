import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pinOf, projectOf } from "../package/locks.js";
import { capsift, exampleText, folderWith, NEEDS_SHARED, SHARED } from "../package/support.js";
import {
  asProblem,
  choose,
  copyBy,
  download,
  drop,
  editor,
  expectAccessible,
  expectText,
  expectVerdict,
  paste,
  press,
  problemsOn,
  settled,
  share,
  testsOf,
  unpack,
} from "./playground/page.js";

const merge = testsOf("merge");
const LOCK = "skills.lock.json";
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const take = (page, side) => page.getByRole("button", { name: `Take ${side}` }).click();

/** A skills.lock.json with these versions, each skill in the folder of its slug. */
function lockOf(versions) {
  const entry = ([key, version]) => {
    const [hub_id, slug] = key.split(":");
    const commit = version.replaceAll(".", "").padEnd(7, "a");
    return [
      key,
      { hub_id, slug, version, commit, installed_path: `skills/${slug}`, installed_at: "2026-03-01T09:30:00Z" },
    ];
  };
  return json({ version: "1.0", skills: Object.fromEntries(Object.entries(versions).map(entry)) });
}

function pinsOf(versions, dependencies = {}) {
  const lock = JSON.parse(exampleText("capability-lock"));
  const pin = ([id, version]) => [
    id,
    { ...lock.capabilities["acme/fonts"], version, dependencies: dependencies[id] ?? {} },
  ];
  return json({ ...lock, capabilities: Object.fromEntries(Object.entries(versions).map(pin)) });
}

const sidesOf = (...versions) =>
  Object.fromEntries(["base", "ours", "theirs"].map((side, at) => [side, lockOf(versions[at])]));
const DOWNGRADE = sidesOf({ "acme:a": "2.0.0" }, { "acme:a": "1.0.0" }, { "acme:a": "3.0.0" });
const REMOVED = sidesOf({ "acme:a": "2.0.0" }, {}, { "acme:a": "2.1.0" });
const ONE_FOLDER = sidesOf({}, { "acme:pdf": "1.0.0" }, { "beta:pdf": "2.0.0" });
const PINS = {
  base: pinsOf({ "acme/fonts": "1.0.0" }),
  ours: pinsOf({ "acme/fonts": "2.0.0" }),
  theirs: pinsOf({ "acme/fonts": "1.0.0", "acme/ocr": "1.0.0" }, { "acme/ocr": { "acme/fonts": "^1.0.0" } }),
};

async function pasteSides(page, { base, ours, theirs }) {
  await paste(page, "Base", base);
  await paste(page, "Ours", ours);
  await paste(page, "Theirs", theirs);
}

/** Holds the verdict, the problems and the text to the command's on `{ base, ours, theirs }` or `{ marked }`. */
async function expectAsCommand(page, t, files, ...flags) {
  const cwd = folderWith(t, files);
  const { stdout, status } = capsift(["lock", "merge", ...Object.keys(files), "--format", "json", ...flags], { cwd });
  await settled(page);
  assert.equal((await page.locator(".verdict").getAttribute("data-tone")) === "error", status !== 0);
  assert.deepEqual(await problemsOn(page), JSON.parse(stdout).diagnostics.map(asProblem).sort());
  const name = (await page.getByRole("button", { name: /^Download / }).textContent()).slice("Download ".length);
  const text = await download(page, name);
  // The command leaves a file that git has spliced as it is, and the page shows where.
  const isSpliced = JSON.parse(stdout).conflicts.some(({ reason }) => reason === "mixed-by-git");
  assert.equal(readFileSync(join(cwd, files.marked ? "marked" : "ours"), "utf8"), isSpliced ? files.marked : text);
  assert.equal(name.endsWith(".json"), status === 0, `${name} must be a lock only if it is finished`);
}

merge("says why, takes a side, and gives the result", async (page) => {
  await expectVerdict(page, "1 conflict to settle", "error");
  await expectText(page, ".row", "took 1.6.0 from theirs");
  assert.match(await download(page, `${LOCK}.with-markers.txt`), /^<{7}/m);

  for (const [side, commit] of [
    ["theirs", "c90d5e3"],
    ["ours", "8b41f6a"],
  ]) {
    await take(page, side);
    await expectVerdict(page, "Merged", "success");
    const { skills } = JSON.parse(await copyBy(page, () => press(page, `Copy ${LOCK}`)));
    assert.deepEqual(Object.keys(skills), ["acme:edit-prose", "acme:pdf", "acme:release-notes"]);
    assert.equal(skills["acme:release-notes"].commit, commit);
  }
  await expectAccessible(page);
  await choose(page, "Strategy", "Ask about versions");
  await expectText(page, ".conflict", "acme:edit-prose");
  await choose(page, "Strategy", "Conflicts go to ours");
  await page.locator(".conflict [aria-pressed=true]").click();
  await expectVerdict(page, "1 conflict settled by the strategy");
});

merge("one skill at two commits is a conflict, with the source and the uses of each", async (page, t) => {
  await choose(page, "Example", "One skill at two commits");
  await expectVerdict(page, "1 conflict to settle", "error");
  await expectText(page, ".conflict p", /skill:pdf.*8b41f6a.*c90d5e3/);
  await expectText(page, ".conflict button", /theirs.*c90d5e3.*github:acme\/skills.*also uses process:spawn curl/s);
  await expectAccessible(page);
  await take(page, "theirs");
  await expectVerdict(page, "Merged", "success");
  const { skills } = JSON.parse(await download(page, "capabilities.lock.json"));
  assert.deepEqual([Object.keys(skills), skills.pdf.commit.slice(0, 7)], [["docx", "pdf", "slides"], "c90d5e3"]);

  const [base, ours, theirs] = [{ pdf: pinOf("pdf", 0) }, {}, { pdf: pinOf("pdf", 1) }].map(
    (pins) => projectOf(pins)["capabilities.lock.json"],
  );
  await pasteSides(page, { base, ours, theirs });
  await expectText(page, ".conflict button", "Leaves the skill out");
  await take(page, "theirs");
  await expectText(page, ".problem", 'capabilities.json must ask for the skill "pdf"');
  await expectAsCommand(page, t, { base, ours, theirs }, "--theirs", "skill:pdf");
});

merge("a pick holds for its own conflict and no other", async (page, t) => {
  await pasteSides(page, DOWNGRADE);
  await expectAsCommand(page, t, DOWNGRADE);
  await take(page, "ours");
  await expectAsCommand(page, t, DOWNGRADE, "--ours", "acme:a");

  // An edit elsewhere keeps the pick, and an edit of the entry asks again.
  await editor(page, "Theirs").press("ControlOrMeta+End");
  await page.keyboard.press("Enter");
  await expectVerdict(page, "Merged", "success");
  await editor(page, "Theirs").locator(".cm-line", { hasText: "3.0.0" }).click();
  for (const key of ["End", "ArrowLeft", "ArrowLeft", "Backspace", "1"]) await page.keyboard.press(key);
  await expectVerdict(page, "1 conflict to settle");
  await take(page, "ours");
  await expectVerdict(page, "Merged");

  await pasteSides(page, REMOVED);
  await expectVerdict(page, "1 conflict to settle", "error");
  await expectAsCommand(page, t, REMOVED);
});

merge("pins that do not fit are not merged, and markers alone are never green", async (page, t) => {
  await pasteSides(page, PINS);
  await expectVerdict(page, "pins do not fit", "error");
  await expectAsCommand(page, t, PINS);

  await choose(page, "Example", "Git’s markers");
  await expectVerdict(page, "Merged, with 1 warning", "warning");
  await expectText(page, ".problem", "only git's markers");
  await expectAsCommand(page, t, { marked: unpack(await share(page)).marked });
});

merge("two skills that want one folder are one question", async (page, t) => {
  await pasteSides(page, ONE_FOLDER);
  await expectVerdict(page, "1 conflict to settle");
  await expectText(
    page,
    ".conflict",
    /acme:pdf and beta:pdf.*only one can stay|beta:pdf and acme:pdf.*only one can stay/,
  );
  assert.equal(await page.locator(".conflict").count(), 1);
  await take(page, "theirs");
  await expectAsCommand(page, t, ONE_FOLDER, "--theirs", "acme:pdf", "--theirs", "beta:pdf");
  assert.deepEqual(Object.keys(JSON.parse(await download(page, LOCK)).skills), ["beta:pdf"]);
});

merge("the example's other sides go with the first text of one's own, and a link has no hidden side", async (page) => {
  await paste(page, "Ours", REMOVED.theirs);
  await expectVerdict(page, /Nothing to merge yet.*Theirs/, "info");
  assert.equal(await page.locator(".problem, .cm-lintPoint").count(), 0);
  await paste(page, "Theirs", REMOVED.theirs);
  await expectVerdict(page, "Merged");
  const { base, marked } = unpack(await share(page));
  assert.deepEqual([base, marked], ["", ""]);

  await press(page, "One with markers");
  assert.doesNotMatch(JSON.stringify(unpack(await share(page))), /acme:a\b/);
});

merge("a result keeps its format's name and our line ends, and what cannot be read is refused", async (page, t) => {
  const entry = {
    source: "acme/skills",
    sourceType: "github",
    sourceUrl: "https://example.com/acme/skills.git",
    skillFolderHash: "a".repeat(40),
  };
  const usersOf = (name) => json({ version: 3, skills: { [name]: entry } }).replaceAll("\n", "\r\n");
  const sides = { base: "", ours: usersOf("pdf"), theirs: usersOf("lint") };
  await pasteSides(page, sides);
  await expectAsCommand(page, t, sides);
  assert.doesNotMatch(await download(page, ".skill-lock.json"), /[^\r]\n/);
  await expectText(page, ".toast", "rename the download to .skill-lock.json");
  await expectVerdict(page, "with no base");

  const lock = exampleText("vercel-lock");
  const folder = folderWith(t, { "ours.json": lock, "wide.json": Buffer.from(`\uFEFF${lock}`, "utf16le") });
  await paste(page, "Theirs", lock);
  await drop(page, page.getByRole("region", { name: "Ours" }), join(folder, "ours.json"));
  await expectVerdict(page, "Merged");
  assert.deepEqual(JSON.parse(await download(page, "skills-lock.json")), JSON.parse(lock));
  await drop(page, page.getByRole("region", { name: "Ours" }), join(folder, "wide.json"));
  await expectText(page, ".toast", /wide\.json.*UTF-16/);
  await expectVerdict(page, "Merged");

  await paste(page, "Theirs", lock.slice(0, 60));
  await expectVerdict(page, "Nothing was merged", "error");
  await expectText(page, ".problem", /theirs \d+:\d+/);
});

merge(
  "each of the shared cases comes out as on the command line",
  async (page, t) => {
    const folder = join(SHARED, "cases/merge");
    const cases = readdirSync(folder).filter((name) => !name.includes("."));
    assert.ok(cases.length > 0);
    const read = (name, file) => readFileSync(join(folder, name, file), "utf8");
    for (const name of cases) {
      const sides = Object.fromEntries(["base", "ours", "theirs"].map((side) => [side, read(name, `${side}.json`)]));
      await pasteSides(page, sides);
      await expectAsCommand(page, t, sides);
      // The next case must not be settled by this.
      if (await page.locator(".conflict").count())
        await page.getByRole("button", { name: "Take ours" }).first().click();
    }
    await press(page, "One with markers");
    for (const name of cases) {
      await paste(page, "Conflicted lock", read(name, "marked.txt"));
      await expectAsCommand(page, t, { marked: read(name, "marked.txt") });
    }
  },
  NEEDS_SHARED,
);

merge("a lock without markers is not said to be merged", async (page) => {
  await press(page, "One with markers");
  await paste(page, "Conflicted lock", lockOf({ "acme:pdf": "1.0.0" }));
  await expectVerdict(page, "has no markers, and is left as it is", "warning");
});

merge(
  "a pick comes before the strategy, as on the command line, and no tick contradicts the result",
  async (page, t) => {
    const sides = sidesOf({ "acme:a": "2.0.0", "acme:b": "2.0.0" }, {}, { "acme:a": "2.1.0", "acme:b": "2.1.0" });
    await pasteSides(page, sides);
    await expectVerdict(page, "2 conflicts to settle");
    await page.getByRole("button", { name: "Take theirs" }).first().click();
    for (const strategy of ["ours", "theirs"]) {
      await choose(page, "Strategy", `Conflicts go to ${strategy}`);
      await expectText(page, ".conflict .badge", `${strategy}, by the strategy`);
      await expectAsCommand(page, t, sides, "--theirs", "acme:a", "--strategy", strategy);
      assert.equal(await page.locator(".conflict [aria-pressed=true]").count(), 1);
    }
  },
);

merge("takes a capabilities.json, shows its name, and has its conflict in view", async (page, t) => {
  const marked =
    '{\n  "dependencies": {\n<<<<<<< ours\n    "acme/a": "^2.0.0"\n=======\n    "acme/a": "^3.0.0"\n>>>>>>> theirs\n  }\n}\n';
  await page.setViewportSize({ width: 1280, height: 800 });
  await press(page, "One with markers");
  await drop(
    page,
    editor(page, "Conflicted lock"),
    join(folderWith(t, { "capabilities.json": marked }), "capabilities.json"),
  );
  await expectText(page, ".caption", "capabilities.json");
  await expectVerdict(page, "1 conflict to settle");
  const [card, panel] = await Promise.all(
    [".conflict button", ".reply"].map((part) => page.locator(part).first().boundingBox()),
  );
  assert.ok(card.y + card.height <= panel.y + panel.height);
  await take(page, "theirs");
  assert.deepEqual(JSON.parse(await download(page, "capabilities.json")), { dependencies: { "acme/a": "^3.0.0" } });
});

merge("a pick that a later one overrules loses its tick, and can be made again", async (page, t) => {
  const sides = sidesOf({ "acme:pdf": "1.0.0" }, { "beta:pdf": "1.0.0" }, { "acme:pdf": "2.0.0" });
  const card = (at) => page.locator(".conflict").nth(at);
  const takeAt = (at, side) =>
    card(at)
      .getByRole("button", { name: `Take ${side}` })
      .click();
  const ticks = () =>
    page.locator(".conflict button").evaluateAll((all) => all.map((one) => one.ariaPressed === "true"));
  await pasteSides(page, sides);
  await expectVerdict(page, "1 conflict to settle");
  await takeAt(0, "theirs");
  await takeAt(1, "ours");
  await expectText(page, ".conflict .badge", "ours, by a later pick");
  await expectAsCommand(page, t, sides, "--ours", "acme:pdf");
  assert.deepEqual(await ticks(), [false, false, true, false]);

  await takeAt(0, "theirs");
  await expectVerdict(page, "1 conflict to settle");
  assert.deepEqual(await ticks(), [false, true, false, false]);
  await choose(page, "Strategy", "Conflicts go to theirs");
  await expectVerdict(page, "1 conflict settled by the strategy");
  await expectAsCommand(page, t, sides, "--theirs", "acme:pdf", "--strategy", "theirs");
});

merge("the verdict stays in view when its panel is scrolled", async (page) => {
  const top = async () => (await page.locator(".verdict").boundingBox()).y;
  const before = await top();
  const scrolled = await page.locator(".reply").evaluate((panel) => {
    panel.scrollTo(0, panel.scrollHeight);
    return panel.scrollTop;
  });
  assert.ok(scrolled > 0);
  assert.equal(await top(), before);
});
