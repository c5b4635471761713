// Each piece of work, saved in IndexedDB as it changes. The pieces that a view is not showing are its history.

import { signal } from "@preact/signals";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { claimed } from "./claims.ts";
import { parseInput, type View } from "./inputs.ts";
import { detailOf, titleOf } from "./titles.ts";
import type { Work } from "./work.ts";

export const MOST_FOR_A_VIEW = 20;
/** Copying a large folder holds up typing, so saving gets a tenth of the time at most. */
const REST_FOR_EACH_MS = 9;

/** What a list shows. The input may be large, so it is read only when it is wanted. */
export interface Label extends Pick<Work, "id" | "view" | "at" | "borrowed"> {
  title: string;
  detail?: string;
  /** When it last went off the screen, if that was after it last changed. */
  leftAt?: number;
}

interface Schema extends DBSchema {
  labels: { key: string; value: Label };
  inputs: { key: string; value: unknown };
}

/** The last used first. */
export const labels = signal<Label[]>([]);
export const saving = signal<"done" | "busy" | "failed">("done");
/** What storage does not have yet. */
export const unsaved = new Map<string, Work>();

/** For work that goes off the screen before storage has it. */
const leftAts = new Map<string, number>();

let database: Promise<IDBPDatabase<Schema>> | undefined;
let isWriting = false;
let restsUntil = 0;

async function open(): Promise<IDBPDatabase<Schema>> {
  database ??= openDB<Schema>("capsift", 1, {
    upgrade(created) {
      created.createObjectStore("labels", { keyPath: "id" });
      created.createObjectStore("inputs");
    },
  });
  return database;
}

function labelOf({ id, view, at, borrowed, input }: Work): Label {
  return {
    id,
    view,
    at,
    leftAt: leftAts.get(id),
    borrowed,
    title: titleOf(view, input),
    detail: detailOf(view, input),
  };
}

function show(all: Label[]): void {
  const usedAt = ({ at, leftAt = at }: Label) => leftAt;
  labels.value = [...new Map(all.map((label) => [label.id, label])).values()].sort(
    (a, b) => usedAt(b) - usedAt(a) || b.at - a.at,
  );
}

/** Other tabs save their work here too. */
export async function readLabels(): Promise<void> {
  const stored = await open()
    .then((db) => db.getAll("labels"))
    .catch(() => []);
  show([...stored, ...[...unsaved.values()].map(labelOf)]);
}

export function save(work: Work): void {
  unsaved.set(work.id, work);
  leftAts.delete(work.id);
  show([...labels.value, labelOf(work)]);
  writeAll();
}

/** Work that has just been replaced is the last to be dropped, however long ago it was changed. */
export async function putAway(id: string): Promise<void> {
  const leftAt = Date.now();
  if (unsaved.has(id)) leftAts.set(id, leftAt);
  try {
    const { store, done } = (await open()).transaction("labels", "readwrite");
    await Promise.all([store.get(id).then((label) => label && store.put({ ...label, leftAt })), done]);
  } catch {
    // It keeps the place that it had.
  }
}

/** Undefined if it is no longer there. */
export async function load<V extends View>(view: V, id: string): Promise<Work<V> | undefined> {
  if (unsaved.has(id)) return unsaved.get(id) as Work<V>;
  try {
    const both = (await open()).transaction(["labels", "inputs"]);
    const [label, input] = await Promise.all([both.objectStore("labels").get(id), both.objectStore("inputs").get(id)]);
    return label && { view, id, at: label.at, borrowed: label.borrowed, input: parseInput(view, input), lineage: {} };
  } catch {
    return undefined;
  }
}

export async function forget(id: string): Promise<void> {
  unsaved.delete(id);
  show(labels.value.filter((label) => label.id !== id));
  await remove(id);
  // There may be room now.
  await writeAll();
}

async function remove(id: string): Promise<void> {
  const both = (await open()).transaction(["labels", "inputs"], "readwrite");
  await Promise.all([both.objectStore("labels").delete(id), both.objectStore("inputs").delete(id), both.done]);
}

/** One piece that does not fit must not keep the others out. */
async function writeAll(): Promise<void> {
  if (isWriting) return;
  isWriting = true;
  if (saving.value === "done") saving.value = "busy";
  const refused = new Set<Work>();
  const next = () => [...unsaved.values()].find((work) => !refused.has(work));
  while (next()) {
    const rest = restsUntil - performance.now();
    if (rest > 0) await new Promise((resolve) => setTimeout(resolve, rest));
    const work = next();
    if (!work) break;
    try {
      await write(work);
      if (unsaved.get(work.id) === work) unsaved.delete(work.id);
    } catch {
      refused.add(work);
      saving.value = "failed";
    }
  }
  isWriting = false;
  saving.value = unsaved.size > 0 ? "failed" : "done";
}

async function write(work: Work): Promise<void> {
  const both = (await open()).transaction(["labels", "inputs"], "readwrite");
  const started = performance.now();
  const input = both.objectStore("inputs").put(work.input, work.id);
  restsUntil = performance.now() + (performance.now() - started) * REST_FOR_EACH_MS;
  await Promise.all([input, both.objectStore("labels").put(labelOf(work)), both.done]);
  await dropOldest(work.view);
}

/** What a tab is showing is not history yet. Older states of one piece of work go before any other work does. */
async function dropOldest(view: View): Promise<void> {
  const ofView = () => labels.value.filter((label) => label.view === view);
  if (ofView().length <= MOST_FOR_A_VIEW) return;
  const shown = await claimed();
  await readLabels();
  const earlier = ofView().filter(({ id }) => !shown.has(id));
  const isRepeat = ({ title }: Label, at: number) => earlier.findIndex((newer) => newer.title === title) < at;
  const byWorth = [...earlier.filter((label, at) => !isRepeat(label, at)), ...earlier.filter(isRepeat)];
  for (const { id } of byWorth.slice(MOST_FOR_A_VIEW)) await forget(id);
}
