import { signal } from "@preact/signals";
import { CHECK_EXAMPLES } from "../examples/check.ts";
import { MERGE_EXAMPLES } from "../examples/merge.ts";
import { RESOLVE_EXAMPLES } from "../examples/resolve.ts";
import { SIFT_EXAMPLES } from "../examples/sift.ts";
import type { Inputs, View } from "./inputs.ts";
import { notice } from "./notice.ts";

export const currentView = signal<View>("check");

export const inputs = signal<Inputs>({
  check: CHECK_EXAMPLES[0].input,
  resolve: RESOLVE_EXAMPLES[0].input,
  merge: MERGE_EXAMPLES[0].input,
  sift: SIFT_EXAMPLES[0].input,
});

export function edit<V extends View>(view: V, change: Partial<Inputs[V]>): void {
  inputs.value = { ...inputs.value, [view]: { ...inputs.value[view], ...change } };
  // Undoing would now throw this edit away.
  if (notice.value?.undo) notice.value = null;
}

/** An edit that may overwrite what was typed, and so can be taken back, as can each of a run of them. */
export function replace<V extends View>(view: V, change: Partial<Inputs[V]>, message: string): void {
  const before = inputs.value[view];
  const earlier = notice.value?.undo ? notice.value : null;
  edit(view, change);
  notice.value = {
    message,
    undo() {
      edit(view, before);
      notice.value = earlier;
    },
  };
}
