// The files that say what a project needs, and the folders that it gets them in.

import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { foldersOfHost, hostsPresent, skillFolders } from "#engine";
import { validate } from "../../api/index.js";
import type { Places, SkillHost, SkillPin } from "../../engine/generated/types.js";
import { attempt, readIfThere, reading } from "../files.js";
import { isWithin } from "../folders/walk.js";
import { parseJson, refuseErrors } from "../json.js";
import { parseRequirements, type Requirements } from "../requirements.js";

export const REQUIREMENTS = "capabilities.json";
export const LOCK = "capabilities.lock.json";
export const SKILLS_LOCK = "skills-lock.json";
export const NO_REQUIREMENTS = '{\n  "dependencies": {}\n}\n';

export interface Pin {
  version: string;
  sha256: string;
}

export interface ProjectFiles extends Requirements {
  /** A real path. */
  root: string;
  /** The bytes of capabilities.json, or null if there is none. */
  source: Uint8Array | null;
  /** What the lock has. */
  pins: Map<string, Pin>;
  skills: Map<string, SkillPin>;
  places: Places;
}

export const rootOf = (folder: string) => reading(folder, () => realpathSync.native(folder));

/**
 * The nearest folder that has one of the files, from `folder` up to the root of its repository. Otherwise `folder`. The
 * `skills` CLI leaves its lock wherever it is run, such as in a home folder, so that counts only within a repository.
 */
export function findProject(folder = ".", names = [REQUIREMENTS, SKILLS_LOCK]): string {
  const above = [resolve(folder)];
  for (let at = resolve(folder); at !== dirname(at) && !existsSync(join(at, ".git")); at = dirname(at))
    above.push(dirname(at));
  const isInRepository = above.some((at) => existsSync(join(at, ".git")));
  const marks = (name: string, height: number) => name !== SKILLS_LOCK || height === 0 || isInRepository;
  const top = above.find((at, height) => names.some((name) => marks(name, height) && existsSync(join(at, name))));
  return top === undefined ? folder : join(folder, relative(folder, top));
}

interface Opening {
  mayBeNew?: boolean;
  /** Whether what the lock has will be looked for, and so must have its places. */
  isForLock?: boolean;
  /** In the place of the file's `skillsFor`. */
  hosts?: SkillHost[];
}

export function openProject(root: string, { mayBeNew = false, isForLock = true, hosts }: Opening = {}): ProjectFiles {
  const path = join(root, REQUIREMENTS);
  const source = readIfThere(path) ?? null;
  if (!source && !mayBeNew) {
    const next = existsSync(join(root, SKILLS_LOCK))
      ? `"capsift import" makes one from ${SKILLS_LOCK}`
      : '"capsift init" writes one';
    throw new Error(`There is no ${REQUIREMENTS} here. ${next}.`);
  }
  const bytes = source ?? Buffer.from(NO_REQUIREMENTS);
  const requirements = parseRequirements(path, bytes);
  refuseFaultyLock(requirements);
  return projectOf(root, requirements, source, hosts ?? parseJson(bytes, path).skillsFor ?? ["generic"], isForLock);
}

export function openLocked(folder: string): ProjectFiles {
  const project = openProject(rootOf(folder), { mayBeNew: true });
  if (typeof project.request.lock !== "string")
    throw new Error(`There is no ${LOCK} here. "capsift install" writes one.`);
  return project;
}

export const requirementsText = ({ source }: ProjectFiles) =>
  source ? Buffer.from(source).toString() : NO_REQUIREMENTS;

/** The hosts that the project has folders for, and then `others`. */
export function hostsOf(root: string, others: SkillHost[] = []): SkillHost[] {
  const present: SkillHost[] = JSON.parse(hostsPresent((folder) => existsSync(join(root, folder))));
  return [...new Set([...present, ...others])];
}

export function projectOf(
  root: string,
  requirements: Requirements,
  source: Uint8Array | null,
  hosts: SkillHost[] = [],
  isForLock = false,
): ProjectFiles {
  const folders = (hosts?: SkillHost[]): string[] => JSON.parse(skillFolders(hosts && JSON.stringify(hosts)));
  const followAll = (paths: string[]) => paths.flatMap((path) => attempt(() => follow(root, path)) ?? []);
  const place = (paths: string[]) => (isForLock ? paths.map((path) => follow(root, path)) : followAll(paths));
  const ofHosts = hosts.map((host): string[] => JSON.parse(foldersOfHost(host)));
  const skills = [...new Set(place(folders(hosts)))];
  const places = {
    capabilities: place([".agents/capabilities"])[0] ?? "",
    skills,
    links: Object.fromEntries(skills.flatMap((base) => linksIn(root, base))),
    allSkills: followAll(folders()),
    ofHosts: ofHosts.map(followAll),
    own: ofHosts.flatMap(([own = ""]) => followAll([own]).filter((real) => real === own)),
  };
  const lock = attempt(() => parseJson(Buffer.from(requirements.request.lock ?? ""), LOCK));
  const [pins, skillPins] = [
    Object.entries<Pin>(lock?.capabilities ?? {}),
    Object.entries<SkillPin>(lock?.skills ?? {}),
  ];
  return { ...requirements, root, source, pins: new Map(pins), skills: new Map(skillPins), places };
}

/** Each with where it leads, which need not exist yet. */
function linksIn(root: string, base: string): [string, string][] {
  const entries = attempt(() => readdirSync(join(root, base), { withFileTypes: true })) ?? [];
  const target = (name: string) => resolve(root, base, readlinkSync(join(root, base, name)));
  const links = entries.filter((entry) => entry.isSymbolicLink());
  return links.map(({ name }) => [`${base}/${name}`, relative(root, target(name)).replaceAll(sep, "/")]);
}

function refuseFaultyLock({ request: { lock }, lockPath }: Requirements): void {
  if (typeof lock !== "string") return;
  // A merge can leave pins that do not fit each other, which resolving mends.
  const source = Buffer.from(lock);
  refuseErrors(
    lockPath,
    source,
    validate(source, { kind: "capability-lock" }),
    (code) => code !== "capability-lock/unmet-dependency",
  );
}

/** The record of this clone's installs, and the list of what brokers gave. There are none if a link takes their folder away. */
export const recordPaths = ({ root, places }: ProjectFiles) =>
  places.capabilities ? [".installed.json", ".sifted"].map((name) => join(root, places.capabilities, name)) : [];

/** Where a path really is, or will be. Throws if that is not in the project. */
export function follow(root: string, path: string): string {
  const whole = join(root, path);
  let known = whole;
  while (!attempt(() => lstatSync(known))) known = dirname(known);
  if (!existsSync(known)) throw new Error(`${relative(root, known)} is a link that leads nowhere.`);
  if (known !== whole && !statSync(known).isDirectory())
    throw new Error(`${relative(root, known)} is not a directory.`);
  const real = join(realpathSync.native(known), relative(known, whole));
  if (real === root || !isWithin(real, root))
    throw new Error(`A link takes ${path} out of the project, so nothing is installed there.`);
  return relative(root, real).replaceAll(sep, "/");
}
