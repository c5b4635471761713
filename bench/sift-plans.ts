// How often the local broker finds the skill that a plan means, and how long a query takes with a model.
//
//   npm run setup:hosts && npx tsx bench/sift-plans.ts SKILLS [LARGER]
//
// SKILLS is a folder with the repositories of plans/sources.json. LARGER is the catalog to time, if it is another.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Artifact, type Catalog, queryBroker } from "capsift";
import { loadCatalog } from "capsift/node";
import MiniSearch from "minisearch";
import { medians, timeOnce } from "./measure.js";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const CLI = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));

/** An oblique plan shares no word with the name or description of its skills that fewer than 5% of skills have there. */
interface Plans {
  direct: Record<string, string[]>;
  oblique: Record<string, string[]>;
  unrelated: string[];
}

type Search = (plan: string) => Promise<Artifact[]>;

const [skills, larger = skills] = process.argv.slice(2).map((path) => resolve(path));
if (!skills || !larger) throw new Error("Name a folder with the repositories of bench/plans/sources.json.");
const cache = mkdtempSync(join(tmpdir(), "capsift-bench-"));
process.on("exit", () => rmSync(cache, { recursive: true }));
process.env.CAPSIFT_CACHE = cache;
// The model's runtime is installed there.
process.chdir(fileURLToPath(new URL("../tests/hosts", import.meta.url)));
const modelFolder = join(cache, "models", MODEL.replace("/", "+"));

function ours(catalog: Catalog): Search {
  return async (intent) => (await queryBroker(catalog, { intent }, { budgetTokens: 10 ** 9 })).selected;
}

function miniSearch(artifacts: Artifact[]): Search {
  const index = new MiniSearch<Artifact>({ fields: ["name", "summary"], storeFields: ["source_url"] });
  index.addAll(artifacts);
  const options = { boost: { name: 3 }, prefix: (term: string) => term.length > 3, fuzzy: 0.2 };
  return async (plan) => index.search(plan, options) as unknown as Artifact[];
}

async function modelAlone(artifacts: Artifact[]): Promise<Search> {
  const { pipeline } = createRequire(resolve("package.json"))("@huggingface/transformers");
  const extract = await pipeline("feature-extraction", modelFolder, { dtype: "q8" });
  const embed = async (text: string): Promise<Float32Array> =>
    (await extract(text, { pooling: "mean", normalize: true })).data;
  const vectors: Float32Array[] = [];
  for (const { name, summary } of artifacts) vectors.push(await embed(`${name}: ${summary}`));
  return async (plan) => {
    const own = await embed(plan);
    const likeness = (at: number) => own.reduce((sum, number, axis) => sum + number * (vectors[at]?.[axis] ?? 0), 0);
    const ranked = artifacts.map((artifact, at) => ({ artifact, likeness: likeness(at) }));
    return ranked.sort((a, b) => b.likeness - a.likeness).map(({ artifact }) => artifact);
  };
}

async function row(search: Search, { direct, oblique, unrelated }: Plans): Promise<string[]> {
  const ranks = async (plans: Plans["direct"]) => {
    const found = [];
    for (const [plan, folders] of Object.entries(plans))
      found.push(
        (await search(plan)).findIndex(({ source_url }) => folders.includes(source_url.split("/").at(-2) ?? "")),
      );
    return found;
  };
  const [ofDirect, ofOblique] = [await ranks(direct), await ranks(oblique)];
  const within = (most: number) => {
    const [a = 0, b = 0] = [ofDirect, ofOblique].map((found) => found.filter((at) => at >= 0 && at < most).length);
    return `${Math.round((100 * (a + b)) / (ofDirect.length + ofOblique.length))}% (${a} + ${b})`;
  };
  let silent = 0;
  for (const plan of unrelated) silent += Number((await search(plan)).length === 0);
  return [within(5), within(1), `${silent} of ${unrelated.length}`];
}

const byWords = await loadCatalog(skills);
const searches: Record<string, Search> = {
  "capsift with the model": ours(await loadCatalog(skills, { model: MODEL })),
  "The model alone, on names and descriptions": await modelAlone(byWords.artifacts),
  "capsift by words": ours(byWords),
  "MiniSearch, on names and descriptions": miniSearch(byWords.artifacts),
};
for (const set of ["tuning", "long", "short", "held-out"]) {
  const plans: Plans = JSON.parse(readFileSync(new URL(`plans/${set}.json`, import.meta.url), "utf8"));
  console.log(
    `\n| The ${set} plans, over ${byWords.artifacts.length} skills | In the first five | First | Nothing offered |`,
  );
  console.log("|---|---|---|---|");
  for (const [name, search] of Object.entries(searches))
    console.log(`| ${name} | ${(await row(search, plans)).join(" | ")} |`);
}

console.log("\n| Asked for by name, with no budget given | First |\n|---|---|");
for (const wording of [
  "NAME",
  "help me with NAME",
  "use the NAME skill",
  "I want to do some NAME for our site today",
]) {
  let firsts = 0;
  for (const { id } of byWords.artifacts) {
    const { selected } = await queryBroker(byWords, { intent: wording.replace("NAME", id.replaceAll("-", " ")) });
    firsts += Number(selected[0]?.id === id);
  }
  console.log(`| "${wording}" | ${firsts} of ${byWords.artifacts.length} |`);
}

const node = (...args: string[]) => timeOnce(() => execFileSync(process.execPath, args, { stdio: "pipe" }));
const query = () => node(CLI, "sift", "query", "Our members keep leaving", "--catalog", larger, "--model", MODEL);
const load = `const { pipeline } = await import("@huggingface/transformers");
  await pipeline("feature-extraction", process.argv[1], { dtype: "q8" });`;
for (const part of ["catalogs", "vectors"]) rmSync(join(cache, "computed", part), { recursive: true });
const first = query();
const [second = 0, alone = 0] = medians(() => [query(), node("--input-type=module", "--eval", load, modelFolder)], 7);
const size = (await loadCatalog(larger, { keepIndex: true })).artifacts.length;
console.log(`\n| A whole process, over ${size} skills | Time | Times the model's load |\n|---|---|---|`);
for (const [name, ms] of Object.entries({
  "Loading the model alone": alone,
  "The first query": first,
  "A later query": second,
}))
  console.log(`| ${name} | ${(ms / 1000).toFixed(2)} s | ${(ms / alone).toFixed(1)} |`);
