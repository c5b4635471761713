import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { explain, listFormats, listKinds } from "../../dist/index.js";
import { capsift, exampleText, folderWith, ROOT } from "../package/support.js";
import {
  asProblem,
  button,
  choose,
  download,
  drop,
  editor,
  expectAccessible,
  expectFocusIn,
  expectText,
  expectVerdict,
  openFile,
  paste,
  pasteOn,
  pick,
  press,
  problemsOn,
  saved,
  testsOf,
} from "./playground/page.js";
import { until } from "./playground/until.js";

const exampleFile = (path) => readFileSync(join(ROOT, "examples", path), "utf8");

const check = testsOf("check");
const withCapability = (name, use) =>
  check(name, async (page, t) => {
    await choose(page, "Example", "Capability with mistakes");
    await expectVerdict(page, "4 errors");
    await use(page, t);
  });
const SKILL =
  "---\nname: notes\ndescription: Takes notes. Use when asked to remember something.\n---\n\nWrite it down.\n";

withCapability("an example's mistakes are underlined, found, explained and fixed", async (page) => {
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
  await expectFocusIn(page, "Document");
  const { version, license, keywords } = JSON.parse(await download(page, "capability.json"));
  assert.deepEqual([version, license, keywords], ["1.4.0", "Apache-2.0", ["changelog", "git"]]);
});

withCapability("keys have hover and completion", async (page) => {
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
  await expectVerdict(page, "Agent Skill (a guess) · valid", "warning");
  await paste(page, "Document", exampleText("agent-spec"));
  await expectVerdict(page, "Agent spec · valid");
  await choose(page, "Kind", "Hub index");
  await expectVerdict(page, "Hub index · not valid");

  await pasteOn(page.getByRole("heading", { level: 1 }), exampleText("agent-spec"));
  await expectVerdict(page, "Hub index · not valid");

  await choose(page, "Kind", "Detect");
  await editor(page, "File name").fill("other/SKILL.md");
  await paste(page, "Document", SKILL);
  await expectText(page, ".problem", '"other"');
});

check("empty and half-typed texts get a message", async (page) => {
  await paste(page, "Document", "");
  await expectVerdict(page, "Nothing to check yet", "info");
  assert.equal(await page.locator(".problem, .cm-lintPoint").count(), 0);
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
  await expectFocusIn(page, "Document");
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

withCapability("a mistake can be fixed with the keyboard alone", async (page) => {
  const fix = button(page, 'Change to "1.4.0"');
  const hasFocus = () => fix.evaluate((element) => element === document.activeElement);
  for (let stops = 0; stops < 40 && !(await hasFocus()); stops++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expectVerdict(page, "3 errors");
  await expectFocusIn(page, "Document");
});

check(
  "a pasted skill gets the errors that the command line gives a SKILL.md, and its kind is shown as a guess",
  async (page) => {
    for (const input of [SKILL.replace("notes", "My_Notes"), "# Notes\n\nWrite it down.\n"]) {
      await paste(page, "Document", input);
      await expectVerdict(page, "Agent Skill (a guess) · not valid", "error");
      const { stdout } = capsift(["check", "-", "--stdin-path", "/SKILL.md", "--format", "json"], { input });
      assert.deepEqual(await problemsOn(page), JSON.parse(stdout).reports[0].diagnostics.map(asProblem).sort());
      assert.equal(await download(page, "SKILL.md"), input);
    }
    await paste(page, "Document", SKILL.replace("notes", "My_Notes"));
    await press(page, "Rasa skill");
    await expectVerdict(page, "Rasa skill · valid");
  },
);

withCapability("undo brings back the name of a text that was cut or pasted over", async (page) => {
  for (const text of ["", SKILL]) {
    await paste(page, "Document", text);
    await expectVerdict(page, text ? "Agent Skill" : "Nothing to check yet");
    assert.equal(await editor(page, "File name").inputValue(), "");
    await page.keyboard.press("ControlOrMeta+z");
    await expectVerdict(page, "4 errors");
    assert.equal(await editor(page, "File name").inputValue(), "capability.json");
  }
});

check("fixes, typing and undo leave mixed line ends as they are", async (page, t) => {
  const text = '{\r\n  "nme": "helper",\n  "cli": "pi",\r\n  "titel": "x"\n}\r\n';
  await drop(page, editor(page, "Document"), join(folderWith(t, { "agent.json": text }), "agent.json"));
  await press(page, 'Change to "name"');
  const fixed = text.replace("nme", "name");
  assert.equal(await download(page, "agent.json"), fixed);

  await editor(page, "Document").press("ControlOrMeta+End");
  await page.keyboard.press("Enter");
  assert.equal(await download(page, "agent.json"), `${fixed}\r\n`);
  await paste(page, "Document", "");
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await download(page, "agent.json"), `${fixed}\r\n`);
});

withCapability("a double click applies one fix", async (page) => {
  const { x, y } = await button(page, 'Change to "1.4.0"').boundingBox();
  await page.mouse.click(x + 20, y + 10);
  await expectVerdict(page, "3 errors");
  // The next fix has moved up under the pointer.
  const next = await page.locator(".problem .button").first().boundingBox();
  await page.mouse.move(next.x + 20, next.y + 10);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal(JSON.parse(await download(page, "capability.json")).license, "Apache 2.0");
});

check("there is a valid template of each kind", async (page) => {
  for (const { title } of listFormats()) {
    await choose(page, "New", title);
    await expectVerdict(page, `${title} · valid`);
    assert.doesNotMatch(
      await page.getByRole("button", { name: /^Download / }).getAttribute("title"),
      /helper|proofreader|count-tasks|sql/,
    );
  }
  await choose(page, "New", "Agent Skill");
  await page.locator(".cm-line", { hasText: "name:" }).click();
  await page.keyboard.type("-of-mine");
  await expectText(page, ".cm-line", "tidy-receipts-of-mine");
  await expectVerdict(page, "No problems");
});

withCapability("backticks in the engine's words are drawn as code", async (page) => {
  const { code, details } = explain("capability/undeclared-permission");
  await press(page, `Explain ${code}`);
  await expectText(page, ".rule p code", /`(.+?)`/.exec(details)[1]);
  assert.doesNotMatch(await page.locator(".rule p").innerText(), /`/);
});

check("a lone file that the command refuses for its folder is not green", async (page, t) => {
  const files = {
    "other-name/SKILL.md": SKILL,
    "kit/.claude-plugin/plugin.json": '{ "name": "kit", "skills": "./missing" }',
  };
  const folder = folderWith(t, files);
  for (const path of Object.keys(files)) {
    assert.equal(capsift(["check", path], { cwd: folder }).status, 1);
    await pick(page, "Open file", join(folder, path));
    await expectVerdict(page, "its folder was not checked", "warning");
  }
  await paste(page, "Document", exampleText("skills-lock"));
  await expectVerdict(page, "No problems", "success");
});

check("it opens on a skill, with the uses and the cost that the command line lists", async (page, t) => {
  await expectVerdict(page, "Agent Skill · not valid");
  const cwd = folderWith(t, { "release-notes/SKILL.md": await download(page, "SKILL.md") });
  const [{ tokens, uses }] = JSON.parse(capsift(["list", "./release-notes", "--format=json"], { cwd }).stdout).skills;
  assert.ok(uses.length > 2);
  for (const amount of Object.values(tokens)) await expectText(page, ".row", `about ${amount} tokens`);
  for (const { id, scope, line } of uses) await expectText(page, ".row", `${id} ${scope} SKILL.md:${line}`);
});

check("a paste that could be of another kind is a guess, is never green, and offers the others", async (page) => {
  await paste(page, "Document", "---\nname: PDF_Helper\ndescription: Reads PDFs.\ntools: Read, Bash\n---\nRead.\n");
  await expectVerdict(page, "Agent Skill (a guess) · not valid", "error");
  for (const [text, kind, other] of [
    ["---\ndescription: Counts tasks.\n---\nCount $ARGUMENTS.\n", "slash-command", "Subagent"],
    [exampleFile("bank-assistant/memory.yml"), "rasa-memory", "Rasa responses"],
    [exampleFile("bank-assistant/responses.yml"), "rasa-responses", "Rasa memory"],
    [exampleFile("note-keeper/.mcp.json"), "mcp-config", ".cursor/mcp.json"],
  ]) {
    await paste(page, "Document", text);
    await expectVerdict(
      page,
      `${listFormats().find((format) => format.kind === kind).title} (a guess) · valid`,
      "warning",
    );
    await button(page, other).waitFor();
  }
  await press(page, ".cursor/mcp.json");
  await expectVerdict(page, /Host configuration · /);
});

check("a kind and a name that were chosen outlast every edit", async (page) => {
  await paste(page, "Document", "");
  await page.keyboard.press("ControlOrMeta+Space");
  await page.getByRole("option", { name: /^Agent spec.*template/ }).waitFor();
  await choose(page, "Kind", "Agent spec");
  await editor(page, "File name").fill("mine.json");
  const choices = async () => [
    await editor(page, "File name").inputValue(),
    await page.getByRole("combobox", { name: /^Kind/ }).inputValue(),
  ];
  for (const change of [
    () => editor(page, "Document").press("{"),
    () => editor(page, "Document").press("Backspace"),
    () => paste(page, "Document", SKILL),
    () => saved(page).then(() => page.reload()),
    () => paste(page, "Document", ""),
  ]) {
    await change();
    assert.deepEqual(await choices(), ["mine.json", "agent-spec"]);
  }
  await page.keyboard.press("ControlOrMeta+Space");
  await page.getByRole("option", { name: /^Agent spec.*template/ }).click();
  await expectVerdict(page, "Agent spec · valid");
});

check("a SKILL.md that is picked with another file is not green", async (page, t) => {
  const folder = folderWith(t, { "SKILL.md": SKILL, "notes.md": "Notes.\n" });
  await pick(page, "Open file", [join(folder, "SKILL.md"), join(folder, "notes.md")]);
  await expectVerdict(page, "its folder was not checked", "warning");
});

check("the files of a folder can be moved, removed and added to, and each keeps its place", async (page, t) => {
  const long = "A line.\n".repeat(300);
  const top = folderWith(t, {
    "other/SKILL.md": `${SKILL}See [more](more.md).\n`,
    "other/a.md": long,
    "other/b.md": long,
    "more.md": "More.\n",
  });
  await pick(page, "Open folder", join(top, "other"));
  await expectVerdict(page, "1 error, 1 warning");
  await page.getByRole("searchbox").fill("no such thing");
  await press(page, "Show everything");
  await expectText(page, ".problem", '"other"');

  await press(page, "Rename or move");
  await choose(page, "From", "other");
  await editor(page, "To").fill("notes");
  await press(page, "Move");
  await expectVerdict(page, /^1 warning/);
  await drop(page, editor(page, "Document"), join(top, "more.md"));
  await expectVerdict(page, "No problems", "success");

  const scroller = page.locator(".cm-scroller");
  const isScrolled = () => scroller.evaluate(({ scrollTop }) => scrollTop > 1000);
  await openFile(page, "a.md");
  await scroller.evaluate((element) => element.scrollTo(0, 2000));
  await openFile(page, "b.md");
  await until("the top", async () => !(await isScrolled()));
  await openFile(page, "a.md");
  await until("the old place", isScrolled);

  await press(page, "Rename or move");
  await editor(page, "To").fill("b.md");
  await press(page, "Move");
  await expectText(page, "[role=alert]", "b.md is already there");
  await press(page, "Close");
  await press(page, "Remove this file");
  await expectText(page, ".note", "move other to notes, then remove notes/a.md, then unpack");
});

check("a finding about a folder shows the folder", async (page, t) => {
  const top = folderWith(t, {
    "app/.claude/skills/a/SKILL.md": SKILL,
    "app/.claude/skills/a/lib/.git/HEAD": "",
    "app/.claude/skills/b/notes.md": "Notes.\n",
  });
  await pick(page, "Open folder", join(top, "app"));
  await page.locator('.files button:not([title$=".md"]):not([title$="HEAD"])').first().click();
  await expectText(page, ".document .splash", /^This is a folder, with /);
});

check("a subagent that its name does not tell is a guess", async (page, t) => {
  const text = "---\nname: PDF_Helper\ndescription: Reads PDFs.\ntools: Read, Bash\n---\nRead.\n";
  await pick(page, "Open file", join(folderWith(t, { "SKILL (1).md": text }), "SKILL (1).md"));
  await expectVerdict(page, "Subagent (a guess) · valid", "warning");
  await press(page, "Agent Skill");
  await expectVerdict(page, "Agent Skill · not valid", "error");
  await choose(page, "Kind", "Detect");
  await editor(page, "File name").fill("agents/pdf.md");
  await expectVerdict(page, "Subagent · valid", "success");
});
