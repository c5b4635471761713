// Installing what capabilities.json asks for, as the lock has it.

import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { withoutCredentials } from "#engine";
import { refuseOthers } from "../../api/options.js";
import type { Package, Resolution } from "../../api/resolve.js";
import type { Change, Grant, Resource, SourcedDiagnostic } from "../../engine/generated/types.js";
import type { Progress } from "../verify.js";
import { inTurn, type Write, WriteError } from "../write/index.js";
import { apply } from "./apply.js";
import { choose, faultsOfLock, isSameLock, type Solved } from "./choose.js";
import { LOCK, openProject, type ProjectFiles, REQUIREMENTS, rewritten, rootOf } from "./project.js";
import { Supply } from "./supply.js";
import { survey } from "./survey.js";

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
  /** Asked once, about the permissions that the lock does not have. Without it, there is no approval. */
  approve?: boolean | ((permissions: Grant[], plan: ProjectPlan) => boolean | Promise<boolean>);
  /** Replaces and removes the files that the user has changed or added. */
  force?: boolean;
  /** Stops after the plan. */
  dryRun?: boolean;
  /** Gets the plan before anything is approved or downloaded. */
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
  versions: { id: string; from?: string; to?: string }[];
  /** Each file that is not as the lock has it, and what is done about that. */
  changes: Change[];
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
  if (frozen && (upgrade || add || remove)) throw new TypeError("A frozen install cannot change what is locked.");
  const root = rootOf(folder);
  try {
    return await (dryRun ? install(root, options) : inTurn(root, () => install(root, options), signal));
  } catch (error) {
    if (error instanceof WriteError) error.message += ". Nothing was installed.";
    throw error;
  }
}

async function install(root: string, options: InstallProjectOptions): Promise<InstallProjectResult> {
  const { frozen = false, force = false, offline, timeoutMs, signal, upgrade, approve } = options;
  const project = openProject(root, { mayBeNew: options.add !== undefined });
  const supply = new Supply(project, options.registry ?? project.registry, { offline, timeoutMs, signal });
  const { dependencies, open } = edited(project, options);
  const unknown =
    Array.isArray(upgrade) && upgrade.find((id) => !project.pins.has(id) && !Object.hasOwn(dependencies, id));
  if (unknown) throw new Error(`Nothing here depends on ${unknown}.`);

  const movable = upgrade === true || [...(upgrade || []), ...open.filter((id) => project.pins.has(id))];
  const solution = await choose({ ...project.request, dependencies }, supply, movable, frozen);
  let plan: ProjectPlan = {
    dependencies,
    packages: [],
    permissions: [],
    resources: [],
    versions: [],
    changes: [],
    lockChanged: false,
    diagnostics: solution.diagnostics,
  };
  const stop = (reason: InstallProjectResult["reason"], explanation: string) => ({
    ...plan,
    ok: false,
    reason,
    explanation,
  });
  const lockChanged = !solution.ok || !isSameLock(project.request.lock, solution, project.lockPath);
  if (frozen && lockChanged && (solution.ok || solution.reason === "unsatisfiable"))
    return stop("frozen", whyNotFrozen(project, solution));
  if (!solution.ok) return stop(solution.reason as InstallProjectResult["reason"], solution.explanation);

  const { packages, permissions, resources } = solution;
  for (const { id, version } of packages) if (open.includes(id)) dependencies[id] = `^${version}`;
  plan = { ...plan, packages, permissions, resources, lockChanged, versions: versionsOf(project, solution) };
  const manifests = packages.map((one) => supply.textOf(one));
  const replaced = await replacedManifests(plan, supply);
  const look = () => survey(project, manifests, { force, replaced });
  const surveyed = look();
  if (Array.isArray(surveyed)) return stop("refused", surveyed.join("\n"));
  plan.changes = surveyed.changes;
  options.onPlan?.(plan);
  if (plan.changes.some(({ action }) => action === "conflict")) {
    return stop(
      "conflict",
      "Files of yours are in the way. Move them, or use --force, which also undoes all that would be kept.",
    );
  }
  const unmended = plan.changes.filter(({ action, state }) => action === "keep" && state !== "extra");
  if (frozen && unmended.length > 0) {
    return stop(
      "frozen",
      "Installed files differ from the lock, and --frozen allows none to.\nhint: --force undoes that.",
    );
  }
  if (options.dryRun) return { ...plan, ok: true };
  const unapproved = permissions.filter(({ isNew }) => isNew);
  if (unapproved.length > 0 && (typeof approve === "function" ? await approve(unapproved, plan) : approve) !== true) {
    return stop("not-approved", "The new permissions were not approved. --yes approves them.");
  }

  const documents: Write[] = [];
  if (options.add || options.remove) {
    const saved = options.add && options.registry !== undefined && { registry: fromRoot(root, options.registry) };
    documents.push({
      path: join(root, REQUIREMENTS),
      content: rewritten(project.source, { dependencies, ...saved }),
      over: project.source,
    });
  }
  if (lockChanged)
    documents.push({ path: project.lockPath, content: solution.lock, over: project.request.lock ?? null });
  const isStillRight = () => JSON.stringify((look() as typeof surveyed).changes) === JSON.stringify(surveyed.changes);
  await apply({ project, supply, solution, plan: surveyed, documents, isStillRight, onProgress: options.onProgress });
  return { ...plan, ok: true };
}

/** The dependencies after `add` and `remove`, and the ids whose ranges are to follow from what is chosen. */
function edited({ request }: ProjectFiles, { add = [], remove = [] }: InstallProjectOptions) {
  const ranges = new Map(Object.entries(request.dependencies));
  const open = [];
  for (const id of remove)
    if (!ranges.delete(id)) throw new Error(`${id} is not among the dependencies in ${REQUIREMENTS}.`);
  for (const wish of add) {
    const [, id = wish, range] = /^([^@]+)@(.+)$/.exec(wish) ?? [];
    if (add.some((other) => other !== wish && other.split("@")[0] === id)) throw new Error(`${id} is given twice.`);
    const isOpen = range === "latest" || (range === undefined && !ranges.has(id));
    if (isOpen) open.push(id);
    ranges.set(id, isOpen ? "*" : (range ?? ranges.get(id) ?? "*"));
  }
  // In order, so that two branches seldom add at the same place.
  const entries = add.length > 0 ? [...ranges].sort(([a], [b]) => (a < b ? -1 : 1)) : [...ranges];
  return { dependencies: Object.fromEntries(entries), open };
}

function versionsOf({ pins }: ProjectFiles, { packages }: Solved): ProjectPlan["versions"] {
  const chosen = new Map(packages.map(({ id, version }) => [id, version]));
  const ids = [...new Set([...chosen.keys(), ...pins.keys()])].sort();
  return ids
    .map((id) => ({ id, from: pins.get(id)?.version, to: chosen.get(id) }))
    .filter(({ from, to }) => from !== to);
}

async function replacedManifests({ versions }: ProjectPlan, supply: Supply): Promise<Uint8Array[]> {
  const manifests = [];
  for (const { id, from } of versions) if (from) manifests.push(await supply.findLockedManifest(id));
  return manifests.filter((manifest) => manifest !== undefined);
}

function whyNotFrozen(project: ProjectFiles, resolution: Resolution): string {
  const cause =
    typeof project.request.lock === "string"
      ? `${LOCK} would have to change, and --frozen never writes it.\n${faultsOfLock(project, resolution).join("\n")}`
      : `There is no ${LOCK}, and --frozen never writes it.`;
  return `${cause}\nhint: Run "capsift install", and commit the lock.`;
}

/** A registry as capabilities.json names it, so that it holds in every clone and tells it no secret. */
export function fromRoot(root: string, registry: string): string {
  return registry.includes("://") || isAbsolute(registry)
    ? withoutCredentials(registry)
    : relative(root, resolve(registry)).replaceAll(sep, "/") || ".";
}
