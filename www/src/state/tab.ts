// Which work this tab shows, so that a reload shows the same.

import * as v from "valibot";
import { EXAMPLES } from "../examples/index.ts";
import { parseInput, VIEW_IDS, type View } from "./inputs.ts";
import { notice } from "./notice.ts";
import { load, readLabels, saving, unsaved } from "./storage.ts";
import { show, showAndSave, works } from "./store.ts";
import { startWork } from "./work.ts";

const KEY = "capsift-tab";
/** Format 1 has the input of each view here, and nothing anywhere else. */
const FORMAT_1_KEY = "capsift-inputs";

const Place = v.object({
  id: v.string(),
  at: v.number(),
  example: v.optional(v.string()),
  borrowed: v.array(v.string()),
  /** Only if the page went before this was saved. */
  input: v.optional(v.unknown()),
});

export async function keepAcrossReloads(): Promise<void> {
  await readLabels();
  const [places, old] = [read(KEY), read(FORMAT_1_KEY)];
  const isWhole = await Promise.all(VIEW_IDS.map((view) => restore(view, places[view], old[view]).catch(() => false)));
  const behind = VIEW_IDS.filter((_, index) => !isWhole[index]);
  if (behind.length > 0) {
    const message = `Your last changes in ${behind.join(" and ")} are not in the browser’s storage, so this is not your latest work. History has all that was saved.`;
    notice.value = { message, isError: true };
  }

  works.subscribe(() => write(false));
  saving.subscribe((state) => state === "done" && isWhole.every(Boolean) && removeFormat1());
  // A write to IndexedDB may not finish once the page is going, and one to this storage does.
  document.addEventListener("visibilitychange", () => write(true));
  addEventListener("pagehide", () => write(true));
  addEventListener("beforeunload", (event) => {
    const shown = Object.values(works.value).map(({ id }) => id);
    const isSafe = write(true) && saving.value !== "failed" && [...unsaved.keys()].every((id) => shown.includes(id));
    if (unsaved.size > 0 && !isSafe) event.preventDefault();
  });
}

/** False if the tab had newer work than can be found. */
async function restore<V extends View>(view: V, stored: unknown, ofFormat1: unknown): Promise<boolean> {
  if (stored === undefined) {
    if (ofFormat1 !== undefined) showAndSave(startWork(view, parseInput(view, ofFormat1)));
    return true;
  }
  const { id, at, example, borrowed, input } = v.parse(Place, stored);
  if (example !== undefined) {
    const found = EXAMPLES[view].find(({ name }) => name === example);
    if (found) show(startWork(view, found.input, example));
    return true;
  }
  if (input !== undefined) {
    showAndSave({ ...startWork(view, parseInput(view, input)), id, at, borrowed });
    return true;
  }
  const work = await load(view, id);
  if (work) show(work);
  else if (ofFormat1 !== undefined) showAndSave(startWork(view, parseInput(view, ofFormat1)));
  return work !== undefined && work.at >= at;
}

function read(key: string): Record<string, unknown> {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** False if storage is full or forbidden. What was there then stays. */
function write(withUnsaved: boolean): boolean {
  const places = Object.values(works.peek()).map(({ view, id, at, example, borrowed, input }) => [
    view,
    { id, at, example, borrowed, input: withUnsaved && unsaved.has(id) ? input : undefined },
  ]);
  try {
    sessionStorage.setItem(KEY, JSON.stringify(Object.fromEntries(places)));
    return true;
  } catch {
    return false;
  }
}

function removeFormat1(): void {
  try {
    sessionStorage.removeItem(FORMAT_1_KEY);
  } catch {
    // Storage that is forbidden has nothing in it.
  }
}
