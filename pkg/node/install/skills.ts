// Chooses the commits of skills from git, and hands them to the pipeline.

import { join, resolve } from "node:path";
import { type Installation, sourceName } from "#engine";
import type {
  GitSource,
  Grant,
  LockOrigin,
  OfferedSkill,
  SkillHost,
  SkillPin,
  UpdateRequest,
  WantedSkill,
} from "../../engine/generated/types.js";
import { findConfig } from "../config.js";
import { attempt, readIfThere } from "../files.js";
import { parseJson } from "../json.js";
import type { SkillChange } from "../skills/change.js";
import { chosenSkills } from "../skills/discovery.js";
import { orFault, SourceError, UnfitError } from "../skills/error.js";
import { haveSameFiles } from "../skills/folder.js";
import { pinNewest } from "../skills/newest.js";
import { type Move, reviewSkills } from "../skills/review.js";
import { type Sources, sourceOf } from "../skills/sources.js";
import { storedContents } from "../skills/stored.js";
import { partsOf } from "./parts.js";
import type { InstallProjectOptions, Stop, Unproven } from "./plan.js";
import { hostsOf, type ProjectFiles, REQUIREMENTS, SKILLS_LOCK } from "./project.js";
import { entriesBeside } from "./skills-lock.js";

/** The skills that a command puts in capabilities.json. */
export interface Additions {
  lock: LockOrigin;
  wanted: Record<string, WantedSkill>;
  /** Those that have their pins already. The others get their newest. */
  moves: Move[];
  unproven: Unproven[];
  stop?: Stop;
}

export interface PinnedSkills {
  /** All that the lock is to have. */
  pins: Map<string, SkillPin>;
  moves: Move[];
  changes: SkillChange[];
  notes: string[];
}

/** The `skillsFor` of a project that gains its first skill from git, unless it has one. */
export function hostsToSave(root: string, others: SkillHost[] = []): SkillHost[] | undefined {
  const written = attempt(() => parseJson(readIfThere(join(root, REQUIREMENTS)) ?? Buffer.from("{}"), REQUIREMENTS));
  if (written?.skillsFor) return undefined;
  // What is installed already stays where it is.
  const hasPackages = Object.keys({ ...written?.dependencies, ...written?.skills }).length > 0;
  const hosts = hostsOf(root, hasPackages ? [...others, "generic"] : others);
  return hosts.length > 0 ? hosts : ["generic"];
}

export async function additionsFrom(
  sources: Sources,
  project: ProjectFiles,
  { add, skills, ref }: InstallProjectOptions,
): Promise<Additions> {
  const additions: Additions = { lock: "own", wanted: {}, moves: [], unproven: [] };
  if (skills === undefined && ref === undefined) return additions;
  if (add?.[0] === undefined || add.length > 1 || !(skills === true || skills?.length))
    throw new TypeError('To add skills, give one source as "add", and their names or true as "skills".');
  const source = sources.locate(sourceOf(add[0], ref), process.cwd());
  const repository = sources.open(source);
  const selection = { within: source.path, names: skills === true ? [] : skills };
  const chosen = await orFault(async () => {
    const found = await chosenSkills(repository, await repository.tip(source.ref), selection);
    if (found.length === 0) throw new SourceError(`There is no skill in ${add[0]}.`, true);
    return found;
  });
  if (chosen instanceof SourceError) {
    const hint = "hint: Of a repository on this disk, only what is committed can be added.";
    throw source.isLocal && chosen.isAbsent
      ? new SourceError(`${chosen.message.split("\n")[0]}\n${hint}`, true)
      : chosen;
  }
  for (const skill of chosen) refuseClash(project, source, skill);
  const wanted = chosen.map(({ name, path }) => [name, { git: source.git, path, ref: source.ref }]);
  return { ...additions, wanted: Object.fromEntries(wanted) };
}

function refuseClash(
  { root, places, skills }: ProjectFiles,
  { git, isLocal }: GitSource,
  { name, path }: OfferedSkill,
): void {
  const isItsOwnCopy = isLocal && places.allSkills.some((base) => resolve(root, git, path) === join(root, base, name));
  if (isItsOwnCopy)
    throw new SourceError(`${path} is where ${name} would be installed, so it cannot be its source too.`);
  const other = skills.has(name) ? undefined : entriesBeside(root).find((entry) => entry.name === name);
  const from = other && sourceName(other.source?.git ?? "another source");
  if (from && from !== sourceName(git))
    throw new SourceError(
      `This project already has a skill ${name}, from ${from}.\nhint: To replace it, first take it out of ${SKILLS_LOCK}.`,
    );
}

export async function pinSkills(
  project: ProjectFiles,
  sources: Sources,
  { lockedSkills, dueSkills }: UpdateRequest,
  additions: Additions,
  { diff, upgrade }: InstallProjectOptions,
): Promise<PinnedSkills> {
  const locked = new Set(lockedSkills);
  const pins = new Map([...project.skills].filter(([name]) => locked.has(name)));
  const [moves, notes] = [[...additions.moves], [] as string[]];
  const due = Object.entries(dueSkills).filter(([name]) => !additions.moves.some((move) => move.name === name));
  const followed = due.map(([name, { git, path, ref }]) => ({ name, source: { ...sourceOf(git, ref), path } }));
  const newest = await pinNewest(sources, followed);
  for (const [name, { git, path, ref }] of due) {
    const [pin, old] = [newest.get(name), project.skills.get(name)];
    const standing = old?.git === git && old.path === path && old.ref === ref ? old : undefined;
    if (pin instanceof SourceError) {
      // One skill that is gone or unfit does not keep all the others from their upgrades.
      if (!(standing && (pin.isAbsent || pin instanceof UnfitError) && upgrade === true)) throw pin;
      notes.push(`${pin.message.split("\n")[0]} So ${name} stays as it is locked.`);
      pins.set(name, standing);
    } else if (pin && standing && pin.path === path && haveSameFiles(pin, standing)) pins.set(name, standing);
    else if (pin) moves.push({ name, pin, old });
  }
  for (const { name, pin } of moves.sort((a, b) => (a.name < b.name ? -1 : 1))) pins.set(name, pin);

  for (const { name, pin, old } of moves) {
    const own = Object.keys(pin.files).find(
      (path) => /(^|\/)\.git(ignore|attributes)$/.test(path) && !old?.files[path],
    );
    if (own)
      notes.push(`${name} has its own ${own}, with which git may change or leave out its files if you commit them.`);
  }

  const setting = { bases: project.places.skills, names: new Set(pins.keys()), diff };
  const rules = moves.length > 0 ? findConfig(project.root)?.rules : undefined;
  const removed = [...project.skills].filter(([name]) => !pins.has(name));
  const changes = [
    ...(await reviewSkills(sources, moves, { ...setting, rules })),
    ...removed.map(([name, { git, path, ref, commit }]) => ({ name, git, path, ref, from: commit })),
  ];
  return { pins, moves, changes, notes };
}

export function grantsOf({ name, uses = [] }: SkillChange): Grant[] {
  return uses.map(({ id, scope, path, line, isNew }) => ({
    capability: name,
    id,
    scope,
    reason: `Seen at ${path}:${line}`,
    isNew,
  }));
}

/** Gives the reasons why any cannot be installed. */
export function addSkills(
  engine: Installation,
  project: ProjectFiles,
  sources: Sources,
  skills: PinnedSkills,
): string[] {
  for (const [name, old] of project.skills)
    if (skills.pins.get(name) !== old) engine.addReplacedSkill(name, JSON.stringify(old));
  const stored = storedContents(sources);
  for (const { name, pin, old } of skills.moves) {
    for (const [path, sha256] of Object.entries(old?.git === pin.git ? old.files : {})) {
      const bytes = pin.files[path] !== undefined && pin.files[path] !== sha256 && stored.read(sha256);
      if (bytes) partsOf(bytes, (part) => engine.auditReplaced(name, path, part));
    }
  }
  const gained = new Set(skills.moves.flatMap(({ name, isApproved }) => (isApproved ? [] : name)));
  return [...skills.pins].flatMap(([name, pin]) => engine.addSkill(name, JSON.stringify(pin), gained.has(name)) ?? []);
}
