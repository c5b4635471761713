// The three whole files behind a conflict, from git's index or from its history.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { haveSameSides } from "#engine";
import { attempt } from "../files.js";
import { git, gitLine, runGit, workTreeOf } from "../git.js";

/** How many of the latest commits that changed a lock are searched for its markers. */
const MOST_COMMITS = 20;

interface Stage {
  /** From the folder that was asked about. */
  path: string;
  name: "base" | "ours" | "theirs";
  object: string;
}

/** The versions that git keeps of the unmerged files at or below `path`. */
export function unmergedStages(folder: string, path: string, list = "--unmerged"): Stage[] {
  const listing = git(folder, ["ls-files", list, "-z", "--", path]).toString();
  return [...listing.matchAll(/\d+ (\w+) ([123])\t([^\0]+)\0/g)].map(([, object = "", number, path = ""]) => ({
    path,
    name: number === "1" ? "base" : number === "2" ? "ours" : "theirs",
    object,
  }));
}

export interface Sides {
  base?: Buffer;
  ours: Buffer;
  theirs: Buffer;
}

/** The three versions of a file that git has not merged. */
export function sidesInIndex(path: string): Sides | undefined {
  const stages = workTreeOf(dirname(path)) === undefined ? [] : unmergedStages(dirname(path), basename(path));
  if (stages.length === 0) return undefined;
  const { ours, theirs, ...base } = Object.fromEntries(
    stages.map(({ name, object }) => [name, checkOut(path, object)]),
  );
  if (!ours || !theirs) {
    throw new Error(`One branch deleted ${path}. Keep it with "git add", or delete it with "git rm".`);
  }
  return { ...base, ours, theirs };
}

/**
 * The three versions behind markers that were added or committed. They count only if merging them gives those markers
 * again, so no edit is lost and no guess is taken on trust.
 */
export function sidesInHistory(path: string, marked: Uint8Array): Sides | undefined {
  if (workTreeOf(dirname(path)) === undefined) return undefined;
  for (const objects of candidates(path, marked)) {
    const [base, ours, theirs] = objects.map((object) => attempt(() => checkOut(path, object ?? "")));
    if (ours && theirs && mergesTo(marked, { base, ours, theirs })) return { ...(base && { base }), ours, theirs };
  }
  return undefined;
}

function* candidates(path: string, marked: Uint8Array): Generator<(string | undefined)[]> {
  const [folder, name] = [dirname(path), basename(path)];
  const lines = (...args: string[]) => attempt(() => gitLine(folder, args).split("\n").filter(Boolean)) ?? [];
  const at = (...commits: string[]) => commits.map((commit) => `${commit}:./${name}`);
  const merge = (ours: string, theirs: string) => {
    const [base, ...others] = lines("merge-base", "--all", ours, theirs);
    return base === undefined || others.length > 0 ? [] : at(base, ours, theirs);
  };
  // Git remembers the stages of a conflict for a while after "git add".
  const stages = unmergedStages(folder, name, "--resolve-undo");
  yield ["base", "ours", "theirs"].map((side) => stages.find((stage) => stage.name === side)?.object);

  // A rebase, a cherry-pick or a squash has one parent, and names the other side only in the markers.
  const label = /^>{3,} (\w[\w./-]*)/m.exec(Buffer.from(marked).toString())?.[1];
  const log = lines("log", "--full-history", `--max-count=${MOST_COMMITS}`, "--format=%P", "--", name);
  for (const [ours, theirs] of log.map((parents) => parents.split(" "))) {
    if (ours && theirs) yield merge(ours, theirs);
    else if (ours && label) yield* [at(`${label}^`, ours, label), merge(ours, label)];
  }
}

/** Whether a file in conflict is still as git left it, by its own record or by merging again. */
export function isAsGitLeftIt(path: string, current: Uint8Array, sides: Sides): boolean {
  const recorded = attempt(() => checkOut(path, `AUTO_MERGE:./${basename(path)}`));
  return (recorded !== undefined && haveSameSides(current, recorded)) || mergesTo(current, sides);
}

/** Since 2.34 git merges by the histogram, and its style of markers also decides how far a conflict reaches. */
function mergesTo(marked: Uint8Array, { base = Buffer.alloc(0), ours, theirs }: Sides): boolean {
  const ways = [[], ["--diff-algorithm=histogram"]].flatMap((way) => [way, [...way, "--diff3"], [...way, "--zdiff3"]]);
  const folder = mkdtempSync(join(tmpdir(), "capsift-"));
  try {
    for (const [name, text] of Object.entries({ base, ours, theirs })) writeFileSync(join(folder, name), text);
    const merged = (way: string[]) =>
      runGit(folder, ["merge-file", "--stdout", ...way, "ours", "base", "theirs"]).stdout;
    return ways.some((way) => haveSameSides(marked, merged(way)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The filters give the line ends that a checkout would. */
function checkOut(path: string, object: string): Buffer {
  const fromTop = gitLine(dirname(path), ["rev-parse", "--show-prefix"]) + basename(path);
  const id = gitLine(dirname(path), ["rev-parse", "--verify", object]);
  return git(dirname(path), ["cat-file", "--filters", `--path=${fromTop}`, id]);
}
