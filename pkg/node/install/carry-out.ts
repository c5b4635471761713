// Takes what a lock is to have through the pipeline, and asks for approval on the way.

import type { Installation } from "#engine";
import type { LockOrigin, SkillPin, Unaudited } from "../../engine/generated/types.js";
import { fetchLocked } from "../skills/locked.js";
import type { Sources } from "../skills/sources.js";
import { fetchResource } from "../store/index.js";
import type { Write } from "../write/index.js";
import { type Fetch, Pipeline } from "./pipeline.js";
import {
  type InstallProjectOptions,
  type InstallProjectResult,
  isNew,
  notApproved,
  type ProjectPlan,
  type Stop,
  toApprove,
} from "./plan.js";
import type { ProjectFiles } from "./project.js";

export type Proposal = { plan: ProjectPlan; stop: Stop } | Packages;

interface Packages {
  plan: ProjectPlan;
  lock: LockOrigin;
  skills: Map<string, SkillPin>;
  /** Gives the engine all the packages, and returns the reasons why any cannot be installed. */
  addTo(engine: Installation): Promise<string[]>;
  /** For the files of capabilities. */
  fetch?: Fetch;
  /** Such as the lock. */
  documents: Write[];
}

export async function carryOut(
  project: ProjectFiles,
  sources: Sources,
  proposal: Proposal,
  options: InstallProjectOptions,
): Promise<InstallProjectResult> {
  const { plan } = proposal;
  const stop = ({ reason, explanation }: Stop) => ({ ...plan, ok: false, reason, explanation });
  if ("stop" in proposal) {
    if (plan.skillChanges.length + plan.unproven.length > 0) options.onPlan?.(plan);
    return stop(proposal.stop);
  }
  const { skills, lock } = proposal;
  const pipeline = new Pipeline(project, options.frozen ? "frozen" : "install", { ...options, lock });
  return pipeline.run(async () => {
    const refusal = (await proposal.addTo(pipeline.engine)).join("\n") || pipeline.survey();
    if (refusal) return stop({ reason: "refused", explanation: refusal });

    const [due, eager] = [pipeline.unaudited(), plan.resources.filter(({ lazy }) => !lazy)];
    const lost = await fetchSkills(sources, skills, due, plan);
    if (lost) return stop({ reason: "integrity", explanation: lost });
    const meter = meterOf([...due.flatMap(({ file, at }) => (at === undefined ? file : [])), ...eager], options);
    await pipeline.audit(due, async (file) =>
      skills.has(file.capability)
        ? sources.store.content(file.sha256)
        : proposal.fetch?.(file).finally(() => meter.count(file.source, file.size)),
    );
    const audited = pipeline.plan();
    Object.assign(plan, { changes: audited.changes, findings: audited.findings });
    options.onPlan?.(plan);
    if (audited.stop) return stop(audited.stop);
    if (options.dryRun) return outcome(plan);
    if (!(await isApproved(plan, options)))
      return stop({
        reason: "not-approved",
        explanation: toApprove(plan) ? notApproved(plan) : "That was not approved.",
      });

    for (const resource of eager) {
      await fetchResource(resource, { ...sources.options, onBytes: (bytes) => meter.show(resource.id, bytes) });
      meter.count(resource.id, resource.size);
    }
    const changed = await pipeline.apply(audited, proposal.documents);
    if (changed) throw new Error(`${changed} was changed during the install. Run it again.`);
    return outcome(plan);
  });
}

/** Gets the skills that the project lacks files of. Gives the reason if a repository no longer has one. */
async function fetchSkills(sources: Sources, skills: Map<string, SkillPin>, due: Unaudited[], plan: ProjectPlan) {
  const lacking = new Set(due.flatMap(({ file, at }) => (at === undefined ? file.capability : [])));
  const { faults, notes } = await fetchLocked(
    sources,
    [...skills].filter(([name]) => lacking.has(name)),
  );
  plan.notes.push(...notes);
  const failure = [...faults.values()].find(({ isAbsent }) => !isAbsent);
  if (failure) throw failure;
  return [...faults.values()]
    .map(({ message }) => message)
    .sort()
    .join("\n");
}

async function isApproved(plan: ProjectPlan, { approve }: InstallProjectOptions): Promise<boolean> {
  if (typeof approve !== "function") return approve === true || !toApprove(plan);
  const hasNewSkill = plan.skillChanges.some(({ from, isImported }) => from === undefined && !isImported);
  return (!toApprove(plan) && !hasNewSkill) || (await approve(plan.permissions.filter(isNew), plan)) === true;
}

function outcome(plan: ProjectPlan): InstallProjectResult {
  const names = plan.unproven.flatMap(({ name, isReplaced }) => (isReplaced ? [] : name));
  if (names.length === 0) return { ...plan, ok: true };
  return { ...plan, ok: false, reason: "unproven", explanation: `Not proven, and so left out: ${names.join(", ")}.` };
}

function meterOf(items: { size: number }[], { onProgress }: InstallProjectOptions) {
  const bytesTotal = items.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const show = (path: string, more: number) => onProgress?.({ path, bytesDone: done + more, bytesTotal });
  const count = (path: string, size: number) => {
    done += size;
    show(path, 0);
  };
  return { show, count };
}
