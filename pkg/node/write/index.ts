// The one way in which the package changes files.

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

/**
 * Writes all the files that `prepare` gives, or none. From that call to the last write, no other capsift gets its
 * turn in `folder`.
 */
export function writeInTurn(folder: string, prepare: () => Write[], signal?: AbortSignal): Promise<void> {
  return whenFree(folder, signal, () =>
    uninterrupted(() => {
      const { claim, rival } = makeClaim(folder);
      try {
        if (rival === undefined) writeBatch(prepare());
        return rival;
      } finally {
        rmSync(claim, { force: true });
      }
    }),
  );
}

/** Keeps the turn in `folder` for as long as `work` takes. Only `signal` ends that cleanly before its time. */
export async function inTurn<T>(folder: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  let result: T | undefined;
  await whenFree(folder, signal, async () => {
    const { claim, rival } = makeClaim(folder);
    // An old claim is taken for a dead one's.
    const renewal = setInterval(
      () => attempt(() => utimesSync(claim, new Date(), new Date())),
      LONGEST_WAIT_MS,
    ).unref();
    try {
      if (rival === undefined) result = await work();
      return rival;
    } finally {
      clearInterval(renewal);
      rmSync(claim, { force: true });
    }
  });
  return result as T;
}

/** `tryTurn` gives the claim that was in its way, if one was. */
async function whenFree(folder: string, signal: AbortSignal | undefined, tryTurn: () => Promise<string | undefined>) {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (let rival = await tryTurn(); rival !== undefined; rival = await tryTurn()) {
    if (performance.now() > deadline) {
      throw new WriteError(folder, new Error(`another capsift is writing there. If none is running, delete ${rival}`));
    }
    await setTimeout(10 + Math.random() * 90, undefined, { signal });
  }
}

/**
 * Each contender makes a claim of its own and then looks for others, so two can both step back but never both go on,
 * and a dead one's claim is removed without a race.
 */
function makeClaim(folder: string): { claim: string; rival: string | undefined } {
  const claim = scratchPath(folder, "lock");
  try {
    writeFileSync(claim, "", { flag: "wx" });
    return { claim, rival: sweep(folder).find((path) => path !== claim && path.endsWith(".lock")) };
  } catch (error) {
    attempt(() => rmSync(claim, { force: true }));
    throw new WriteError(folder, error);
  }
}
