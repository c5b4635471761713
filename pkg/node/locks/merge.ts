import { basename, dirname, join, resolve } from "node:path";
import { lockFileNames } from "#engine";
import type { Source } from "../../boundary.js";
import type { MergeOptions } from "../../generated/types.js";
import { validate } from "../../index.js";
import { type Merge, mergeConflictedLock, mergeLocks } from "../../locks.js";
import { readNamed, replaceFile } from "../files.js";
import { walk } from "../walk.js";
import { git, gitLine, type Stage, unmergedStages, workTreeOf } from "./git.js";

export interface FileMerge extends Merge {
  /** Where the sides came from. With `nothing`, the file had no conflict and was left alone. */
  from: "files" | "index" | "markers" | "nothing";
  written: boolean;
  /** After a merge from git's index: the object that keeps the file as it was, in case it had been edited. */
  backup?: string;
  /** For `formatReport`: the text of each `source` that a diagnostic can have. */
  sources: Record<string, Source>;
}

/** Merges three files into `ours`, as a merge driver does. If one cannot be read as a lock, none is changed. */
export async function mergeLockFiles(
  paths: { base: string; ours: string; theirs: string },
  options?: MergeOptions,
): Promise<FileMerge> {
  const sources = { base: readNamed(paths.base), ours: readNamed(paths.ours), theirs: readNamed(paths.theirs) };
  return save(paths.ours, sources.ours, { ...mergeLocks({ ...options, ...sources }), from: "files", sources });
}

/** Merges a lock that git has left conflicted: from its index if that has the sides, or else from the markers. */
export async function repairLock(path: string, options?: MergeOptions): Promise<FileMerge> {
  const [folder, name] = [dirname(path), basename(path)];
  const marked = readNamed(path);
  const stages = workTreeOf(folder) === undefined ? [] : unmergedStages(folder, name);
  if (stages.length === 0) {
    const merge = mergeConflictedLock(marked, options);
    if (hasMarkers(marked) || merge.text === null)
      return save(path, marked, { ...merge, from: "markers", sources: { marked } });
    return { ...merge, from: "nothing", written: false, sources: { marked, merged: merge.text } };
  }

  // The filters give the line ends that a checkout would.
  const read = ({ object }: Stage) => git(folder, ["cat-file", "--filters", `--path=${fromTop(folder, name)}`, object]);
  const sources: Record<string, Source> = Object.fromEntries(stages.map((stage) => [stage.name, read(stage)]));
  const { base, ours, theirs } = sources;
  if (ours === undefined || theirs === undefined) {
    throw new Error(`One branch deleted ${path}. Keep it with "git add", or delete it with "git rm".`);
  }
  const merge = mergeLocks({ ...options, base, ours, theirs });
  const backup = changes(merge, marked) ? gitLine(folder, ["hash-object", "-w", "--stdin"], marked) : undefined;
  return save(path, marked, { ...merge, from: "index", backup, sources });
}

/** The locks that git has not merged, or that hold markers, in the repository of `folder` or else below it. */
export function findConflictedLocks(folder = "."): string[] {
  const names: string[] = JSON.parse(lockFileNames());
  const isLock = (path: string) => names.includes(basename(path));
  const top = workTreeOf(folder);
  const unmerged = top === undefined ? [] : unmergedStages(top, ".").map(({ path }) => join(top, path));
  const found = walk(resolve(top ?? folder), isLock).filter(({ path, error }) => !error && hasMarkers(readNamed(path)));
  return [...new Set([...unmerged.filter(isLock), ...found.map(({ path }) => path)])].sort();
}

function hasMarkers(lock: Source): boolean {
  return validate(lock, { kind: "skills-lock" }).diagnostics.some(({ code }) => code === "json/conflict-markers");
}

function fromTop(folder: string, name: string): string {
  return gitLine(folder, ["rev-parse", "--show-prefix"]) + name;
}

function changes({ text }: Merge, current: Uint8Array): boolean {
  return text !== null && !Buffer.from(text).equals(current);
}

async function save(path: string, current: Uint8Array, merge: Omit<FileMerge, "written">): Promise<FileMerge> {
  const [merged, written] = [merge.text ?? "", changes(merge, current)];
  if (written) await replaceFile(path, merged);
  return { ...merge, written, sources: { ...merge.sources, merged } };
}
