// The cache on a full disk, after a kill and under two runs at once, and the models in it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fetchResource, installProject } from "capsift/node";
import { sha256, skillText, writeCapability } from "./installing.js";
import { listen, start } from "./servers.js";
import { CLI, folderWith, readJson } from "./support.js";

const [SMALL, LARGE] = [Buffer.alloc(100_000, "abc"), Buffer.alloc(2 ** 21, "abc")];
/** A limit on the size of files stands for a full disk. */
const ON_FULL_DISK = ["-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh", process.execPath];

const resourceAt = (url, content) => ({ sources: [url], size: content.length, sha256: sha256(content) });
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();

function newCache(t, files) {
  process.env.CAPSIFT_CACHE = folderWith(t, files);
  return process.env.CAPSIFT_CACHE;
}

/** Arguments for Node. The process prints a dot as bytes arrive. */
const fetching = (resource) => [
  "--eval",
  `require("capsift/node").fetchResource(${JSON.stringify(resource)}, { onBytes: (n) => n > 2 ** 19 && console.log(".") })`,
];

for (const [size, content] of Object.entries({ small: SMALL, large: LARGE })) {
  test(`a full disk leaves no part of a ${size} file, and is not the server's fault`, async (t) => {
    const [cache, { url, requests }] = [newCache(t), await listen(t, (_, response) => response.end(content))];
    const { stderr } = await start("sh", [...ON_FULL_DISK, ...fetching(resourceAt(url, content))]);
    assert.ok(stderr.includes(`Cannot write ${cache}: file too large`), stderr);
    assert.deepEqual([filesIn(cache), requests.length], [[], 1]);
  });

  test(`two runs at once both get a ${size} file, and leave one copy`, async (t) => {
    const [cache, waiting] = [newCache(t), []];
    const { url } = await listen(t, (_, response) => {
      if (waiting.push(response) === 2) for (const one of waiting) one.end(content);
    });
    const runs = await Promise.all([1, 2].map(() => start(process.execPath, fetching(resourceAt(url, content)))));
    assert.deepEqual(
      runs.map(({ status }) => status),
      [0, 0],
    );
    assert.deepEqual(filesIn(cache), [join("files", sha256(content))]);
    assert.ok(readFileSync(join(cache, "files", sha256(content))).equals(content));
  });

  test(`a damaged ${size} file is replaced, and never used`, async (t) => {
    newCache(t, { [`files/${sha256(content)}`]: content.subarray(1) });
    const resource = resourceAt((await listen(t, (_, response) => response.end(content))).url, content);
    await assert.rejects(fetchResource(resource, { offline: true }), /not in the cache/);
    assert.ok(readFileSync(await fetchResource(resource)).equals(content));
  });
}

test("the next run clears what a killed one has left", async (t) => {
  const cache = newCache(t);
  const { url } = await listen(t, (_, response, count) =>
    count === 1 ? response.write(LARGE.subarray(1)) : response.end(LARGE),
  );
  const killed = start(process.execPath, fetching(resourceAt(url, LARGE)));
  await once(killed.child.stdout, "data");
  killed.child.kill("SIGKILL");
  await killed;
  assert.match(filesIn(cache).join(), /^\.capsift-[\w-]+\.tmp$/);
  await fetchResource(resourceAt(url, LARGE));
  assert.deepEqual(filesIn(cache), [join("files", sha256(LARGE))]);
});

test("files/SHA256 and files/SHA256.json are all that an offline install needs", async (t) => {
  const home = folderWith(t, { "project/.keep": "" });
  const [source, project] = [writeCapability(join(home, "registry"), "acme/notes", "1.0.0"), join(home, "project")];
  newCache(t);
  await installProject(project, { add: ["acme/notes"], registry: join(home, "registry") });
  const [skill, lock] = [skillText("notes", "1.0.0"), readJson(project, "capabilities.lock.json")];
  newCache(t, {
    [`files/${sha256(skill)}`]: skill,
    [`files/${lock.capabilities["acme/notes"].sha256}.json`]: readFileSync(join(source, "capability.json")),
  });
  const clone = folderWith(t, {
    "capabilities.json": JSON.stringify({ dependencies: { "acme/notes": "^1.0.0" } }),
    "capabilities.lock.json": readFileSync(join(project, "capabilities.lock.json")),
  });
  assert.equal((await installProject(clone, { offline: true, frozen: true })).ok, true);
  assert.equal(readFileSync(join(clone, ".agents/skills/notes/SKILL.md"), "utf8"), skill);
});

const COMMIT = "c".repeat(40);
const MODEL = {
  "config.json": "{}",
  "tokenizer.json": "{ }",
  "tokenizer_config.json": "{  }",
  "onnx/model.onnx": "graph",
  "onnx/model.onnx_data": LARGE,
  "onnx/model.onnx_data_1": SMALL,
};
/** Stands in for the model's runtime, and runs only a folder whose config.json is JSON. */
const RUNTIME = `exports.pipeline = async (_, folder) => {
  JSON.parse(require("node:fs").readFileSync(folder + "/config.json"));
  return Object.assign(async () => ({ data: Float32Array.of(1, 0) }), { dispose: async () => {} });
};`;

/** A hub with the model acme/mini. `served` may be changed, and the hub still lists the right hashes. */
async function setUpHub(t) {
  const [cache, served] = [newCache(t), { ...MODEL }];
  const cwd = folderWith(t, {
    "node_modules/@huggingface/transformers/index.js": RUNTIME,
    "skills/a/SKILL.md": skillText("a"),
  });
  const siblings = Object.entries({ ...MODEL, "onnx/model_fp16.onnx_data": "other" }).map(([rfilename, content]) => ({
    rfilename,
    lfs: rfilename.startsWith("onnx/") ? { sha256: sha256(content), size: content.length } : undefined,
  }));
  const { url, requests } = await listen(t, ({ url }, response) => {
    if (url.startsWith("/api/models/acme/mini/revision/main")) response.end(JSON.stringify({ sha: COMMIT, siblings }));
    else response.end(served[url.replace(/.*\/resolve\/[0-9a-f]{40}\//, "")]);
  });
  const query = (model = "acme/mini") =>
    start(process.execPath, [CLI, "sift", "query", "Does a", "--catalog", "skills", "--model", model], {
      cwd,
      env: { HF_ENDPOINT: url },
    });
  return {
    folder: join(cache, "models/acme+mini"),
    served,
    query,
    asked: () => requests.splice(0).map(({ url }) => url),
  };
}

test("a model comes from one commit with its data files, once, and again only where it is damaged", async (t) => {
  const { folder, query, asked } = await setUpHub(t);
  const at = (path) => `/acme/mini/resolve/${COMMIT}/${path}`;
  assert.equal((await query()).status, 0);
  assert.deepEqual(asked().slice(1), Object.keys(MODEL).map(at));
  assert.deepEqual([(await query()).status, asked()], [0, []]);
  writeFileSync(join(folder, "onnx/model.onnx_data_1"), "damaged");
  assert.equal((await query()).status, 0);
  assert.deepEqual(
    asked().filter((url) => url.includes("/onnx/")),
    [at("onnx/model.onnx_data_1")],
  );
});

test("a model with other bytes is refused, and one that does not run is downloaded again", async (t) => {
  const { served, query } = await setUpHub(t);
  served["onnx/model.onnx"] = "graft";
  assert.match((await query()).stderr, /Cannot download the model acme\/mini.*its SHA-256 is/s);
  Object.assign(served, MODEL, { "config.json": "<html>Sign in</html>" });
  assert.match((await query()).stderr, /Cannot run the model/);
  Object.assign(served, MODEL);
  assert.equal((await query()).status, 0);
});

test("the usual model is held to its pinned commit and hashes", async (t) => {
  const { served, query, asked } = await setUpHub(t);
  served["config.json"] = "{}".padEnd(650);
  assert.match((await query("Xenova/all-MiniLM-L6-v2")).stderr, /its SHA-256 is/);
  assert.match(asked().join(), /^\/Xenova\/all-MiniLM-L6-v2\/resolve\/[0-9a-f]{40}\/config.json$/);
});
