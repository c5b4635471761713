// The files that say what a project needs, and the folders that it gets them in.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { skillFolders } from "#engine";
import { validate } from "../../api/index.js";
import type { SkillHost } from "../../engine/generated/types.js";
import { attempt, readIfThere, reading } from "../files.js";
import { isWithin } from "../folders/walk.js";
import { parseJson, refuseErrors } from "../json.js";
import { parseRequirements, type Requirements } from "../requirements.js";

export const REQUIREMENTS = "capabilities.json";
export const LOCK = "capabilities.lock.json";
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
  /** From the root, with `/`, and with every link followed. */
  places: { capabilities: string; skills: string[]; allSkills: string[] };
}

export const rootOf = (folder: string) => reading(folder, () => realpathSync.native(folder));

export function openProject(root: string, { mayBeNew = false } = {}): ProjectFiles {
  const path = join(root, REQUIREMENTS);
  const source = readIfThere(path) ?? null;
  if (!source && !mayBeNew) throw new Error(`There is no ${REQUIREMENTS} here. "capsift init" writes one.`);
  const bytes = source ?? Buffer.from(NO_REQUIREMENTS);
  const requirements = parseRequirements(path, bytes);
  const skillsFor: SkillHost[] = parseJson(bytes, path).skillsFor ?? ["generic"];
  const folders = (hosts?: SkillHost[]): string[] => JSON.parse(skillFolders(hosts && JSON.stringify(hosts)));
  const places = {
    capabilities: follow(root, ".agents/capabilities"),
    skills: [...new Set(folders(skillsFor).map((folder) => follow(root, folder)))],
    allSkills: folders().flatMap((folder) => attempt(() => follow(root, folder)) ?? []),
  };
  return { ...requirements, root, source, pins: pinsOf(requirements), places };
}

export function pinsOf({ request: { lock }, lockPath }: Requirements): Map<string, Pin> {
  if (typeof lock !== "string") return new Map();
  // A merge can leave pins that do not fit each other, which resolving mends.
  const source = Buffer.from(lock);
  refuseErrors(
    lockPath,
    source,
    validate(source, { kind: "capability-lock" }),
    (code) => code !== "capability-lock/unmet-dependency",
  );
  return new Map(Object.entries(parseJson(source, lockPath).capabilities));
}

export const recordPath = ({ root, places }: Pick<ProjectFiles, "root" | "places">) =>
  join(root, places.capabilities, ".installed.json");

/** Where a folder really is, or will be. */
function follow(root: string, folder: string): string {
  let known = join(root, folder);
  while (!attempt(() => lstatSync(known))) known = dirname(known);
  if (!existsSync(known)) throw new Error(`${relative(root, known)} is a link that leads nowhere.`);
  const real = join(realpathSync.native(known), relative(known, join(root, folder)));
  if (real === root || !isWithin(real, root))
    throw new Error(`A link takes ${folder} out of the project, so nothing is installed there.`);
  return relative(root, real).replaceAll(sep, "/");
}

/** The text with other values, in the layout that it had. */
export function rewritten(source: Uint8Array | null, changes: object): string {
  const text = source ? Buffer.from(source).toString() : NO_REQUIREMENTS;
  const [, bom = ""] = /^(\ufeff)?/.exec(text) ?? [];
  const json = JSON.stringify(
    { ...JSON.parse(text.slice(bom.length)), ...changes },
    null,
    /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2,
  );
  return `${bom}${json}\n`.replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
}
