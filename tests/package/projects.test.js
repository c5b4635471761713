// Installing when something is wrong. Nothing may be lost, and nothing changed unless all of it is.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { buildRegistry, fetchResource, installProject, verifyProject, verifySkillsLock } from "capsift/node";
import { sha256, skillText, snapshot, staticFiles, writeCapability } from "./installing.js";
import { CLI, capsift, exampleText, folderWith, readJson, seeded } from "./support.js";

const NOTES = "skills/reports/notes.md";

/** A project that asks for acme/reports, beside a folder registry and with a cache of its own. */
function setUp(t, more = {}) {
  const requirements = { dependencies: { "acme/reports": "^1.0.0" }, registry: "../registry" };
  const home = folderWith(t, { "project/capabilities.json": JSON.stringify(requirements) });
  const [project, registry, cache] = ["project", "registry", "cache"].map((name) => join(home, name));
  process.env.CAPSIFT_CACHE = cache;
  const source = writeCapability(registry, "acme/reports", "1.0.0", { files: { [NOTES]: "Notes.\n" }, ...more });
  const install = (options) => installProject(project, options);
  const changesNothing = async (options, expected) => {
    const before = snapshot(project);
    const { ok, explanation } = await install(options).catch(({ message }) => ({ ok: false, explanation: message }));
    assert.equal(ok, false);
    assert.match(explanation, expected);
    assert.deepEqual(snapshot(project), before);
  };
  return { home, project, registry, cache, source, install, changesNothing };
}

async function serve(t, handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const changeManifest = (source, change) => {
  const manifest = readJson(source, "capability.json");
  change(manifest);
  writeFileSync(join(source, "capability.json"), JSON.stringify(manifest));
};

test("a download that goes wrong changes nothing", async (t) => {
  const { home, registry, changesNothing } = setUp(t);
  await buildRegistry([registry], join(home, "site"));
  for (const [answer, expected] of [
    [(response) => response.end("Nodes.\n"), /its SHA-256 is/],
    [(response) => response.end("Not"), /ends after 3 of 7 bytes/],
    [(response) => response.end("Notes.\n".repeat(1e5)), /longer than its size/],
    [(response) => response.write("Not", () => response.destroy()), /connection was cut/],
    [(response) => response.writeHead(404).end(), /answered 404/],
    [(response) => response.write("Not"), /nothing arrived for 0\.5 s/],
    [(response, { url }) => response.writeHead(302, { location: url }).end(), /redirected too often/],
  ]) {
    const files = staticFiles(join(home, "site"));
    const url = await serve(t, (request, response) =>
      request.url.endsWith(sha256("Notes.\n")) ? answer(response, request) : files(request, response),
    );
    await changesNothing({ registry: url, timeoutMs: 500 }, expected);
  }
});

test("a poisoned cache is replaced, or refused when offline", async (t) => {
  const { project, cache, install, changesNothing } = setUp(t);
  await install();
  const right = snapshot(project);
  for (const name of readdirSync(join(cache, "files"))) {
    rmSync(join(project, ".agents"), { recursive: true });
    const path = join(cache, "files", name);
    writeFileSync(path, readFileSync(path, "utf8").replace(/[a-z]\./, "!."));
    await changesNothing({ offline: true, registry: "http://127.0.0.1:1" }, /without --offline/);
    await install();
    assert.deepEqual(snapshot(project), right);
  }
});

test("a manifest that cannot be trusted is refused", async (t) => {
  const listing = (path) => (manifest) => manifest.files.push({ ...manifest.files[0], path });
  for (const [change, expected] of [
    [(manifest) => delete manifest.files, /has no "files"/],
    [listing("../../../../outside"), /acme\/reports/],
    [listing("/tmp/outside"), /acme\/reports/],
    [listing("skills/reports/NOTES.md"), /letter case/],
    [listing("capability.json"), /cannot be installed/],
    [listing("skills/reports/.Git/config"), /git's own/],
    [(manifest) => Object.assign(manifest.skills[0], { path: "Skills/Reports" }), /None of its files is in the skill/],
    [(manifest) => Object.assign(manifest.files[1], { size: 2 ** 40 }), /larger than 256 MiB/],
  ]) {
    const { source, changesNothing } = setUp(t);
    changeManifest(source, change);
    await changesNothing({}, expected);
  }
});

test("a locked version that the registry has changed is refused, and a lock cannot hide a permission", async (t) => {
  const { project, source, cache, install, changesNothing } = setUp(t, {
    permissions: [{ id: "gpu", reason: "Draws charts." }],
  });
  await changesNothing({ frozen: true }, /There is no capabilities\.lock\.json.*Run "capsift install"/s);
  await changesNothing({}, /not approved/);
  await install({ approve: ([{ id }]) => id === "gpu" });
  const [path, lock] = [join(project, "capabilities.lock.json"), readJson(project, "capabilities.lock.json")];
  const text = readFileSync(path);
  lock.capabilities["acme/reports"].permissions = [];
  writeFileSync(path, JSON.stringify(lock));
  await changesNothing({}, /not approved/);
  writeFileSync(path, text);
  for (const folder of [join(project, ".agents"), cache]) rmSync(folder, { recursive: true });
  changeManifest(source, (manifest) => Object.assign(manifest, { summary: "Another." }));
  await changesNothing({ frozen: true }, /has changed since it was locked/);
});

test("two capabilities cannot have one skill", async (t) => {
  const { registry, changesNothing } = setUp(t);
  writeCapability(join(registry, "other"), "other/reports", "1.0.0");
  await changesNothing({ add: ["other/reports"] }, /has a skill "reports", and so has acme\/reports/);
});

test("nothing is written through a link, or removed on the word of a record", async (t) => {
  for (const link of [
    ".agents",
    ".agents/skills",
    ".agents/skills/reports",
    ".agents/capabilities/acme",
    ".agents/capabilities/acme/reports/skills",
  ]) {
    const { home, project, install } = setUp(t);
    mkdirSync(join(home, "outside"));
    mkdirSync(join(project, link, ".."), { recursive: true });
    symlinkSync(join(home, "outside"), join(project, link));
    assert.equal((await install().catch(() => ({ ok: false }))).ok, false, link);
    await install({ force: true }).catch(() => {});
    assert.deepEqual(readdirSync(join(home, "outside")), [], link);
  }
  const { project, install } = setUp(t);
  await install();
  writeFileSync(join(project, "mine.md"), "Mine.");
  const files = { "mine.md": sha256("Mine."), ".agents/skills/../../mine.md": sha256("Mine.") };
  writeFileSync(join(project, ".agents/capabilities/.installed.json"), JSON.stringify({ files }));
  assert.deepEqual((await install({ force: true })).changes, []);
});

test("hosts may share a folder through a link", async (t) => {
  const { project, install } = setUp(t);
  writeFileSync(
    join(project, "capabilities.json"),
    JSON.stringify({ ...readJson(project, "capabilities.json"), skillsFor: ["claude-code", "codex"] }),
  );
  for (const folder of [".claude", ".agents/skills"]) mkdirSync(join(project, folder), { recursive: true });
  symlinkSync("../.agents/skills", join(project, ".claude/skills"));
  await install();
  assert.deepEqual(readdirSync(join(project, ".claude/skills/reports")), ["SKILL.md", "notes.md"]);
  await install({ remove: ["acme/reports"] });
  assert.deepEqual(readdirSync(join(project, ".claude/skills")), []);
});

test("a file of the user's is never replaced or removed unasked", async (t) => {
  const { project, registry, install, changesNothing } = setUp(t);
  const [skill, notes] = ["SKILL.md", "notes.md"].map((name) => join(project, ".agents/skills/reports", name));
  mkdirSync(join(skill, ".."), { recursive: true });
  writeFileSync(skill, "Mine.");
  await changesNothing({}, /in the way/);
  rmSync(skill);
  await install();

  // The new version has a folder in the place of a file.
  writeCapability(registry, "acme/reports", "1.1.0", { files: { [`${NOTES}/one.md`]: "One." } });
  for (const path of [skill, notes]) {
    const text = readFileSync(path);
    writeFileSync(path, "Mine.");
    await changesNothing({ upgrade: true }, /in the way/);
    writeFileSync(path, text);
  }
  const saveMeanwhile = () => writeFileSync(skill, "Mine.");
  await assert.rejects(install({ upgrade: true, onProgress: saveMeanwhile }), /changed during the install/);
  await install({ remove: ["acme/reports"] });
  assert.deepEqual(snapshot(join(project, ".agents/skills")), { "reports/SKILL.md": "- Mine." });
  assert.deepEqual((await verifyProject(project)).problems, [
    { path: ".agents/skills/reports/SKILL.md", state: "extra" },
  ]);
  await install({ add: ["acme/reports"], force: true });
  assert.equal(readFileSync(join(notes, "one.md"), "utf8"), "One.");
});

test("a clone knows the installed files that git gave it, and gets no record from another", async (t) => {
  for (const ignored of ["", ".agents/capabilities", ".agents/skills"]) {
    const { home, project, registry, cache, install } = setUp(t);
    writeCapability(registry, "acme/fonts", "1.0.0");
    writeFileSync(join(project, ".gitignore"), ignored);
    await install({ add: ["acme/fonts"] });
    const clone = join(home, "clone");
    execFileSync("git", ["init", "--quiet"], { cwd: project });
    execFileSync("git", ["add", "."], { cwd: project });
    execFileSync("git", ["checkout-index", "--all", `--prefix=${clone}/`], { cwd: project });
    assert.ok(!existsSync(join(clone, ".agents/capabilities/.installed.json")));

    writeCapability(registry, "acme/reports", "1.1.0");
    rmSync(cache, { recursive: true });
    for (const folder of [clone, project]) await installProject(folder, { upgrade: true, remove: ["acme/fonts"] });
    assert.deepEqual(snapshot(clone), snapshot(project), ignored);
  }
});

test("adding the latest leaves a locked version", async (t) => {
  const { registry, install } = setUp(t);
  await install();
  writeCapability(registry, "acme/reports", "2.0.0");
  assert.deepEqual((await install({ add: ["acme/reports@latest"] })).dependencies, { "acme/reports": "^2.0.0" });
});

test("an edited manifest does not vouch for edited files", async (t) => {
  const { project, cache, install } = setUp(t);
  await install();
  rmSync(cache, { recursive: true });
  const folder = join(project, ".agents/capabilities/acme/reports");
  writeFileSync(join(folder, NOTES), "Nodes.\n");
  changeManifest(folder, (manifest) => Object.assign(manifest.files[1], { sha256: sha256("Nodes.\n") }));
  const { ok, problems } = await verifyProject(project);
  assert.deepEqual(
    [ok, problems[0]],
    [false, { path: ".agents/capabilities/acme/reports/capability.json", state: "edited" }],
  );
});

test("a full disk changes nothing", async (t) => {
  const { project, registry, cache, install } = setUp(t);
  await install();
  const before = snapshot(project);
  const many = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`skills/reports/${index}.md`, "a"]));
  // The first is too large for a file of the capability, and the second only for the record.
  for (const [version, files] of [
    ["1.1.0", { "large.txt": "a".repeat(9000) }],
    ["1.2.0", many],
  ]) {
    writeCapability(registry, "acme/reports", version, { files });
    const script = `trap "" XFSZ; ulimit -f 6; exec "$0" "$1" install --upgrade >/dev/null`;
    const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, CLI], {
      cwd: project,
      encoding: "utf8",
    });
    assert.deepEqual(
      [status, /^capsift: Cannot write .*too large\. Nothing was installed\.\n$/.test(stderr)],
      [2, true],
      stderr,
    );
    assert.deepEqual(snapshot(project), before);
    assert.deepEqual(readdirSync(cache), ["files"]);
  }
});

test("installs at once take turns", async (t) => {
  const { project, registry } = setUp(t);
  const ids = ["a", "b", "c", "d"].map((name) => `acme/${name}`);
  for (const id of ids) writeCapability(registry, id, "1.0.0");
  const exits = ids.map((id) => once(spawn(process.execPath, [CLI, "add", id], { cwd: project }), "exit"));
  assert.deepEqual(
    (await Promise.all(exits)).map(([status]) => status),
    [0, 0, 0, 0],
  );
  assert.deepEqual(await verifyProject(project), { ok: true, capabilities: 5, problems: [] });
});

test("after a kill at any change to the disk, the next install ends in the right state", async (t) => {
  const { home, project, registry, install } = setUp(t);
  await install();
  writeCapability(registry, "acme/fonts", "1.0.0");
  writeCapability(registry, "acme/reports", "1.1.0", {
    files: { "run.sh": "#!/bin/sh\n" },
    dependencies: { "acme/fonts": "*" },
  });
  const killer = join(home, "killer.cjs");
  writeFileSync(
    killer,
    `const fs = require("node:fs");
    let left = Number(process.env.KILL_AT);
    for (const name of ["renameSync", "mkdirSync", "rmSync", "rmdirSync", "writeFileSync"]) {
      const real = fs[name];
      fs[name] = (...args) => (left-- === 0 ? process.kill(process.pid, "SIGKILL") : real(...args));
    }`,
  );
  const [old, copy, random] = [snapshot(project), join(home, "copy"), seeded(15)];
  const upgradeUntil = (step) => {
    rmSync(copy, { recursive: true, force: true });
    cpSync(project, copy, { recursive: true });
    return spawnSync(process.execPath, ["--require", killer, CLI, "install", "--upgrade"], {
      cwd: copy,
      env: { ...process.env, KILL_AT: step },
    });
  };
  assert.equal(upgradeUntil(-1).status, 0);
  const upgraded = snapshot(copy);
  let step = 0;
  for (; upgradeUntil(step).signal === "SIGKILL"; step += 1) {
    const upgrade = random.below(2) === 0;
    const { ok, packages } = await installProject(copy, { upgrade });
    assert.ok(ok);
    assert.deepEqual(snapshot(copy), packages.length === 2 ? upgraded : old, `after step ${step}`);
  }
  assert.ok(step > 30);
});

test("a resource comes from the first mirror that has it, once", async (t) => {
  setUp(t);
  const [content, asked, progress] = ["0123456789".repeat(50_000), [], []];
  const origin = await serve(t, ({ url }, response) => {
    asked.push(url);
    response.writeHead(url === "/gone" ? 404 : 200).end(url === "/wrong" ? content.replace("0", "!") : content);
  });
  const resource = {
    sha256: sha256(content),
    size: content.length,
    sources: ["gone", "wrong", "right", "spare"].map((name) => `${origin}/${name}`),
  };
  await assert.rejects(fetchResource(resource, { offline: true }), /not in the cache/);
  const path = await fetchResource(resource, { onBytes: (bytes) => progress.push(bytes) });
  assert.equal(await fetchResource(resource), path);
  assert.deepEqual(
    [readFileSync(path, "utf8") === content, asked, progress.at(-1)],
    [true, ["/gone", "/wrong", "/right"], content.length],
  );
});

test("an install needs each resource that is not lazy", async (t) => {
  const resource = (id, lazy) => ({
    id,
    kind: "dataset",
    sources: ["https://127.0.0.1:1/a"],
    sha256: sha256(id),
    size: id.length,
    lazy,
  });
  const { cache, install, changesNothing } = setUp(t, { resources: [resource("now", false), resource("later", true)] });
  await changesNothing({ offline: true }, /Cannot get the resource now/);
  writeFileSync(join(cache, "files", sha256("now")), "now");
  assert.ok((await install({ offline: true })).ok);
});

test("a registry never changes a version, and takes only what verifies", async (t) => {
  const { home, registry, source, install } = setUp(t);
  const site = join(home, "site");
  await buildRegistry([source], site);
  const before = snapshot(site);
  assert.deepEqual((await buildRegistry([registry], site)).unchanged, [{ id: "acme/reports", version: "1.0.0" }]);
  writeCapability(registry, "acme/fonts", "1.0.0");
  writeFileSync(join(source, NOTES), "Changed.");
  assert.match((await buildRegistry([registry], site)).refusals[0], /verify\//);
  capsift(["verify", "--write", source]);
  assert.match((await buildRegistry([registry], site)).refusals[0], /already published/);
  assert.deepEqual(snapshot(site), before);
  assert.ok((await install({ registry: site })).ok);
});

test("sift install keeps to the lock, and keeps executable bits", async (t) => {
  const { home, project, install } = setUp(t);
  await install();
  const catalog = join(home, "catalog");
  writeCapability(catalog, "acme/reports", "1.1.0");
  mkdirSync(join(catalog, "counting"));
  writeFileSync(join(catalog, "counting/SKILL.md"), skillText("counting"));
  writeFileSync(join(catalog, "counting/count.sh"), "#!/bin/sh\n", { mode: 0o755 });
  const sift = (plan) => capsift(["sift", "install", plan, "--catalog", catalog, "--force", "--yes"], { cwd: project });
  assert.match(sift("reports and more reports").stdout, /The project's lock has acme\/reports 1\.0\.0/);
  assert.ok((await verifyProject(project)).ok);
  assert.equal(sift("counting and more counting").status, 0);
  assert.ok(statSync(join(project, ".agents/skills/counting/count.sh")).mode & 0o100);
});

test("a lock of hub skills is held to its installed paths", (t) => {
  const lock = JSON.parse(exampleText("skills-lock"));
  const [entry] = Object.values(lock.skills);
  const elsewhere = folderWith(t, { "far/SKILL.md": "" });
  const paths = { near: "skills/near", far: join(elsewhere, "far"), gone: join(elsewhere, "gone") };
  lock.skills = Object.fromEntries(
    Object.entries(paths).map(([slug, path]) => [`acme:${slug}`, { ...entry, slug, installed_path: path }]),
  );
  const cwd = folderWith(t, { "skills.lock.json": JSON.stringify(lock), "skills/near/SKILL.md": "" });
  assert.deepEqual(
    verifySkillsLock(join(cwd, "skills.lock.json")).map(({ state }) => state),
    ["present", "present", "missing"],
  );
});

test("two versions of capabilities.json are merged unless they change one key", (t) => {
  const text = (dependencies, more) => JSON.stringify({ dependencies, ...more });
  const base = text({ "acme/a": "1", "acme/b": "1" }, { registry: "old" });
  const ours = text({ "acme/a": "2", "acme/b": "1", "acme/d": "1" }, { registry: "old" });
  const merge = (theirs) => {
    const cwd = folderWith(t, { base, ours, theirs });
    const { status } = capsift(["lock", "merge", "base", "ours", "theirs", "--path=capabilities.json"], { cwd });
    return [status, readJson(cwd, "ours")];
  };
  assert.deepEqual(merge(text({ "acme/a": "1", "acme/c": "1" })), [
    0,
    { dependencies: { "acme/a": "2", "acme/c": "1", "acme/d": "1" } },
  ]);
  for (const theirs of [text({ "acme/a": "3" }), text({ "acme/b": "1" }), "[]"])
    assert.deepEqual(merge(theirs), [1, JSON.parse(ours)]);
});

test("Ctrl+C during a download leaves nothing behind", async (t) => {
  const { home, project, registry } = setUp(t);
  await buildRegistry([registry], join(home, "site"));
  const [before, files] = [snapshot(project), staticFiles(join(home, "site"))];
  const url = await serve(t, (request, response) =>
    request.url.endsWith(sha256("Notes.\n")) ? child.kill("SIGINT") : files(request, response),
  );
  const child = spawn(process.execPath, [CLI, "install", "--registry", url], { cwd: project });
  assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
  assert.deepEqual(snapshot(project), before);
});
