// Which versions to install: those of the lock if they will do, and otherwise as few others as possible.

import { planUpdate, settleUpdate } from "#engine";
import { type Resolution, resolveAsync } from "../../api/index.js";
import type { Settled, Wishes } from "../../engine/generated/types.js";
import { NO_REQUIREMENTS, type ProjectFiles } from "./project.js";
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

/** What the wishes of a command make of the project's two files. */
export function updateOf({ source, request: { lock } }: ProjectFiles, wishes: Partial<Wishes> = {}) {
  const texts = [source ? Buffer.from(source).toString() : NO_REQUIREMENTS, lock, JSON.stringify(wishes)] as const;
  const [dependencies, upgrade]: [Record<string, string>, true | string[]] = JSON.parse(planUpdate(...texts));
  const settle = (result: Resolution): Settled =>
    JSON.parse(settleUpdate(...texts, result.ok ? result.lock : result.explanation, result.ok));
  return { dependencies, upgrade, settle };
}
