// Resolving through the package, and against npm's semver. tests/engine/resolve.rs holds it to brute force.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { resolve, resolveAsync, verifyFiles } from "capsift";
import semver from "semver";
import { codes, seeded } from "./support.js";

const manifest = (name, version, more) => ({
  ...{ adcap: "1.0", id: `a/${name}`, version, name, summary: "A test.", license: "MIT", publisher: { id: "a" } },
  ...more,
});
const needing = (name, version, dependencies) => manifest(name, version, { dependencies });
const chosen = (result) => Object.fromEntries(result.packages.map(({ id, version }) => [id, version]));
const asking = (id, scope) => ({ permissions: [{ id, scope, reason: "Needed." }] });

const VERSIONS = ["0.9.0", "1.0.0", "1.1.0", "2.0.0-beta.1", "2.0.0"];
const RANGES = ["*", "*", "^1.0.0", ">=1.1.0", "<2", "1.0.0 || 2.0.0", "^2.0.0-beta.0", "~1.0", "<=1.0.0"];

function randomProblem(random) {
  const names = ["p", "q", "r", "s", "t"];
  const someOf = (most) =>
    Object.fromEntries(
      Array.from({ length: random.below(most + 1) }, () => [`a/${random.pick(names)}`, random.pick(RANGES)]),
    );
  const extras = () =>
    random.pick([{}, {}, {}, {}, {}, { compat: { platforms: ["darwin-x64"] } }, asking("gpu"), { stray: true }]);
  const registry = names.flatMap((name) =>
    VERSIONS.filter(() => random.below(10) < 6).map((version) =>
      manifest(name, version, { dependencies: someOf(2), ...extras() }),
    ),
  );
  return {
    dependencies: { "a/p": "*", ...someOf(2) },
    registry,
    host: { platform: "linux-x64" },
    policy: { denyPermissions: [{ id: "gpu" }] },
  };
}

test("resolveAsync gives what resolve does, whatever the order of the replies", async () => {
  const random = seeded(12);
  const verdicts = { true: 0, false: 0 };
  for (let round = 0; round < 300; round++) {
    const problem = randomProblem(random);
    const asked = [];
    const registry = async (id) => {
      asked.push(id);
      for (let delay = random.below(4); delay > 0; delay--) await null;
      return problem.registry.filter((one) => one.id === id).reverse();
    };
    const knownIds = [...new Set(problem.registry.map(({ id }) => id))].reverse();
    const result = await resolveAsync({ ...problem, registry, knownIds });
    assert.deepEqual(result, resolve(problem));
    assert.equal(new Set(asked).size, asked.length);
    verdicts[result.ok] += 1;
  }
  assert.ok(verdicts.true > 60 && verdicts.false > 60, JSON.stringify(verdicts));
});

test("a range admits the versions that npm's does", () => {
  const random = seeded(13);
  const numbers = (count, wild) =>
    Array.from({ length: count }, (_, at) => (at >= wild ? "x" : random.below(3))).join(".");
  const label = () => random.pick(["", "", "", "-0", "-alpha", "-beta.2", "-beta.10"]);
  const partial = () =>
    random.pick([
      () => numbers(3, 3) + label(),
      () => numbers(3, 3) + label(),
      () => numbers(1 + random.below(3), random.below(3)),
    ])();
  const comparator = () => random.pick(["", "^", "~", ">", ">=", "<", "<=", "="]) + partial();
  const alternative = () =>
    random.pick([
      comparator,
      comparator,
      () => `${comparator()} ${comparator()}`,
      () => `${partial()} - ${partial()}`,
    ])();
  const disagreements = [];
  for (let round = 0; round < 20000; round++) {
    const range = random.below(4) ? alternative() : `${alternative()} || ${alternative()}`;
    const version = numbers(3, 3) + label();
    const { ok } = resolve({ dependencies: { "a/p": range }, registry: [manifest("p", version)] });
    if (ok !== semver.satisfies(version, range)) disagreements.push(`${version} in ${range}: ${ok}`);
  }
  assert.deepEqual(disagreements.slice(0, 25), []);

  for (const everything of ["*", ">=0", ">=0.x.x", "0.0.0 - x.x", "<=x"]) {
    const range = `${everything} || ~2.1.2-0`;
    const { ok } = resolve({ dependencies: { "a/p": range }, registry: [manifest("p", "2.1.2-beta")] });
    assert.equal(ok, semver.satisfies("2.1.2-beta", range), range);
  }
});

test("an older version that fits the host is chosen, and a failure says why none does", () => {
  const tools = [{ name: "t", description: "T.", runtime: { type: "mcp" }, inputSchema: {} }];
  for (const [more, constraint, cause] of [
    [
      { compat: { platforms: ["darwin-x64"] } },
      { host: { platform: "linux-x64" } },
      /runs only on darwin-x64, not on linux-x64/,
    ],
    [
      { compat: { agents: { pi: ">=2" } } },
      { host: { agent: { id: "pi", version: "1.9" } } },
      /needs pi >=2, and the host has 1.9/,
    ],
    [
      { compat: { runtimes: { python: ">3.12.0" } } },
      { host: { runtimes: { python: "3.12" } } },
      /needs python >3.12.0/,
    ],
    [{ compat: { runtimes: { node: "*" } } }, { host: { runtimes: {} } }, /which the host does not have/],
    [{ distribution: { tier: "pro" } }, { host: { tier: "free" } }, /pro tier/],
    [
      { distribution: { access: "entitled", entitlement: "a.pro" } },
      { host: { entitlements: ["b"] } },
      /entitlement "a.pro"/,
    ],
    [{ stability: "experimental" }, { policy: { allowExperimental: false } }, /is experimental/],
    [
      asking("net:connect", "*.a.test"),
      { policy: { denyPermissions: [{ id: "net:connect", scope: "X.a.test" }] } },
      /policy denies/,
    ],
    [
      asking("net:connect", "a.test:443"),
      { policy: { denyPermissions: [{ id: "net:connect", scope: "a.test" }] } },
      /policy denies/,
    ],
    [asking("fs:read"), { policy: { denyPermissions: [{ id: "fs:read", scope: "cache" }] } }, /policy denies/],
  ]) {
    const problem = {
      dependencies: { "a/p": "*" },
      registry: [manifest("p", "1.0.0"), manifest("p", "2.0.0", more), manifest("p", "2.1.0", more)],
    };
    assert.deepEqual(chosen(resolve(problem)), { "a/p": "2.1.0" });
    assert.deepEqual(chosen(resolve({ ...problem, ...constraint })), { "a/p": "1.0.0" });
    const { explanation } = resolve({ ...problem, ...constraint, dependencies: { "a/p": "^2" } });
    assert.match(explanation, cause);
    assert.match(explanation, /\n {2}a\/p 2.0.0 to 2.1.0 /);
  }
  const forOthers = (more) =>
    codes(
      resolve({
        dependencies: { "a/p": "*" },
        registry: [manifest("p", "1.0.0", { compat: { agents: { b: "*" } }, ...more })],
        host: { agent: { id: "pi", version: "1" } },
      }),
    );
  assert.deepEqual([forOthers({}), forOthers({ tools })], [[], ["resolve/other-agents"]]);
});

test("a version that was passed over half read is read in full if it is wanted after all", () => {
  // The newer p holds base back, which rules out the newest two of q. Then r rules out that p.
  const registry = (more) => [
    ...["1.0.0", "2.0.0"].map((version) => manifest("base", version)),
    needing("p", "2.0.0", { "a/base": "1", "a/q": "*" }),
    needing("p", "1.0.0", { "a/q": "*" }),
    manifest("q", "3.0.0", { dependencies: { "a/base": "2" }, stray: true }),
    manifest("q", "2.0.0", { dependencies: { "a/base": "2", "a/extra": "*" }, ...more }),
    needing("q", "1.0.0", { "a/r": "*" }),
    needing("r", "1.0.0", { "a/p": "1" }),
    manifest("extra", "1.0.0"),
  ];
  const solve = (more) => chosen(resolve({ dependencies: { "a/p": "*" }, registry: registry(more) }));
  assert.deepEqual(solve({}), { "a/p": "1.0.0", "a/q": "2.0.0", "a/base": "2.0.0", "a/extra": "1.0.0" });
  assert.deepEqual(solve({ stray: true }), { "a/p": "1.0.0", "a/q": "1.0.0", "a/r": "1.0.0" });
});

test("a hint does not lead to a version that is invalid", () => {
  const registry = [
    manifest("p", "1.0.0", { dependencies: { "a/q": "1" }, stray: true }),
    manifest("p", "2.0.0"),
    ...["1.0.0", "2.0.0"].map((version) => needing("q", version, { "a/p": "1" })),
  ];
  const { explanation } = resolve({ dependencies: { "a/p": "*", "a/q": "2" }, registry });
  assert.match(explanation, /a\/p 1\.0\.0 has an invalid manifest/);
});

test("a denial that could deny nothing is refused", () => {
  for (const denial of [{ id: "fs:wirte" }, { id: "fs:write", scope: "worksapce" }, { id: "gpu", scope: "all" }]) {
    assert.throws(() => resolve({ dependencies: {}, registry: [], policy: { denyPermissions: [denial] } }), TypeError);
  }
});

test("what only a tool lacks rules nothing out", () => {
  const tool = (name, runtime, more) => ({ name, description: "T.", runtime, inputSchema: {}, ...more });
  const tools = [
    tool("fine", { type: "node", entry: "a.js", version: ">=20" }),
    tool("platform", { type: "mcp" }, { platforms: ["darwin-x64"] }),
    tool("binary", { type: "binary", entries: { "darwin-x64": "a" } }),
    tool("interpreter", { type: "node", entry: "a.js", version: ">=22" }),
    tool("resource", { type: "mcp" }, { resources: ["r"] }),
  ];
  const resources = [
    {
      id: "r",
      kind: "model",
      sources: ["https://a.test/r"],
      sha256: "0".repeat(64),
      size: 9,
      access: "entitled",
      lazy: false,
    },
  ];
  const registry = [manifest("p", "1.0.0", { tools, resources, distribution: { entitlement: "a.pro" } })];
  const result = resolve({
    dependencies: { "a/p": "*" },
    registry,
    host: { platform: "linux-x64", runtimes: { node: "v20" }, entitlements: [] },
  });
  assert.deepEqual(
    result.packages[0].unavailableTools.map(({ name }) => name),
    ["platform", "binary", "interpreter", "resource"],
  );
  assert.deepEqual(
    result.resources.map(({ capability, size, lazy }) => [capability, size, lazy]),
    [["a/p", 9, false]],
  );
  assert.equal(result.packages[0].manifest, registry[0]);
});

test("a lock holds versions, and an upgrade moves only what it must", () => {
  const dependencies = { "a/p": "*", "a/r": "*" };
  const old = [
    manifest("p", "1.0.0", { dependencies: { "a/q": "^1" }, ...asking("net:connect", "x.a.test") }),
    manifest("q", "1.0.0", asking("gpu")),
    manifest("r", "1.0.0"),
  ];
  const { lock } = resolve({ dependencies, registry: old });
  const newer = [
    manifest("p", "2.0.0", { dependencies: { "a/q": "^2" }, ...asking("net:connect", "*.a.test") }),
    manifest("q", "2.0.0", asking("gpu")),
    manifest("r", "1.1.0"),
  ];
  const again = (upgrade) => resolve({ dependencies, registry: [...old, ...newer], lock, upgrade });
  assert.equal(again().lock, lock);
  assert.deepEqual(chosen(again(["a/p"])), { "a/q": "2.0.0", "a/p": "2.0.0", "a/r": "1.0.0" });
  assert.deepEqual(chosen(again(["a/r"])), { "a/q": "1.0.0", "a/p": "1.0.0", "a/r": "1.1.0" });
  assert.deepEqual(chosen(again(true)), { "a/q": "2.0.0", "a/p": "2.0.0", "a/r": "1.1.0" });
  assert.deepEqual(
    again(["a/p"]).permissions.map(({ id, isNew }) => [id, isNew]),
    [
      ["gpu", false],
      ["net:connect", true],
    ],
  );
});

test("a locked manifest that has changed or is gone fails, if it is still needed", () => {
  const original = manifest("p", "1.0.0", { x: { a: { é: 1e21, b: [0.1, "\n"] } } });
  const { lock, packages } = resolve({ dependencies: { "a/p": "*" }, registry: [original] });
  const canonical =
    '{"adcap":"1.0","id":"a/p","license":"MIT","name":"p","publisher":{"id":"a"},"summary":"A test.","version":"1.0.0","x":{"a":{"b":[0.1,"\\n"],"é":1e+21}}}';
  assert.equal(packages[0].sha256, createHash("sha256").update(canonical).digest("hex"));

  const later = manifest("p", "2.0.0");
  for (const registry of [[{ ...original, summary: "Other." }, later], [{ ...original, stray: 1 }, later], [later]]) {
    assert.equal(resolve({ dependencies: { "a/p": "*" }, registry, lock }).reason, "integrity");
    assert.equal(resolve({ dependencies: { "a/p": "*" }, registry, lock, upgrade: ["a/p"] }).ok, true);
    assert.equal(resolve({ dependencies: { "a/p": "^2" }, registry, lock }).ok, true);
  }
  for (const broken of ["", "{}", lock.replace('"lockVersion": 1', '"lockVersion": 3'), `<<<<<<< a\n${lock}`]) {
    assert.equal(resolve({ dependencies: {}, registry: [], lock: broken }).reason, "integrity");
  }

  const withFiles = { ...original, files: [] };
  const locked = resolve({ dependencies: { "a/p": "*" }, registry: [withFiles] }).lock;
  const verdict = (content) =>
    codes(verifyFiles({ "capability.json": JSON.stringify(content, null, 4) }, { lock: locked }));
  assert.deepEqual([verdict(withFiles), verdict({ ...withFiles, name: "Swapped" })], [[], ["verify/not-locked"]]);
});

test("faults of the registry", async () => {
  const solve = (...registry) => resolve({ dependencies: { "a/p": "*" }, registry });
  assert.equal(solve(manifest("p", "1.0.0"), manifest("p", "1.0.0")).ok, true);
  assert.equal(solve(manifest("p", "1.0.0"), manifest("p", "1.0.0", { name: "b" })).reason, "registry");
  const result = solve(
    null,
    manifest("p", 3),
    needing("p", "2.0.0", { "a/q": "latest" }),
    manifest("p", "1.0.0", { license: "Mine" }),
    manifest("q", "bad"),
  );
  assert.deepEqual(
    [chosen(result), codes(result)],
    [{ "a/p": "1.0.0" }, [...Array(3).fill("resolve/invalid-manifest"), "capability/invalid-license"]],
  );
  assert.match(
    resolve({ dependencies: { "a/fnots": "*" }, registry: [manifest("fonts", "1.0.0")] }).explanation,
    /not in the registry.\nhint: Did you mean a\/fonts/,
  );
  const failed = await resolveAsync({
    dependencies: { "a/p": "*" },
    registry: () => Promise.reject(new Error("offline")),
  });
  assert.deepEqual([failed.reason, failed.explanation], ["registry", "The request for a/p failed: offline"]);
  for (const misuse of [
    { host: { platfrom: "a" } },
    { host: { platform: "linux" } },
    { dependencies: { "../a": "*" } },
    { policy: { denyPermissions: [{ id: "net" }] } },
  ]) {
    assert.throws(() => resolve({ dependencies: {}, registry: [], ...misuse }), TypeError);
  }
});

test("resolveAsync asks for siblings together, and not for what an old version needs", async () => {
  const all = [
    needing("p", "1.0.0", { "a/old": "*" }),
    needing("p", "2.0.0", { "a/q": "*", "a/r": "*" }),
    manifest("q", "1.0.0"),
    manifest("r", "1.0.0"),
  ];
  const log = [];
  const registry = async (id) => {
    log.push(id);
    await new Promise(setImmediate);
    log.push("reply");
    return all.filter((one) => one.id === id);
  };
  assert.equal((await resolveAsync({ dependencies: { "a/p": "*" }, registry })).ok, true);
  assert.deepEqual(log, ["a/p", "reply", "a/q", "a/r", "reply", "reply"]);
});

test("resolveAsync fetches what a hint needs, and a failure of that costs only the hint", async () => {
  const all = [needing("p", "1.0.0", { "a/q": "*" }), needing("q", "1.0.0", { "a/r": "*" }), manifest("r", "1.0.0")];
  const dependencies = { "a/p": "^2" };
  const serving = (broken) => async (id) =>
    id === broken ? assert.fail("offline") : all.filter((one) => one.id === id);
  const result = await resolveAsync({ dependencies, registry: serving() });
  assert.deepEqual(result, resolve({ dependencies, registry: all }));
  assert.match(result.explanation, /\nhint: It works if you require a\/p 1\.0\.0 instead of \^2\.$/);
  const { reason, explanation } = await resolveAsync({ dependencies, registry: serving("a/r") });
  assert.equal(reason, "unsatisfiable");
  assert.match(explanation, /\nhint: Allow other versions of a\/p, or do without it\.$/);
});

test("a registry is called empty only if it is known to be", async () => {
  const hint = async (more) =>
    (await resolveAsync({ dependencies: { "a/p": "*" }, registry: async () => [], ...more })).explanation;
  assert.match(await hint({ knownIds: [] }), /hint: No manifest was found in the registry[^\n]*$/);
  assert.match(await hint({}), /hint: Check the spelling of a\/p/);
});

test("a chain 10,000 deep is solved, or explained in a few lines", () => {
  const chain = Array.from({ length: 10_000 }, (_, index) =>
    needing(`p${index}`, "1.0.0", { [`a/p${index + 1}`]: "^1" }),
  );
  const dependencies = { "a/p0": "*" };
  assert.equal(resolve({ dependencies, registry: [...chain, manifest("p10000", "1.0.0")] }).packages[0].id, "a/p10000");
  const lines = resolve({ dependencies, registry: chain }).explanation.split("\n");
  assert.ok(
    lines.length < 20 && lines.some((line) => line.includes("a/p10000 ^1, which is not in the registry")),
    lines.join("\n"),
  );
});

test("a hopeless instance stops at the budget", () => {
  // Thirteen pigeons for twelve holes.
  const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
  const registry = range(13).flatMap((pigeon) =>
    range(12).flatMap((hole) => [
      needing(`p${pigeon}`, `${hole}.0.0`, { [`a/h${hole}`]: `${pigeon}.0.0` }),
      manifest(`h${hole}`, `${pigeon}.0.0`),
    ]),
  );
  const result = resolve({
    dependencies: Object.fromEntries(range(13).map((pigeon) => [`a/p${pigeon}`, "*"])),
    registry,
  });
  assert.equal(result.reason, "budget");
  assert.match(result.explanation, /limit of 50000 steps/);
});
