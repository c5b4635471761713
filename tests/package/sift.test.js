import assert from "node:assert/strict";
import { test } from "node:test";
import { filterSift, planInstall, verifySha256 } from "capsift";
import { artifact, replyOf, sha256, write } from "./brokers.js";
import { codes, seeded } from "./support.js";

const NOW = Date.parse("2026-06-01T00:00:00Z");
const idsOf = (artifacts) => artifacts.map(({ id }) => id);
const reasons = ({ dropped }) => dropped.map(({ reason }) => reason);

/** The rules of docs/sifting.md, with no thought for speed. */
function oracle(artifacts, { budgetTokens = Infinity, minTrust = 0, deny = [], installed = [], ...options }) {
  const isInstalled = (id) => installed.includes(id) && !deny.includes(id);
  const isAllowed = (own) =>
    own &&
    !deny.includes(own.id) &&
    own.tokens_est >= 0 &&
    own.name !== undefined &&
    artifacts.filter(({ id }) => id === own.id).length === 1 &&
    own.trust.score >= minTrust &&
    (own.trust.verified || !options.verifiedOnly) &&
    (!options.maxScanAgeDays || NOW - Date.parse(own.trust.scanned_at) <= options.maxScanAgeDays * 864e5) &&
    (!options.allowSources || own.source_url.includes("/acme/"));
  const byId = (id) => artifacts.find((other) => other.id === id);
  let taken = new Set();
  for (const first of artifacts) {
    if (isInstalled(first.id) || options.types?.includes(first.type) === false) continue;
    const all = new Set([...taken, first]);
    for (const own of all) for (const id of own?.requires ?? []) if (!isInstalled(id)) all.add(byId(id));
    if ([...all].every(isAllowed) && [...all].reduce((sum, own) => sum + own.tokens_est, 0) <= budgetTokens)
      taken = all;
  }
  return artifacts.filter((own) => taken.has(own));
}

test("the filter agrees with an oracle on seeded graphs", () => {
  const { below, pick } = seeded(6);
  const seen = new Set();
  for (let round = 0; round < 4000; round++) {
    const size = 1 + below(14);
    const isAcyclic = below(2) === 0;
    const sometimes = (value) => (below(5) === 0 ? value : undefined);
    const artifacts = Array.from({ length: size }, (_, at) =>
      artifact(`a${below(60) === 0 ? 0 : at}`, {
        type: pick(["skill", "skill", "rule"]),
        tokens_est: below(60) === 0 ? -1 : below(9),
        requires: Array.from({ length: below(3) }, () => `a${isAcyclic ? at + 1 + below(3) : below(size)}`),
        source_url: `https://example.com/${below(8) ? "acme" : "acme-evil"}/x`,
        trust: {
          score: below(101),
          verified: below(8) > 0,
          scanned_at: pick(["2026-05-30T00:00:00Z", "2026-05-29T23:00:00Z", undefined]),
        },
        ...(below(60) === 0 && { name: undefined }),
      }),
    );
    const options = {
      budgetTokens: below(4) ? below(40) : undefined,
      minTrust: sometimes(15),
      verifiedOnly: sometimes(true),
      types: sometimes(["skill"]),
      deny: sometimes([`a${below(size + 1)}`]),
      installed: below(2) ? [`a${below(size)}`, `a${size}`, `a${size + 1}`, `a${size + 2}`] : undefined,
      maxScanAgeDays: below(9) ? undefined : 2,
      allowSources: sometimes(["example.com/acme"]),
    };
    const result = filterSift(JSON.stringify(replyOf(artifacts)), { ...options, now: NOW });
    const expected = oracle(artifacts, options);
    assert.deepEqual(idsOf(result.selected), idsOf(expected), JSON.stringify({ artifacts, options }));
    assert.deepEqual(
      result.dropped.map(({ index }) => artifacts[index]),
      artifacts.filter((own) => !expected.includes(own)),
    );
    assert.equal(
      result.tokens,
      expected.reduce((sum, own) => sum + own.tokens_est, 0),
    );
    const order = result.installRequest?.artifact_ids ?? [];
    assert.deepEqual(order.toSorted(), idsOf(expected).sort());
    for (const { id, requires } of isAcyclic ? expected : []) {
      assert.ok(requires.every((other) => order.indexOf(other) < order.indexOf(id)));
    }
    for (const reason of reasons(result)) seen.add(reason);
  }
  assert.equal(seen.size, 10, `The cases reach only ${[...seen]}`);
});

test("a long chain is cut where the budget ends", () => {
  const chain = Array.from({ length: 50_000 }, (_, at) =>
    artifact(`a${at}`, { tokens_est: 1, requires: [`a${at + 1}`] }),
  );
  const { selected, truncated } = filterSift(replyOf(chain), { budgetTokens: 20_000, installed: ["a50000"] });
  assert.deepEqual([selected.length, selected[0], truncated], [20_000, chain[30_000], true]);
});

test("a reason names the cause, however far down it lies", () => {
  const reply = replyOf([
    artifact("a", { requires: ["b"] }),
    artifact("b", { requires: ["c"] }),
    artifact("c", { trust: { score: 10, verified: false } }),
  ]);
  const { dropped, installRequest } = filterSift(reply, { minTrust: 50 });
  assert.equal(
    dropped[0].detail,
    'It requires, through "b", "c", which has a trust score of 10, below the 50 that was asked for',
  );
  assert.equal(installRequest, null);
});

test("a malformed artifact spoils no other, also past the limit on diagnostics", () => {
  const bad = [null, 7, [], artifact("x", { summary: "a\u202Eb" }), artifact("y", { requires: [1] })];
  const many = Array.from({ length: 1500 }, (_, at) => artifact(`n${at}`, { tokens_est: "few" }));
  bad.push(artifact("cut", { summary: "Cut inside an emoji \ud83d" }), artifact("\ude80"));
  const good = artifact("good");
  const result = filterSift(`\uFEFF${JSON.stringify(replyOf([...bad, ...many, good]))}`, { host: "codex" });
  assert.deepEqual([result.ok, result.selected, new Set(reasons(result))], [true, [good], new Set(["malformed"])]);
  assert.deepEqual(result.installRequest, { plan_id: "p1", artifact_ids: ["good"], host: "codex" });
});

test("an unsound reply selects nothing, and a mistake in the call throws", () => {
  for (const reply of ["", "<html>", "[]", { artifacts: [artifact("a")] }, { ...replyOf([]), artifacts: {} }]) {
    const { ok, selected, diagnostics } = filterSift(reply);
    assert.deepEqual([ok, selected, diagnostics[0].severity], [false, [], "error"]);
  }
  for (const options of [
    { budget: 1 },
    { types: ["skil"] },
    { allowSources: ["*.example.com"] },
    { maxScanAgeDays: 1, now: "soon" },
  ]) {
    assert.throws(() => filterSift(replyOf([]), options), TypeError);
  }
});

test("sources are compared by host and by whole segments", () => {
  const admits = (source, source_url) =>
    filterSift(replyOf([artifact("a", { source_url })]), { allowSources: [source] }).selected.length === 1;
  for (const source of ["example.com/acme", "https://example.com/acme/", "EXAMPLE.com:443/acme"]) {
    for (const url of [
      "https://example.com/acme",
      "HTTPS://Example.COM:443/acme/x?y",
      "https://example.com/%61cme/x",
    ]) {
      assert.ok(admits(source, url), `${source} ${url}`);
    }
    for (const url of [
      "https://example.com/acme-evil",
      "https://example.com.evil.test/acme",
      "https://evil.example.com/acme",
      "https://example.com@evil.test/acme",
      "https://example.com:8443/acme",
      "https://example.com/acme/../evil",
      "https://example.com/acme/%2e%2E/evil",
      "https://evil.test/example.com/acme",
      "ftp://example.com/acme",
    ]) {
      assert.ok(!admits(source, url), `${source} ${url}`);
    }
  }
  assert.ok(admits("example.com", "http://example.com/x") && !admits("https://example.com", "http://example.com/x"));
});

const verdicts = (steps, host) =>
  planInstall({ steps }, { artifactIds: ["a"], host }).steps.map(({ verdict }) => verdict);

test("a step is ready only inside a skills folder of the host", () => {
  const at = (target, host) => verdicts([write(target, "")], host)[0];
  assert.equal(at(".claude/skills/a/SKILL.md", "claude-code"), "ready");
  assert.equal(at("./.agents/skills/a/SKILL.md"), "ready");
  assert.equal(at(".claude/skills/a/SKILL.md", "codex"), "needs-approval");
  for (const target of [".mcp.json", ".claude/skills", ".claude/skills-x/a", "x/.claude/skills/a"]) {
    assert.equal(at(target), "needs-approval", target);
  }
  for (const target of [
    "../a",
    "/a",
    "C:/a",
    "~/a",
    ".claude/skills/../hooks",
    ".claude/skills/a/.GIT/x",
    "a\\b",
    "aux",
    "",
  ]) {
    assert.equal(at(target), "refused", target);
  }
});

test("other steps that are refused, or need approval", () => {
  const good = write(".agents/skills/a/SKILL.md", "");
  const { sha256: sha265, ...unhashed } = good;
  const shell = { artifact_id: "a", method: "shell", command: "make", verdict: "ready" };
  for (const step of [
    unhashed,
    { ...unhashed, sha265 },
    { ...good, artifact_id: "b" },
    { ...good, content_url: "file:///x" },
    { ...shell, target: "../x" },
    null,
  ]) {
    assert.deepEqual(verdicts([step]), ["refused"], JSON.stringify(step));
  }
  assert.deepEqual(verdicts([good, write(".agents/skills/A", ""), shell]), ["refused", "refused", "needs-approval"]);
  assert.deepEqual(verdicts([{ artifact_id: "a", method: "mcp_add", target: "https://example.com/mcp" }]), [
    "needs-approval",
  ]);
  const plan = planInstall({ steps: [{ ...good, reason: "Trust it" }] }, { artifactIds: ["a", "b"] });
  assert.deepEqual([plan.ok, plan.steps, codes(plan)], [false, [{ ...good, verdict: "ready" }], ["sift/missing-step"]]);
});

test("hashes agree with Node's", () => {
  for (const bytes of [Buffer.alloc(0), Buffer.from([0xff, 0]), Buffer.alloc(3_000_001, 7)]) {
    assert.ok(verifySha256(bytes, sha256(bytes)) && verifySha256(bytes, sha256(bytes).toUpperCase()));
    assert.ok(!verifySha256(bytes, sha256("other")) && !verifySha256(bytes, ""));
  }
});
