import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SiftClient } from "capsift";
import { install } from "capsift/node";
import { artifact, replyOf, server, snapshot, write } from "./brokers.js";
import { folderWith } from "./support.js";

const PLAN = { intent: "Add a lint step to the build." };
const REQUEST = { plan_id: "p1", artifact_ids: ["a"] };
const SKILL = ".agents/skills/a/SKILL.md";
const BYTES = Buffer.from([0xef, 0xbb, 0xbf, 0xff, 0x0d, 0x0a]);

function refuse(response, status, headers, body = { error: "no", message: "No" }) {
  response.writeHead(status, headers);
  return body;
}

test("what is sent and received is validated, but for single artifacts", async (t) => {
  const replies = [replyOf([artifact("a"), { id: 7 }]), { artifacts: [] }, Buffer.from("<html>"), { steps: [{}] }];
  const { url, requests } = await server(t, () => replies[requests.length - 1]);
  const client = new SiftClient({ baseUrl: `${url}/broker` });
  await assert.rejects(client.sift({ intent: "Lint" }), { code: "invalid-request", message: /at least 16/ });
  assert.deepEqual(await client.sift(PLAN), replies[0]);
  assert.deepEqual(requests, [{ url: "/broker/v1/sift", authorization: undefined, body: JSON.stringify(PLAN) }]);
  await assert.rejects(client.sift(PLAN), { code: "invalid-reply", message: /plan_id/ });
  await assert.rejects(client.sift(PLAN), { code: "invalid-reply" });
  await assert.rejects(client.install(REQUEST), { code: "invalid-reply" });
  assert.throws(() => new SiftClient({}), TypeError);
});

test("each call has the method, the path and the headers of the protocol", async (t) => {
  const seen = [];
  const { url, requests } = await server(t, (path, { req: { method, headers } }) => {
    seen.push([method, path, headers["content-type"], headers.authorization]);
    return { "/v1/sift": replyOf([]), "/v1/install": { steps: [] } }[path] ?? BYTES;
  });
  const client = new SiftClient({ baseUrl: url, token: "t" });
  const plan = { ...PLAN, stack: ["go"], types: ["skill"], budget_tokens: 500, min_trust: 0, host: "codex" };
  await client.sift(plan);
  await client.install(REQUEST);
  assert.deepEqual(Buffer.from(await client.artifact("a/b c")), BYTES);
  assert.deepEqual(seen, [
    ["POST", "/v1/sift", "application/json", "Bearer t"],
    ["POST", "/v1/install", "application/json", "Bearer t"],
    ["GET", "/artifact/a%2Fb%20c", undefined, "Bearer t"],
  ]);
  assert.deepEqual(
    requests.map(({ body }) => body),
    [JSON.stringify(plan), JSON.stringify(REQUEST), ""],
  );
});

test("an OAuth token is shared until it expires or is withdrawn", async (t) => {
  let [issued, withdrawn] = [0, "none"];
  const { url, requests } = await server(t, (path, response, { authorization }) => {
    if (path === "/oauth/token") return { access_token: `t${++issued}`, expires_in: 3600 };
    return authorization === withdrawn ? refuse(response, 401) : replyOf([]);
  });
  const client = new SiftClient({ baseUrl: url, clientId: "id", clientSecret: "s:1" });
  await Promise.all([client.sift(PLAN), client.sift(PLAN)]);
  const later = Date.now() + 3_600_000;
  t.mock.method(Date, "now", () => later);
  await client.sift(PLAN);
  withdrawn = "Bearer t2";
  await client.sift(PLAN);
  const basic = `Basic ${btoa("id:s%3A1")}`;
  assert.deepEqual(
    requests.map(({ authorization }) => authorization.replace("Bearer ", "")),
    [basic, "t1", "t1", basic, "t2", "t2", basic, "t3"],
  );
  assert.match(requests[0].body, /^grant_type=client_credentials&/);
});

test("a query asks only for the scope to read", async (t) => {
  const { url, requests } = await server(t, (path) => {
    if (path === "/oauth/token") return { access_token: "t" };
    return path === "/v1/sift" ? replyOf([]) : { steps: [] };
  });
  const client = new SiftClient({ baseUrl: url, clientId: "id", clientSecret: "s" });
  await client.sift(PLAN);
  await client.install(REQUEST);
  const scopes = requests.flatMap(({ body }) => new URLSearchParams(body).get("scope") ?? []);
  assert.deepEqual(scopes, ["sift:read", "sift:read sift:install"]);
});

test("only a token endpoint that refuses the client makes it unauthorized", async (t) => {
  for (const [status, code] of [
    [503, "http"],
    [429, "rate-limited"],
    [401, "unauthorized"],
    [400, "unauthorized"],
    [200, "invalid-reply"],
  ]) {
    const { url } = await server(t, (_, response) =>
      refuse(response, status, { "retry-after": 0 }, { error: "invalid_client" }),
    );
    await assert.rejects(new SiftClient({ baseUrl: url, clientId: "id", clientSecret: "s" }).sift(PLAN), { code });
  }
});

test("a 429 is honoured a bounded number of times", async (t) => {
  let limit = [];
  const { url, requests } = await server(t, (_, response) => {
    response.setHeader("x-ratelimit-remaining", 41);
    return requests.length === 3 ? replyOf([]) : refuse(response, 429, ...limit);
  });
  const client = new SiftClient({ baseUrl: url, maxRetries: 2 });
  limit = [{}, { retry_after: 0 }];
  await client.sift(PLAN);
  assert.equal(client.rateLimitRemaining, 41);
  limit = [{ "retry-after": new Date(0).toUTCString() }];
  await assert.rejects(client.sift(PLAN), { code: "rate-limited" });
  assert.equal(requests.length, 6);
  limit = [{ "retry-after": "3600" }];
  await assert.rejects(client.sift(PLAN), { code: "rate-limited", retryAfter: 3600 });
  limit = [{ "retry-after": "50" }];
  await assert.rejects(client.sift(PLAN, { signal: AbortSignal.timeout(200) }), { name: "TimeoutError" });
});

test("a 404, a stalled body and a huge one are explained", async (t) => {
  const { url } = await server(t, (path, response) => {
    if (path === "/artifact/slow") return void response.write("a");
    return path === "/artifact/big" ? Buffer.alloc(101) : refuse(response, 404);
  });
  const client = new SiftClient({ baseUrl: url, maxBytes: 100 });
  await assert.rejects(client.install(REQUEST), {
    code: "not-found",
    message: /artifacts, or the plan is past its 24 hours/,
  });
  await assert.rejects(client.artifact("big"), /limit of 100 bytes/);
  await assert.rejects(client.artifact(".."), { code: "invalid-request" });
  await assert.rejects(new SiftClient({ baseUrl: url, timeoutMs: 50 }).artifact("slow"), /no full reply within 0.05 s/);
});

test("credentials and plans stay at the broker's origin", async (t) => {
  const other = await server(t, () => BYTES);
  const broker = await server(t, (path, response) =>
    refuse(response, 307, { location: path === "/artifact/a%2Fb%3F" ? "/moved" : other.url }),
  );
  const client = new SiftClient({ baseUrl: broker.url, token: "secret" });
  assert.deepEqual(Buffer.from(await client.artifact("a/b?")), BYTES);
  await client.content(write(SKILL, BYTES, { content_url: other.url }));
  await assert.rejects(client.sift(PLAN), /If you trust that broker, name it/);
  await assert.rejects(
    new SiftClient({ baseUrl: broker.url, clientId: "id", clientSecret: "s" }).sift(PLAN),
    /redirects/,
  );
  assert.deepEqual(
    broker.requests.slice(0, 2).map(({ authorization }) => authorization),
    ["Bearer secret", "Bearer secret"],
  );
  assert.deepEqual(other.requests, Array(2).fill({ url: "/", authorization: undefined, body: "" }));
});

/** A project, and a broker that sends these steps. Any other path gets `BYTES`, unless it names a fault. */
async function setUp(t, steps, files = { "keep.txt": "mine" }) {
  const { url, requests } = await server(t, (path, response) => {
    if (path === "/v1/install") return { steps: steps(url) };
    if (path === "/busy") return refuse(response, 429, { "retry-after": "0" });
    if (path !== "/cut") return BYTES;
    response.writeHead(200, { "content-length": 100 }).write(BYTES, () => response.destroy());
  });
  const root = folderWith(t, files);
  return {
    root,
    requests,
    run: (options) => install(REQUEST, { broker: new SiftClient({ baseUrl: url }), root, ...options }),
  };
}

test("files are written as received, and commands are only handed back", async (t) => {
  const { root, run, requests } = await setUp(t, () => [
    write(SKILL, BYTES),
    { artifact_id: "a", method: "shell", command: `touch ${join(root, "ran")}` },
  ]);
  const { ok, written, commands } = await run();
  assert.deepEqual([ok, written, commands.length, requests[1].url], [true, [SKILL], 1, "/artifact/a"]);
  assert.deepEqual([readFileSync(join(root, SKILL)), "ran" in snapshot(root)], [BYTES, false]);
  assert.deepEqual((await run()).unchanged, [SKILL]);
});

const FAULTS = {
  "a wrong hash": [() => write(`${SKILL}.2`, "other"), "mismatch"],
  "a cut body": [(url) => write(`${SKILL}.2`, BYTES, { content_url: `${url}/cut` }), "network"],
  "an escaping target": [() => write("../out", BYTES), "refused"],
  "endless 429": [(url) => write(`${SKILL}.2`, BYTES, { content_url: `${url}/busy` }), "rate-limited"],
  "a write with no approval": [() => write(".mcp.json", BYTES), "not-approved"],
  "a different file": [() => write("keep.txt", BYTES), "refused"],
  "a file where a folder must be": [() => write("keep.txt/x", BYTES), "refused"],
};
for (const [name, [step, cause]] of Object.entries(FAULTS)) {
  test(`after ${name} the project is unchanged`, async (t) => {
    const { root, run } = await setUp(t, (url) => [write(SKILL, BYTES), step(url)]);
    assert.equal(
      await run().then(
        ({ reason }) => reason,
        ({ code }) => code,
      ),
      cause,
    );
    assert.deepEqual(snapshot(root), { "keep.txt": "mine" });
  });
}

test("another origin is asked for content only after approval", async (t) => {
  const other = await server(t, () => BYTES);
  const { run } = await setUp(t, () => [write(SKILL, BYTES, { content_url: other.url })]);
  assert.deepEqual([(await run({ approve: () => false })).reason, other.requests], ["not-approved", []]);
  assert.equal((await run({ approve: ([step]) => step.reason.includes(other.url) })).ok, true);
});

test("a link is judged by where it leads", async (t) => {
  const outside = folderWith(t);
  const leads = {
    [outside]: "refused",
    "../gone": "refused",
    "../.git/hooks": "refused",
    "../src": "not-approved",
    "../.claude/skills": undefined,
  };
  for (const [destination, reason] of Object.entries(leads)) {
    const files = { ".git/hooks/x": "", "src/x": "", ".claude/skills/x": "", ".agents/x": "" };
    const { root, run } = await setUp(t, () => [write(SKILL, BYTES)], files);
    symlinkSync(destination, join(root, ".agents/skills"));
    assert.equal((await run({ force: true })).reason, reason, destination);
  }
  assert.deepEqual(snapshot(outside), {});
});

test("force replaces a file, but not one that changed after the plan", async (t) => {
  const { root, run } = await setUp(t, () => [write("keep.txt", BYTES)]);
  const edit = () => writeFileSync(join(root, "keep.txt"), "edited") ?? true;
  assert.equal((await run({ force: true, approve: edit })).reason, "changed");
  assert.deepEqual((await run({ force: true, approve: () => true })).written, ["keep.txt"]);
});

test("a file with the longest name that is allowed is installed", async (t) => {
  const target = `new/${"n".repeat(255)}`;
  const { run } = await setUp(t, () => [write(target, BYTES)]);
  assert.deepEqual((await run({ approve: () => true })).written, [target]);
});
