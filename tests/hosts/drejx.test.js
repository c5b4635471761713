// examples/drejx/add.ts under Bun, with the packed tarball.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, readJson } from "../package/support.js";
import { projectWith, run, serve, tool } from "./support.js";

test("the drejx example", async (t) => {
  const { folder } = await projectWith(t, { "add.ts": readFileSync(join(ROOT, "examples/drejx/add.ts")) });
  const origin = await serve(t, ({ url }, response) => {
    const spec = specs[url.slice(1)];
    response.writeHead(spec ? 200 : 404).end(JSON.stringify(spec));
  });
  const spec = (name, needs, more) => {
    const registryDependencies = needs.map((path) => `${origin}/${path}`);
    return { name, cli: "pi", cliVersion: "1.2.0", registryDependencies, ...more };
  };
  const specs = {
    lead: spec("lead", ["helper"]),
    helper: spec("helper", [], { env: { TOKEN: `\${HELPER_TOKEN}` } }),
    rival: spec("helper", []),
    loop: spec("loop", ["helper", "loop"]),
    escapes: spec("escapes", ["helper", "outside"]),
    outside: spec("../package", []),
    orphan: spec("orphan", ["helper", "absent"]),
  };
  const add = (name, into) => run(folder, tool("bun"), ["--no-install", "add.ts", `${origin}/${name}`, into]);

  await t.test("saves a spec after what it needs, and never over another", async () => {
    assert.equal(
      await add("lead", "agents"),
      "Saved agents/helper.json\nSaved agents/lead.json\nThey read from your environment: HELPER_TOKEN\n",
    );
    await assert.rejects(add("rival", "agents"), { code: 1, stderr: /helper\.json is already there/ });
    assert.deepEqual(readdirSync(join(folder, "agents")), ["helper.json", "lead.json"]);
    assert.deepEqual(readJson(folder, "agents/helper.json"), specs.helper);
  });

  for (const [name, stderr] of [
    ["loop", /error in .*loop.*itself/],
    ["escapes", /error in .*outside/],
    ["orphan", /error in .*404/],
  ]) {
    await t.test(`saves nothing of ${name}`, async () => {
      await assert.rejects(add(name, name), { code: 1, stderr });
      assert.ok(!existsSync(join(folder, name)));
    });
  }
});
