// Which versions to install: those of the lock if they will do, and otherwise as few others as possible.

import { planUpdate, settleUpdate } from "#engine";
import { type Resolution, resolveAsync } from "../../api/index.js";
import type { Settled, SkillPin, UpdateRequest, Wishes } from "../../engine/generated/types.js";
import { type ProjectFiles, requirementsText } from "./project.js";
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
    const { knownIds, passedOver } = await supply.registry();
    result = await resolveAsync({
      ...request,
      upgrade,
      knownIds,
      passedOver,
      registry: (id) => supply.manifestsOf(id),
    });
  }
  supply.options.signal?.throwIfAborted();
  if (!result.ok && result.reason === "registry") throw new Error(result.explanation);
  return result;
}

/** What the wishes of a command make of the project's two files. */
export function updateOf(project: ProjectFiles, wishes: Partial<Wishes> = {}) {
  const texts = [requirementsText(project), project.request.lock, JSON.stringify(wishes)] as const;
  const request: UpdateRequest = JSON.parse(planUpdate(...texts));
  /** Without `pins`, the skills stay as the lock has them. */
  const settle = (result: Resolution, pins?: Record<string, SkillPin>): Settled =>
    JSON.parse(
      settleUpdate(...texts, result.ok ? result.lock : result.explanation, result.ok, pins && JSON.stringify(pins)),
    );
  return { ...request, settle };
}
