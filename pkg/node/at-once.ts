import { inWaves } from "../api/resolve.js";

/** After a failure it starts nothing more, and waits for what has started, so that the caller can clean up. */
export async function eachAtOnce<T>(items: T[], work: (item: T) => Promise<void>): Promise<void> {
  const [waves, failures] = [[items], [] as unknown[]];
  await inWaves(
    () => waves.pop() ?? [],
    async (item) => {
      if (failures.length === 0) await work(item).catch((error) => failures.push(error));
    },
  );
  if (failures.length > 0) throw failures[0];
}
