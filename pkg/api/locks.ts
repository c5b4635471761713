import * as engine from "#engine";
import type { ConflictText, MergeOptions, MergeOutcome, Outdated } from "../engine/generated/types.js";
import { type Source, toBytes, toJson, toOwnBytes } from "./boundary.js";

/** Each value is the entry as that lock has it, or null if it has none. */
export interface Conflict extends Omit<ConflictText, "base" | "ours" | "theirs"> {
  base: unknown;
  ours: unknown;
  theirs: unknown;
}

export interface Merge extends Omit<MergeOutcome, "conflicts"> {
  /** The merged lock, with git's markers around any conflicts. Null if an input cannot be read as a lock. */
  text: string | null;
  conflicts: Conflict[];
}

/** Merges two branches' locks entry by entry. An empty or absent `base` means that both added the file. */
export function mergeLocks(request: { base?: Source | null; ours: Source; theirs: Source } & MergeOptions): Merge {
  const { base, ours, theirs, ...options } = request;
  const json = toJson(options);
  return toMerge(engine.mergeLocks(toOwnBytes(base ?? ""), toOwnBytes(ours), toOwnBytes(theirs), json));
}

/** Merges the sides of a lock that has git's conflict markers. Prefer `mergeLocks` if you have the three files. */
export function mergeConflictedLock(text: Source, options?: MergeOptions): Merge {
  const json = toJson(options);
  return toMerge(engine.mergeConflictedLock(toBytes(text), json));
}

/** Whether the pins of a merged capability lock no longer satisfy each other. */
export function needsResolving({ diagnostics }: Merge): boolean {
  return diagnostics.some(({ code }) => code === "capability-lock/unmet-dependency");
}

/** Whether git has spliced two entries into one, so that no choice can finish the merge. */
export function isSpliced({ conflicts }: Merge): boolean {
  return conflicts.some(({ reason }) => reason === "mixed-by-git");
}

/** Compares a skills.lock.json with hub indexes, each under the alias that the lock has for its hub. */
export function findOutdated(lock: Source, hubs: Record<string, Source>): Outdated {
  const comparison = new engine.HubComparison(toBytes(lock));
  try {
    for (const [alias, index] of Object.entries(hubs)) comparison.compare(alias, toBytes(index));
    return JSON.parse(comparison.result());
  } finally {
    comparison.free();
  }
}

function toMerge([json, text]: [string, string | null]): Merge {
  const outcome: MergeOutcome = JSON.parse(json);
  const parse = (value: string | null) => JSON.parse(value ?? "null");
  const conflicts = outcome.conflicts.map(({ base, ours, theirs, ...conflict }) => ({
    ...conflict,
    base: parse(base),
    ours: parse(ours),
    theirs: parse(theirs),
  }));
  return { ...outcome, text, conflicts };
}
