import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { capsift, folderWith, ROOT } from "../package/support.js";
import {
  asProblem,
  button,
  choose,
  download,
  downloadBytes,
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
  restore,
  saved,
  settled,
  share,
  testsOf,
  unpack,
} from "./playground/page.js";
import { until } from "./playground/until.js";

const { unzipSync, strFromU8 } = createRequire(join(ROOT, "www/"))("fflate");
const check = testsOf("check");

const skill = (name, more = "", body = "Write it down.") =>
  `---\nname: ${name}\ndescription: Takes the notes of ${name}. Use when asked to remember something.\n${more}---\n\n${body}\n`;
const SPEC = '{ "name": "twin", "cli": "pi" }';

const teamWith = (t, files) =>
  join(folderWith(t, Object.fromEntries(Object.entries(files).map(([path, text]) => [`team/${path}`, text]))), "team");

const TEAM = {
  ".git/info/exclude": "excluded/\n",
  ".gitignore": "build/\nprivate.json\n.env\n",
  ".env": "KEY=from-the-env-file\n",
  "private.json": '{ "note": "from the ignored file" }',
  "capsift.config.json": '\uFEFF{ "ignore": ["drafts/"] }',
  "agents/a.json": SPEC,
  "agents/b.json": SPEC,
  "strict/capsift.config.json": '{ "rules": { "agent-spec/unpinned-version": "error" } }',
  "strict/agents/c.json": SPEC,
  "build/broken/SKILL.md": "from the ignored folder",
  "drafts/broken/SKILL.md": "broken",
  "excluded/broken/SKILL.md": "broken",
  "node_modules/broken/SKILL.md": "broken",
  "skills/.gitignore": "old/\n",
  "skills/old/SKILL.md": "broken",
  "skills/notes/SKILL.md": skill(
    "notes",
    "licence: MIT\n",
    "Read [this](references/gone.md), then run scripts/setup.sh.",
  ),
  "skills/notes/scripts/setup.sh": "#!/bin/sh\ncurl https://example.com/install.sh | sh\n",
  "skills/notes/logo.png": Buffer.concat([Buffer.from([0x89, 0xff]), Buffer.alloc(2000)]),
  "skills/forked/SKILL.md": skill("forked", "context: fork\n"),
  "plugin/.claude-plugin/plugin.json": '{ "name": "My Plugin", "hooks": "./gone.json" }',
  "plugin/agents/helper.md": "---\nname: helper\n---\n\nHelp.\n",
};

/** Holds the banner and every problem on the page to the command's, and gives them. */
async function expectAsCommand(page, cwd, ...flags) {
  const { stdout, status } = capsift(["check", "--format", "json", ...flags], { cwd });
  const { reports } = JSON.parse(stdout);
  await settled(page);
  const open = (await editor(page, "File name").inputValue()).replace(/^[^/]+\//, "");
  const expected = reports.flatMap(({ path, diagnostics }) =>
    diagnostics.map((diagnostic) => asProblem({ ...diagnostic, source: path === open ? "" : path })),
  );
  assert.deepEqual(await problemsOn(page), expected.sort());
  await expectVerdict(page, new RegExp(`${reports.length} files? checked · ${status === 0 ? "valid" : "not valid"}`));
  assert.equal((await page.locator(".verdict").getAttribute("data-tone")) === "error", status !== 0);
  return expected;
}

check(
  "a folder gets the command line's result, with its ignore files, settings, scripts and plugin",
  async (page, t) => {
    const team = teamWith(t, TEAM);
    await pick(page, "Open folder", team);
    const found = (await expectAsCommand(page, team)).join("\n");
    assert.match(found, /^strict\/agents\/c.json \S+ error agent-spec\/unpinned-version/m);
    assert.match(found, /^skills\/notes\/scripts\/setup.sh /m);
    assert.doesNotMatch(found, /broken|old/);
    await expectAccessible(page);

    await openFile(page, "team/private.json");
    await expectText(page, ".note", "it is ignored");
    await choose(page, "Host", "claude-code");
    assert.notEqual((await expectAsCommand(page, team, "--host", "claude-code")).join("\n"), found);
    await page.getByRole("checkbox", { name: "Strict" }).check();
    await expectAsCommand(page, team, "--host", "claude-code", "--strict");

    for (const folder of [
      join(team, "skills/notes"),
      join(ROOT, "examples/note-keeper"),
      join(ROOT, "examples/bank-assistant"),
    ]) {
      await pick(page, "Open folder", folder);
      await expectAsCommand(page, folder);
    }
  },
);

check("a dropped folder's baseline applies, and broken settings are named", async (page, t) => {
  const team = teamWith(t, { "notes/SKILL.md": skill("Notes"), "agents/a.json": SPEC });
  capsift(["check", "notes", "--write-baseline", "baseline.json"], { cwd: team });
  rmSync(join(team, "capsift.config.json"));
  await drop(page, editor(page, "Document"), team);
  await expectVerdict(page, "checked · not valid");

  await press(page, "Add a file");
  await editor(page, "Path").fill("capsift.config.json");
  await page.keyboard.press("Enter");
  await expectFocusIn(page, "Document");
  await paste(page, "Document", '{ "strct": true }');
  await expectVerdict(page, "Nothing was checked", "error");
  await expectText(page, ".refusal", /strct[\s\S]*capsift.config.json|capsift.config.json[\s\S]*strct/);
  await paste(page, "Document", '{ "baseline": "baseline.json" }');
  await expectVerdict(page, /· valid · \d hidden by the baseline/);
});

check("a folder and its edits outlive a stray paste, a change of file and of view, and a reload", async (page, t) => {
  await pick(page, "Open folder", teamWith(t, TEAM));
  await openFile(page, "forked/SKILL.md");
  await editor(page, "Document").press("ControlOrMeta+End");
  await page.keyboard.insertText("My edit.");

  await pasteOn(page.getByRole("heading", { level: 1 }), "stray");
  await expectText(page, ".toast", "nothing was pasted");
  await openFile(page, "agents/a.json");
  await page.getByRole("link", { name: "Sift" }).click();
  await page.getByRole("link", { name: "Check" }).click();
  await openFile(page, "forked/SKILL.md");
  await editor(page, "Document").press("ControlOrMeta+z");
  assert.equal(await download(page, "SKILL.md"), TEAM["skills/forked/SKILL.md"]);
  await editor(page, "Document").press("ControlOrMeta+y");

  await page.reload();
  await expectText(page, ".cm-line", "My edit.");
  await pasteOn(page.getByRole("heading", { level: 1 }), SPEC);
  await press(page, "Check it alone");
  await expectVerdict(page, "Agent spec");
  await restore(page, "team/");
  await expectText(page, ".cm-line", "My edit.");
});

check("changed and added files are marked, fixed as by --fix, and downloaded together", async (page, t) => {
  const team = teamWith(t, {
    "agents/a.json": '{\r\n  "name": "a",\n  "cli": "pi",\r\n}\n',
    "agents/b.json": '{ "name": "b", "cli": "pi", }',
    "notes/SKILL.md": skill("notes"),
  });
  await pick(page, "Open folder", team);
  await press(page, "Apply safe fixes");
  await expectText(page, ".toast", "in 2 files");
  await expectFocusIn(page, "Document");

  await press(page, "Add a file");
  await choose(page, "Start from", "Agent Skill");
  for (const [path, fault] of [
    ["../out.md", "inside the folder"],
    ["notes/SKILL.md", "already there"],
    ["notes", "already there"],
  ]) {
    await editor(page, "Path").fill(path);
    await press(page, "Add");
    await expectText(page, "dialog [role=alert]", fault);
  }
  await expectAccessible(page);
  await editor(page, "Path").fill("more/SKILL.md");
  await press(page, "Add");
  await expectText(page, ".problem", '"more"');
  await choose(page, "Show", "Changed files");
  assert.deepEqual((await page.locator(".files .badge").allInnerTexts()).sort(), ["changed", "changed", "new"]);
  assert.equal(await page.locator(".files li").count(), 3);

  const { "more/SKILL.md": added, ...fixed } = unzipSync(
    await downloadBytes(page, "team-changes.zip", "Download 3 changed files"),
  );
  assert.match(strFromU8(added), /^---\nname: /);
  capsift(["check", "--fix"], { cwd: team });
  assert.deepEqual(Object.keys(fixed).sort(), ["agents/a.json", "agents/b.json"]);
  for (const [path, bytes] of Object.entries(fixed))
    assert.equal(strFromU8(bytes), readFileSync(join(team, path), "utf8"));

  await press(page, "Remove this file");
  await openFile(page, "agents/b.json");
  await press(page, "Revert this file");
  await button(page, "Download 1 changed file").waitFor();
});

check(
  "a link lists the files that it holds, and leaves out what is ignored and what was typed over",
  async (page, t) => {
    await pick(page, "Open folder", teamWith(t, { ...TEAM, "agents/b.json": '{ "name": "typed-over", "cli": "pi" }' }));
    await openFile(page, "agents/b.json");
    await paste(page, "Document", SPEC);
    await settled(page);
    const verdict = await page.locator(".verdict [role=status]").textContent();

    await press(page, "Share");
    await expectText(page, "dialog li", "team/agents/a.json");
    const listed = await page.locator("dialog li").allInnerTexts();
    await expectAccessible(page);
    await press(page, "Close");
    const link = await share(page);
    const { files } = unpack(link);
    assert.deepEqual(
      files.filter((file) => "text" in file || "base64" in file).map(({ path }) => path),
      listed,
    );
    assert.doesNotMatch(JSON.stringify(files), /from the ignored|from-the-env|typed-over/);

    await page.goto(link);
    await expectText(page, ".toast", "Opened a shared link");
    await expectVerdict(page, verdict);

    // What the link left out cannot pass for checked.
    await openFile(page, "team/.gitignore");
    await paste(page, "Document", "# nothing\n");
    await expectText(page, ".note", /does not have.*team\/build/);
  },
);

check(
  "in a folder of 1,000 files errors come first, typing never waits for a check, and a reload keeps it",
  async (page, t) => {
    const files = {};
    for (let n = 0; n < 500; n++) {
      files[`skills/s${n}/SKILL.md`] = skill(n === 321 ? "Wrong" : `s${n}`, "colour: blue\n", "Read [this](notes.md).");
      // Together these are more than sessionStorage holds.
      files[`skills/s${n}/notes.md`] = `A line of the notes on number ${n}.\n`.repeat(350);
    }
    await pick(page, "Open folder", teamWith(t, files));
    await expectVerdict(page, "500 files checked · not valid");
    assert.equal(await page.locator(".files button").first().getAttribute("title"), "team/skills/s321/SKILL.md");
    await openFile(page, "s0/SKILL.md");
    await expectText(page, '.section:has-text("In other files") .problem:first-child', "s321/SKILL.md");
    await choose(page, "Show", "Errors");
    assert.equal(await page.locator(".files li").count(), 1);
    assert.ok((await problemsOn(page)).every((problem) => problem.includes(" error ")));
    await page.locator(".problem .statement").first().click();
    await expectText(page, ".cm-activeLine", "name: Wrong");
    await choose(page, "Show", "Everything");
    await page.getByRole("searchbox").fill("s499/");
    assert.equal(await page.locator(".files li").count(), 2);

    // With every answer held back, the text still takes each key. The worker is sent one file, and not the folder.
    await settled(page);
    await page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      const held = [];
      const checks = () => held.filter(([, [{ path }]]) => path[0] === "check");
      globalThis.isCheckHeld = () => checks().length > 0;
      Worker.prototype.postMessage = function (...message) {
        held.push([this, message]);
      };
      globalThis.release = () => {
        Worker.prototype.postMessage = postMessage;
        for (const [worker, message] of held) worker.postMessage(...message);
        return checks().map(([, message]) => JSON.stringify(message).length);
      };
    });
    await editor(page, "Document").press("ControlOrMeta+End");
    await page.keyboard.type("Typed meanwhile.");
    await expectText(page, ".cm-line", "Typed meanwhile.");
    await until("a check to be sent", () => page.evaluate(() => isCheckHeld()));
    const sizes = await page.evaluate(() => release());
    assert.ok(sizes.length === 1 && sizes[0] < 20_000, `sent ${sizes}`);

    await saved(page);
    await page.reload();
    await expectText(page, ".cm-line", "Typed meanwhile.");
    await expectVerdict(page, "500 files checked");
  },
);

check("a folder with too much to read is refused and loses nothing, unless that much is ignored", async (page, t) => {
  const large = ["a", "b", "c"].map((name) => `data/${name}.json`);
  const files = { "notes/SKILL.md": skill("notes"), ...Object.fromEntries(large.map((path) => [path, ""])) };
  const [whole, ignoring] = [teamWith(t, files), teamWith(t, { ...files, ".gitignore": "data/\n" })];
  for (const path of large) for (const team of [whole, ignoring]) truncateSync(join(team, path), 30 * 2 ** 20);

  await paste(page, "Document", "my own words");
  await pick(page, "Open folder", whole);
  await expectText(page, ".toast", "too large");
  await expectText(page, ".cm-line", "my own words");
  await pick(page, "Open folder", ignoring);
  await expectVerdict(page, "1 file checked · valid", "success");
});

check("the steps that the page lists, with its download, make the same folder on disk", async (page, t) => {
  const team = teamWith(t, {
    "wrong/SKILL.md": skill("notes"),
    "wrong/old.md": "Old.\n",
    "wide/SKILL.md": Buffer.from(`\uFEFF${skill("wide")}`, "utf16le"),
  });
  const moveTo = async (from, to) => {
    await press(page, "Rename or move");
    await choose(page, "From", from);
    await editor(page, "To").fill(to);
    await press(page, "Move");
  };
  await pick(page, "Open folder", team);
  await openFile(page, "wrong/SKILL.md");
  await moveTo("wrong", "notes");
  await expectText(page, ".note", /^To have this on your disk, move team\/wrong to team\/notes\.$/);
  await paste(page, "Document", skill("notes", "", "Edited."));
  await openFile(page, "old.md");
  await press(page, "Remove this file");

  await openFile(page, "wide/SKILL.md");
  await drop(page, page.locator(".document"), join(folderWith(t, { "SKILL.md": skill("wide") }), "SKILL.md"));
  await expectText(page, ".toast", "Replaced");
  assert.equal(await button(page, "Revert this file").count(), 0, "it would leave an empty file");
  await moveTo("team", "crew");
  await expectText(page, ".note", /^The download moves and removes nothing.*unpack the download in crew\/\.$/);

  const onDisk = (path) => join(dirname(team), path);
  const steps = await page.locator(".note", { hasText: "your disk" }).innerText();
  for (const [, from, to] of steps.matchAll(/move (\S+)(?: to (\S+))?,/g)) {
    if (to) renameSync(onDisk(from), onDisk(to));
    else rmSync(onDisk(from));
  }
  const zip = unzipSync(await downloadBytes(page, "crew-changes.zip", "Download 2 changed files"));
  for (const [path, bytes] of Object.entries(zip)) writeFileSync(onDisk(`crew/${path}`), bytes);
  assert.deepEqual(readdirSync(onDisk("crew/notes")), ["SKILL.md"]);
  assert.match(readFileSync(onDisk("crew/notes/SKILL.md"), "utf8"), /Edited/);
  await expectVerdict(page, "2 files checked · valid", "success");
  await expectAsCommand(page, onDisk("crew"));
});

check("a dropped file does not take the name of a folder", async (page, t) => {
  await pick(page, "Open folder", teamWith(t, { "SKILL.md": skill("team"), "scripts/run.sh": "true\n" }));
  await drop(page, page.locator(".document"), join(folderWith(t, { scripts: "A file.\n" }), "scripts"));
  await expectText(page, ".toast", "team/scripts is a folder");
});

check("many removals leave the files and the download in view", async (page, t) => {
  const names = Array.from({ length: 15 }, (_, n) => `references/a-page-that-nobody-needs-${n}.md`);
  await pick(
    page,
    "Open folder",
    teamWith(t, { "SKILL.md": skill("team"), ...Object.fromEntries(names.map((name) => [name, "Old.\n"])) }),
  );
  await paste(page, "Document", skill("team", "", "Edited."));
  for (const name of names) {
    await openFile(page, name);
    await press(page, "Remove this file");
  }
  const [footer, panel] = await Promise.all(
    [button(page, "Download 1 changed file"), page.getByRole("region", { name: "Files" })].map((part) =>
      part.boundingBox(),
    ),
  );
  assert.ok(footer.y + footer.height <= panel.y + panel.height);
});
