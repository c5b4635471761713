// The real model, through the command line. It is downloaded once, from the Hugging Face hub or HF_ENDPOINT.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { skillFile } from "../package/brokers.js";
import { CLI, folderWith, ROOT } from "../package/support.js";
import { run, serve } from "./support.js";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const SKILLS = {
  "churn-prevention": "Reduces customer cancellations with save offers, exit surveys and payment recovery.",
  "sql-tuning": "Speeds up slow database queries with indexes and execution plans.",
  "slide-decks": "Builds PowerPoint presentations from an outline.",
  "access-audit": "Checks web pages against WCAG, for screen readers and keyboards.",
};
const LEAVING = "Clients keep walking away after the second month";

test("sifting with a model", async (t) => {
  const files = Object.entries(SKILLS).map(([name, text]) => [`${name}/SKILL.md`, skillFile(name, text)]);
  const [catalog, cache] = [folderWith(t, Object.fromEntries(files)), folderWith(t)];
  const downloaded = join(cache, "models/Xenova+all-MiniLM-L6-v2");
  const emptyHub = { HF_ENDPOINT: await serve(t, (_, response) => response.writeHead(404).end()) };
  const best = async (plan, model, env) => {
    const args = [
      CLI,
      "sift",
      "query",
      plan,
      "--catalog",
      catalog,
      "--format=json",
      ...(model ? ["--model", model] : []),
    ];
    // The runtime is found from the working folder.
    const json = await run(join(ROOT, "tests/hosts"), process.execPath, args, { CAPSIFT_CACHE: cache, ...env });
    return JSON.parse(json).selected[0]?.id;
  };

  await t.test("two first runs at once both get it, and leave one copy", async () => {
    assert.deepEqual(await Promise.all([best(LEAVING, MODEL), best(LEAVING, MODEL)]), [
      "churn-prevention",
      "churn-prevention",
    ]);
    assert.deepEqual(readdirSync(join(cache, "models")), ["Xenova+all-MiniLM-L6-v2"]);
  });

  await t.test("it finds what words do not, with no hub from then on", async () => {
    assert.equal(await best(LEAVING), undefined);
    assert.equal(await best("Fetching orders from Postgres takes a minute", MODEL, emptyHub), "sql-tuning");
    assert.equal(await best("Bake a sourdough loaf this weekend", MODEL, emptyHub), undefined);
  });

  await t.test("it may be a folder, and a faulty one is named", async (t) => {
    const folder = folderWith(t);
    await assert.rejects(best(LEAVING, folder), { code: 2, stderr: /has no config.json/ });
    cpSync(downloaded, folder, { recursive: true });
    assert.equal(await best(LEAVING, folder, emptyHub), "churn-prevention");
    truncateSync(join(folder, "onnx/model_quantized.onnx"), 1000);
    await assert.rejects(best(LEAVING, folder), { code: 2, stderr: /Cannot run the model/ });
  });

  await t.test("a download that fails leaves no weights behind", async (t) => {
    const hub = (weights) =>
      serve(t, ({ url }, response) => {
        const file = url.split(/\/resolve\/\w+\//)[1];
        if (file.endsWith(".onnx")) weights(response, readFileSync(join(downloaded, file)));
        else response.end(readFileSync(join(downloaded, file)));
      });
    const env = { CAPSIFT_CACHE: folderWith(t) };
    const cut = (response, bytes) => response.write(bytes.subarray(0, 1000), () => response.destroy());
    for (const [weights, stderr] of [
      [cut, /Cannot download.*the connection was cut/s],
      [(response) => response.end("<html>Sign in</html>"), /Cannot download.*it ends after 20 of/s],
    ]) {
      await assert.rejects(best(LEAVING, MODEL, { ...env, HF_ENDPOINT: await hub(weights) }), { code: 2, stderr });
    }
    // A limit on the size of files stands for a full disk.
    const limited = ["-c", 'trap "" XFSZ; ulimit -f 4000; exec "$@"', "sh", process.execPath, CLI];
    const args = [...limited, "sift", "query", LEAVING, "--catalog", catalog, "--model", MODEL];
    const HF_ENDPOINT = await hub((response, bytes) => response.end(bytes));
    await assert.rejects(run(join(ROOT, "tests/hosts"), "sh", args, { ...env, HF_ENDPOINT }), {
      code: 2,
      stderr: /Cannot write .*: file too large/,
    });
    const left = readdirSync(env.CAPSIFT_CACHE, { recursive: true }).filter((path) => /\.(onnx|tmp)$/.test(path));
    assert.deepEqual(left, []);
  });

  await t.test("a damaged download is fetched again, or the run fails and says what to do", async () => {
    truncateSync(join(downloaded, "onnx/model_quantized.onnx"), 1000);
    await assert.rejects(best(LEAVING, MODEL, emptyHub), {
      code: 2,
      stdout: "",
      stderr: /Cannot download.*--model DIR/s,
    });
    assert.equal(await best(LEAVING, MODEL), "churn-prevention");
  });
});
