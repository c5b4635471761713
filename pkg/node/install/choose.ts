// Which versions to install: those of the lock if they will do, and otherwise as few others as possible.

import { isDeepStrictEqual } from "node:util";
import { lockFaults } from "#engine";
import { type Resolution, resolveAsync } from "../../api/index.js";
import { parseJson } from "../json.js";
import { type ProjectFiles, REQUIREMENTS } from "./project.js";
import type { Supply } from "./supply.js";

export type Solved = Extract<Resolution, { ok: true }>;

/** With `isFrozen` the registry is asked only for locked manifests. Rejects if it fails. */
export async function choose(
  request: ProjectFiles["request"],
  supply: Supply,
  upgrade: boolean | string[] | undefined,
  isFrozen: boolean,
): Promise<Resolution> {
  const isUpgrade = Array.isArray(upgrade) ? upgrade.length > 0 : upgrade === true;
  let result = isUpgrade
    ? undefined
    : await resolveAsync({ ...request, registry: (id) => supply.lockedManifestsOf(id) });
  if (!result || (!result.ok && result.reason === "unsatisfiable" && !isFrozen)) {
    const { knownIds } = await supply.registry();
    result = await resolveAsync({ ...request, upgrade, knownIds, registry: (id) => supply.manifestsOf(id) });
  }
  supply.options.signal?.throwIfAborted();
  if (!result.ok && result.reason === "registry") throw new Error(result.explanation);
  return result;
}

/** Layout does not count, so a lock that git gave other line ends stays as it is. */
export function isSameLock(old: string | null | undefined, { lock }: Solved, path: string): boolean {
  return typeof old === "string" && isDeepStrictEqual(parseJson(Buffer.from(old), path), JSON.parse(lock));
}

/** Where the lock is not what resolving from its own manifests gave, a sentence each. */
export function faultsOfLock({ request, pins }: ProjectFiles, resolution: Resolution): string[] {
  if (resolution.ok) return JSON.parse(lockFaults(request.lock ?? "", resolution.lock));
  const lacking = Object.keys(request.dependencies).filter((id) => !pins.has(id));
  if (lacking.length > 0) return [`It lacks ${lacking.join(", ")}.`];
  return [`Its versions do not fit ${REQUIREMENTS}, or each other: ${resolution.explanation.split("\nhint:")[0]}`];
}
