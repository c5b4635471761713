import { wrap } from "comlink";
import type { Jobs } from "./worker.ts";

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
const jobs = wrap<Jobs>(worker);

const started = new Promise<void>((resolve, reject) => {
  const fail = () => reject(new Error("The engine could not be loaded. Check the connection, and reload the page."));
  worker.addEventListener("error", fail);
  jobs.start().then(resolve, fail);
});

export type Answer<J extends keyof Jobs> = Awaited<ReturnType<Jobs[J]>>;

/** Runs a job in the worker, once the engine has started. */
export async function ask<J extends keyof Jobs>(job: J, ...args: Parameters<Jobs[J]>): Promise<Answer<J>> {
  await started;
  return Reflect.apply(jobs[job], undefined, args);
}
