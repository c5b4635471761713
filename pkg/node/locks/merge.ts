import { basename, dirname, join, resolve } from "node:path";
import { lockFileNames, markersIn } from "#engine";
import type { Source } from "../../api/boundary.js";
import { isSpliced, type Merge, mergeConflictedLock, mergeLocks } from "../../api/locks.js";
import type { MergeOptions } from "../../engine/generated/types.js";
import { exists } from "../disk.js";
import { attempt, readNamed } from "../files.js";
import { Sharing, shared } from "../folders/sharing.js";
import { walk } from "../folders/walk.js";
import { gitLine, workTreeOf } from "../git.js";
import { LOCK, REQUIREMENTS } from "../install/project.js";
import { type Write, writeFiles } from "../write/index.js";
import { isAsGitLeftIt, sidesInHistory, sidesInIndex, unmergedStages } from "./sides.js";

export interface FileMergeOptions extends MergeOptions {
  /** Gives the result, and writes nothing. */
  dryRun?: boolean;
}

export interface FileMerge extends Merge {
  /** Where the sides came from. With `nothing`, the file had no conflict and was left alone. */
  from: "files" | "index" | "history" | "markers" | "nothing";
  written: boolean;
  /** After a merge from git's index or history: the object that keeps the file as it was, with git's markers. */
  backup?: string;
  /** For `formatReport`: the text of each `source` that a diagnostic can have. */
  sources: Record<string, Source>;
}

/** Merges three files into `ours`, as a merge driver does. If one cannot be read as a lock, none is changed. */
export async function mergeLockFiles(
  paths: { base: string; ours: string; theirs: string },
  options: FileMergeOptions = {},
): Promise<FileMerge> {
  return mergeInto(paths, readNamed(paths.base), options);
}

/** The same, with the text of the base. */
export async function mergeInto(
  paths: { ours: string; theirs: string },
  base: Source,
  { dryRun, ...options }: FileMergeOptions,
): Promise<FileMerge> {
  const sources = { base, ours: readNamed(paths.ours), theirs: readNamed(paths.theirs) };
  return save(paths.ours, sources.ours, { ...mergeLocks({ ...options, ...sources }), from: "files", sources }, dryRun);
}

/**
 * Merges a lock that git has left conflicted. One that is as git wrote it is merged from git's index or history.
 * Once someone has edited it, the edits stay: only its markers are merged, and without any it is left alone.
 * The capabilities.json beside a lock follows the choices of skills.
 */
export async function repairLock(path: string, { dryRun, ...options }: FileMergeOptions = {}): Promise<FileMerge> {
  const marked = readNamed(path);
  const beside = requirementsBeside(path);
  const merge = repair(path, marked, { ...options, requirements: beside?.text });
  const isReplaced = (merge.from === "index" || merge.from === "history") && !dryRun && changes(merge, marked);
  const backup = isReplaced ? gitLine(dirname(path), ["hash-object", "-w", "--stdin"], marked) : undefined;
  const content = merge.newRequirements;
  const others = beside && content !== undefined ? [{ path: beside.path, content, over: beside.bytes }] : [];
  // Our own markers around a spliced entry would offer two sides of which neither is right, and hide git's from a later search.
  return save(path, marked, { ...merge, backup }, dryRun || merge.from === "nothing" || isSpliced(merge), others);
}

function requirementsBeside(lock: string): { path: string; bytes: Uint8Array; text: string } | undefined {
  if (basename(lock) !== LOCK) return undefined;
  const path = join(dirname(lock), REQUIREMENTS);
  return attempt(() => {
    const bytes = readNamed(path);
    return { path, bytes, text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes) };
  });
}

function repair(path: string, marked: Uint8Array, options: MergeOptions): Omit<FileMerge, "written"> {
  const markers = markersIn(marked);
  const asItIs = mergeConflictedLock(marked, options);
  const from = markers || asItIs.text === null ? "markers" : "nothing";
  const fromFile = { ...asItIs, from, sources: { marked } } as const;
  const inIndex = sidesInIndex(path);
  // Outside our own markers lie the choices and the edits made so far, and nothing that git has mixed.
  if (inIndex && markers === "capsift" && fromFile.text !== null) return { ...fromFile, from: "index" };
  if (inIndex && !isAsGitLeftIt(path, marked, inIndex)) return fromFile;
  const sources = inIndex ?? (markers === "git" ? sidesInHistory(path, marked) : undefined);
  if (!sources) return fromFile;

  const exact = mergeLocks({ ...options, ...sources });
  // A base that was committed broken cannot be mended any more.
  const isBetterMarked = markers && exact.text === null && fromFile.text !== null;
  return isBetterMarked ? fromFile : { ...exact, from: inIndex ? "index" : "history", sources: { ...sources } };
}

/**
 * The locks that git has not merged, or that hold markers, in the repository of `folder` or else below it. A
 * capabilities.json counts as one if it has a lock beside it, since other tools use that name too.
 */
export function findConflictedLocks(folder = "."): string[] {
  const names: string[] = JSON.parse(lockFileNames());
  const isLock = (path: string) =>
    names.includes(basename(path)) || (basename(path) === REQUIREMENTS && exists(join(dirname(path), LOCK)));
  const top = workTreeOf(folder);
  const unmerged = top === undefined ? [] : unmergedStages(top, ".").map(({ path }) => join(top, path));
  const root = resolve(top ?? folder);
  // The configuration is not read, since the same merge may have broken it.
  const found = walk(root, shared(Sharing.of(root))).filter(
    (visit) => visit.kind === "file" && visit.isRegular && isLock(visit.path) && markersIn(readNamed(visit.path)),
  );
  return [...new Set([...unmerged.filter(isLock), ...found.map(({ path }) => path)])].sort();
}

function changes({ text }: Pick<Merge, "text">, current: Uint8Array): boolean {
  return text !== null && !Buffer.from(text).equals(current);
}

async function save(
  path: string,
  current: Uint8Array,
  merge: Omit<FileMerge, "written">,
  dryRun = false,
  others: Write[] = [],
): Promise<FileMerge> {
  const [merged, written] = [merge.text ?? "", !dryRun && changes(merge, current)];
  if (written) await writeFiles([{ path, content: merged, over: current }, ...others]);
  return { ...merge, written, sources: { ...merge.sources, merged } };
}
