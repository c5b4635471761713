// Gives the skills of a skills-lock.json the files that their hashes name.

import type { Installation } from "#engine";
import type { SkillPin, SkillsLockEntry } from "../../engine/generated/types.js";
import { orFault, SourceError, UnfitError } from "../skills/error.js";
import { hashOfOtherCopy, type Proof, proveInGit, proveOnDisk, rememberFiles } from "../skills/prove.js";
import type { Sources } from "../skills/sources.js";
import type { Proposal } from "./carry-out.js";
import { emptyPlan, type Unproven } from "./plan.js";
import type { ProjectFiles } from "./project.js";
import { entriesIn } from "./skills-lock.js";

export interface Restored {
  pins: Map<string, SkillPin>;
  unproven: Unproven[];
  notes: string[];
  /** Gives the reasons why any cannot be installed. */
  addTo(engine: Installation): string[];
}

const TO_IMPORT =
  'Get its folder from whoever added it, or run "capsift import", which offers the newest version if there is one.';

/** For a project that has no other lock. */
export async function proposeRestore(project: ProjectFiles, sources: Sources): Promise<Proposal> {
  const { pins, unproven, notes, addTo } = await restore(project, sources, entriesIn(project.root));
  const plan = { ...emptyPlan(), skills: [...pins.keys()], unproven, notes };
  return { plan, lock: "foreign", skills: pins, documents: [], addTo: async (engine) => addTo(engine) };
}

/** Each gets what its hash names, or nothing. */
export async function restore(
  { root, places }: ProjectFiles,
  sources: Sources,
  entries: SkillsLockEntry[],
): Promise<Restored> {
  const proofs = new Map<string, Proof | SourceError>();
  const bases = [...new Set([...places.skills, ...places.allSkills])];
  for (const entry of entries.filter(({ name, hash }) => name && hash)) {
    const proof = await orFault(() => proveOnDisk(sources, entry, bases));
    if (proof) proofs.set(entry.name, proof);
  }
  const lacking = entries.filter(({ name }) => !proofs.has(name));
  for (const [name, proof] of await proveInGit(sources, lacking)) proofs.set(name, proof);

  const [pins, unproven] = [new Map<string, SkillPin>(), [] as Unproven[]];
  const [withOtherEnds, otherCopies] = [[] as string[], [] as SkillsLockEntry[]];
  for (const entry of entries) {
    const [{ name }, proof] = [entry, proofs.get(entry.name)];
    if (proof instanceof SourceError) unproven.push(asUnproven(entry, proof, TO_IMPORT));
    if (!proof || proof instanceof SourceError) continue;
    pins.set(name, proof.pin);
    rememberFiles(sources.store, entry.hash, proof.pin);
    if (!proof.pin.commit) continue;
    if (proof.match !== "exact") withOtherEnds.push(name);
    const hash = await hashOfOtherCopy(root, name, proof.pin, places.skills);
    if (hash) otherCopies.push({ ...entry, hash });
  }
  // A copy that is another version of its source is nobody's work, as after a pull where the copies are ignored.
  const earlier = await proveInGit(sources, otherCopies, true);
  const note = `The hash of ${withOtherEnds.join(", ")} was taken with other line endings. The files have those of their repository.`;
  const addTo = (engine: Installation) => {
    for (const { name } of entries) if (name && !pins.has(name)) engine.leaveAlone(name);
    for (const [name, proof] of earlier)
      if (!(proof instanceof SourceError) && proof.match === "exact")
        engine.addReplacedSkill(name, JSON.stringify(proof.pin));
    return [...pins].flatMap(([name, pin]) => engine.addSkill(name, JSON.stringify(pin), false) ?? []);
  };
  return { pins, unproven, notes: withOtherEnds.length > 0 ? [note] : [], addTo };
}

/** `ifAbsent` is the next step if the source answered. */
export function asUnproven(
  { name, key, source, fault }: SkillsLockEntry,
  error: SourceError,
  ifAbsent: string,
): Unproven {
  const cause = source ? error.message : `${fault}.`;
  const otherwise =
    source && !(error instanceof UnfitError)
      ? "Run this again when that is mended."
      : '"npx skills experimental_install" gets what its source has now, with no proof.';
  const hint = cause.includes("\nhint: ") ? "" : `\nhint: ${error.isAbsent ? ifAbsent : otherwise}`;
  return { name: name || key, detail: cause + hint };
}
