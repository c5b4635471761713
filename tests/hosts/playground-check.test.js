import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { explain, listKinds } from "../../dist/index.js";
import { exampleText, folderWith } from "../package/support.js";
import {
  button,
  choose,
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

const check = (name, use) => test(name, NEEDS_CHROMIUM, (t) => withPlayground(t, "", (page) => use(page, t)));
const SKILL =
  "---\nname: notes\ndescription: Takes notes. Use when asked to remember something.\n---\n\nWrite it down.\n";

check("the first example's mistakes are underlined, found, explained and fixed", async (page) => {
  await expectVerdict(page, "4 errors");
  assert.deepEqual(await page.locator(".cm-lintRange-error").allInnerTexts(), [
    '"1.4"',
    '"Apache 2.0"',
    '"keyword"',
    '"net:connect"',
  ]);

  await press(page, "Explain capability/undeclared-permission");
  await expectText(page, ".rule", explain("capability/undeclared-permission").summary);
  await expectAccessible(page);

  await page.getByRole("button", { name: /This tool uses "net:connect"/ }).click();
  await page.keyboard.insertText('"fs:read"');
  await expectText(page, ".cm-line", '{ "id": "fs:read", "scope": "api.example.com" }');
  await page.keyboard.press("ControlOrMeta+z");
  await expectText(page, '[aria-busy="false"] .problem', "net:connect");

  await press(page, 'Change to "Apache-2.0"');
  await expectVerdict(page, "3 errors");
  await page.locator(".cm-lintRange-error").first().hover();
  await page.locator(".cm-diagnosticAction").click();
  await expectVerdict(page, "2 errors");
  await press(page, "Apply safe fixes");
  await expectVerdict(page, "1 error");
  const { version, license, keywords } = JSON.parse(await download(page, "capability.json"));
  assert.deepEqual([version, license, keywords], ["1.4.0", "Apache-2.0", ["changelog", "git"]]);
});

check("keys have hover and completion", async (page) => {
  await page.locator(".cm-line span", { hasText: '"summary"' }).hover();
  await expectText(page, ".cm-description", /^summary/);

  await page.locator(".cm-line", { hasText: '"adcap"' }).click();
  await page.keyboard.press("Enter");
  await page.keyboard.type('"homep');
  await page.getByRole("option", { name: /^homepage/ }).click();
  await page.keyboard.type("https://example.com");
  await expectText(page, ".cm-line", /^ {2}"homepage": "https:\/\/example.com",?$/);
});

check("there is a valid example of every kind", async (page) => {
  const names = await page.getByRole("combobox", { name: "Example" }).locator("option").allTextContents();
  const detected = new Set();
  for (const name of names) {
    await choose(page, "Example", name);
    await expectVerdict(page, name.endsWith("mistakes") ? "· not valid" : "· valid");
    if (!name.startsWith("Folder")) detected.add(await page.locator(".document option").first().textContent());
  }
  assert.equal(detected.size, listKinds().length);
});

check("the kind of a paste is detected, whatever was there, and can be overridden", async (page) => {
  await paste(page, "Document", SKILL);
  await expectVerdict(page, "Agent Skill · valid");
  await paste(page, "Document", exampleText("agent-spec"));
  await expectVerdict(page, "Agent spec · valid");
  await choose(page, "Kind", "Hub index");
  await expectVerdict(page, "Hub index · not valid");

  await page.getByRole("heading", { level: 1 }).click();
  await page.keyboard.press("ControlOrMeta+v");
  await expectVerdict(page, "Agent spec · valid");

  await editor(page, "File name").fill("other/SKILL.md");
  await paste(page, "Document", SKILL);
  await expectText(page, ".problem", '"other"');
});

check("empty and half-typed texts get a message", async (page) => {
  await paste(page, "Document", "");
  await expectVerdict(page, "Nothing to check yet");
  await paste(page, "Document", '{\n  "name": "helper",\n  "cli": "pi"');
  await expectText(page, ".problem", "ends before");
  for (const key of ["ArrowUp", "Shift+ArrowUp", "x"]) await page.keyboard.press(key);
  await expectText(page, ".cm-line", /^{x/);
});

check("a fix keeps the byte order mark and CRLF of a dropped file, and UTF-16 is named", async (page, t) => {
  const text = '\uFEFF{ "title": "😀", "nme": "helper",\r\n  "cli": "pi"\r\n}\r\n';
  const folder = folderWith(t, { "agent.json": text, "wide.json": Buffer.from(text, "utf16le") });
  await drop(page, editor(page, "Document"), join(folder, "agent.json"));
  await press(page, 'Change to "name"');
  assert.equal(await download(page, "agent.json"), text.replace("nme", "name"));

  await drop(page, editor(page, "Document"), join(folder, "wide.json"));
  await expectText(page, ".problem", "UTF-16");
  await press(page, "Undo");
  await expectText(page, ".cm-line", '"name": "helper"');
});

check("a dropped folder is checked as a project", async (page, t) => {
  const spec = '{ "name": "twin", "cli": "pi", "cliVersion": "1.2.0" }';
  const folder = folderWith(t, {
    "team/agents/a.json": spec,
    "team/agents/b.json": spec,
    "team/notes/SKILL.md": SKILL,
    "team/logo.png": Buffer.from([0x89, 0xff]),
    "team/node_modules/other/SKILL.md": "broken",
  });
  await drop(page, editor(page, "Document"), join(folder, "team"));
  await expectVerdict(page, "Project of 4 files");
  await expectText(page, ".problem", '"twin"');
  await expectAccessible(page);
  await paste(page, "Document", spec.replace("twin", "single"));
  await expectVerdict(page, "No problems");
  await page.getByRole("button", { name: "SKILL.md notes/" }).click();
  await expectText(page, ".cm-line", "Write it down.");

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open folder")]);
  await chooser.setFiles(join(folder, "team/agents"));
  await expectVerdict(page, "Project of 2 files");
});

check("a folder's configuration applies, and a broken one is named", async (page, t) => {
  const folder = folderWith(t, {
    "capsift.config.json": '\uFEFF{ "rules": { "agent-spec/unpinned-version": "error" } }',
    "agents/a.json": '{ "name": "a", "cli": "pi" }',
  });
  await drop(page, editor(page, "Document"), folder);
  await expectVerdict(page, "1 error");
  await page.getByRole("button", { name: /^capsift.config.json/ }).click();
  await paste(page, "Document", '{ "strct": true }');
  await expectVerdict(page, /capsift.config.json.*strct/);
  await paste(page, "Document", "{}");
  await expectVerdict(page, "· valid");
});

check("a large file can be edited, and one past the limit says so", async (page, t) => {
  const lock = JSON.parse(exampleText("skills-lock"));
  const [entry] = Object.values(lock.skills);
  for (let n = 0; n < 10_000; n++)
    lock.skills[`acme:s${n}`] = { ...entry, slug: `s${n}`, version: "x", installed_path: `s${n}` };
  const folder = folderWith(t, {
    "skills.lock.json": JSON.stringify(lock, null, 2),
    "huge.json": `[${`"${"a".repeat(1020)}",\n`.repeat(33_000)}0]`,
  });
  await drop(page, editor(page, "Document"), join(folder, "skills.lock.json"));
  await expectVerdict(page, "Skills lock · not valid");
  assert.equal(await page.locator(".problem").count(), 100);
  await page.getByRole("button", { name: /^Show more/ }).click();
  await page.locator(".problem").nth(199).waitFor();
  await editor(page, "Document").press("ControlOrMeta+Home");
  await page.keyboard.type("oops");
  await expectText(page, ".problem", "oops");

  await drop(page, page.locator(".reply"), join(folder, "huge.json"));
  await expectText(page, ".problem", "32 MiB");
});

check("markup in a file stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await paste(page, "Document", JSON.stringify({ ...JSON.parse(exampleText("capability")), version: markup }, null, 2));
  await page.getByRole("button", { name: markup }).click();
  await page.locator(".cm-lintRange-error").first().hover();
  await expectText(page, ".cm-diagnostic", markup);
  assert.equal(await page.locator('main img[src="x"]').count(), 0);
});

check("a mistake can be fixed with the keyboard alone", async (page) => {
  const fix = button(page, 'Change to "1.4.0"');
  const hasFocus = () => fix.evaluate((element) => element === document.activeElement);
  for (let stops = 0; stops < 25 && !(await hasFocus()); stops++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expectVerdict(page, "3 errors");
});
