// The main flows in the browsers other than Chromium.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { folderWith, ROOT } from "../package/support.js";
import { startFirefox, startWebKit } from "./playground/drivers.js";
import { serveBuild } from "./playground/server.js";
import { until } from "./playground/until.js";
import { NEEDS_FIREFOX, NEEDS_WEBKIT } from "./support.js";

const RESOLVE = join(ROOT, "examples/resolve");

async function mainFlows(t, { go, reload, evaluate, click, type, upload }) {
  const textOf = (selector) =>
    evaluate((selector) => [...document.querySelectorAll(selector)].map((one) => one.textContent).join("\n"), selector);
  const expectText = (selector, words) =>
    until(`"${words}" in ${selector}`, async () => {
      const text = await textOf(selector);
      return text.includes(words) || assert.fail(`There is: ${text}`);
    });
  const expectVerdict = (words) => expectText('[aria-busy="false"] .verdict', words);
  const press = (words) => click(`//*[self::button or self::a][contains(., '${words}')]`);
  const open = (label, ...paths) => upload(`input[aria-label="${label}"]`, paths);
  const isSaved = async () => (await textOf('.saving[data-state="done"]')) !== "";

  await go(await serveBuild(t));
  await expectVerdict("2 errors");
  await press("Apply safe fixes");
  await expectText(".toast", "Made ");
  await until("the focus", () => evaluate(() => document.activeElement.matches(".editor")));
  await type("oops");
  await expectText(".problem", "does not start with frontmatter");
  await until("the work to be saved", isSaved);
  await reload();
  await expectText(".problem", "does not start with frontmatter");

  const spec = '{ "name": "twin", "cli": "pi" }';
  const folder = folderWith(t, {
    "a.json": spec,
    "b.json": spec,
    "c.json": "{",
    "capsift.config.json": '{ "ignore": ["c.json"] }',
  });
  await open("Open file", ...readdirSync(folder).map((name) => join(folder, name)));
  await expectVerdict("2 files checked");
  await expectText(".problem", '"twin"');
  await press("History");
  await expectText("dialog .row", "SKILL.md");
  await press("Restore");
  await expectText(".problem", "does not start with frontmatter");

  await press("Resolve");
  await expectVerdict("For linux-x64");
  await open("Open a file as Requirements", join(RESOLVE, "fallback/needs.json"));
  await expectVerdict("For win32-x64");
  await expectText(".node", "acme/ocr1.2.0");

  await press("Merge");
  await expectVerdict("1 conflict to settle");
  await press("Take theirs");
  await expectVerdict("Merged");
  // The link is taken on its way to the clipboard, which a driver cannot read.
  await evaluate(() => {
    navigator.clipboard.writeText = async (link) => {
      window.copied = link;
    };
  });
  await press("Share");
  await until("the link", () => evaluate(() => window.copied));
  const link = await evaluate(() => window.copied);

  await press("Sift");
  await expectVerdict("Kept 5 of 8");
  await press("workflow");
  await expectVerdict("Kept 0 of 8");
  await press("Tools");
  await expectVerdict("The call is refused");

  await go(link);
  await expectText(".toast", "Opened a shared link");
  await expectVerdict("Merged");
}

// Each spends much of its time waiting for its browser to start.
describe("the main flows work", { concurrency: true }, () => {
  test("in Firefox", NEEDS_FIREFOX, async (t) => mainFlows(t, await startFirefox(t)));
  test("in WebKit", NEEDS_WEBKIT, async (t) => mainFlows(t, await startWebKit(t)));
});
