// The laws of ranking, on seeded catalogs and on the public skills of the corpus.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createCatalog, createSkills, queryBroker, SiftClient, sift } from "capsift";
import { loadCatalog, serve } from "capsift/node";
import { skillFile } from "./brokers.js";
import { NEEDS_SHARED, ROOT, SHARED, seeded } from "./support.js";

const KIN = readFileSync(join(ROOT, "src/rank/kin.txt"), "utf8").trim().split("\n");
const filesOf = (skills) =>
  Object.fromEntries(Object.entries(skills).map(([name, texts]) => [`${name}/SKILL.md`, skillFile(name, ...texts)]));
const ranked = (catalog, intent) => sift({ intent, budget_tokens: 1e9 }, catalog).artifacts;

test("a word in a description beats any use of it in a body, and any use of its kin", () => {
  const { below } = seeded(1);
  const some = (word, most) => `${word} `.repeat(1 + below(most));
  let compared = 0;
  for (const line of KIN) {
    const [everyday, trade] = line.split(": ");
    const word = everyday.split(" ").at(-1);
    const kin =
      trade
        .split(" ")
        .filter((other) => other.slice(0, 3) !== word.slice(0, 3))
        .join(" ") || "other";
    const catalog = createCatalog(
      filesOf({
        "z-head": [`${some("padding", 100)}${word}`, some("filling", 2000)],
        "a-body": ["Helps.", some(word, 300)],
        [kin.split(" ")[0]]: [some(kin, 5), some(kin, 100)],
        "a-both": [some(kin, 5), some(`${word} ${kin}`, 100)],
      }),
    );
    const found = ranked(catalog, `${word}?`);
    if (found.length > 1) compared += 1;
    // A few of these words are small talk when they stand alone.
    assert.equal(found[0]?.id ?? "z-head", "z-head", word);
  }
  assert.ok(compared > 100);
});

test("a skill that is asked for by name comes first", async () => {
  const all = ["pricing", "seo", "seo-audit", "audit", "do", "ad", "ads", "pdf", "writing-skills", "go", "thanks"];
  const loud = all.join(", ").repeat(5);
  const { pick } = createSkills(
    filesOf({ ...Object.fromEntries(all.map((name) => [name, ["Helps."]])), loud: [loud, loud] }),
  );
  for (const name of all) {
    const words = name.replace("-", " ");
    for (const request of [
      name,
      `${words.toUpperCase()}!`,
      `Use the ${words} skill on our blog`,
      `Draft a loud email with your ${words} skill`,
      `/${name}: be loud`,
      `try \`${name}\` here`,
      `/${name} the seo-audit of the site`,
      `use ${words} skill to review our new landing page and fix the loud copy there`,
    ])
      assert.equal((await pick(request))[0]?.name, name, request);
  }
  for (const request of ["help me with pricing", "ok, pricing please", "improve the pricing page"])
    assert.equal((await pick(request))[0]?.name, "pricing", request);
  const catalog = createCatalog(filesOf({ pricing: ["Helps."], pdf: ["Helps."] }));
  for (const request of ["add a link to /pricing", "the logo is in pdf/", "write a new pdf skill"])
    assert.ok(
      ranked(catalog, request).every(({ score }) => score < 1),
      request,
    );
  assert.deepEqual(await pick("go on"), []);
});

test("words are found in a script with no spaces, and in any form of Unicode", async () => {
  const { pick } = createSkills(
    filesOf({
      receipts: ["整理收据并按月份归档PDF文件。"],
      slides: ["スライドを作成します。"],
      cv: ["Rédige un résumé."],
    }),
  );
  for (const [request, name] of [
    ["帮我整理收据", "receipts"],
    ["ｐｄｆ", "receipts"],
    ["スライドがほしい", "slides"],
    ["Résumé".normalize("NFD"), "cv"],
  ])
    assert.deepEqual(
      (await pick(request)).map((skill) => skill.name),
      [name],
      request,
    );
});

test("among public skills, a name finds its skill, and small talk finds none", NEEDS_SHARED, async () => {
  const catalog = await loadCatalog(join(SHARED, "corpus/agent-skill"));
  const first = async (intent) => (await queryBroker(catalog, { intent })).selected[0]?.id;
  for (const { id } of catalog.artifacts) {
    for (const request of [id, `use the ${id} skill`, `help me with ${id.replaceAll("-", " ")}`])
      assert.equal(await first(request), id, request);
  }
  const { unrelated } = JSON.parse(readFileSync(join(ROOT, "bench/plans/short.json"), "utf8"));
  for (const request of unrelated) assert.equal(await first(request), undefined, request);
  const scores = ranked(catalog, "write tests for the python code").map(({ score }) => score);
  assert.ok(scores.length > 5 && scores[0] < 1 && scores[0] > scores[4]);
});

test("with no budget, a catalog keeps its best match, and the protocol keeps its default", async (t) => {
  const long = "Do it. ".repeat(3000);
  const catalog = createCatalog(
    filesOf({ tables: ["Extracts PDF tables.", long], forms: ["Fills PDF forms and tables.", long] }),
  );
  const request = { intent: "Extract the PDF tables" };
  const { selected, dropped } = await queryBroker(catalog, request);
  assert.deepEqual([selected.map(({ id }) => id), dropped.map(({ reason }) => reason)], [["tables"], ["budget"]]);
  assert.deepEqual(sift(request, catalog).artifacts, selected);
  assert.deepEqual((await queryBroker(catalog, request, { budgetTokens: 4000 })).selected, []);

  const { url, close } = await serve(catalog);
  t.after(close);
  const reply = await new SiftClient({ baseUrl: url }).sift(request);
  assert.deepEqual([reply.artifacts, reply.truncated], [[], true]);
});
