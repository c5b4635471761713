import { setTimeout } from "node:timers/promises";

/** Only a test that fails waits this long. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

/** Asks until the answer is truthy. A page that is loading, or a server that is starting, may throw meanwhile. */
export async function until(what, ask) {
  const deadline = Date.now() + PATIENCE_MS;
  let cause;
  while (Date.now() < deadline) {
    try {
      if (await ask()) return;
    } catch (error) {
      cause = error;
    }
    await setTimeout(25);
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}
