// Prism mocks the published document, and refuses a request that breaks it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { filterSift, planInstall, SiftClient } from "../../dist/index.js";
import { NEEDS_SHARED, ROOT, SHARED } from "../package/support.js";

async function startPrism(t, ...more) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const program = join(ROOT, "tests/hosts/node_modules/@stoplight/prism-cli/dist/index.js");
  const flags = ["--host=127.0.0.1", `--port=${port}`, "--multiprocess=false", ...more];
  const prism = spawn(process.execPath, [program, "mock", join(SHARED, "published/sift9.openapi.json"), ...flags]);
  t.after(() => prism.kill());
  for await (const line of createInterface(prism.stdout)) {
    if (line.includes("Prism is listening")) return `http://127.0.0.1:${port}`;
  }
  assert.fail("Prism did not start");
}

test("the client speaks the published protocol", NEEDS_SHARED, async (t) => {
  const baseUrl = await startPrism(t);
  const inventive = await startPrism(t, "--dynamic", "--seed=1", "--errors");
  const broken = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
  assert.equal((await fetch(`${baseUrl}/v1/sift`, broken)).status, 422);

  for (const token of [undefined, "secret"]) {
    const client = new SiftClient({ baseUrl, token });
    const request = {
      intent: "Add a lint step to the build.",
      stack: ["rust"],
      types: ["skill"],
      budget_tokens: 900,
      min_trust: 0,
    };
    const { selected, installRequest } = filterSift(await client.sift({ ...request, host: "codex" }), {
      host: "codex",
    });
    assert.deepEqual([selected.length, typeof client.rateLimitRemaining], [1, "number"]);
    // Prism's fixed reply has "string" for a hash, and its invented one is for other artifacts.
    await assert.rejects(client.install(installRequest), { code: "invalid-reply", message: /SHA-256|hex/ });
    const response = await new SiftClient({ baseUrl: inventive, token }).install(installRequest);
    const plan = planInstall(response, { artifactIds: installRequest.artifact_ids });
    assert.deepEqual([plan.ok, new Set(plan.steps.map(({ verdict }) => verdict))], [false, new Set(["refused"])]);
    assert.ok((await client.artifact("acme/lint step")).length > 0);
  }
});
