import { setImmediate } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs the synchronous `work` to its end, and only then lets Ctrl+C and its like take their course. */
export async function uninterrupted<T>(work: () => T): Promise<T> {
  const release = () => {
    for (const signal of SIGNALS) process.off(signal, passOn);
  };
  const passOn = (signal: NodeJS.Signals) => {
    release();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  // First in line, so that a host's own listeners find themselves alone, as they expect.
  for (const signal of SIGNALS) process.prependListener(signal, passOn);
  try {
    return work();
  } finally {
    // A signal is delivered when the event loop next polls, which it is sure to do between two turns.
    await setImmediate();
    await setImmediate();
    release();
  }
}
