import {
  type Conflict,
  isSpliced,
  type Merge,
  mergeConflictedLock,
  mergeLocks,
  needsResolving,
} from "@pkg/api/locks.ts";
import { withoutSecrets } from "@pkg/api/secrets.ts";
import type { Side, Strategy } from "capsift/slim";
import type { Inputs } from "../../state/inputs.ts";

export interface Asked extends Conflict {
  /** What a pick is tied to. Another conflict under the same key needs another pick. */
  about: string;
  picked?: Side;
  /** The side that the result has, if that is not by this pick: by the strategy, or by a pick for the same entry. */
  overruled?: Side;
}

export interface MergeAnswer extends Merge {
  needsResolving: boolean;
  isSpliced: boolean;
  /** Whether both sides were taken to have added the file. */
  lacksBase: boolean;
  /** Whether a text that was to have markers has none, and so stays as it is. */
  lacksMarkers: boolean;
  /** Each conflict, picked or not, so that a pick can be changed. Entries that want one folder are one question. */
  questions: Asked[][];
}

export function merge({ from, base, ours, theirs, marked, strategy, choices }: Inputs["merge"]): MergeAnswer {
  const picks = new Map(choices.map(([key, side, about]) => [about ?? key, side]));
  const asked = new Map<string, Asked>();
  const run = (strategy: Strategy) => {
    const taken = [...asked.values()].flatMap(({ key, picked }) => (picked ? [[key, picked]] : []));
    const options = { strategy, choices: Object.fromEntries(taken) };
    return from === "sides" ? mergeLocks({ base, ours, theirs, ...options }) : mergeConflictedLock(marked, options);
  };
  // A strategy of one side leaves no conflict to see, and a pick comes before it.
  const asking = strategy === "strict" ? strategy : "auto";
  let result: Merge;
  let fresh: Asked[];
  // A pick can bring a clash of folders to light, for which there may be a pick too.
  do {
    result = run(asking);
    fresh = result.conflicts
      .map((conflict) => ({ ...conflict, about: aboutOf(conflict) }))
      .filter(({ about }) => !asked.has(about))
      .map((conflict) => ({ ...conflict, picked: picks.get(conflict.about) ?? picks.get(conflict.key) }));
    for (const conflict of fresh) asked.set(conflict.about, conflict);
  } while (fresh.some(({ picked }) => picked));
  if (asking !== strategy) result = run(strategy);

  const took = new Map(result.changes.map(({ key, took }) => [key, took]));
  const judged = (one: Asked) => ({
    ...one,
    overruled: took.get(one.key) === one.picked ? undefined : took.get(one.key),
  });
  return {
    ...result,
    lacksBase: from === "sides" && !base.trim(),
    lacksMarkers: from === "markers" && result.ok && result.text === marked,
    needsResolving: needsResolving(result),
    isSpliced: isSpliced(result),
    questions: byFolder([...asked.values()].map(judged).map(masked)),
  };
}

/** The sides are shown as a difference. */
function masked(conflict: Asked): Asked {
  const { base, ours, theirs } = conflict;
  return { ...conflict, ...JSON.parse(JSON.stringify({ base, ours, theirs }, withoutSecrets)) };
}

function aboutOf({ key, reason, base, ours, theirs }: Conflict): string {
  return JSON.stringify([key, reason, base, ours, theirs]);
}

function byFolder(conflicts: Asked[]): Asked[][] {
  const clashes = new Map(conflicts.filter(({ rival }) => rival !== undefined).map((one) => [one.key, one]));
  const groups = new Map(conflicts.map((one) => [one, [one]]));
  for (const one of clashes.values()) {
    const [own, other] = [groups.get(one), groups.get(clashes.get(one.rival ?? "") ?? one)];
    if (!own || !other || own === other) continue;
    other.push(...own);
    for (const member of own) groups.set(member, other);
  }
  return [...new Set(groups.values())];
}
