import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { createCatalog, filterSift, queryBroker, SiftClient, sift } from "capsift";
import { install, loadCatalog, serve } from "capsift/node";
import { artifact, replyOf, server, sha256, skillFile, snapshot } from "./brokers.js";
import { CLI, capsift, folderWith, NEEDS_SHARED, ROOT, readJson, SHARED } from "./support.js";

function capability(name, summary, more) {
  const manifest = {
    adcap: "1.0",
    id: `acme/${name}`,
    version: "1.0.0",
    name,
    summary,
    license: "MIT",
    publisher: { id: "acme" },
  };
  return {
    [`${name}/capability.json`]: JSON.stringify({ ...manifest, skills: [{ path: `skills/${name}` }], ...more }),
    [`${name}/skills/${name}/SKILL.md`]: skillFile(name, summary),
  };
}

const FILES = {
  "skills/pdf-tables/SKILL.md": skillFile("pdf-tables", "Extracts tables from PDF invoices."),
  "skills/pdf-tables/scripts/café #1.bin": Buffer.from([0, 0xff, 0xfe]),
  "skills/pdf-forms/SKILL.md": skillFile(
    "pdf-forms",
    "Fills in PDF forms and their tables.\ntools: Read",
    "x".repeat(2000),
  ),
  "skills/pdf-broken/SKILL.md": "---\nname: pdf-broken\n---\n",
  "skills/ruff/SKILL.md": skillFile("ruff", "Checks the style of Python."),
  ...capability("slides", "Builds slide decks.", { dependencies: { "acme/fonts": "^1.0.0" } }),
  ...capability("fonts", "Picks typefaces."),
  ...capability("posters", "Builds posters.", { dependencies: { "acme/fonts": "^2.0.0" } }),
};
const TABLES = "Extract the tables from these PDF invoices";
const SLIDES = "Build a slide deck for the launch";
const ask = (intent, more, catalog = createCatalog(FILES)) =>
  sift({ intent, ...more }, catalog).artifacts.map(({ id }) => id);

test("the broker ranks what is valid, and honours the request", () => {
  assert.deepEqual(ask(TABLES), ["pdf-tables", "pdf-forms"]);
  assert.deepEqual(ask(TABLES, { min_trust: 95 }), ["pdf-tables"]);
  assert.deepEqual(ask(TABLES, { types: ["plugin"] }), []);
  assert.deepEqual(ask("Tidy the billing module before the audit"), []);
  assert.deepEqual(ask("Tidy the billing module before the audit", { stack: ["Python"] }), ["ruff"]);
  assert.deepEqual(ask(SLIDES), ["acme/slides", "acme/fonts"]);
  assert.deepEqual(ask(SLIDES, { budget_tokens: 20 }), []);
  assert.deepEqual(ask("python"), ["ruff"]);
  assert.throws(() => ask(" "), /plan is empty/);
  assert.deepEqual(ask("python ".repeat(5000)), ["ruff"]);

  const catalog = createCatalog(FILES, { verified: ["pdf-tables"], scannedAt: "2026-01-01T00:00:00Z" });
  const { artifacts, truncated } = sift({ intent: TABLES, budget_tokens: 100 }, catalog);
  assert.deepEqual(
    [artifacts.length, truncated, artifacts[0].tokens_est, artifacts[0].trust],
    [
      1,
      true,
      Math.ceil(FILES["skills/pdf-tables/SKILL.md"].length / 4),
      { score: 100, verified: true, scanned_at: "2026-01-01T00:00:00Z" },
    ],
  );
  assert.equal(catalog.artifacts.filter(({ trust }) => trust.verified).length, 1);
  assert.deepEqual(
    catalog.skipped.map(({ path }) => path),
    ["posters/capability.json", "skills/pdf-broken/SKILL.md"],
  );
  assert.match(catalog.skipped[0].reason, /acme\/fonts "\^2.0.0", and the catalog has 1.0.0/);
});

test("a capability with more than skills is a plugin, which only a generic host is offered", () => {
  const knowledge = [{ id: "notes", type: "markdown", path: "notes.md" }];
  const catalog = createCatalog({
    ...capability("slides", "Builds slide decks.", { knowledge }),
    "slides/notes.md": "",
  });
  assert.deepEqual(ask(SLIDES, { host: "cursor" }, catalog), []);
  assert.deepEqual(ask(SLIDES, { host: "generic", types: ["plugin"] }, catalog), ["acme/slides"]);
  const { steps } = catalog.install({ plan_id: "p", artifact_ids: ["acme/slides"] });
  assert.deepEqual(
    steps.slice(0, 2).map(({ target }) => target),
    [".agents/skills/slides/SKILL.md", ".agents/capabilities/acme/slides/capability.json"],
  );
  assert.equal(createCatalog(capability("slides", "Builds slide decks.", { knowledge })).artifacts.length, 0);
});

test("a catalog has linked skills, and neither ignored files nor what a link leads out to", async (t) => {
  const elsewhere = folderWith(t, { "linked/SKILL.md": skillFile("linked", "Is linked."), secret: "" });
  const root = folderWith(t, { ...FILES, ".gitignore": ".env\n", "skills/pdf-forms/.env": "KEY=1" });
  symlinkSync(join(elsewhere, "linked"), join(root, "skills/linked"));
  symlinkSync(join(elsewhere, "secret"), join(root, "skills/ruff/secret"));
  symlinkSync(root, join(root, "skills/loop"));
  const catalog = await loadCatalog(root);
  assert.deepEqual(
    catalog.artifacts.map(({ id }) => id),
    ["acme/fonts", "acme/slides", "linked", "pdf-forms", "pdf-tables"],
  );
  assert.equal(catalog.artifact(sha256("KEY=1")), undefined);
  assert.match(catalog.skipped.at(-1).reason, /secret is a link that leads out/);
});

async function served(t, options) {
  const { url, close } = await serve(createCatalog(FILES), options);
  t.after(close);
  const post = (path, body) =>
    fetch(url + path, { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) });
  return { url, post, client: new SiftClient({ baseUrl: url }) };
}

/** `schemas` has the schema of a `manifest`, of `steps` or of an `error`. */
async function expectConformingReplies(t, ajv, schemas) {
  const conforms = async (response, status, name) => {
    const body = await response.json();
    assert.ok(ajv.validate(schemas[name], body), ajv.errorsText());
    assert.equal(response.status, status);
    return body;
  };
  const { url, post } = await served(t);
  const { plan_id } = await conforms(await post("/v1/sift", { intent: SLIDES }), 200, "manifest");
  const { steps } = await conforms(await post("/v1/install", { plan_id, artifact_ids: ["acme/fonts"] }), 200, "steps");
  assert.equal(sha256(Buffer.from(await (await fetch(steps[0].content_url)).arrayBuffer())), steps[0].sha256);
  assert.equal(await (await fetch(`${url}/artifact/acme%2Ffonts`)).text(), FILES["fonts/capability.json"]);
  for (const [status, pending] of [
    [400, post("/v1/sift", "{")],
    [400, post("/v1/sift", { intent: "Short" })],
    [400, fetch(`${url}/artifact/%zz`)],
    [404, post("/v1/install", { plan_id: "other", artifact_ids: ["acme/fonts"] })],
    [404, post("/v1/install", { plan_id, artifact_ids: ["ruff"] })],
    [404, fetch(`${url}/artifact/${sha256(FILES["skills/pdf-broken/SKILL.md"])}`)],
    [404, fetch(`${url}/artifact/..%2Fskills%2Fruff%2FSKILL.md`)],
    [405, fetch(`${url}/v1/sift`)],
    [413, post("/v1/sift", " ".repeat(5_000_000))],
  ]) {
    await conforms(await pending, status, "error");
  }
  const [foreign] = await once(get(`${url}/artifact/ruff`, { headers: { host: "example.com" } }), "response");
  assert.equal(foreign.resume().statusCode, 403);
}

test("the server's replies follow the shipped schemas, and a refusal has its status and says why", (t) => {
  const text = { type: "string", minLength: 1 };
  return expectConformingReplies(t, addFormats(new Ajv({ strict: false })), {
    manifest: readJson(ROOT, "schemas/sift-manifest.schema.json"),
    steps: readJson(ROOT, "schemas/sift-install-response.schema.json"),
    error: { type: "object", properties: { error: text, message: text }, required: ["error", "message"] },
  });
});

test("the server's replies follow the published schemas", NEEDS_SHARED, (t) => {
  const ajv = addFormats(new Ajv({ strict: false })).addSchema(readJson(SHARED, "published/sift9.openapi.json"), "api");
  return expectConformingReplies(t, ajv, {
    manifest: { $ref: "api#/components/schemas/Manifest" },
    steps: { $ref: "api#/paths/~1v1~1install/post/responses/200/content/application~1json/schema" },
    error: { $ref: "api#/components/schemas/Error" },
  });
});

test("plans expire, and the oldest makes room", async (t) => {
  const { client } = await served(t, { maxPlans: 1 });
  const plan = async (intent) => {
    const { plan_id, artifacts } = await client.sift({ intent });
    return { plan_id, artifact_ids: [artifacts[0].id] };
  };
  const [first, second] = [await plan(SLIDES), await plan(TABLES)];
  await assert.rejects(client.install(first), { code: "not-found" });
  assert.equal((await client.install(second)).steps.length, 2);
  const later = Date.now() + 24 * 3_600_000;
  t.mock.method(Date, "now", () => later);
  await assert.rejects(client.install(second), { code: "not-found" });
});

test("from a query to installed files, through the served broker and without it", async (t) => {
  const catalog = folderWith(t, FILES);
  const child = spawn(process.execPath, [CLI, "sift", "serve", catalog, "--format=json"]);
  t.after(() => child.kill());
  const { url } = JSON.parse((await once(child.stdout, "data"))[0]);
  for (const broker of [`--broker=${url}`, `--catalog=${catalog}`]) {
    const cwd = folderWith(t);
    const query = capsift(["sift", "query", TABLES, broker, "--host=claude-code", "--deny=pdf-forms", "--format=json"]);
    assert.equal(capsift(["sift", "install", "-", broker, "--dry-run"], { cwd, input: query.stdout }).status, 0);
    assert.deepEqual(snapshot(cwd), {});
    assert.match(capsift(["sift", "install", "-", broker], { cwd, input: query.stdout }).stdout, /Wrote 2 files/);
    assert.deepEqual(snapshot(join(cwd, ".claude/skills/pdf-tables")), snapshot(join(catalog, "skills/pdf-tables")));
    assert.equal(capsift(["sift", "install", SLIDES, broker], { cwd }).status, 0);
    assert.deepEqual(Object.keys(snapshot(join(cwd, ".agents/skills"))), [
      "fonts",
      "fonts/SKILL.md",
      "slides",
      "slides/SKILL.md",
    ]);
  }
});

test("the command line names no broker itself, and shows a broker's text as text", async (t) => {
  assert.match(capsift(["sift", "query", TABLES]).stderr, /Name one broker/);
  const filtered = capsift(["sift", "filter", join(ROOT, "examples/sift/manifest.json"), "--budget=300"]);
  assert.match(filtered.stdout, /edit-prose: It takes 900 tokens, and 300 were left/);
  assert.equal(capsift(["sift", "filter"], { input: "{}" }).status, 1);

  const steps = [{ artifact_id: "a", method: "shell", command: "make\ninstall" }];
  const { url, requests } = await server(t, (path) =>
    path === "/v1/sift" ? replyOf([artifact("a"), artifact("\x1b[2J")]) : { steps },
  );
  const options = { cwd: folderWith(t), env: { ...process.env, CAPSIFT_TOKEN: "secret" } };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [CLI, "sift", "install", TABLES, "--broker", url, "--deny=\x1b[2J"],
    options,
  );
  assert.match(stdout, /Not run.*\n {2}make\\u\{a\}install\n/);
  assert.deepEqual([stdout.includes("\x1b"), requests[0].authorization], [false, "Bearer secret"]);
});

test("what is installed or denied takes none of a catalog's budget", async () => {
  const catalog = createCatalog(FILES);
  const budgetTokens = catalog.artifacts.find(({ id }) => id === "pdf-forms").tokens_est;
  for (const option of ["installed", "deny"]) {
    const { selected } = await queryBroker(catalog, { intent: TABLES }, { budgetTokens, [option]: ["pdf-tables"] });
    assert.deepEqual([selected.length, selected[0].id], [1, "pdf-forms"]);
  }
});

test("a mistake in an option is refused, and not taken for no option", async (t) => {
  const [broker, root] = [createCatalog(FILES), folderWith(t)];
  const request = { plan_id: "p", artifact_ids: ["ruff"] };
  await assert.rejects(install(request, { broker, root, dryrun: true }), /no option "dryrun"/);
  await assert.rejects(serve(broker, { prot: 1 }), /no option "prot"/);
  await assert.rejects(queryBroker(broker, { intent: TABLES }, { minTrust: Number.NaN }), TypeError);
  assert.throws(() => filterSift(replyOf([]), { minTrust: Number.NaN }), /"minTrust" is NaN/);
  assert.throws(() => filterSift(replyOf([]), { allowSources: ["example.com,example.org"] }), /one host/);
  assert.deepEqual(snapshot(root), {});

  const complaint = (plan, ...more) => capsift(["sift", "query", plan, "--catalog", root, ...more]).stderr;
  assert.match(complaint(""), /The plan is empty/);
  assert.match(complaint("plans/the tables.md"), /Cannot read plans/);
  assert.match(complaint(TABLES, "--host", "claude"), /"claude-code"/);
});
