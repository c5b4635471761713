// Changes files all or not at all, and keeps two runs from changing them at once.

import { rmSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { attempt } from "../files.js";
import { type Rearrangement, type Write, WriteError, writeBatch } from "./batch.js";
import { scratchPath, sweep } from "./scratch.js";
import { uninterrupted } from "./signals.js";

export { type Write, WriteError, writing } from "./batch.js";
export { isScratch, scratchPath, sweep } from "./scratch.js";

const LONGEST_WAIT_MS = 30_000;

/** Leaves the old file or the whole new one, with its mode and any link to it. Rejects with a `WriteError`. */
export function writeFile(write: Write): Promise<void> {
  return writeFiles([write]);
}

/** Writes all of the files, or none. */
export function writeFiles(writes: Write[], rearrangement?: Rearrangement): Promise<void> {
  return uninterrupted(() => writeBatch(writes, rearrangement));
}

/** Writes all of the files or none, while no other capsift writes in `folder`. */
export function writeLocked(folder: string, writes: Write[]): Promise<void> {
  return whenFree(folder, undefined, () =>
    uninterrupted(() => {
      const { own, other } = makeLockFile(folder);
      try {
        if (other === undefined) writeBatch(writes);
        return other;
      } finally {
        rmSync(own, { force: true });
      }
    }),
  );
}

/** Holds the lock of `folder` for as long as `work` takes. Only `signal` ends that cleanly before its time. */
export async function withLock<T>(folder: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  let result: T | undefined;
  await whenFree(folder, signal, async () => {
    const { own, other } = makeLockFile(folder);
    // An old lock file is taken for a dead process's.
    const renewal = setInterval(() => attempt(() => utimesSync(own, new Date(), new Date())), LONGEST_WAIT_MS).unref();
    try {
      if (other === undefined) result = await work();
      return other;
    } finally {
      clearInterval(renewal);
      rmSync(own, { force: true });
    }
  });
  return result as T;
}

/** `tryLock` gives the lock file that was in its way, if one was. */
async function whenFree(folder: string, signal: AbortSignal | undefined, tryLock: () => Promise<string | undefined>) {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (let other = await tryLock(); other !== undefined; other = await tryLock()) {
    if (performance.now() > deadline) {
      throw new WriteError(folder, new Error(`another capsift is writing there. If none is running, delete ${other}`));
    }
    await setTimeout(10 + Math.random() * 90, undefined, { signal });
  }
}

/**
 * Each process makes a lock file of its own and then looks for others, so two can both step back but never both go on,
 * and a dead one's file is removed without a race.
 */
function makeLockFile(folder: string): { own: string; other: string | undefined } {
  const own = scratchPath(folder, "lock");
  try {
    writeFileSync(own, "", { flag: "wx" });
    return { own, other: sweep(folder).find((path) => path !== own && path.endsWith(".lock")) };
  } catch (error) {
    attempt(() => rmSync(own, { force: true }));
    throw new WriteError(folder, error);
  }
}
