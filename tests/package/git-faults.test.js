// Bad sources, bad repositories and bad luck. Each changes nothing.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installProject } from "capsift/node";
import { skillText } from "./installing.js";
import { asInstalled, computedHash, fromGitHub, inFolder, NO_GIT, skillsLock, world } from "./repositories.js";
import { listen, start } from "./servers.js";
import { CLI, readJson } from "./support.js";

const A = { "SKILL.md": skillText("a"), "notes.md": "A line.\n".repeat(2000) };

function setUp(t) {
  const own = world(t);
  const source = own.hosted("acme/skills");
  source.commit(inFolder("a", A));
  return { ...own, source, project: own.folder("project", { "mine.md": "Mine." }) };
}

test("no git, no repository, and an empty one", (t) => {
  const { project, hosted } = setUp(t);
  project.unchanged(2, "add acme/skills --all", /Cannot run git, which fetches skills: it is not installed/, NO_GIT);
  project.unchanged(
    2,
    "add acme/absent --all",
    /Cannot fetch https:\/\/github\.com\/acme\/absent\.git\. Git says:\n.*not appear/,
  );
  project.unchanged(2, "add acme/skills --all --offline", /not in the cache/);
  project.unchanged(2, "add ../nowhere --all", /not a git repository/);
  const empty = hosted("acme/empty");
  empty.git("init -q");
  project.unchanged(2, "add acme/empty --all", /is empty/);
  empty.commit({ "README.md": "" });
  project.unchanged(2, "add acme/empty --all", /There is no skill in/);
});

test("nothing in a source, a ref or a lock reaches git as an option or a program", (t) => {
  const { project } = setUp(t);
  const sources = [
    "ext::sh -c id",
    "fd::3",
    "ssh://-oProxyCommand=id/a",
    "-oProxyCommand=id:a",
    "git@host:-a",
    "ftp://host/a",
    "https://github.com/acme/%2e%2e/other",
  ];
  for (const source of sources)
    project.unchanged(2, ["add", "--all", "--", source], /is not a git repository|run a program/, NO_GIT);
  project.unchanged(2, "add acme/skills --all --ref=--upload-pack=id", /is not a branch/, NO_GIT);
  project.unchanged(2, "add https://github.com/acme/skills/tree/main/../.. --all", /not a path inside/, NO_GIT);

  project.expect(0, "add acme/skills --all");
  const lock = readJson(project.root, "capabilities.lock.json");
  const { a } = lock.skills;
  const hash = a.files["SKILL.md"];
  const withFile = (path) => ({ a: { ...a, files: { ...a.files, [path]: hash } } });
  const entries = [
    { a: { ...a, git: "ext::id" } },
    { a: { ...a, commit: "--all" } },
    { "../a": a },
    ...["../../x", "/x", ".git/config", "skill.md"].map(withFile),
  ];
  for (const skills of entries) {
    project.write({ "capabilities.lock.json": JSON.stringify({ ...lock, skills }) });
    project.unchanged(2, "install --frozen", /capability-lock\/invalid-skill/, NO_GIT);
  }
});

test("a skill that cannot be the same everywhere is refused", (t) => {
  const { project, source } = setUp(t);
  const blob = source.git("hash-object -w --stdin", "Text.");
  const tree = (lines) => source.git("mktree --missing", `${lines.join("\n")}\n`);
  const file = (name) => `100644 blob ${blob}\t${name}`;
  const link = (name, target) => `120000 blob ${source.git("hash-object -w --stdin", target)}\t${name}`;
  let bomb = tree([file("a")]);
  for (let depth = 0; depth < 9; depth++) bomb = tree([..."0123456789"].map((name) => `040000 tree ${bomb}\t${name}`));
  const pointer = source.git(
    "hash-object -w --stdin",
    "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
  );
  for (const [entries, expected] of [
    [[link("out", "../../etc/passwd")], /"out" is a link to .* outside the skill/],
    [[link("out", "/etc/passwd")], /outside the skill/],
    [[link("x", "y"), link("y", "x")], /makes a loop/],
    [[link("self", ".")], /makes a loop/],
    [[link("dead", "nothing")], /which is not there/],
    [[`160000 commit ${"1".repeat(40)}\tvendor`], /"vendor" is a submodule/],
    [[`100644 blob ${pointer}\tmodel.bin`], /"model\.bin" is a pointer of Git LFS/],
    [[file("Notes.md"), file("notes.md")], /differ only in letter case/],
    [[`040000 tree ${tree([file("x")])}\t..`], /leads out of the skill/],
    [[`040000 tree ${tree([file("config")])}\t.GIT`], /git's own/],
    [[file("a\u001b[2Jb")], /"a\\u\{1b\}\[2Jb" is not a plain path/],
    [[`040000 tree ${bomb}\tmany`], /more than [\d,]+ files/],
  ]) {
    const skill = tree([`100644 blob ${source.git("rev-parse main:a/SKILL.md")}\tSKILL.md`, ...entries]);
    source.git(`update-ref refs/heads/bad ${source.git(`commit-tree -m Bad ${tree([`040000 tree ${skill}\ta`])}`)}`);
    project.unchanged(2, "add acme/skills --skill a --ref bad --yes", expected);
  }
});

test("text from a repository stays text", (t) => {
  const { project, source } = setUp(t);
  project.expect(0, "add acme/skills --all");
  const ODD = "\u001b]0;title\u0007\u202e\u009b";
  source.commit(
    { "a/notes.md": `${ODD}\rOver.\n`, "b/SKILL.md": '---\nname: b\ndescription: "\\e[2J"\n---\n' },
    `Subject ${ODD}`,
  );
  for (const line of ["add github:acme/skills", "install --upgrade --diff", "install --upgrade --diff --format json"])
    assert.doesNotMatch(project.run(line).text.replaceAll("\n", ""), /[\p{Cc}\p{Cf}]/u, line);
});

/** Git's own server, which wants a password. */
async function privateServer(t, { home, env }) {
  return listen(t, async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa("ci:q7Lm2Xw9Rt4Z")}`)
      return response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
    const [path, query = ""] = request.url.split("?");
    const input = Buffer.concat(await request.toArray());
    const variables = {
      GIT_PROJECT_ROOT: join(home, "hosted"),
      GIT_HTTP_EXPORT_ALL: "1",
      PATH_INFO: path,
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      GIT_PROTOCOL: request.headers["git-protocol"],
    };
    const reply = execFileSync("git", ["http-backend"], { input, env: { ...process.env, ...env, ...variables } });
    const end = reply.indexOf("\r\n\r\n");
    response
      .writeHead(200, { "content-type": /Content-Type: (.*)/.exec(reply.toString("latin1", 0, end + 1))[1] })
      .end(reply.subarray(end + 4));
  });
}

test("a private repository asks for no password, saves none, and sends only what is needed", async (t) => {
  const own = setUp(t);
  const { project, source } = own;
  source.commit({
    "b/SKILL.md": skillText("b"),
    "large.bin": Array.from({ length: 2 ** 14 }, (_, at) => computedHash({ at })).join(""),
  });
  const { url, server } = await privateServer(t, own);
  let sent = 0;
  server.on("connection", (socket) => socket.on("close", () => (sent += socket.bytesWritten)));
  const env = { ...own.env, GIT_ALLOW_PROTOCOL: "http" };
  const add = (origin) =>
    start(process.execPath, [CLI, "add", `${origin}/acme/skills.git`, "--skill", "a", "b"], { cwd: project.root, env });
  const denied = await add(url);
  assert.deepEqual([denied.status, Object.keys(project.files())], [2, ["mine.md"]]);
  assert.match(denied.stderr, /hint: It may not exist, or it is private/);
  const allowed = await add(url.replace("//", "//ci:q7Lm2Xw9Rt4Z@"));
  assert.equal(allowed.status, 0, allowed.stderr);
  assert.doesNotMatch(JSON.stringify([allowed, project.files(), own.folder("cache").files()]), /q7Lm2Xw9Rt4Z/);
  assert.ok(sent > 0 && sent < 100_000, `${sent} bytes`);
});

test("a server that never answers is given up, and a killed run leaves nothing for long", async (t) => {
  const { project, env } = setUp(t);
  const [cwd, own] = [project.root, { ...env, GIT_ALLOW_PROTOCOL: "file:http" }];
  let killed;
  const { url } = await listen(t, () => killed?.child.kill("SIGKILL"));
  Object.assign(process.env, own);
  await assert.rejects(
    installProject(cwd, { add: [`${url}/a.git`], skills: true, timeoutMs: 300 }),
    /no answer for 0\.3 seconds/,
  );
  killed = start(process.execPath, [CLI, "add", `${url}/a.git`, "--all"], { cwd, env: own });
  assert.equal((await killed).status, "SIGKILL");
  assert.equal(readdirSync(env.CAPSIFT_CACHE).length, 1);
  project.expect(0, "add acme/skills --all");
  assert.deepEqual(
    [readdirSync(env.CAPSIFT_CACHE), readdirSync(cwd)],
    [["files"], [".agents", "capabilities.json", "capabilities.lock.json", "mine.md"]],
  );
});

test("a restore that is killed at any change to the disk is finished by the next", (t) => {
  const { folder, home, env } = setUp(t);
  const hook = join(home, "hook.cjs");
  writeFileSync(
    hook,
    `const fs = require("node:fs"); let left = Number(process.env.STEP);
    for (const name of ["renameSync", "writeFileSync"]) {
      const real = fs[name];
      fs[name] = (...args) => (left-- === 0 ? process.kill(process.pid, "SIGKILL") : real(...args));
    }`,
  );
  let step = 0;
  for (let isKilled = true; isKilled; step++) {
    const project = folder(`p${step}`, { "skills-lock.json": skillsLock({ a: fromGitHub("acme/skills", A) }) });
    const cache = { CAPSIFT_CACHE: join(home, `cache${step}`) };
    const options = { cwd: project.root, env: { ...process.env, ...env, ...cache, STEP: step } };
    isKilled = spawnSync(process.execPath, ["--require", hook, CLI, "install"], options).signal === "SIGKILL";
    project.expect(0, "install --frozen", /^/, cache);
    assert.deepEqual(project.files(".agents/skills/a"), asInstalled(A));
  }
  assert.ok(step > 8);
});

test("a full disk, a damaged cache, and runs at once", async (t) => {
  const { project, folder, hosted, env } = setUp(t);
  const onFullDisk = () => {
    const script = 'trap "" XFSZ; ulimit -f 8; exec "$0" "$1" add acme/skills --all';
    const { status } = spawnSync("sh", ["-c", script, process.execPath, CLI], {
      cwd: project.root,
      env: { ...process.env, ...env },
    });
    assert.deepEqual([status, Object.keys(project.files())], [2, ["mine.md"]]);
  };
  onFullDisk();
  folder("other").expect(0, "add acme/skills --all");
  onFullDisk();

  const cached = join(env.CAPSIFT_CACHE, "files");
  for (const name of readdirSync(cached)) writeFileSync(join(cached, name), "Damaged.");
  hosted("acme/more").commit({ "SKILL.md": skillText("b") });
  const runs = [
    [project, "acme/skills"],
    [project, "acme/more"],
    [folder("third"), "acme/skills"],
  ].map(([{ root }, source]) => start(process.execPath, [CLI, "add", source, "--all"], { cwd: root, env }));
  assert.deepEqual(
    (await Promise.all(runs)).map(({ status }) => status),
    [0, 0, 0],
  );
  project.expect(0, "lock verify", /2 skills/);
  assert.equal(readFileSync(join(project.root, ".agents/skills/a/notes.md"), "utf8"), A["notes.md"]);
  assert.ok(!existsSync(join(project.root, ".capsift-staging")));
});
