// Installing what a project asks for, as its lock has it.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { refuseOthers } from "../../api/options.js";
import type { OfferedSkill } from "../../engine/generated/types.js";
import { readIfThere } from "../files.js";
import type { Commit } from "../skills/change.js";
import { offeredSkills } from "../skills/discovery.js";
import { PolicyError } from "../skills/error.js";
import { Sources, sourceOf } from "../skills/sources.js";
import { type FetchOptions, Store } from "../store/index.js";
import { carryOut, type Proposal } from "./carry-out.js";
import { importedFrom } from "./import.js";
import { alone } from "./pipeline.js";
import { emptyPlan, type InstallProjectOptions, type InstallProjectResult } from "./plan.js";
import {
  hostsOf,
  LOCK,
  openProject,
  type ProjectFiles,
  projectOf,
  REQUIREMENTS,
  requirementsText,
  rootOf,
  SKILLS_LOCK,
} from "./project.js";
import { proposeRestore } from "./restore.js";
import { type Additions, additionsFrom, hostsToSave } from "./skills.js";
import { proposeUpdate } from "./update.js";

const SHARED = [
  "offline",
  "hosts",
  "registry",
  "approve",
  "force",
  "dryRun",
  "onPlan",
  "onProgress",
  "onFetch",
  "timeoutMs",
  "signal",
] as const;
const OF_INSTALL = ["frozen", "upgrade", "add", "skills", "ref", "remove", "diff"] as const;

export type ImportOptions = Pick<InstallProjectOptions, (typeof SHARED)[number]>;

/**
 * All or nothing. It rejects, with nothing changed, if a file of the project, a source or the disk fails. A project that
 * has only a skills-lock.json gets what that lock names.
 */
export async function installProject(folder: string, given: InstallProjectOptions = {}): Promise<InstallProjectResult> {
  refuseAllBut([...SHARED, ...OF_INSTALL], given);
  const [root, options] = [rootOf(folder), { ...given, dryRun: given.dryRun || given.diff }];
  const { add, skills, remove, upgrade } = options;
  return alone(root, options, () => {
    const hasOnlySkillsLock = !existsSync(join(root, REQUIREMENTS)) && existsSync(join(root, SKILLS_LOCK));
    if (hasOnlySkillsLock && !add && !remove && !upgrade) {
      const nothing = { request: { dependencies: {} }, lockPath: join(root, LOCK) };
      const project = projectOf(root, nothing, null, hostsOf(root, ["generic", ...(options.hosts ?? [])]), true);
      return install(project, options, (sources) => proposeRestore(project, sources));
    }
    const hosts = options.hosts ?? (skills && hostsToSave(root));
    return update(root, { ...options, hosts }, add !== undefined, (sources, project) =>
      additionsFrom(sources, project, options),
    );
  });
}

/** Puts the skills of skills-lock.json in capabilities.json, and pins each to a commit that has what its hash names. */
export async function importSkillsLock(folder: string, options: ImportOptions = {}): Promise<InstallProjectResult> {
  refuseAllBut(SHARED, options);
  const root = rootOf(folder);
  return alone(root, options, () =>
    update(root, { ...options, hosts: options.hosts ?? hostsToSave(root, ["generic"]) }, true, importedFrom),
  );
}

export interface SourceListing {
  git: string;
  commit: Commit | undefined;
  skills: OfferedSkill[];
}

/** The skills that a source offers. The policy of the project in `folder` applies. */
export async function findSkills(
  source: string,
  { ref, folder = ".", ...options }: FetchOptions & { ref?: string; folder?: string } = {},
): Promise<SourceListing> {
  const root = rootOf(folder);
  const policy = readIfThere(join(root, REQUIREMENTS))
    ? requirementsText(openProject(root, { isForLock: false }))
    : undefined;
  const sources = new Sources(root, new Store(), options, policy);
  return sources.run(async () => {
    const located = sources.locate(sourceOf(source, ref), process.cwd());
    const repository = sources.open(located);
    const tip = await repository.tip(located.ref);
    const skills = await offeredSkills(repository, tip, { within: located.path });
    return { git: located.git, commit: await repository.commit(tip), skills };
  });
}

function update(
  root: string,
  options: InstallProjectOptions,
  mayBeNew: boolean,
  additions: (sources: Sources, project: ProjectFiles) => Promise<Additions>,
): Promise<InstallProjectResult> {
  const project = openProject(root, { mayBeNew, hosts: options.hosts });
  return install(project, options, async (sources) =>
    proposeUpdate(project, sources, await additions(sources, project), options),
  );
}

function install(
  project: ProjectFiles,
  options: InstallProjectOptions,
  propose: (sources: Sources) => Promise<Proposal>,
): Promise<InstallProjectResult> {
  const { offline, onFetch, timeoutMs, signal } = options;
  const sources = new Sources(
    project.root,
    new Store(),
    { offline, onFetch, timeoutMs, signal },
    requirementsText(project),
  );
  return sources.run(async () => {
    try {
      return await carryOut(project, sources, await propose(sources), options);
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      return { ...emptyPlan(), ok: false, reason: "refused", explanation: error.message };
    }
  });
}

function refuseAllBut(names: readonly string[], options: object): void {
  refuseOthers(Object.fromEntries(Object.entries(options).filter(([name]) => !names.includes(name))));
}
