// What the commands that write in a project share.

import { join } from "node:path";
import { printable } from "../draw/terminal.js";
import { findProject } from "../node/install/project.js";
import { printAside } from "./print.js";

/** The project that the working folder lies in. If that is further up, it says so, since paths start from there. */
export function projectFolder(names?: string[]): string {
  const folder = findProject(".", names);
  if (folder !== ".") printAside(`note: The project is in ${printable(join(folder, "/"))}\n`);
  return folder;
}

/** Lets the work clean up after Ctrl+C and its like, which then take their course. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const controller = new AbortController();
  const stop = (signal: NodeJS.Signals) => controller.abort(signal);
  for (const signal of signals) process.on(signal, stop);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of signals) process.off(signal, stop);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
  }
}
