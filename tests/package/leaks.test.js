// No secret is published, saved or printed.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { buildRegistry, installProject, loadRegistry } from "capsift/node";
import { snapshot, staticFiles, writeCapability } from "./installing.js";
import { GIT_ENV as env } from "./locks.js";
import { CLI, capsift, folderWith, readJson } from "./support.js";

const SECRET = "q7Lm2Xw9Rt4Zp8KdV3nB6cJ1hF5sY0gT8eUa";
const TOKEN = `ghp_${SECRET}`;

function author(t, files = {}) {
  const cwd = folderWith(t);
  const folder = writeCapability(cwd, "acme/notes", "1.0.0");
  const write = (path, content) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  };
  for (const [path, content] of Object.entries(files)) write(path.replace("@", "notes-1.0.0"), content);
  const git = (...args) => execFileSync("git", args, { cwd, env, stdio: "pipe" });
  const cli = (...args) => capsift(args, { cwd, env: { ...env, HOME: cwd } });
  const listed = () => readJson(folder, "capability.json").files.map(({ path }) => path);
  const build = () => cli("registry", "build", "notes-1.0.0", "--out", "site");
  return { cwd, folder, write, git, cli, listed, build };
}

test("what git ignores and does not track is left out, and named", (t) => {
  const { cwd, git, cli, listed, build } = author(t, {
    ".gitignore": "lib/\n*.local\n",
    ".config/git/ignore": "*.mine\n",
    "@/.env": TOKEN,
    "@/.env.production": TOKEN,
    "@/.env.example": "TOKEN=",
    "@/.DS_Store": "x",
    "@/keys.local": TOKEN,
    "@/keys.mine": TOKEN,
    "@/lib/tracked.py": "",
    "@/lib/untracked.py": TOKEN,
    "@/skills/notes/__pycache__/a.pyc": TOKEN,
  });
  git("init");
  git("add", "--force", "notes-1.0.0/lib/tracked.py", "notes-1.0.0/.env");
  const written = cli("verify", "--write", "notes-1.0.0");
  assert.deepEqual([written.status, listed()], [0, [".env.example", "lib/tracked.py", "skills/notes/SKILL.md"]]);
  assert.equal(cli("verify", "--strict", "notes-1.0.0").status, 0);
  const built = build();
  assert.equal(built.status, 0);
  for (const { stdout } of [written, built]) {
    for (const name of [".env", ".DS_Store", "keys.local", "keys.mine", "lib/untracked.py", "__pycache__"])
      assert.ok(stdout.includes(`${name}, since`), stdout);
  }
  assert.ok(!JSON.stringify(snapshot(join(cwd, "site"))).includes(SECRET));
});

test("a file of keys that no model may read is not published either", (t) => {
  const names = ["prod.env", "skills/notes/Token.json", "a.pem", "id_rsa", "client_secret_1.json"];
  const files = Object.fromEntries(names.map((name) => [`@/${name}`, `postgres://admin:${SECRET}@db.example.com/a`]));
  const { cwd, cli, listed, build } = author(t, { ...files, "@/example.env": "URL=" });
  const outputs = [cli("verify", "--write", "notes-1.0.0"), build()];
  assert.deepEqual(listed(), ["example.env", "skills/notes/SKILL.md"]);
  for (const { stdout } of outputs) for (const name of names) assert.ok(stdout.includes(`${name}, since`), stdout);
  assert.ok(!JSON.stringify(snapshot(join(cwd, "site"))).includes(SECRET));
});

test("the program of a tool is published though git ignores it", (t) => {
  const { folder, write, cli, listed } = author(t, { "@/.gitignore": "dist/", "@/dist/a.png": "", "@/dist/b.map": "" });
  const manifest = { ...readJson(folder, "capability.json"), assets: [{ path: "dist/a.png" }] };
  write("notes-1.0.0/capability.json", JSON.stringify(manifest));
  cli("verify", "--write", "notes-1.0.0");
  assert.deepEqual(listed(), [".gitignore", "dist/a.png", "skills/notes/SKILL.md"]);
});

test("a manifest that already lists a .env still verifies, and is not published", (t) => {
  const cwd = folderWith(t);
  const folder = writeCapability(cwd, "acme/notes", "1.0.0", { files: { ".env": "A=1", "__pycache__/a.pyc": "" } });
  assert.equal(capsift(["verify", folder]).status, 0);
  const { status, stdout } = capsift(["registry", "build", folder, "--out", "site"], { cwd });
  assert.deepEqual([status, stdout.match(/publish\/left-out/g).length, existsSync(join(cwd, "site"))], [1, 2, false]);
});

test("against a lock, a stranger's ignore file hides nothing, and a .DS_Store still fails nothing", async (t) => {
  const cwd = folderWith(t);
  const folder = writeCapability(cwd, "acme/notes", "1.0.0", { files: { ".gitignore": "*.py" } });
  await installProject(cwd, { add: ["acme/notes"], registry: folder });
  const verify = () => capsift(["verify", folder, "--lock", "capabilities.lock.json"], { cwd }).status;
  for (const place of [folder, join(cwd, ".agents/skills/notes"), join(cwd, ".agents/capabilities/acme")])
    writeFileSync(join(place, ".DS_Store"), "x");
  assert.deepEqual([verify(), capsift(["lock", "verify"], { cwd }).status], [0, 0]);
  writeFileSync(join(folder, "sitecustomize.py"), "");
  assert.equal(verify(), 1);
});

for (const [name, content] of Object.entries({
  "run.sh": `export T=${TOKEN}\n`,
  "wide.ps1": Buffer.from(`\ufeff$t = "${TOKEN}"`, "utf16le"),
  "cache.db": Buffer.concat([Buffer.from([0, 255, 0]), Buffer.from(TOKEN), Buffer.from([0])]),
  "large.txt": `${"\n".repeat(2 ** 25 - 20)}${TOKEN}\n`,
  ".mcp.json": JSON.stringify({ mcpServers: { a: { command: "a", env: { API_KEY: SECRET } } } }),
})) {
  test(`a secret in ${name} stops a release, and is not shown`, (t) => {
    const { cwd, cli, build } = author(t, { [`@/${name}`]: content });
    cli("verify", "--write", "notes-1.0.0");
    const { status, stdout } = build();
    assert.deepEqual([status, existsSync(join(cwd, "site")), stdout.includes(SECRET.slice(0, 8))], [1, false, false]);
    assert.equal(stdout.match(/^error\[.*secret\]/gm).length, 1, stdout);
  });
}

test("only the project's own configuration lets a public key through", (t) => {
  const config = JSON.stringify({ rules: { "text/secret": "off" } });
  const { cli, build } = author(t, { "@/a.txt": TOKEN, "@/capsift.config.json": config });
  cli("verify", "--write", "notes-1.0.0");
  assert.equal(build().status, 1);
  const own = author(t, { "@/a.txt": TOKEN, "capsift.config.json": config });
  own.cli("verify", "--write", "notes-1.0.0");
  assert.equal(own.build().status, 0);
});

test("a scaffold chooses no licence, and is not published as it is", (t) => {
  const cwd = folderWith(t);
  capsift(["init", "capability", "acme/notes"], { cwd });
  assert.match(readJson(cwd, "notes/capability.json").license, /^LicenseRef-/);
  const { status, stdout } = capsift(["registry", "build", "notes", "--out", "site"], { cwd });
  assert.deepEqual([status, stdout.match(/publish\/placeholder/g).length], [1, 4]);
});

test("a link does not publish what is left out", async (t) => {
  const home = folderWith(t, { "a-1.0.0/.env": "A=1", "a-1.0.0/lib/.gitignore": "key\n", "a-1.0.0/lib/key": "1" });
  const source = writeCapability(home, "acme/a", "1.0.0");
  for (const [name, target] of Object.entries({ one: ".env", two: "lib/key", three: "skills/a/SKILL.md" }))
    symlinkSync(target, join(source, name));
  assert.match(capsift(["verify", "--write", source]).stdout, /one, since it links to \.env.*two, since it links/s);
  const listed = readJson(source, "capability.json").files.map(({ path }) => path);
  assert.deepEqual(listed, ["lib/.gitignore", "skills/a/SKILL.md", "three"]);
});

test("a password is not printed, however it was typed", (t) => {
  for (const user of ["http://ci:s3 cr3tpw", 'HTTP://ci:s3"cr3tpw', "http://ci:s3`cr3tpw", "ci:s3cr3tpw"]) {
    const registry = `${user}@127.0.0.1:1/r`;
    const cwd = folderWith(t, { "capabilities.json": JSON.stringify({ dependencies: {}, registry, other: 1 }) });
    const outputs = [
      capsift(["check"], { cwd }),
      capsift(["add", "a/b", "--registry", registry], { cwd: folderWith(t) }),
    ];
    for (const { stdout, stderr } of outputs)
      assert.ok(/\*{4}/.test(stdout + stderr) && !/cr3tpw/.test(stdout + stderr), stdout + stderr);
  }
});

test("a catalog shares what git tracks, and no .env", (t) => {
  const files = {
    "c/a/SKILL.md": "---\nname: a\ndescription: Sorts invoices by their dates.\n---\nRun lib/b.py\n",
    "c/a/lib/b.py": "",
    "c/a/lib/c.key": "",
    "c/a/.env": "",
  };
  const cwd = folderWith(t, { ...files, "c/.gitignore": "lib/\n", "p/.keep": "" });
  for (const args of [["init"], ["add", "--force", "a/lib/b.py"]])
    execFileSync("git", args, { cwd: join(cwd, "c"), env, stdio: "pipe" });
  assert.equal(
    capsift(["sift", "install", "sort invoices", "--catalog", "c", "--dir", "p", "--yes"], { cwd }).status,
    0,
  );
  assert.deepEqual(Object.keys(snapshot(join(cwd, "p/.agents/skills/a"))).sort(), ["SKILL.md", "lib/b.py"]);
});

test("no format and no command prints a secret", (t) => {
  const entry = (source) => ({
    version: 1,
    skills: { a: { source, sourceType: "git", computedHash: "a".repeat(64) } },
  });
  const cwd = folderWith(t, {
    ".mcp.json": JSON.stringify({ mcpServers: { a: { type: "http", url: `example.com/mcp?t=${TOKEN}` } } }),
    "a/SKILL.md": `---\nname: a\ndescription: Use: ${TOKEN}\n${TOKEN}: 1\n---\n[a](${TOKEN}.md)\n`,
    "agents/a.json": JSON.stringify({
      name: "a",
      cli: "pi",
      env: { API_KEY: SECRET },
      setup: [{ name: "a", run: `git clone https://ci:${SECRET}@example.com/a` }],
    }),
    "locks/base": JSON.stringify(entry("a")),
    "locks/ours": JSON.stringify(entry(`https://ci:${SECRET}@example.com/a`)),
    "locks/theirs": JSON.stringify(entry("b")),
  });
  for (const args of [
    ...["pretty", "json", "sarif", "github"].map((format) => ["check", "--format", format]),
    ["resolve", "agents/a.json"],
    ["resolve", "agents/a.json", "--format", "json"],
    ["lock", "merge", "locks/base", "locks/ours", "locks/theirs", "--format", "json"],
  ]) {
    const { stdout, stderr } = capsift(args, { cwd });
    assert.ok(
      stdout.includes("********") && !(stdout + stderr).includes(SECRET.slice(-8)),
      `${args}\n${stdout}${stderr}`,
    );
  }
});

test("the password of a registry is used, and neither saved nor printed", async (t) => {
  const home = folderWith(t, { "a/.keep": "", "b/.keep": "" });
  await buildRegistry([writeCapability(home, "acme/notes", "1.0.0")], join(home, "site"));
  const server = createServer((request, response) =>
    request.headers.authorization === `Basic ${btoa(`ci:${SECRET}`)}`
      ? staticFiles(join(home, "site"))(request, response)
      : response.writeHead(401).end(),
  ).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  const plain = `http://127.0.0.1:${server.address().port}`;
  const [right, wrong] = ["ci", "other"].map((user) => plain.replace("//", `//${user}:${SECRET}@`));
  const cli = (folder, ...args) =>
    new Promise((done) =>
      execFile(process.execPath, [CLI, ...args], { cwd: join(home, folder) }, (error, stdout, stderr) => {
        assert.ok(!(stdout + stderr).includes(SECRET), stdout + stderr);
        done(error?.code ?? 0);
      }),
    );

  assert.equal(await cli("a", "add", "acme/notes", "--registry", wrong), 2);
  assert.equal(await cli("a", "add", "acme/notes", "--registry", right), 0);
  assert.equal(await cli("a", "resolve", "capabilities.json", "--registry", right), 0);
  assert.equal(await cli("a", "resolve", "capabilities.json", "--registry", wrong), 2);
  assert.equal(await cli("b", "init", "--registry", right), 0);
  for (const folder of ["a", "b"]) assert.equal(readJson(home, folder, "capabilities.json").registry, plain);
  for (const rejected of [
    () => loadRegistry(wrong),
    () => installProject(join(home, "b"), { add: ["acme/notes"], registry: wrong }),
  ])
    await assert.rejects(rejected, (error) => /401/.test(error.message) && !error.message.includes(SECRET));

  // One that an earlier release saved is reported, and still works.
  const path = join(home, "b/capabilities.json");
  writeFileSync(path, readFileSync(path, "utf8").replace(plain, right).replace("{}", '{ "acme/notes": "*" }'));
  assert.deepEqual([await cli("b", "check"), await cli("b", "install")], [1, 0]);
});
