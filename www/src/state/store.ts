import { signal } from "@preact/signals";
import type { Example } from "../examples/example.ts";
import { EXAMPLES } from "../examples/index.ts";
import { claim, onClaimElsewhere, release } from "./claims.ts";
import { type Inputs, VIEW_IDS, type View } from "./inputs.ts";
import { notice } from "./notice.ts";
import { labels, putAway, save } from "./storage.ts";
import { newId, startWork, type Work } from "./work.ts";

type Works = { [V in View]: Work<V> };

export const currentView = signal<View>("check");

export const works = signal(
  Object.fromEntries(
    VIEW_IDS.map((view) => [view, startWork(view, EXAMPLES[view][0].input, EXAMPLES[view][0].name)]),
  ) as Works,
);

/** Goes up when the control that has the focus is about to go, for the editor to take it. */
export const focusRequests = signal(0);

/** Only these are saved over. Work from before a reload may be open in another tab too, so an edit forks it. */
const madeHere = new Set<string>();
onClaimElsewhere((id) => madeHere.delete(id));

export const workIn = <V extends View>(view: V): Work<V> => works.value[view];
export const inputOf = <V extends View>(view: V): Inputs[V] => workIn(view).input;

/** Shows work that is an example, or is already saved. */
export function show<V extends View>(work: Work<V>): void {
  const before = workIn(work.view);
  if (before.id !== work.id) {
    if (before.example === undefined) putAway(before.id);
    release(before.id);
    if (work.example === undefined) claim(work.id);
  }
  works.value = { ...works.value, [work.view]: work };
}

export function showAndSave<V extends View>(work: Work<V>): void {
  madeHere.add(work.id);
  save(work);
  show(work);
}

export function edit<V extends View>(view: V, change: Partial<Inputs[V]>): void {
  const work = workIn(view);
  showAndSave({ ...changed(work, change), id: madeHere.has(work.id) ? work.id : newId() });
  withdrawOffer();
}

/** Shows another file of the folder. That is no change to the work, so an example stays one and a link stays current. */
export function turnTo(openPath: string): void {
  const work = workIn("check");
  const turned = { ...work, input: { ...work.input, openPath } };
  if (madeHere.has(work.id)) save(turned);
  show(turned);
}

/** An edit that overwrites something. The work as it was stays in the history. */
export function overwrite<V extends View>(view: V, change: Partial<Inputs[V]>, message?: string): void {
  const before = workIn(view);
  showAndSave({ ...changed(before, change), id: newId() });
  if (message) offerUndo(before, message);
  else withdrawOffer();
}

/** Puts other work in a view. What was there stays in the history. */
export function open<V extends View>(view: V, input: Inputs[V], message: string): void {
  const before = workIn(view);
  showAndSave(startWork(view, input));
  offerUndo(before, message);
}

export function openExample<V extends View>(view: V, { name, input }: Example<V>): void {
  const before = workIn(view);
  show(startWork(view, input, name));
  if (before.example === undefined || notice.value?.action) offerUndo(before, `Opened the example “${name}”.`);
}

function changed<V extends View>(work: Work<V>, change: Partial<Inputs[V]>): Work<V> {
  return {
    ...work,
    input: { ...work.input, ...change },
    at: Math.max(Date.now(), work.at + 1),
    example: undefined,
    borrowed: work.borrowed.filter((field) => !(field in change)),
  };
}

function withdrawOffer(): void {
  if (notice.value?.action) notice.value = null;
}

/** Each of a run of replacements can be taken back in turn. */
function offerUndo<V extends View>(before: Work<V>, message: string): void {
  const earlier = notice.value?.action?.label === "Undo" ? notice.value : null;
  function run() {
    const isSafe = before.example !== undefined || labels.value.some(({ id }) => id === before.id);
    (isSafe ? show : showAndSave)(before);
    notice.value = earlier;
  }
  notice.value = { message, action: { label: "Undo", run } };
}
