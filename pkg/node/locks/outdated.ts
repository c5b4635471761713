import type { Source } from "../../api/boundary.js";
import { findOutdated } from "../../api/locks.js";
import type { Outdated } from "../../engine/generated/types.js";
import { readNamed } from "../files.js";
import { download, type HttpOptions, isUrl } from "../http.js";

/** As `findOutdated`, with the path of the lock and a path or URL for each hub. `sources` is for `formatReport`. */
export async function checkOutdated(
  lockPath: string,
  hubs: Record<string, string>,
  options?: HttpOptions,
): Promise<Outdated & { sources: Record<string, Source> }> {
  const lock = readNamed(lockPath);
  const load = async ([alias, location]: [string, string]) =>
    [alias, isUrl(location) ? await download(location, options) : readNamed(location)] as const;
  const indexes = await Promise.all(Object.entries(hubs).map(load));
  const sources = { lock, ...Object.fromEntries(indexes.map(([alias, index]) => [`hub:${alias}`, index])) };
  return { ...findOutdated(lock, Object.fromEntries(indexes)), sources };
}
