// Ranking with vectors, and the cache. tests/hosts/model.test.js has the real model.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs, { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join, relative } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { queryBroker, SiftClient, sift } from "capsift";
import { install, loadCatalog, serve } from "capsift/node";
import { skillFile, snapshot } from "./brokers.js";
import { folderWith, ROOT } from "./support.js";

const FILES = {
  "churn/SKILL.md": skillFile("churn", "Reduces cancellations."),
  "churn/notes.md": "Ask why.",
  "pricing/SKILL.md": skillFile("pricing", "Designs tiers.", "Decide on the price."),
  "slides/SKILL.md": skillFile("slides", "Builds a deck."),
};
const LEAVING = { intent: "Too many patrons defect" };
const TOPICS = [/cancel|defect/i, /price|charge/i, /deck|talk/i, /bread/i];

/** A model that knows a few topics, and notes what it is asked. `shared` is what all its vectors have in common. */
function topicModel({ topics = TOPICS, shared = 0 } = {}) {
  const asked = [];
  const embed = async (texts) => {
    asked.push(...texts);
    return texts.map((text) => {
      const found = topics.map((topic) => Number(topic.test(text)));
      return Float32Array.from([...found, Number(!found.includes(1)) * 0.01, shared]);
    });
  };
  return { embed, skillsAsked: () => [...new Set(asked.splice(0).flatMap((text) => text.match(/^\w+(?=:)/) ?? []))] };
}

function setUp(t) {
  process.env.CAPSIFT_CACHE = folderWith(t);
  return { cache: process.env.CAPSIFT_CACHE, root: folderWith(t, FILES) };
}

const ask = async (catalog, request = LEAVING) => (await queryBroker(catalog, request)).selected.map(({ id }) => id);

test("vectors find what shares no word with the plan, and nothing for an unrelated one", async (t) => {
  const { root } = setUp(t);
  assert.deepEqual(await ask(await loadCatalog(root)), []);
  for (const shared of [0, 2]) {
    const catalog = await loadCatalog(root, { embed: topicModel({ shared }).embed });
    assert.deepEqual(await ask(catalog), ["churn"]);
    assert.deepEqual(await ask(catalog, { intent: "What should we charge?" }), ["pricing"]);
    assert.deepEqual(await ask(catalog, { intent: "Bake some bread" }), []);
  }
});

test("a catalog with vectors is served by meaning, and never answers by words alone", async (t) => {
  const catalog = await loadCatalog(setUp(t).root, { embed: topicModel().embed });
  assert.throws(() => sift(LEAVING, catalog), /Use queryBroker or siftAsync/);
  const { url, close } = await serve(catalog);
  t.after(close);
  assert.deepEqual(await ask(new SiftClient({ baseUrl: url })), ["churn"]);
});

test("faulty vectors and options are refused", async (t) => {
  const { root } = setUp(t);
  const each = (make) => async (texts) => texts.map(make);
  for (const embed of [
    async () => [],
    async () => undefined,
    each(() => Float32Array.of(Number.NaN)),
    each((text) => new Float32Array(text.length)),
  ]) {
    await assert.rejects(loadCatalog(root, { embed }), /one vector of finite numbers/);
  }
  await assert.rejects(loadCatalog(root, { embed: topicModel().embed, model: "a/b" }), /not both/);
  await assert.rejects(loadCatalog(root, { modle: "a/b" }), /modle/);
  await assert.rejects(loadCatalog(root, { model: "./nowhere" }), { name: "ModelError", message: /neither a folder/ });
});

test("a second load reads and embeds only what has changed", async (t) => {
  const [{ root }, { embed, skillsAsked }] = [setUp(t), topicModel()];
  const opened = t.mock.method(fs, "openSync");
  syncBuiltinESMExports();
  t.after(syncBuiltinESMExports);
  const load = async () => {
    // A file that is fresher than the tick of the disk's clock is read again.
    await setTimeout(statSync(root).ctimeMs % 1000 === 0 ? 2100 : 30);
    opened.mock.resetCalls();
    const catalog = await loadCatalog(root, { embed });
    const paths = opened.mock.calls.map(({ arguments: [path] }) => relative(root, path));
    return { catalog, work: [paths.filter((path) => path in FILES).sort(), skillsAsked()] };
  };
  assert.deepEqual((await load()).work, [Object.keys(FILES), ["churn", "pricing", "slides"]]);
  assert.deepEqual((await load()).work, [[], []]);

  // The same length and the same time, as after a restore.
  const path = join(root, "slides/SKILL.md");
  const { atime, mtime } = statSync(path);
  writeFileSync(path, FILES["slides/SKILL.md"].replace("a deck", "breads"));
  utimesSync(path, atime, mtime);
  utimesSync(join(root, "churn/SKILL.md"), 1, 1);
  const { catalog, work } = await load();
  assert.deepEqual(work, [["churn/SKILL.md", "slides/SKILL.md"], ["slides"]]);
  assert.deepEqual(await ask(catalog, { intent: "Bake some bread" }), ["slides"]);

  writeFileSync(join(root, "churn/notes.md"), "Ask w\u200bhy.");
  const project = folderWith(t);
  const { installRequest } = await queryBroker(catalog, LEAVING);
  await assert.rejects(
    install(installRequest, { broker: catalog, root: project }),
    /changed since the catalog was loaded/,
  );
  assert.deepEqual([snapshot(project), (await load()).catalog.artifacts[0].trust.score], [{}, 60]);

  skillsAsked();
  await loadCatalog(folderWith(t, FILES), { embed });
  assert.deepEqual(skillsAsked(), []);
});

test("one model never gets the vectors of another", async (t) => {
  const { root } = setUp(t);
  for (const topics of [
    [/cancel|defect/, /deck/, /code/],
    [/code/, /cancel/, /deck|defect/],
  ]) {
    const catalog = await loadCatalog(root, { embed: topicModel({ topics }).embed });
    assert.deepEqual(await ask(catalog), topics[0].test("defect") ? ["churn"] : ["slides"]);
  }
});

test("a damaged cache is rebuilt", async (t) => {
  const [{ root, cache }, { embed, skillsAsked }] = [setUp(t), topicModel()];
  const answer = async () => {
    const { selected } = await queryBroker(await loadCatalog(root, { embed }), LEAVING);
    return selected.map(({ id, score, trust }) => [id, score, trust.score]);
  };
  const expected = await answer();
  const files = readdirSync(cache, { recursive: true })
    .map((name) => join(cache, name))
    .filter((path) => statSync(path).isFile());
  for (const damage of [() => "", (bytes) => bytes.subarray(0, -1), (bytes) => bytes.fill(7, bytes.length - 2)]) {
    for (const path of files) writeFileSync(path, damage(readFileSync(path)));
    skillsAsked();
    assert.deepEqual([await answer(), skillsAsked().length], [expected, 3]);
    assert.deepEqual([await answer(), skillsAsked()], [expected, []]);
  }
  for (const path of files) {
    rmSync(path);
    mkdirSync(path);
  }
  assert.deepEqual([await answer(), skillsAsked().length], [expected, 3]);
  assert.deepEqual([await answer(), skillsAsked()], [expected, []]);
});

test("a cache that cannot be written costs one note", async (t) => {
  const [{ root }, notes] = [setUp(t), []];
  process.env.CAPSIFT_CACHE = join(root, "churn/notes.md");
  const catalog = await loadCatalog(root, { embed: topicModel().embed, onNote: (note) => notes.push(note) });
  assert.deepEqual([await ask(catalog), notes.length], [["churn"], 1]);
  assert.match(notes[0], /Cannot write to .*CAPSIFT_CACHE/);
});

test("a load tells its progress, and one that is stopped keeps what it did", async (t) => {
  setUp(t);
  const many = Array.from({ length: 40 }, (_, at) => [`s${at}/SKILL.md`, skillFile(`s${at}`, "Builds a deck.")]);
  const [root, { embed, skillsAsked }] = [folderWith(t, Object.fromEntries(many)), topicModel()];
  const stop = new AbortController();
  const onProgress = ({ stage, done }) => stage === "embedding" && done > 0 && stop.abort();
  await assert.rejects(loadCatalog(root, { embed, onProgress, signal: stop.signal }), { name: "AbortError" });
  const done = skillsAsked().length;
  let last;
  await loadCatalog(root, { embed, onProgress: (progress) => (last = progress) });
  assert.deepEqual([done > 0, done + skillsAsked().length], [true, 40]);
  assert.deepEqual(last, { stage: "embedding", done: 40 - done, total: 40 - done });
});

test("without a model, a catalog holds its files and writes no cache", async (t) => {
  const { root, cache } = setUp(t);
  const catalog = await loadCatalog(root);
  rmSync(join(root, "churn"), { recursive: true });
  assert.deepEqual([Buffer.from(catalog.artifact("churn")).toString(), snapshot(cache)], [FILES["churn/SKILL.md"], {}]);
});

test("without the runtime, the command line says what to run and does not rank by words", (t) => {
  const [{ root }, cwd] = [setUp(t), folderWith(t)];
  const dependencies = Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"))).dependencies);
  for (const path of ["dist/cli.cjs", "dist/capsift.wasm", ...dependencies.map((name) => `node_modules/${name}`)])
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  const args = ["dist/cli.cjs", "sift", "query", "slides", "--catalog", root];
  const run = (...more) => spawnSync(process.execPath, [...args, ...more], { cwd, encoding: "utf8" });
  assert.match(run().stdout, /Selected:/);
  const { status, stdout, stderr } = run("--model", "Xenova/all-MiniLM-L6-v2");
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /Run "npm install @huggingface\/transformers"/);
});
