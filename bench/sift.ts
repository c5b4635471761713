// Filtering a reply, and the speed and the recall of the local broker.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Artifact, createCatalog, filterSift, sift } from "capsift";
import { loadCatalog } from "capsift/node";
import MiniSearch from "minisearch";
import { medians, printTable, type Row, race, timeOnce } from "./measure.js";

const COUNT = 10_000;
const CORPUS = fileURLToPath(new URL("../../shared/corpus/agent-skill", import.meta.url));
const PLANS: { related: [string, ...string[]][]; unrelated: string[] } = JSON.parse(
  readFileSync(new URL("plans/corpus.json", import.meta.url), "utf8"),
);

/** Half of the tokens fit the budget. */
function filterRow(name: string, requires: (index: number) => number[]): Row {
  const artifacts = Array.from({ length: COUNT }, (_, index) => ({
    id: `acme/skill-${index}`,
    type: "skill",
    name: `Skill ${index}`,
    summary: "Checks a change against the conventions of the project. Use it before a review.",
    source_url: `https://example.com/acme/skill-${index}`,
    tokens_est: 100,
    requires: requires(index).map((other) => `acme/skill-${other}`),
    trust: { score: 50 + (index % 50), verified: index % 2 === 0, scanned_at: "2026-03-01T09:00:00Z" },
  }));
  const text = JSON.stringify({ plan_id: "p1", artifacts, truncated: false });
  const filter = () =>
    assert.equal(filterSift(text, { budgetTokens: 50 * COUNT, minTrust: 50 }).selected.length, COUNT / 2);
  const [ours = 0, peer = 0] = race(filter, () => JSON.parse(text));
  return { name, ours, peer, target: 0.25 };
}

function queryRow(real: Artifact[]): Row {
  const skill = (index: number) => {
    const { name, summary } = real[index % real.length] as Artifact;
    return [
      `${name}-${index}/SKILL.md`,
      `---\nname: ${name}-${index}\ndescription: ${JSON.stringify(summary)}\n---\nDo it.\n`,
    ];
  };
  const files = Object.fromEntries(Array.from({ length: COUNT }, (_, index) => skill(index)));
  const catalog = createCatalog(files);
  assert.equal(catalog.artifacts.length, COUNT);
  const slowestQuery = () => Math.max(...PLANS.related.map(([intent]) => timeOnce(() => sift({ intent }, catalog))));
  const [ours = 0, peer = 0] = medians(() => [slowestQuery(), timeOnce(() => createCatalog(files).free())], 5);
  return { name: "The slowest of the plans, over 10,000 skills", ours, peer, target: 10 };
}

export async function benchmarkSift(): Promise<void> {
  printTable("Filtering 10,000 artifacts", "`JSON.parse`", [
    filterRow("With no requirements", () => []),
    filterRow("In one chain", (index) => (index + 1 < COUNT ? [index + 1] : [])),
  ]);
  if (!existsSync(CORPUS)) return console.log("\nThe broker was not measured: ../shared/corpus is not there.");
  const catalog = await loadCatalog(CORPUS);
  printTable("A query", "Indexing", [queryRow(catalog.artifacts)]);

  const miniSearch = new MiniSearch<Artifact>({ fields: ["name", "summary"] });
  miniSearch.addAll(catalog.artifacts);
  const searches: Record<string, (intent: string) => { id: string }[]> = {
    capsift: (intent) => sift({ intent, budget_tokens: 10 ** 9 }, catalog).artifacts,
    MiniSearch: (intent) => miniSearch.search(intent),
    "MiniSearch with boosted names, prefixes and fuzziness": (intent) =>
      miniSearch.search(intent, { boost: { name: 3 }, prefix: (term) => term.length > 3, fuzzy: 0.2 }),
  };
  const { related, unrelated } = PLANS;
  console.log(
    `\n| ${related.length} plans over ${catalog.artifacts.length} skills | Recall at 5 | Empty, of ${unrelated.length} unrelated plans |`,
  );
  console.log("|---|---|---|");
  for (const [name, search] of Object.entries(searches)) {
    const recalls = related.map(([intent, ...wanted]) => {
      const found = search(intent).slice(0, 5);
      return found.filter(({ id }) => wanted.includes(id)).length / wanted.length;
    });
    const recall = recalls.reduce((sum, one) => sum + one) / related.length;
    console.log(
      `| ${name} | ${recall.toFixed(3)} | ${unrelated.filter((intent) => search(intent).length === 0).length} |`,
    );
  }
}
