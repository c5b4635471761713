import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { ROOT, readJson } from "../package/support.js";
import {
  BUILD,
  choose,
  clipboard,
  editor,
  expectAccessible,
  expectText,
  expectVerdict,
  openTab,
  paste,
  policy,
  press,
  serveBuild,
  settled,
  withPlayground,
} from "./playground/page.js";
import { NEEDS_CHROMIUM } from "./support.js";

/** People keep links, so this one must open in every release. */
const LINK =
  "#check/1/eJwlzLENAjEMBdBVol8HBvAU9JjiFMwlYHxR4pOQogzEHCyGBO0r3sCtqHTQeaAunkHIolXa8d43Q4TLy0EYgWFPYVBg5M9bdWPEwEha_lgLI0zMS8RWxU6_zHbViEexKwjLKuaHXiUhonsryUHedplfnUIseg";
const pack = (text) => deflateSync(text).toString("base64url");

test("a link of format 1 opens, and an edit outlives a reload", NEEDS_CHROMIUM, (t) =>
  withPlayground(t, LINK, async (page) => {
    await expectText(page, ".cm-line", '{ "nme": "héllo", "cli": "pi" }');
    assert.equal(await editor(page, "File name").inputValue(), "helper.json");
    assert.equal(await page.getByRole("combobox", { name: "Kind" }).inputValue(), "agent-spec");
    assert.ok(await page.getByRole("checkbox", { name: "Strict" }).isChecked());

    await press(page, 'Change to "name"');
    await page.reload();
    await expectText(page, ".cm-line", '"name": "héllo"');
  }),
);

test("each view's link is as documented, and shows the same in a new tab", NEEDS_CHROMIUM, (t) =>
  withPlayground(t, "", async (page) => {
    const other = await openTab(t);
    const examples = {
      Check: "Folder of a Rasa project",
      Resolve: "A conflict",
      Merge: "Git’s markers",
      Sift: "No filters",
    };
    for (const [view, example] of Object.entries(examples)) {
      await page.getByRole("link", { name: view }).click();
      await choose(page, "Example", example);
      await settled(page);
      await press(page, "Share");
      await expectText(page, ".toast", "Copied a link");
      await press(page, "Dismiss");
      const link = await clipboard(page);
      const [name, version, data] = new URL(link).hash.split("/");
      assert.deepEqual([name, version], [`#${view.toLowerCase()}`, "1"]);
      assert.equal(typeof JSON.parse(inflateSync(Buffer.from(data, "base64url"))), "object");

      await other.goto(link);
      await expectVerdict(other, await page.locator(".verdict p").textContent());
      await expectVerdict(other, await page.locator(".verdict h2").textContent());
    }
  }),
);

test("a damaged link gives a message, and an example can be undone, so what was typed stays", NEEDS_CHROMIUM, (t) =>
  withPlayground(t, "", async (page, home) => {
    await paste(page, "Document", "my own words");
    for (const [fragment, message] of [
      [LINK.slice(0, -8), "damaged"],
      [`${LINK.slice(0, 40)}AAAA${LINK.slice(44)}`, "damaged"],
      ["#check/1/%%%", "damaged"],
      ["#check/", "damaged"],
      ["#chec", "names no view"],
      [`#check/1/${pack('{ "files": [] }')}`, "damaged"],
      [`#check/1/${pack(" ".repeat(33 * 2 ** 20))}`, "damaged"],
      [LINK.replace("/1/", "/2/"), "format 2"],
    ]) {
      await page.goto(home + fragment);
      await expectText(page, ".toast", message);
      await press(page, "Dismiss");
    }
    await choose(page, "Example", "Hub index");
    await choose(page, "Example", "Folder of a capability");
    await press(page, "Undo");
    await press(page, "Undo");
    await expectText(page, ".cm-line", "my own words");
  }),
);

test("what is too large for a link says so", NEEDS_CHROMIUM, (t) =>
  withPlayground(t, "", async (page, home) => {
    await paste(page, "Document", randomBytes(800_000).toString("hex").replace(/.{80}/g, "$&\n"));
    await press(page, "Share");
    await expectText(page, ".toast", "too large for a link");
    assert.equal(page.url(), home);
  }),
);

for (const [look, options] of Object.entries({
  light: { colorScheme: "light" },
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 360, height: 740 } },
})) {
  test(`every view fits and passes axe: ${look}`, NEEDS_CHROMIUM, (t) =>
    withPlayground(
      t,
      "",
      async (page) => {
        if (look === "light" && process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
        for (const view of ["Check", "Resolve", "Merge", "Sift"]) {
          await page.getByRole("link", { name: view }).click();
          await expectText(page, "[aria-current=page]", view);
          await settled(page);
          await expectAccessible(page);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
        }
      },
      options,
    ),
  );
}

test("a chosen theme overrides the system's, and is remembered", NEEDS_CHROMIUM, (t) =>
  withPlayground(t, "", async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const light = await background();
    await press(page, "Use the dark theme");
    await page.reload();
    await settled(page);
    assert.notEqual(await background(), light);
    await press(page, "Use the light theme");
    assert.equal(await background(), light);
  }),
);

test("typing works while the engine loads, and a failure to load is said", NEEDS_CHROMIUM, async (t) => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const home = await serveBuild(t, async (request, response) => {
    if (request.url.endsWith(".wasm")) await held.then(() => response.writeHead(503).end());
  });
  const page = await openTab(t);
  await page.goto(home);
  await expectText(page, ".reply", "Waiting for the engine");
  await editor(page, "Document").pressSequentially("early");
  release();
  await expectVerdict(page, "The engine could not be loaded");
  await expectText(page, ".cm-line", "early");
});

test("the build allows only its own files, and carries the licences of what it bundles", () => {
  const sources = policy()
    .split("; ")
    .flatMap((directive) => directive.split(" ").slice(1));
  assert.deepEqual(new Set(sources), new Set(["'none'", "'self'", "'wasm-unsafe-eval'"]));
  assert.match(policy(), /^default-src 'none'/);

  const notices = readFileSync(join(BUILD, "licenses.txt"), "utf8");
  const names = [...Object.keys(readJson(ROOT, "www/package.json").dependencies), "@lezer/lr", "style-mod"];
  for (const name of names) assert.ok(notices.includes(`# ${name}\n`), name);
  assert.match(notices, /serde/);
});
