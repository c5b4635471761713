import type { Inputs, View } from "./inputs.ts";

/** One piece of work in a view. Whatever replaces it is another, so that this one can be had back. */
export interface Work<V extends View = View> {
  view: V;
  /** What it is saved under. */
  id: string;
  /** When it last changed. No two states of it have the same. */
  at: number;
  input: Inputs[V];
  /** The name of the example that it is, until anything is changed. Such work is not saved. */
  example?: string;
  /** The fields that still hold what an example put there. */
  borrowed: string[];
  /** The same object for as long as the same files are being worked on. Undo and answers last as long as it does. */
  lineage: object;
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

export function startWork<V extends View>(view: V, input: Inputs[V], example?: string): Work<V> {
  const borrowed = example === undefined ? [] : Object.keys(input);
  return { view, id: newId(), at: Date.now(), input, example, borrowed, lineage: {} };
}
