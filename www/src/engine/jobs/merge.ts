import { type Conflict, type Merge, type MergeOptions, mergeConflictedLock, mergeLocks } from "capsift/slim";
import type { Inputs } from "../../state/inputs.ts";

export interface MergeAnswer extends Merge {
  /** Each conflict, whether or not a side has been picked, so that a pick can be changed. */
  questions: Conflict[];
}

export function merge({ from, base, ours, theirs, marked, strategy, choices }: Inputs["merge"]): MergeAnswer {
  const run = (options: MergeOptions) =>
    from === "sides" ? mergeLocks({ base, ours, theirs, ...options }) : mergeConflictedLock(marked, options);
  const unpicked = run({ strategy });
  const picked = choices.length > 0 ? run({ strategy, choices: Object.fromEntries(choices) }) : unpicked;
  const byKey = new Map([...unpicked.conflicts, ...picked.conflicts].map((conflict) => [conflict.key, conflict]));
  return { ...picked, questions: [...byKey.values()] };
}
