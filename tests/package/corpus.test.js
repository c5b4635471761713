// Real files from public repositories. Each error that is expected here is a real fault.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { checkPaths } from "capsift/node";
import { NEEDS_SHARED, SHARED } from "./support.js";

async function tally(folder) {
  const counts = {};
  const count = (name) => Object.assign(counts, { [name]: (counts[name] ?? 0) + 1 });
  for (const { kind, diagnostics } of (await checkPaths([join(SHARED, "corpus", folder)])).reports) {
    count(kind ?? "other");
    for (const { code, severity } of diagnostics) if (severity !== "info") count(code);
  }
  return counts;
}

test("the agent specs of every dialect are valid, and many are versions of one", NEEDS_SHARED, async () => {
  assert.deepEqual(await tally("agent-spec"), { "agent-spec": 48, "agent-spec/shared-name": 33 });
});

test("other tools' locks are recognised or noted", NEEDS_SHARED, async () => {
  assert.deepEqual(await tally("other-locks"), { "vercel-lock": 13, "vercel-lock/incomplete-entry": 2, other: 6 });
});

test("the hub indexes have empty commits and addresses, and a two-part version", NEEDS_SHARED, async () => {
  assert.deepEqual(await tally("hub-index"), {
    "hub-index": 25,
    other: 7,
    "hub-index/unlockable": 23,
    "hub-index/missing-source": 14,
    "schema/malformed": 10,
    "schema/missing-key": 2,
    "schema/unknown-key": 2,
  });
});

test("the documented skills locks all fail", NEEDS_SHARED, async () => {
  assert.deepEqual(await tally("skills-lock"), {
    "skills-lock": 3,
    "skills-lock/missing-wrapper": 1,
    "schema/malformed": 6,
  });
});

test("the Rasa skills, written for 3.19, break four later rules", NEEDS_SHARED, async () => {
  assert.deepEqual(await tally("rasa-skill"), {
    "rasa-skill": 83,
    "rasa-memory": 57,
    "rasa-responses": 35,
    // Warnings, since these folders may be for 3.20.
    "rasa-memory/unused-description": 35,
    "rasa-skill/wrong-release": 2,
    "rasa-skill/invalid-block": 4,
    "rasa-skill/session-in-prose": 5,
  });
});

test("one Agent Skill is in the wrong folder", NEEDS_SHARED, async () => {
  assert.deepEqual(await tally("agent-skill"), {
    "agent-skill": 151,
    "agent-skill/name-mismatch": 1,
    // The corpus has no file of a skill but its SKILL.md.
    "body/dead-reference": 146,
    "agent-skill/not-text": 1,
  });
});
