// How often two branches' locks merge without a person, and how long large ones take.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { mergeLocks } from "capsift";
import { inTemporaryFolder, medians, printTable, type Row, run, timeOnce } from "./measure.js";

const parseConflictJson: (text: string) => Lock = createRequire(import.meta.url)("parse-conflict-json");

const PAIRS = 1000;
const SKILLS = 16;
const CONFLICT = "conflict";

type Entry = ReturnType<typeof entry>;
type Lock = { skills: Record<string, Entry> };
/** The minor version that a branch has of each skill, and the day on which it was installed. */
type State = ({ minor: number; day: number; pin: number } | undefined)[];

const hash = (text: string) => createHash("sha1").update(text).digest("hex");

function entry(number: number, { minor, day, pin }: NonNullable<State[number]>) {
  const slug = `skill-${String(number).padStart(6, "0")}`;
  return {
    hub_id: "acme",
    slug,
    version: `1.${minor}.0`,
    commit: hash(`${number} ${minor} ${pin}`),
    installed_path: `skills/${slug}`,
    installed_at: new Date(Date.UTC(2026, 0, day)).toISOString(),
  };
}

function lockOf(state: State): Lock {
  const entries = state.flatMap((held, number) => (held ? [entry(number, held)] : []));
  return { skills: Object.fromEntries(entries.map((entry) => [`acme:${entry.slug}`, entry])) };
}

const textOf = (state: State) => `${JSON.stringify({ version: "1.0", ...lockOf(state) }, null, 2)}\n`;

/** A base, and two branches that each install, upgrade or remove skills `edits` times. */
function branches(seed: number, skills: number, edits: number): [State, State, State] {
  let draws = 0;
  const below = (bound: number) => Number.parseInt(hash(`${seed} ${draws++}`).slice(0, 8), 16) % bound;
  const base: State = Array.from({ length: skills }, () => (below(2) ? { minor: 0, day: 1, pin: 0 } : undefined));
  const branch = (day: number) => {
    const state = [...base];
    for (let left = edits; left > 0; left--) {
      const number = below(skills);
      // Now and then the hub has moved on between the two installs, and one version has two commits.
      const installed = { minor: 1 + below(3), day, pin: below(5) === 0 ? day : 0 };
      state[number] = base[number] && below(3) === 0 ? undefined : installed;
    }
    return state;
  };
  return [base, branch(2), branch(3)];
}

/** From what the branches did, and not from their files. */
function intended([base, ours, theirs]: [State, State, State]): Lock | typeof CONFLICT {
  const merged = base.map((was, number) => {
    const [a, b] = [ours[number], theirs[number]];
    if (a === was || a === b) return b;
    if (b === was) return a;
    if (!a || !b || (a.minor === b.minor && a.pin !== b.pin)) return CONFLICT;
    return a.minor > b.minor ? a : b;
  });
  return merged.includes(CONFLICT) ? CONFLICT : lockOf(merged as State);
}

function printOutcomes(folder: string): void {
  const counts = new Map<string, { right: number; wrong: number; stopped: number }>();
  let conflicts = 0;
  for (let seed = 0; seed < PAIRS; seed++) {
    const states = branches(seed, SKILLS, 1 + (seed % 3));
    const [base = "", ours = "", theirs = ""] = states.map(textOf);
    const paths = Object.entries({ ours, base, theirs }).map(([name, text]) => {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    });
    // Its status is the number of conflicts. npm's parser does best when it can see the base.
    const byGit = (...flags: string[]) => run("git", ["merge-file", "-p", ...flags, ...paths], [...Array(128).keys()]);
    const tools: Record<string, () => Lock> = {
      capsift: () => JSON.parse(mergeLocks({ base, ours, theirs }).text ?? ""),
      "`git merge-file`": () => JSON.parse(byGit()),
      "parse-conflict-json, after git with `diff3`": () => parseConflictJson(byGit("--diff3")),
    };
    const wanted = intended(states);
    if (wanted === CONFLICT) conflicts += 1;
    for (const [name, merge] of Object.entries(tools)) {
      const count = counts.get(name) ?? { right: 0, wrong: 0, stopped: 0 };
      counts.set(name, count);
      try {
        count[isDeepStrictEqual({ skills: merge().skills }, wanted) ? "right" : "wrong"] += 1;
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        count.stopped += 1;
      }
    }
  }
  console.log(
    `\n| ${PAIRS} pairs, ${conflicts} with a true conflict | Merged correctly | Merged wrongly | Left to a person |`,
  );
  console.log("|---|---|---|---|");
  for (const [name, { right, wrong, stopped }] of counts)
    console.log(`| ${name} | ${((100 * right) / PAIRS).toFixed(1)}% | ${wrong} | ${stopped} |`);
}

function timeRow(entries: number, target?: number): Row {
  const texts = branches(0, 2 * entries, entries / 100).map(textOf);
  const [base = "", ours = "", theirs = ""] = texts;
  const merge = () => assert.ok(mergeLocks({ base, ours, theirs, strategy: "ours" }).ok);
  const parseAndPrint = () => JSON.stringify(texts.map((text) => JSON.parse(text))[1], null, 2);
  const [own = 0, peer = 0] = medians(() => [timeOnce(merge), timeOnce(parseAndPrint)], 11);
  return { name: `Three locks of about ${entries.toLocaleString("en")} entries`, ours: own, peer, target };
}

export function benchmarkMerge(): void {
  inTemporaryFolder(printOutcomes);
  printTable("Merging", "Three `JSON.parse` and a `JSON.stringify`", [timeRow(10_000, 0.5), timeRow(100_000)]);
}
