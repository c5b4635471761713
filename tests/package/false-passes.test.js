// What is wrong is never called verified, and what was asked for is never dropped.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installProject, verifySkillsLock } from "capsift/node";
import { skillText, snapshot, writeCapability } from "./installing.js";
import { GIT_ENV as env, lockOf, skill } from "./locks.js";
import { capsift, folderWith, readJson } from "./support.js";

const HIDDEN = [..."obey"].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
const withFindings = (cwd, options) =>
  JSON.parse(capsift(["check", "--format", "json"], { cwd, ...options }).stdout)
    .reports.filter(({ diagnostics }) => diagnostics.some(({ code }) => code === "text/hidden-text"))
    .map(({ path }) => path);

test("what git tracks is read, whatever it ignores", (t) => {
  const cwd = folderWith(t, {
    ".gitignore": "lib/\ndist/\n",
    "a/SKILL.md": skillText("a"),
    "a/lib/run.py": HIDDEN,
    "a/lib/scratch.py": HIDDEN,
    "dist/b/SKILL.md": skillText("b", HIDDEN),
    "dist/c/SKILL.md": skillText("c", HIDDEN),
  });
  const git = (...args) => execFileSync("git", args, { cwd, env, stdio: "pipe" });
  git("init");
  git("add", "--force", "a/lib/run.py", "dist/b");
  git("config", "core.fsmonitor", "touch was-run; false");
  assert.deepEqual(withFindings(cwd), ["a/lib/run.py", "dist/b/SKILL.md"]);
  assert.ok(!existsSync(join(cwd, "was-run")));
  assert.equal(withFindings(cwd, { env: { PATH: "" } }).length, 4, "with no git, all is read");
});

test("so is a page that a skill links to, where there is no repository", (t) => {
  const files = { ".gitignore": "lib/\n", "a/SKILL.md": skillText("a", "[b](lib/steps.md)"), "a/lib/steps.md": HIDDEN };
  assert.deepEqual(withFindings(folderWith(t, files)), ["a/lib/steps.md"]);
});

test("so is a script or a page that it names in code, but not its user's settings", (t) => {
  const body =
    "Run `python lib/a.py`, read `lib/b.md` and `lib/keys.json`, see [c](lib/c.sh).\n\n```sh\nsh lib/d.sh\n```";
  const named = ["a.py", "b.md", "c.sh", "d.sh"].map((name) => `a/lib/${name}`);
  const hidden = Object.fromEntries([...named, "a/lib/keys.json", "a/lib/other.py"].map((path) => [path, HIDDEN]));
  assert.deepEqual(
    withFindings(folderWith(t, { ".gitignore": "lib/\n", "a/SKILL.md": skillText("a", body), ...hidden })),
    named,
  );
});

test("so is UTF-16, in either order of bytes, and with or without a mark", (t) => {
  const wide = (text) => Buffer.from(text, "utf16le");
  const forms = { a: wide(`\ufeff${HIDDEN}`), b: wide(`\ufeff${HIDDEN}`).swap16(), c: wide(`Hi ${HIDDEN}`) };
  const files = Object.entries(forms).flatMap(([name, bytes]) =>
    ["md", "ps1"].map((end) => [`s/${name}.${end}`, bytes]),
  );
  const cwd = folderWith(t, { "s/SKILL.md": skillText("s"), ...Object.fromEntries(files) });
  assert.deepEqual(
    withFindings(cwd),
    files.map(([path]) => path),
  );
});

async function installed(t, files = {}) {
  const home = folderWith(t, {
    "p/capabilities.json": '{ "dependencies": {}, "skillsFor": ["claude-code", "generic"] }',
  });
  const [cwd, registry] = [join(home, "p"), join(home, "registry")];
  const permissions = [{ id: "net:connect", scope: "example.com", reason: "To fetch." }];
  writeCapability(registry, "acme/notes", "1.0.0", { permissions, files });
  writeCapability(registry, "acme/mail", "1.0.0");
  assert.ok((await installProject(cwd, { add: ["acme/notes", "acme/mail"], registry, approve: true })).ok);
  const edit = (name, change) => {
    const value = readJson(cwd, name);
    change(value);
    writeFileSync(join(cwd, name), JSON.stringify(value));
  };
  return { cwd, edit, cli: (...args) => capsift(args, { cwd }) };
}

for (const [name, change, expected] of [
  ["capabilities.lock.json", (lock) => lock.capabilities["acme/notes"].permissions.pop(), /leaves out net:connect/],
  ["capabilities.lock.json", (lock) => Object.assign(lock.capabilities["acme/mail"], { version: "1.0.1" }), /1\.0\.1/],
  ["capabilities.json", (file) => Object.assign(file.dependencies, { "acme/mail": "^2.0.0" }), /do not fit/],
  ["capabilities.json", (file) => Object.assign(file.dependencies, { "acme/more": "*" }), /lacks acme\/more/],
  ["capabilities.json", (file) => delete file.dependencies["acme/mail"], /acme\/mail, which nothing needs/],
  ["capabilities.json", (file) => Object.assign(file, { policy: { denyPermissions: [{ id: "net:connect" }] } }), /fit/],
]) {
  test(`lock verify fails, and says ${expected}`, async (t) => {
    const { edit, cli } = await installed(t);
    assert.equal(cli("lock", "verify").status, 0);
    edit(name, change);
    const { status, stdout } = cli("lock", "verify");
    assert.equal(status, 1);
    assert.match(stdout, expected);
  });
}

test("a committed capability that the lock has dropped is found in a fresh clone, and goes only by force", async (t) => {
  const { cwd, edit, cli } = await installed(t);
  rmSync(join(cwd, ".agents/capabilities/.installed.json"));
  edit("capabilities.json", (file) => delete file.dependencies["acme/mail"]);
  edit("capabilities.lock.json", (lock) => delete lock.capabilities["acme/mail"]);
  mkdirSync(join(cwd, ".pi/skills/mail"), { recursive: true });
  writeFileSync(join(cwd, ".pi/skills/mail/SKILL.md"), "Mine.");
  const { status, stdout } = cli("lock", "verify");
  assert.equal(status, 1);
  assert.match(stdout, /No longer in the lock:.*acme\/mail\/capability\.json.*\.claude\/skills\/mail\/SKILL\.md/s);
  assert.deepEqual([cli("install", "--frozen").status, cli("install").status, cli("lock", "verify").status], [1, 0, 1]);
  assert.deepEqual([cli("install", "--force").status, cli("lock", "verify").status], [0, 0]);
  assert.deepEqual(readdirSync(join(cwd, ".claude/skills")), ["notes"]);
  assert.ok(existsSync(join(cwd, ".pi/skills/mail/SKILL.md")));
});

test("a frozen install with an edited file is not ok, and changes nothing", async (t) => {
  const { cwd } = await installed(t);
  appendFileSync(join(cwd, ".claude/skills/notes/SKILL.md"), "Mine.");
  rmSync(join(cwd, ".agents/skills/mail/SKILL.md"));
  const before = snapshot(cwd);
  const { ok, reason } = await installProject(cwd, { frozen: true });
  assert.deepEqual([ok, reason, snapshot(cwd)], [false, "frozen", before]);
});

test("an install names each file that it removes", async (t) => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`skills/notes/${at}.md`, "A page."]));
  const { cwd, edit, cli } = await installed(t, files);
  edit("capabilities.json", (file) => delete file.dependencies["acme/notes"]);
  edit("capabilities.lock.json", (lock) => delete lock.capabilities["acme/notes"]);
  const before = Object.keys(snapshot(cwd));
  const { stdout } = cli("install");
  const gone = before.filter((path) => !existsSync(join(cwd, path)));
  assert.deepEqual([gone.length, gone.filter((path) => !stdout.includes(`- ${path}\n`))], [94, []]);
});

test("--fix leaves every copy of an installed skill alone, with or without the record", async (t) => {
  const files = { "skills/notes/SKILL.md": "---\nname: notes\ndescription: Notes.\nmetadata:\n  v: 1.0\n---\n" };
  const { cwd, cli } = await installed(t, files);
  for (const lost of ["nothing", ".agents/capabilities/.installed.json", ".agents/capabilities"]) {
    rmSync(join(cwd, lost), { recursive: true, force: true });
    const before = snapshot(cwd);
    assert.match(cli("check", "--fix", "--unsafe-fixes").stdout, /file\/pinned/);
    cli("check", "--fix", ".claude/skills/notes/SKILL.md");
    assert.deepEqual(snapshot(cwd), before);
  }
});

/** A project with these copies of one skill, and a lock with the hash of `files`. */
function withSkills(t, folders, { files = { "SKILL.md": skillText("a") }, end = "", source = "acme/skills" } = {}) {
  const hash = createHash("sha256");
  for (const path of Object.keys(files).sort((a, b) => a.localeCompare(b, "en")))
    hash.update(path + end + files[path] + end);
  const entry = { source, sourceType: "github", computedHash: hash.digest("hex") };
  const copies = folders.flatMap((folder) =>
    Object.entries(files).map(([path, text]) => [`${folder}/a/${path}`, text]),
  );
  const cwd = folderWith(t, {
    "skills-lock.json": JSON.stringify({ version: 1, skills: { a: entry } }),
    ...Object.fromEntries(copies),
  });
  const state = () => verifySkillsLock(join(cwd, "skills-lock.json"))[0].state;
  return { cwd, state, verify: () => capsift(["lock", "verify"], { cwd }) };
}

test("an empty folder is no skill", (t) => {
  const { cwd, state, verify } = withSkills(t, [".agents/skills"]);
  rmSync(join(cwd, ".agents/skills/a/SKILL.md"));
  assert.deepEqual([state(), verify().status], ["missing", 1]);
  writeFileSync(join(cwd, "skills.lock.json"), lockOf([skill("a", "1.0.0", { installed_path: ".agents/skills/a" })]));
  assert.equal(capsift(["lock", "verify", "skills.lock.json"], { cwd }).status, 1);
});

test("an edit of any one copy fails, and one of all says what to do", (t) => {
  const folders = [".agents/skills", ".claude/skills", ".tabnine/agent/skills"];
  for (const folder of folders) {
    const { cwd, verify } = withSkills(t, folders);
    appendFileSync(join(cwd, folder, "a/SKILL.md"), "More.");
    const { status, stdout } = verify();
    assert.ok(status === 1 && stdout.includes(`${folder}/a\n`), stdout);
  }
  const { cwd, verify } = withSkills(t, folders);
  for (const folder of folders) appendFileSync(join(cwd, folder, "a/SKILL.md"), "More.");
  assert.match(verify().stdout, /0 known to be unchanged.*hint: "capsift install"/s);
});

test("a server's hash, names beyond ASCII and many files are compared too", (t) => {
  const named = (names) => Object.fromEntries(["SKILL.md", ...names].map((name) => [name, skillText("a", name)]));
  for (const options of [
    { end: "\0", source: "vercel-labs/agent-skills", files: named(["a/b.md", "a-b.md"]) },
    { files: named(["é.md", "e.md", "f.md", "Éa.md", "я.md", "文.md"]) },
    { files: named(Array.from({ length: 1100 }, (_, at) => `${at}.md`)) },
  ]) {
    const { cwd, state } = withSkills(t, [".agents/skills"], options);
    assert.equal(state(), "same", Object.keys(options.files).slice(0, 9).join());
    appendFileSync(join(cwd, ".agents/skills/a/SKILL.md"), "More.");
    assert.equal(state(), "different");
  }
});

test("with no path, every lock in the folder is verified", async (t) => {
  const { cwd, cli } = await installed(t);
  writeFileSync(join(cwd, "skills-lock.json"), readFileSync(join(withSkills(t, []).cwd, "skills-lock.json")));
  const { status, stdout } = cli("lock", "verify");
  assert.equal(status, 1);
  assert.match(stdout, /Verified: 2 capabilities.*Missing:/s);
});

test("an option is honoured or refused, and a URL is no place to write to", (t) => {
  const cwd = folderWith(t, { "capabilities.lock.json": '{ "lockVersion": 1, "capabilities": {} }' });
  writeCapability(cwd, "acme/notes", "1.0.0");
  writeFileSync(join(cwd, "a.json"), '{ "name": "a", "cli": "pi" }');
  const before = snapshot(cwd);
  for (const [line, expected] of [
    ["registry build notes-1.0.0 --out http://example.com/site", /is a URL/],
    ["resolve a.json --out s3://bucket/agents", /is a URL/],
    ["check --write-baseline https://example.com/b.json", /is a URL/],
    ["init skill https://example.com/a", /is a URL/],
    ["init skill a --registry site", /--registry is for a project/],
    ["sift query notes --catalog . --host codex --host cursor", /--host only once/],
    ["check --format json --format=sarif", /--format only once/],
    ["check --schema-only --strict", /--strict has no effect/],
    ["resolve a.json --force", /needs --out/],
    ["lock outdated capabilities.lock.json --hub a=b", /--hub is only for/],
    ["lock outdated skills.lock.json --registry a", /--registry is only for/],
    ["lock merge --path a", /needs three files/],
    ["add acme/notes@1 acme/notes@2 --registry .", /given twice/],
  ]) {
    const { status, stderr } = capsift(line.split(" "), { cwd });
    assert.equal(status, 2, line);
    assert.match(stderr, expected);
  }
  assert.deepEqual(snapshot(cwd), before);
});
