// Opens the built playground in Chromium, and works it as a person does.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { ROOT } from "../../package/support.js";
import { NEEDS_CHROMIUM, openPage, serve } from "../support.js";

export const BUILD = join(ROOT, "www/dist");
const SUB_PATH = "/some/sub-path/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

// Starting Chromium takes longer than most tests, so those of one file share it.
const browser = NEEDS_CHROMIUM.skip ? undefined : (await openPage({ after })).context().browser();

/** A page that shares no storage with any other. */
export async function openTab(t, options) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  return page;
}

/** The page's own policy. As a header it binds the worker too. */
export const policy = () =>
  /Content-Security-Policy" content="([^"]+)/
    .exec(readFileSync(join(BUILD, "index.html"), "utf8"))[1]
    .replaceAll("&#39;", "'");

/** Serves the build under a sub-path. `intercept` may delay a request, or answer it itself. */
export async function serveBuild(t, intercept) {
  const origin = await serve(t, async (request, response) => {
    await intercept?.(request, response);
    if (response.writableEnded) return;
    const { pathname } = new URL(request.url, origin);
    const path = join(BUILD, pathname.slice(SUB_PATH.length) || "index.html");
    if (!pathname.startsWith(SUB_PATH) || !existsSync(path)) return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-security-policy": policy() }).end(readFileSync(path));
  });
  return origin + SUB_PATH;
}

/** Runs `use` on the page, and fails if it logged an error or asked for anything but its own files. */
export async function withPlayground(t, fragment, use, options) {
  const home = await serveBuild(t);
  const page = await openTab(t, {
    viewport: { width: 1360, height: 820 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => request.url().startsWith(home) || faults.push(request.url()));
  await page.goto(home + fragment);
  await settled(page);
  await use(page, home);
  assert.deepEqual(faults, []);
}

export const settled = (page) => page.locator('.reply[aria-busy="false"]').waitFor();
export const editor = (page, name) => page.getByRole("textbox", { name, exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const press = (page, name) => button(page, name).click();
export const choose = (page, name, label) => page.getByRole("combobox", { name }).selectOption({ label });
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Waits until an element has the text, and otherwise fails with what is there. */
export async function expectText(page, selector, text) {
  const found = page.locator(selector);
  try {
    await found.filter({ hasText: text }).first().waitFor();
  } catch {
    assert.fail(`No ${selector} has ${text}. There are: ${JSON.stringify(await found.allInnerTexts())}`);
  }
}

export const expectVerdict = (page, text) => expectText(page, '[aria-busy="false"] .verdict', text);

/** Pastes over all that an editor has. */
export async function paste(page, name, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await editor(page, name).press("ControlOrMeta+a");
  await page.keyboard.press(text ? "ControlOrMeta+v" : "Delete");
}

/** Drags files or folders from disk onto an element. */
export async function drop(page, target, ...files) {
  const { x, y } = await target.boundingBox();
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: x + 20,
      y: y + 20,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, `Download ${name}`)]);
  assert.equal(file.suggestedFilename(), name);
  return readFileSync(await file.path(), "utf8");
}

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
}
