// Opens the built playground in Chromium, and works it as a person does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import axe from "axe-core";
import { NEEDS_CHROMIUM, openPage } from "../support.js";
import { serveBuild } from "./server.js";
import { PATIENCE_MS, until } from "./until.js";

// Starting Chromium takes longer than most tests, so those of one file share it.
const browser = NEEDS_CHROMIUM.skip ? undefined : (await openPage({ after })).context().browser();

/** A page that shares no storage with any other. */
export async function openTab(t, options) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 820 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  t.after(() => context.close());
  return context.newPage();
}

/** Runs `use` on the page, and fails if it logged an error or asked for anything but its own files. */
export async function withPlayground(t, fragment, use, options) {
  const home = await serveBuild(t);
  const page = await openTab(t, options);
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "request",
    (request) => /^blob:/.test(request.url()) || request.url().startsWith(home) || faults.push(request.url()),
  );
  await page.goto(home + fragment);
  await settled(page);
  await use(page, home);
  assert.deepEqual(faults, []);
}

/** Declares tests that each start in a new tab on one view. */
export const testsOf = (view) => (name, use, needs) =>
  test(`${view}: ${name}`, { skip: NEEDS_CHROMIUM.skip || needs?.skip }, (t) =>
    withPlayground(t, `#${view}`, (page, home) => use(page, t, home)),
  );

export const saved = (page) => page.locator('.saving[data-state="done"]').waitFor();
export const settled = (page) => page.locator('.reply[aria-busy="false"]').waitFor();
export const editor = (page, name) => page.getByRole("textbox", { name, exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const press = (page, name) => button(page, name).click();
export const choose = (page, name, label) =>
  page.getByRole("combobox", { name: new RegExp(`^${name}`) }).selectOption({ label });
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Waits until an element has the text, and otherwise fails with what is there. */
export async function expectText(page, selector, text) {
  const found = page.locator(selector);
  try {
    await found.filter({ hasText: text }).first().waitFor();
  } catch {
    assert.fail(`No ${selector} has ${text}. There are: ${JSON.stringify(await found.allInnerTexts())}`);
  }
}

/** Case counts here, or "Nothing was merged" would pass for "Merged". */
export function expectVerdict(page, text, tone) {
  const pattern = typeof text === "string" ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")) : text;
  return expectText(page, `[aria-busy="false"] .verdict${tone ? `[data-tone="${tone}"]` : ""}`, pattern);
}

/** Pastes over all that an editor has. The event is made here, so that no platform changes the line ends. */
export async function paste(page, name, text) {
  await editor(page, name).press("ControlOrMeta+a");
  await (text ? pasteOn(editor(page, name), text) : page.keyboard.press("Delete"));
}

export function pasteOn(target, text) {
  return target.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
    );
  }, text);
}

/** Chooses files or a folder with a button, and waits until they are open. */
export async function pick(page, name, files) {
  await page.evaluate(() => document.querySelector(".toast .compact")?.click());
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, name)]);
  await chooser.setFiles(files);
  await page.locator(".toast").waitFor();
  await settled(page);
}

export const goTo = async (page, view) => {
  await page.getByRole("link", { name: view, exact: true }).click();
  await expectText(page, "[aria-current=page]", view);
  await settled(page);
};

export const openFile = (page, path) => page.locator(`.files button[title$="${path}"]`).click();

export async function restore(page, words) {
  await press(page, "History");
  await page.locator("dialog .row", { hasText: words }).first().getByRole("button", { name: "Restore" }).click();
  await page.locator("dialog").waitFor({ state: "detached" });
}

/** Gives the link, after the list of a folder's files if there is one. */
export async function share(page) {
  return copyBy(page, async () => {
    await press(page, "Share");
    await until("a link or a list", async () => (await page.locator("dialog").count()) || clipboard(page));
    if (await page.locator("dialog").count()) await press(page, "Copy the link");
  });
}

/** What an action puts on the clipboard. The notice of it goes by itself, so nothing can wait for that. */
export async function copyBy(page, action) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await action();
  await until("the clipboard", () => clipboard(page));
  return clipboard(page);
}

export const pack = (text) => deflateSync(text).toString("base64url");
export const unpack = (link) => JSON.parse(inflateSync(Buffer.from(link.split("/").at(-1), "base64url")));

export const expectFocusIn = (page, name) => editor(page, name).and(page.locator(":focus")).waitFor();

/** Each problem on show, as "PLACE SEVERITY CODE". */
export async function problemsOn(page) {
  const rows = await page
    .locator(".problem")
    .evaluateAll((problems) =>
      problems.map((problem) =>
        [
          problem.querySelector(".statement > code").textContent,
          problem.querySelector(".tone-icon").dataset.tone,
          problem.querySelector(".rule-code code").textContent,
        ].join(" "),
      ),
    );
  return rows.sort();
}

/** The same for a diagnostic of the command line's. */
export function asProblem({ source, range, severity, code }) {
  const place = [source, range && `${range.start.line + 1}:${range.start.character + 1}`].filter(Boolean).join(" ");
  return `${place} ${severity} ${code}`;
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

export const download = async (page, name) => (await downloadBytes(page, name, `Download ${name}`)).toString();

export async function downloadBytes(page, name, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, label)]);
  // Chromium drops a leading dot.
  assert.equal(file.suggestedFilename(), name.replace(/^\./, ""));
  return readFileSync(await file.path());
}

/** By all of axe's rules, or by those named. */
export async function expectAccessible(page, runOnly) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const options = { preload: false, resultTypes: ["violations"], ...(runOnly && { runOnly }) };
  const violations = await page.evaluate(async (options) => (await axe.run(options)).violations, options);
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
}
