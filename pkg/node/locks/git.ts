import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { attempt, causeOf } from "../files.js";

const maxBuffer = Number.POSITIVE_INFINITY;
/** Loaded late, since every other command would wait for it too. */
const processes = () => process.getBuiltinModule("node:child_process");

/** What git prints. If it fails, the error has its words. */
export function git(folder: string, args: string[], input?: Uint8Array): Buffer {
  const { status, stdout, stderr, error } = processes().spawnSync("git", ["--literal-pathspecs", ...args], {
    cwd: folder,
    input,
    maxBuffer,
  });
  if (error) throw new Error(`Cannot run git: ${causeOf(error)}`, { cause: error });
  if (status !== 0) throw new Error(`git ${args[0]} failed: ${stderr.toString().trim()}`);
  return stdout;
}

export function gitLine(folder: string, args: string[], input?: Uint8Array): string {
  return git(folder, args, input).toString().replace(/\n$/, "");
}

/** The top of the working tree that holds `folder`, if there is one and git can be run. */
export function workTreeOf(folder: string): string | undefined {
  try {
    return gitLine(folder, ["rev-parse", "--show-toplevel"]);
  } catch {
    return undefined;
  }
}

interface Stage {
  /** From the folder that was asked about. */
  path: string;
  name: "base" | "ours" | "theirs";
  object: string;
}

/** The versions that git keeps of the unmerged files at or below `path`. */
export function unmergedStages(folder: string, path: string): Stage[] {
  const listing = git(folder, ["ls-files", "--unmerged", "-z", "--", path]).toString();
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
 * What git may itself have left at `path`: what the merge wrote, where git has recorded that, and what
 * `git checkout --merge` or an older git would.
 */
export function* textsOfGit(path: string, { base = Buffer.alloc(0), ours, theirs }: Sides): Generator<Uint8Array> {
  const recorded = attempt(() => checkOut(path, `AUTO_MERGE:./${basename(path)}`));
  if (recorded) yield recorded;
  const folder = mkdtempSync(join(tmpdir(), "capsift-"));
  try {
    for (const [name, text] of Object.entries({ base, ours, theirs })) writeFileSync(join(folder, name), text);
    yield processes().spawnSync("git", ["merge-file", "--stdout", "ours", "base", "theirs"], { cwd: folder, maxBuffer })
      .stdout;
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
