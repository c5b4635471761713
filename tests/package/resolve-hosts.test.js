// Resolving over files and loopback HTTP, and graphs of agent specs.

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { resolveAgentSpec, resolveAsync } from "capsift";
import { loadRegistry, loadSpec } from "capsift/node";
import { capsift, codes, folderWith, ROOT, readJson } from "./support.js";

/** Serves each route, a text or a handler, and returns the address. */
async function serve(t, routes) {
  const server = createServer((request, response) => {
    const route = routes[request.url];
    if (typeof route === "function") route(response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("a registry over HTTP: a failed request is named, and is never a missing capability", async (t) => {
  const base = await serve(t, {
    "/index.json": JSON.stringify({
      registryVersion: 1,
      ids: ["fonts", "gone", "broken", "stalled", "huge", "html"].map((name) => `acme/${name}`),
    }),
    "/acme/fonts.json": (response) => response.writeHead(302, { location: "/moved" }).end(),
    "/moved": JSON.stringify([readJson(ROOT, "examples/resolve/registry/fonts-1.0.0.json")]),
    "/acme/broken.json": (response) => response.writeHead(500).end(),
    "/acme/stalled.json": (response) => response.write("["),
    "/acme/huge.json": (response) => response.end(Buffer.alloc(2 ** 25 + 1, " ")),
    "/acme/html.json": "<html>",
  });
  const solve = async (name, timeoutMs) =>
    resolveAsync({ dependencies: { [`acme/${name}`]: "*" }, ...(await loadRegistry(base, { timeoutMs })) });
  assert.equal((await solve("fonts")).ok, true);
  assert.match((await solve("font")).explanation, /Did you mean acme\/fonts/);
  for (const [name, cause, timeoutMs] of [
    ["gone", /404/],
    ["broken", /500/],
    ["stalled", /no full reply/, 1500],
    ["huge", /limit of 32 MiB/],
    ["html", /JSON/],
  ]) {
    const { reason, explanation } = await solve(name, timeoutMs);
    assert.equal(reason, "registry");
    assert.match(explanation, cause);
    assert.ok(explanation.includes(`${base}/acme/${name}.json`));
  }
  await assert.rejects(loadRegistry(`${base}/elsewhere`), /elsewhere\/index.json: the server answered 404/);
});

test("the command writes the lock once, holds to it, and says why", (t) => {
  const cwd = folderWith(t);
  cpSync(join(ROOT, "examples/resolve"), cwd, { recursive: true });
  const run = (folder, ...args) =>
    capsift(["resolve", `${folder}/needs.json`, "--registry", "registry", ...args], { cwd });
  const lockPath = join(cwd, "success/capabilities.lock.json");
  assert.deepEqual([run("success", "--locked").status, run("fallback", "--locked").status], [0, 0]);
  assert.match(run("fallback").stdout, /└─ acme\/ocr 1.2.0/);
  writeFileSync(join(cwd, "host.json"), '{ "tier": "pro" }');
  assert.equal(run("fallback", "--locked", "--upgrade", "--host", "host.json").status, 0, "the platform still counts");
  assert.match(
    run("success", "--why", "acme/fonts").stdout,
    /acme\/fonts 1.1.0\n {2}└─ acme\/reports 1.0.0, which you require/,
  );
  assert.deepEqual([run("conflict").status, existsSync(join(cwd, "conflict/capabilities.lock.json"))], [1, false]);

  const asSaved = `\ufeff${readFileSync(lockPath, "utf8").replaceAll("\n", "\r\n")}`;
  writeFileSync(lockPath, asSaved);
  writeFileSync(
    join(cwd, "registry/new.json"),
    JSON.stringify({ ...readJson(cwd, "registry/fonts-1.1.0.json"), version: "1.2.0" }),
  );
  assert.match(run("success").stdout, /is up to date/);
  assert.equal(run("success", "--locked", "--upgrade").status, 1);
  assert.equal(readFileSync(lockPath, "utf8"), asSaved);
  assert.equal(JSON.parse(run("success", "--upgrade", "acme/fonts", "--format", "json").stdout).lockChanged, true);
  assert.equal(readJson(lockPath).capabilities["acme/fonts"].version, "1.2.0");
  assert.deepEqual([run("success", "--upgrade", "acme/fnots").status, run("success", "--force").status], [2, 2]);

  writeFileSync(join(cwd, "registry/new.json"), "{");
  assert.match(run("success").stderr, /Mend registry\/new.json first/);
});

test("a manifest with no valid id is named with its mistake, by the command and by loadRegistry", async (t) => {
  const { id, ...rest } = readJson(ROOT, "examples/resolve/registry/fonts-1.0.0.json");
  const cwd = folderWith(t, {
    "needs.json": JSON.stringify({ dependencies: { [id]: "*" } }),
    "registry/sound.json": JSON.stringify({ id, ...rest }),
    "registry/key.json": JSON.stringify({ ID: id, ...rest, version: "2.0.0" }),
    "registry/list.json": JSON.stringify([{ id, ...rest }, { id: "Acme Fonts", ...rest }, rest]),
    "registry/package.json": '{ "name": "other", "id": 7 }',
  });
  const result = await resolveAsync({ dependencies: { [id]: "*" }, ...(await loadRegistry(join(cwd, "registry"))) });
  const found = Object.fromEntries(
    result.diagnostics.map(({ source, message }) => [source.slice(cwd.length + 1), message]),
  );
  assert.deepEqual(Object.keys(found).sort(), ["registry/key.json", "registry/list.json[1]", "registry/list.json[2]"]);
  assert.match(found["registry/key.json"], /"ID"/);
  assert.match(found["registry/list.json[1]"], /"Acme Fonts"/);
  assert.match(found["registry/list.json[2]"], /"id"/);
  const { stdout } = capsift(["resolve", "needs.json", "--registry", "registry", "--yes"], { cwd });
  assert.match(stdout, /warning\[resolve\/invalid-manifest\]: .*"ID".*\n.*registry\/key\.json/);
  const added = capsift(["add", `${id}@2`, "--registry", "registry"], { cwd });
  assert.match(
    added.stdout,
    /registry\/key\.json.*\nhint: It works if you require acme\/fonts 1\.0\.0 instead of 2\./s,
  );
});

const spec = (name, registryDependencies = [], more = {}) =>
  JSON.stringify({ name, cli: "pi", cliVersion: "1", registryDependencies, ...more });

async function graph(files, root = "/a") {
  const log = [];
  const load = async (source) => {
    log.push(source);
    await new Promise(setImmediate);
    log.push("reply");
    return files[source] ?? Promise.reject(new Error("not there"));
  };
  return { log, ...(await resolveAgentSpec(root, { load })) };
}

test("specs come in drejx's order, a diamond is loaded once, and siblings together", async () => {
  const result = await graph({
    "/a": spec("a", ["/c", "/b"], { env: { A: `\${TOKEN}` } }),
    "/b": spec("b", ["/d", "/copy"]),
    "/c": spec("c", ["/d"], { setup: [{ name: "Build", run: "make" }] }),
    "/d": spec("d"),
    "/copy": ` ${spec("d")}`,
  });
  assert.deepEqual(
    result.specs.map(({ name }) => name),
    ["d", "c", "b", "a"],
  );
  assert.deepEqual(result.log, ["/a", "reply", "/c", "/b", "reply", "reply", "/d", "/copy", "reply", "reply"]);
  assert.deepEqual([result.hostVariables, result.commands], [["TOKEN"], [{ spec: "c", name: "Build", run: "make" }]]);
});

test("a graph with any fault has no specs to save", async () => {
  for (const [files, code, message] of [
    [
      { "/a": spec("a", ["/b"]), "/b": spec("b", ["/c"]), "/c": spec("c", ["/b"]) },
      "agent-spec/dependency-cycle",
      /\/b → \/c → \/b/,
    ],
    [{ "/a": spec("a", ["/a"]) }, "agent-spec/dependency-cycle", /itself/],
    [{ "/a": spec("a", ["/b"]), "/b": spec("a") }, "agent-spec/name-clash", /different spec \/b/],
    [{ "/a": spec("a", ["/b"]), "/b": spec("../b") }, "agent-spec/unsafe-name", /file name/],
    [{ "/a": spec("a", ["/b"]) }, "file/unreadable", /not there/],
    [{ "/a": "<html>" }, "json/syntax", /</],
  ]) {
    const result = await graph(files);
    assert.deepEqual([result.ok, result.specs, codes(result)], [false, [], [code]]);
    assert.match(result.diagnostics[0].message, message);
  }
  const endless = await resolveAgentSpec("/0", {
    load: async (source) => spec(source.slice(1), [`/${Number(source.slice(1)) + 1}`]),
  });
  assert.deepEqual(codes(endless), ["limit/specs"]);
});

test("a remote spec cannot name a local file", async (t) => {
  const local = join(folderWith(t, { "b.json": spec("b") }), "b.json");
  const base = await serve(t, { "/a.json": spec("a", [local]) });
  const loaded = [];
  const load = (source) => loaded.push(source) && loadSpec(source);
  assert.deepEqual(codes(await resolveAgentSpec(`${base}/a.json`, { load })), ["agent-spec/invalid-dependency"]);
  assert.deepEqual(loaded, [`${base}/a.json`]);
});

test("--out saves all or nothing, and replaces only with --force", (t) => {
  const cwd = folderWith(t, {
    "a.json": spec("lead", ["b.json"]),
    "b.json": spec("worker"),
    "bad.json": spec("x", ["b.json", "none.json"]),
    "out/lead.json": "{}",
  });
  const run = (...args) => capsift(["resolve", ...args, "--out", "out"], { cwd }).status;
  assert.deepEqual([run("bad.json"), run("a.json"), readdirSync(join(cwd, "out"))], [1, 1, ["lead.json"]]);
  assert.deepEqual([run("a.json", "--force"), run("a.json")], [0, 0]);
  assert.equal(
    readFileSync(join(cwd, "out/worker.json"), "utf8"),
    `${JSON.stringify(JSON.parse(spec("worker")), null, 2)}\n`,
  );
});
