// Installing what capabilities.json asks for, as the lock has it.

import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { withoutCredentials } from "#engine";
import { refuseOthers } from "../../api/options.js";
import type { Package } from "../../api/resolve.js";
import type {
  Change,
  Concern,
  Grant,
  Resource,
  SourcedDiagnostic,
  VersionChange,
} from "../../engine/generated/types.js";
import { fetchResource } from "../store/index.js";
import type { Progress } from "../verify.js";
import type { Write } from "../write/index.js";
import { choose, updateOf } from "./choose.js";
import { addPackages, addUnlocked, fetchFrom } from "./packages.js";
import { alone, Pipeline } from "./pipeline.js";
import { openProject, REQUIREMENTS, rootOf } from "./project.js";
import { Supply } from "./supply.js";

export interface InstallProjectOptions {
  /** Fails unless the lock satisfies capabilities.json as it is, and no installed file was edited. It never writes the lock. */
  frozen?: boolean;
  /** Uses no network. */
  offline?: boolean;
  /** The ids that may leave their locked versions, or true for all. */
  upgrade?: boolean | string[];
  /** Each is `ID` or `ID@RANGE`, to put in capabilities.json. */
  add?: string[];
  /** The ids to take out of capabilities.json. */
  remove?: string[];
  /** A folder or a URL, in the place of the file's. With `add` it is saved there. */
  registry?: string;
  /** Asked once, if there are permissions or `findings` that the lock does not have. Without it, there is no approval. */
  approve?: boolean | ((permissions: Grant[], plan: ProjectPlan) => boolean | Promise<boolean>);
  /** Replaces and removes the files that the user has changed or added. */
  force?: boolean;
  /** Stops after the plan. */
  dryRun?: boolean;
  /** Gets the plan before anything is approved or written. */
  onPlan?: (plan: ProjectPlan) => void;
  onProgress?: (progress: Progress) => void;
  /** How long a request may go without progress. The default is 30 seconds. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface ProjectPlan {
  /** What the project asks for, after `add` and `remove`. */
  dependencies: Record<string, string>;
  packages: Package[];
  permissions: Grant[];
  resources: Resource[];
  /** How the lock changes. */
  versions: VersionChange[];
  /** Each file that is not as the lock has it, and what is done about that. */
  changes: Change[];
  /** The safety errors and warnings in the files. */
  findings: Concern[];
  lockChanged: boolean;
  diagnostics: SourcedDiagnostic[];
}

export interface InstallProjectResult extends ProjectPlan {
  /** If it is false, nothing was changed. */
  ok: boolean;
  reason?: "unsatisfiable" | "budget" | "integrity" | "frozen" | "refused" | "conflict" | "not-approved";
  /** The same in words, with what to do. */
  explanation?: string;
}

/** All or nothing. It rejects, with nothing changed, if a file of the project, the registry or the disk fails. */
export async function installProject(
  folder: string,
  options: InstallProjectOptions = {},
): Promise<InstallProjectResult> {
  const {
    frozen,
    offline,
    upgrade,
    add,
    remove,
    registry,
    approve,
    force,
    dryRun,
    onPlan,
    onProgress,
    timeoutMs,
    signal,
    ...others
  } = options;
  refuseOthers(others);
  const root = rootOf(folder);
  return alone(root, options, () => install(root, options));
}

async function install(root: string, options: InstallProjectOptions): Promise<InstallProjectResult> {
  const { frozen = false, offline, timeoutMs, signal, add, remove, upgrade, registry, approve } = options;
  const project = openProject(root, { mayBeNew: add !== undefined });
  const supply = new Supply(project, registry ?? project.registry, { offline, timeoutMs, signal });
  const update = updateOf(project, { add, remove, upgrade, frozen, registry: registry && fromRoot(root, registry) });
  const solution = await choose(
    { ...project.request, dependencies: update.dependencies },
    supply,
    update.upgrade,
    frozen,
  );
  const { dependencies, versions, lockChanged, requirements, stop: notFrozen } = update.settle(solution);
  const empty = { packages: [], permissions: [], resources: [], versions: [], changes: [], findings: [] };
  const plan: ProjectPlan = { dependencies, ...empty, lockChanged: false, diagnostics: solution.diagnostics };
  const stop = ({ reason, explanation }: Pick<InstallProjectResult, "reason" | "explanation">) => ({
    ...plan,
    ok: false,
    reason,
    explanation,
  });
  if (notFrozen && (solution.ok || solution.reason === "unsatisfiable")) return stop(notFrozen);
  if (!solution.ok) return stop(solution as Pick<InstallProjectResult, "reason" | "explanation">);

  const { packages, permissions, resources } = solution;
  Object.assign(plan, { packages, permissions, resources, versions, lockChanged });
  const pipeline = new Pipeline(project, frozen ? "frozen" : "install", options);
  return pipeline.run(async () => {
    const refusals = await addPackages(pipeline.engine, project, packages, supply);
    addUnlocked(pipeline.engine, project);
    const refusal = refusals.join("\n") || pipeline.survey();
    if (refusal) return stop({ reason: "refused", explanation: refusal });

    const [due, eager] = [pipeline.unaudited(), resources.filter(({ lazy }) => !lazy)];
    const meter = meterOf([...due.flatMap(({ file, at }) => (at === undefined ? file : [])), ...eager], options);
    const fetch = fetchFrom(supply, packages);
    await pipeline.audit(due, (file) => fetch(file).finally(() => meter.count(file.source, file.size)));
    const audited = pipeline.plan();
    Object.assign(plan, { changes: audited.changes, findings: audited.findings });
    options.onPlan?.(plan);
    if (audited.stop) return stop(audited.stop);
    if (options.dryRun) return { ...plan, ok: true };
    const ask = () => (typeof approve === "function" ? approve(permissions.filter(isNew), plan) : approve);
    if (toApprove(plan) && (await ask()) !== true)
      return stop({ reason: "not-approved", explanation: notApproved(plan) });

    for (const resource of eager) {
      await fetchResource(resource, { ...supply.options, onBytes: (bytes) => meter.show(resource.id, bytes) });
      meter.count(resource.id, resource.size);
    }
    const documents: Write[] = [];
    if (requirements) documents.push({ path: join(root, REQUIREMENTS), content: requirements, over: project.source });
    if (lockChanged)
      documents.push({ path: project.lockPath, content: solution.lock, over: project.request.lock ?? null });
    const changed = await pipeline.apply(audited, documents);
    if (changed) throw new Error(`${changed} was changed during the install. Run it again.`);
    return { ...plan, ok: true };
  });
}

const isNew = ({ isNew }: { isNew: boolean }) => isNew;

/** What the lock would gain that needs approval, as in "permissions and warnings". It is empty if nothing does. */
export function toApprove({ permissions, findings }: Pick<ProjectPlan, "permissions" | "findings">): string {
  return [permissions.some(isNew) && "permissions", findings.some(isNew) && "warnings"].filter(Boolean).join(" and ");
}

export const notApproved: typeof toApprove = (plan) =>
  `The new ${toApprove(plan)} were not approved. --yes approves them.`;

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

/** A registry as capabilities.json names it, so that it holds in every clone and tells it no secret. */
export function fromRoot(root: string, registry: string): string {
  return registry.includes("://") || isAbsolute(registry)
    ? withoutCredentials(registry)
    : relative(root, resolve(registry)).replaceAll(sep, "/") || ".";
}
