// The one way in which the package changes files.

import { rmSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { type Write, WriteError, writeBatch } from "./batch.js";
import { scratchPath, sweep } from "./scratch.js";
import { uninterrupted } from "./signals.js";

export { type Write, WriteError } from "./batch.js";
export { isScratch, sweep } from "./scratch.js";

const LONGEST_WAIT_MS = 30_000;

/** Leaves the old file or the whole new one, with its mode and any link to it. Rejects with a `WriteError`. */
export function writeFile(write: Write): Promise<void> {
  return writeFiles([write]);
}

/** Writes all of the files, or none. */
export function writeFiles(writes: Write[]): Promise<void> {
  return uninterrupted(() => writeBatch(writes));
}

/**
 * Writes all the files that `prepare` gives, or none. From that call to the last write, no other capsift gets its
 * turn in `folder`.
 */
export async function writeInTurn(folder: string, prepare: () => Write[], signal?: AbortSignal): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (;;) {
    const rival = await uninterrupted(() => tryTurn(folder, () => writeBatch(prepare())));
    if (rival === undefined) return;
    if (performance.now() > deadline) {
      throw new WriteError(folder, new Error(`another capsift is writing there. If none is running, delete ${rival}`));
    }
    await setTimeout(10 + Math.random() * 90, undefined, { signal });
  }
}

/**
 * Each contender makes a claim of its own and then looks for others, so two can both step back but never both go on,
 * and a dead one's claim is removed without a race. Returns the claim that was in the way.
 */
function tryTurn(folder: string, work: () => void): string | undefined {
  const claim = scratchPath(folder, "lock");
  try {
    let rival: string | undefined;
    try {
      writeFileSync(claim, "", { flag: "wx" });
      rival = sweep(folder).find((path) => path !== claim && path.endsWith(".lock"));
    } catch (error) {
      throw new WriteError(folder, error);
    }
    if (rival === undefined) work();
    return rival;
  } finally {
    rmSync(claim, { force: true });
  }
}
