// Share links, saved work and the history.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { exampleText, ROOT } from "../package/support.js";
import {
  choose,
  download,
  editor,
  expectAccessible,
  expectFocusIn,
  expectText,
  expectVerdict,
  goTo,
  openTab,
  pack,
  paste,
  pasteOn,
  press,
  restore,
  saved,
  settled,
  share,
  testsOf,
  unpack,
} from "./playground/page.js";
import { serveBuild } from "./playground/server.js";
import { NEEDS_CHROMIUM } from "./support.js";

const work = testsOf("check");

/** People keep links, so this one must open in every release. */
const LINK =
  "#check/1/eJwlzLENAjEMBdBVol8HBvAU9JjiFMwlYHxR4pOQogzEHCyGBO0r3sCtqHTQeaAunkHIolXa8d43Q4TLy0EYgWFPYVBg5M9bdWPEwEha_lgLI0zMS8RWxU6_zHbViEexKwjLKuaHXiUhonsryUHedplfnUIseg";

const example = (path) => readFileSync(join(ROOT, "examples", path), "utf8");
const noise = (bytes) => randomBytes(bytes).toString("base64").replace(/.{80}/g, "$&\n");
const pin = (version) => exampleText("skills-lock").replace(/"version": "\d+\.\d+\.\d+"/, `"version": "${version}"`);
const [PINNED] = Object.keys(JSON.parse(exampleText("skills-lock")).skills);

/** Each view's input in format 1, with every field in use. Links held one, and a tab's storage held all. */
const FORMAT_1 = {
  check: {
    files: [
      { path: "team/agents/a.json", text: '{ "name": "a",\r\n "cli": "pi" }' },
      { path: "team/agents/wide.json", base64: Buffer.from("\uFEFF{}", "utf16le").toString("base64") },
      { path: "team/logo.png" },
    ],
    openPath: "team/agents/a.json",
    kind: null,
    strict: true,
  },
  resolve: {
    requirements: '{ "dependencies": { "acme/reports": "^1.0.0" } }',
    host: '{ "platform": "linux-x64" }',
    registry: `[${["reports-1.0.0", "ocr-1.2.0", "ocr-1.3.0", "fonts-1.1.0"].map((name) => example(`resolve/registry/${name}.json`))}]`,
    lock: example("resolve/fallback/capabilities.lock.json"),
  },
  merge: {
    from: "sides",
    base: pin("2.0.0"),
    ours: pin("3.0.0"),
    theirs: pin("4.0.0"),
    marked: "the other mode",
    strategy: "strict",
    choices: [[PINNED, "ours"]],
  },
  sift: {
    reply: exampleText("sift-manifest"),
    budgetTokens: 1234,
    minTrust: null,
    verifiedOnly: true,
    types: ["skill"],
    host: "codex",
  },
};

const EXPECT_WHOLE = {
  async Check(page) {
    await expectVerdict(page, "2 files checked");
    assert.equal(await download(page, "a.json"), FORMAT_1.check.files[0].text);
    assert.ok(await page.getByRole("checkbox", { name: "Strict" }).isChecked());
    await expectText(page, ".problem", "UTF-16");
  },
  async Resolve(page) {
    await expectVerdict(page, "For linux-x64");
    await expectText(page, ".node", "acme/ocr1.2.0");
    assert.deepEqual(unpack(await share(page)), { ...FORMAT_1.resolve, name: "", registryFiles: [], upgrade: [] });
  },
  async Merge(page) {
    await expectVerdict(page, "Merged");
    assert.equal(JSON.parse(await download(page, "skills.lock.json")).skills[PINNED].version, "3.0.0");
    await press(page, "One with markers");
    await expectText(page, ".cm-line", "the other mode");
  },
  async Sift(page) {
    await expectText(page, ".budget", "of 1,234 tokens");
    assert.deepEqual(unpack(await share(page)), { ...FORMAT_1.sift, budgetTokens: "1234", minTrust: "" });
  },
};

work("a link of format 1 opens whole in each view, and an edit outlives a reload", async (page, _, home) => {
  await page.goto(home + LINK);
  await expectText(page, ".cm-line", '{ "nme": "héllo", "cli": "pi" }');
  assert.equal(await editor(page, "File name").inputValue(), "helper.json");
  assert.equal(await page.getByRole("combobox", { name: /^Kind/ }).inputValue(), "agent-spec");
  await press(page, 'Change to "name"');
  await page.reload();
  await expectText(page, ".cm-line", '"name": "héllo"');

  for (const [name, expectWhole] of Object.entries(EXPECT_WHOLE)) {
    const view = name.toLowerCase();
    await page.goto(`${home}#${view}/1/${pack(JSON.stringify(FORMAT_1[view]))}`);
    await expectWhole(page);
  }
});

test("what a tab saved in format 1 opens whole, and is still there after a reload", NEEDS_CHROMIUM, async (t) => {
  const [home, page] = [await serveBuild(t), await openTab(t)];
  await page.goto(`${home}docs/index.html`);
  await page.evaluate((stored) => sessionStorage.setItem("capsift-inputs", stored), JSON.stringify(FORMAT_1));
  await page.goto(home);
  await saved(page);
  await page.reload();
  for (const [view, expectWhole] of Object.entries(EXPECT_WHOLE)) {
    await goTo(page, view);
    await expectWhole(page);
  }
});

work("each view's link shows the same in a new tab, and stays in its address bar until an edit", async (page, t) => {
  const other = await openTab(t);
  const examples = {
    Check: "Folder of a Rasa project",
    Resolve: "A conflict",
    Merge: "Git’s markers",
    Sift: "No filters",
    Tools: "A valid call",
  };
  for (const [view, example] of Object.entries(examples)) {
    await goTo(page, view);
    await choose(page, "Example", example);
    await settled(page);
    const link = await share(page);
    assert.deepEqual(new URL(link).hash.split("/").slice(0, 2), [`#${view.toLowerCase()}`, "2"]);
    await other.goto(link);
    await expectVerdict(other, await page.locator(".verdict [role=status]").textContent());
    assert.equal(other.url(), link);
  }
  const link = other.url();
  await other.reload();
  await expectVerdict(other, "The call is valid");
  assert.equal(other.url(), link);
  await paste(other, "Call", "{}");
  await other.waitForURL(/#tools$/);
});

work("Back and Forward never put a link over later work", async (page) => {
  await paste(page, "Document", "text A");
  const link = await share(page);
  await page.goto(link);
  await expectText(page, ".toast", "Opened a shared link");
  await goTo(page, "Check");
  await editor(page, "Document").press("End");
  await page.keyboard.type(" and B");

  await page.goBack();
  await page.waitForURL(/#check$/);
  assert.equal(await editor(page, "Document").innerText(), "text A and B");
  await page.goForward();
  await page.reload();
  await expectText(page, ".cm-line", "text A and B");
});

work("replaced work stays in the history, across views, edits, reloads and tabs", async (page, _, home) => {
  await paste(page, "Document", "my first words");
  await choose(page, "Example", "Hub index");
  await choose(page, "Example", "Folder of a capability");
  await press(page, "Undo");
  await expectVerdict(page, "Hub index");
  await press(page, "Undo");
  await expectText(page, ".cm-line", "my first words");
  await expectFocusIn(page, "Document");

  await choose(page, "Example", "Hub index");
  await paste(page, "Document", "my second words");
  assert.equal(await page.locator(".toast").count(), 0, "that Undo was for what has been pasted over");
  await page.goto(home + LINK);
  await expectText(page, ".cm-line", "héllo");
  await press(page, "Copy helper.json");
  await page.getByRole("checkbox", { name: "Strict" }).uncheck();
  await goTo(page, "Sift");
  await saved(page);
  await page.reload();
  await goTo(page, "Check");
  await restore(page, "my second words");
  await expectText(page, ".cm-line", "my second words");

  // Two tabs that edit the same work each keep their own.
  const other = await page.context().newPage();
  await other.goto(home);
  await expectVerdict(other, "2 errors");
  await restore(other, "my second words");
  for (const [tab, words] of [
    [page, "one"],
    [other, "two"],
  ]) {
    await editor(tab, "Document").press("End");
    await tab.keyboard.insertText(` in tab ${words}`);
    await saved(tab);
  }
  await page.reload();
  await expectText(page, ".cm-line", "my second words in tab one");

  await press(page, "History");
  await expectText(page, "dialog .row", "in tab two");
  await expectAccessible(page);
  const first = page.locator("dialog .row", { hasText: "my first words" });
  await first.getByRole("button", { name: "Forget" }).click();
  await first.waitFor({ state: "detached" });
});

work("the history keeps the last twenty", async (page) => {
  for (let n = 1; n <= 23; n++) await paste(page, "Document", `text number ${n}.`);
  await saved(page);
  await page.reload();
  await press(page, "History");
  await page.locator("dialog").waitFor();
  const kept = Array.from({ length: 20 }, (_, n) => `text number ${22 - n}.`);
  assert.deepEqual(await page.locator("dialog .row code").allInnerTexts(), kept);
});

work("work that a tab shows, or has just replaced, is not dropped for another tab's", async (page, _, home) => {
  await paste(page, "Document", "my oldest words");
  await saved(page);
  const other = await page.context().newPage();
  await other.goto(home);
  for (let n = 1; n <= 23; n++) await paste(other, "Document", `text number ${n}.`);
  await saved(other);
  await page.reload();
  await expectText(page, ".cm-line", "my oldest words");

  for (const tab of [page, other]) {
    await paste(tab, "Document", "newer words");
    await saved(tab);
  }
  await restore(page, "my oldest words");
  await expectText(page, ".cm-line", "my oldest words");
});

work("a tab does not save over work that another shows", async (page, _, home) => {
  await paste(page, "Document", "shared words");
  await saved(page);
  const other = await page.context().newPage();
  await other.goto(home);
  await restore(other, "shared words");
  await settled(other);
  await editor(page, "Document").press("End");
  await page.keyboard.type(" and more");
  await saved(page);
  await other.reload();
  assert.equal(await editor(other, "Document").innerText(), "shared words");
});

work("the history tells an edited folder from the same one as it was opened", async (page) => {
  await choose(page, "Example", "Folder of a capability");
  await editor(page, "Document").press("Space");
  await choose(page, "Example", "Hub index");
  await press(page, "History");
  await expectText(page, "dialog .row", "files, 1 changed)");
});

test(
  "with storage full the page says so and asks before it goes, and a reload says what it lacks",
  NEEDS_CHROMIUM,
  async (t) => {
    const [home, page] = [await serveBuild(t), await openTab(t)];
    await page.goto(`${home}docs/index.html`);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(home).origin, quotaSize: 200_000 });
    await page.evaluate(() => sessionStorage.setItem("other", "x".repeat(5_000_000)));
    await page.goto(home);
    await paste(page, "Document", "older work\n");
    await saved(page);

    const large = noise(600_000);
    await editor(page, "Document").press("ControlOrMeta+End");
    await pasteOn(editor(page, "Document"), large);
    await expectText(page, "[role=alert]", "not being saved");
    await choose(page, "Example", "Hub index");
    await restore(page, "older work");
    await settled(page);
    assert.equal(await download(page, "SKILL.md"), `older work\n${large}`);

    const asked = [];
    page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
    await page.reload();
    await expectText(page, ".toast", "not your latest work");
    await expectText(page, ".cm-line", "older work");
    assert.deepEqual(asked, ["beforeunload"]);
  },
);

test("without IndexedDB the page says so, and small work still outlives a reload", NEEDS_CHROMIUM, async (t) => {
  const page = await openTab(t, { permissions: [] });
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Denied.", "SecurityError");
    };
    Clipboard.prototype.writeText = () => Promise.reject(new Error("Denied."));
  });
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(await serveBuild(t));
  await paste(page, "Document", "my own words");
  await expectText(page, "[role=alert]", "not being saved");
  await page.reload();
  await expectText(page, ".cm-line", "my own words");

  await press(page, "Share");
  assert.equal(unpack(await editor(page, "Copy it from here").inputValue()).files[0].text, "my own words");
});

work("a damaged link, or an input too large for one, gives a message and changes nothing", async (page, _, home) => {
  await paste(page, "Document", `my own words\n${noise(800_000)}`);
  await press(page, "Share");
  await expectText(page, ".toast", "too large for a link");
  for (const [fragment, message] of [
    [LINK.slice(0, -8), "damaged"],
    [`${LINK.slice(0, 40)}AAAA${LINK.slice(44)}`, "damaged"],
    ["#check/1/%%%", "damaged"],
    ["#check/", "damaged"],
    ["#chec", "names no view"],
    [`#check/1/${pack('{ "files": [] }')}`, "damaged"],
    [`#check/1/${pack(" ".repeat(33 * 2 ** 20))}`, "damaged"],
    [LINK.replace("/1/", "/3/"), "format 3"],
  ]) {
    await press(page, "Dismiss");
    await page.goto(home + fragment);
    await expectText(page, ".toast", message);
  }
  assert.match(await download(page, "SKILL.md"), /^my own words/);
});

testsOf("tools")("pasted calls do not push other work out of the history", async (page) => {
  await paste(page, "Tools", '{ "name": "earlier", "inputSchema": {} }');
  await paste(page, "Tools", '{ "name": "later", "inputSchema": {} }');
  for (let count = 0; count < 25; count++) await paste(page, "Call", `{ "count": ${count} }`);
  await saved(page);
  await press(page, "History");
  await expectText(page, "dialog .row", '"earlier"');
  await expectText(page, "dialog .row", '"count": 23');
});

work("Forget can be undone, and spares what another tab shows", async (page, _, home) => {
  const other = await page.context().newPage();
  await other.goto(home);
  await paste(other, "Document", "the other tab's words");
  await saved(other);
  await paste(page, "Document", "my first words");
  await paste(page, "Document", "my second words");
  await saved(page);
  await press(page, "History");
  await expectText(page, "dialog .row", /other tab's words.*in another tab/);
  await press(page, "Forget");
  await page.locator("dialog .row", { hasText: "my first words" }).waitFor({ state: "detached" });
  await page.locator("dialog").getByRole("button", { name: "Undo" }).click();
  await expectText(page, "dialog .row", "my first words");
});

work("Back from a second link shows the first", async (page, _, home) => {
  const linkTo = (text) =>
    `${home}#check/2/${pack(JSON.stringify({ files: [{ path: "", text }], openPath: null, kind: null, strict: false }))}`;
  for (const text of ["the first", "the second"]) {
    await page.goto(linkTo(text));
    await expectText(page, ".cm-line", text);
  }
  await page.goBack();
  await expectText(page, ".cm-line", "the first");
  await page.goForward();
  await expectText(page, ".cm-line", "the second");
});

work("the history is in order even if work is replaced before it is saved", async (page) => {
  // A slow machine: time passes between any two readings of the clock, and storage is busy until it is let go.
  await page.evaluate(async () => {
    let now = Date.now();
    Date.now = () => ++now;
    const opening = indexedDB.open("capsift");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const store = opening.result.transaction("labels", "readwrite").objectStore("labels");
    const hold = () => globalThis.isLetGo || store.count().addEventListener("success", hold);
    hold();
  });
  for (const words of ["first", "second", "third"]) await paste(page, "Document", words);
  await page.evaluate(() => {
    globalThis.isLetGo = true;
  });
  await saved(page);
  await press(page, "History");
  await page.locator("dialog").waitFor();
  assert.deepEqual(await page.locator("dialog .row code").allInnerTexts(), ["second", "first"]);
});
