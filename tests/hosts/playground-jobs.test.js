import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { exampleText, folderWith, ROOT } from "../package/support.js";
import {
  choose,
  clipboard,
  download,
  drop,
  editor,
  expectAccessible,
  expectText,
  expectVerdict,
  paste,
  press,
  withPlayground,
} from "./playground/page.js";
import { NEEDS_CHROMIUM } from "./support.js";

const inView = (view, name, use) =>
  test(`${view}: ${name}`, NEEDS_CHROMIUM, (t) => withPlayground(t, `#${view}`, (page) => use(page, t)));
const asOnWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

inView("resolve", "draws the graph, follows the host, keeps a lock and explains a conflict", async (page) => {
  await expectText(page, ".node", "acme/ocr1.3.0");
  assert.equal(await page.locator(".edge").count(), 3);
  await expectText(page, ".row", "gpu Runs the model.");
  const expected = readFileSync(join(ROOT, "examples/resolve/success/capabilities.lock.json"), "utf8");
  assert.equal(await download(page, "capabilities.lock.json"), expected);

  await paste(page, "Host", asOnWindows('{\n"platform": "win32-x64"\n}'));
  await expectText(page, ".node", "acme/ocr1.2.0");
  await press(page, "Keep these versions");
  await paste(page, "Host", "");
  await expectVerdict(page, "Resolved 3");
  await expectText(page, ".node", "acme/ocr1.2.0");

  await choose(page, "Example", "A conflict");
  await expectText(page, ".explanation", "Only one version of acme/fonts can be installed");
  await expectAccessible(page);
});

inView("resolve", "names what is wrong with an input, and lists what is too much to draw", async (page) => {
  await paste(page, "Registry", '[{ "id": ');
  await expectText(page, ".problem", /The file ends.*registry 1:/);
  await paste(page, "Requirements", '{ "dependencies": { "acme/p0": "^^" } }');

  const manifest = (n) => ({
    adcap: "1.0",
    id: `acme/p${n}`,
    version: "1.0.0",
    name: "Link",
    summary: "One link of a chain.",
    license: "MIT",
    publisher: { id: "acme" },
    dependencies: n < 99 ? { [`acme/p${n + 1}`]: "^1.0.0" } : {},
  });
  await paste(page, "Registry", JSON.stringify(Array.from({ length: 100 }, (_, n) => manifest(n))));
  await expectVerdict(page, "is not a version range");
  await paste(page, "Requirements", JSON.stringify(manifest(0)));
  await expectText(page, "h3", "too many to draw 99");
});

inView("merge", "says why, takes a side, and gives the result", async (page) => {
  await expectVerdict(page, "1 conflict to settle");
  await expectText(page, ".row", "took 1.6.0 from theirs");
  assert.match(await download(page, "skills.lock.json"), /^<{7}/m);

  for (const [side, commit] of [
    ["theirs", "c90d5e3"],
    ["ours", "8b41f6a"],
  ]) {
    await page.getByRole("button", { name: `Take ${side}` }).click();
    await expectVerdict(page, "Merged");
    await press(page, "Copy skills.lock.json");
    await expectText(page, ".toast", "Copied");
    const { skills } = JSON.parse(await clipboard(page));
    assert.deepEqual(Object.keys(skills), ["acme:edit-prose", "acme:pdf", "acme:release-notes"]);
    assert.equal(skills["acme:release-notes"].commit, commit);
  }
  await expectAccessible(page);
  await choose(page, "Strategy", "Ask about versions");
  await expectText(page, ".conflict", "acme:edit-prose");

  // The pick is for an entry that the marked file does not have.
  await choose(page, "Strategy", "Higher version wins");
  await press(page, "One with markers");
  await expectVerdict(page, "1 difference settled");
  assert.equal(JSON.parse(await download(page, "skills.lock.json")).skills["acme:edit-prose"].version, "1.6.0");
});

inView("merge", "takes dropped files, and refuses what it cannot read", async (page, t) => {
  const lock = exampleText("skills-lock");
  const folder = folderWith(t, {
    "windows.json": asOnWindows(lock),
    "wide.json": Buffer.from(`\uFEFF${lock}`, "utf16le"),
  });
  await paste(page, "Base", "");
  await paste(page, "Theirs", lock);
  await drop(page, editor(page, "Ours"), join(folder, "windows.json"));
  await expectVerdict(page, "Merged");
  assert.equal(await download(page, "skills.lock.json"), asOnWindows(lock));

  await drop(page, editor(page, "Ours"), join(folder, "wide.json"));
  await expectText(page, ".toast", /wide\.json.*UTF-16/);
  await expectVerdict(page, "Merged");

  await paste(page, "Theirs", lock.slice(0, 60));
  await expectVerdict(page, "Nothing was merged");
  await expectText(page, ".problem", /theirs \d+:\d+/);
});

inView("sift", "follows the budget, trust and types", async (page) => {
  await expectText(page, ".budget", "3,550 of 4,000 tokens");
  await expectText(page, ".row", /announce.*requires "auto-publish".*requirement/);

  await page.getByRole("spinbutton", { name: "Token budget" }).fill("2000");
  await expectText(page, ".budget", "1,850 of 2,000 tokens");
  const widths = await page.locator(".bar span").evaluateAll((slices) => slices.map(({ style }) => style.width));
  assert.deepEqual(widths, ["60%", "32.5%"]);

  await page.getByRole("spinbutton", { name: "Token budget" }).fill("");
  await page.getByRole("slider", { name: "Minimum trust" }).press("Home");
  await expectVerdict(page, "Kept 8 of 8");
  await press(page, "workflow");
  await choose(page, "Host", "codex");
  await expectVerdict(page, "Kept 2 of 8");
  const request = JSON.parse(await download(page, "install-request.json"));
  assert.deepEqual(request, { plan_id: "plan-7f3a", artifact_ids: ["auto-publish", "announce"], host: "codex" });
  await page.getByRole("checkbox", { name: "Verified only" }).check();
  await expectVerdict(page, "Kept 0 of 8");
});

inView("sift", "reads a reply from Windows, and names what is wrong with a broken one", async (page) => {
  await paste(page, "Reply", asOnWindows(exampleText("sift-manifest")));
  await expectText(page, ".budget", "1,150 of");
  await paste(page, "Reply", '{ "plan_id": "p", "artifacts": [');
  await expectVerdict(page, "cannot be used");
  await expectText(page, ".problem", "ends before");
});
