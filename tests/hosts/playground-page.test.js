import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, readJson } from "../package/support.js";
import {
  choose,
  editor,
  expectAccessible,
  expectText,
  expectVerdict,
  goTo,
  openTab,
  press,
  settled,
  withPlayground,
} from "./playground/page.js";
import { BUILD, policy, serveBuild } from "./playground/server.js";
import { NEEDS_CHROMIUM } from "./support.js";

// Colours and a narrow screen can each break only some of the rules.
for (const [look, options, rules] of [
  ["light", { colorScheme: "light" }],
  ["dark", { colorScheme: "dark" }, ["color-contrast", "link-in-text-block"]],
  ["phone", { viewport: { width: 360, height: 740 } }, ["scrollable-region-focusable", "button-name", "link-name"]],
]) {
  test(`every view fits and passes axe: ${look}`, NEEDS_CHROMIUM, (t) =>
    withPlayground(
      t,
      "",
      async (page) => {
        if (look === "light" && process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
        for (const [view, example] of [
          ["Check"],
          ["Check", "Folder of a plugin"],
          ["Resolve", "Held back by a lock"],
          ["Merge"],
          ["Sift"],
          ["Tools"],
        ]) {
          await goTo(page, view);
          if (example) await choose(page, "Example", example);
          await settled(page);
          await expectAccessible(page, rules);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
          const { y, height } = await page.locator(".verdict").boundingBox();
          assert.ok(y >= 0 && y + height <= page.viewportSize().height, `the verdict of ${view} is in view`);
        }
        if (look !== "phone") return;
        await page.goto(new URL("docs/rules.html", page.url()).href);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
      },
      options,
    ),
  );
}

test("the page says what capsift is, and links to a manual whose links all lead somewhere", NEEDS_CHROMIUM, (t) =>
  withPlayground(t, "", async (page) => {
    await expectText(page, ".about", /^capsift checks/);
    const [manual] = await Promise.all([
      page.context().waitForEvent("page"),
      page.getByRole("link", { name: "Docs" }).click(),
    ]);
    await manual.getByRole("link", { name: "Playground" }).last().click();
    await expectText(manual, "h2", "Share links");

    const folder = join(BUILD, "docs");
    for (const name of readdirSync(folder).filter((name) => name.endsWith(".html"))) {
      for (const [, target] of readFileSync(join(folder, name), "utf8").matchAll(/(?:href|src)="([^"#:]+)["#]/g)) {
        assert.ok(existsSync(join(folder, target)), `${name} links to ${target}`);
      }
    }
  }),
);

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
