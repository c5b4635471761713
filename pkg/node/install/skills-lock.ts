// A project whose skills are in the lock of the `skills` CLI: restoring that, and importing it.

import { join } from "node:path";
import { skillsLockEntries } from "#engine";
import type { SkillPin, SkillsLockEntry } from "../../engine/generated/types.js";
import { attempt, readIfThere } from "../files.js";
import { parseJson } from "../json.js";
import { orFault, PolicyError, SourceError } from "../skills/error.js";
import { pinNewest } from "../skills/newest.js";
import { type Proof, proveInGit, proveOnDisk, readSkillsLock } from "../skills/prove.js";
import type { Sources } from "../skills/sources.js";
import type { Proposal } from "./carry-out.js";
import { emptyPlan, type Unproven } from "./plan.js";
import { type ProjectFiles, REQUIREMENTS, SKILLS_LOCK } from "./project.js";
import type { Additions } from "./skills.js";

/** Each skill gets what its hash names, or nothing. */
export async function proposeRestore({ root, places }: ProjectFiles, sources: Sources): Promise<Proposal> {
  const entries = entriesIn(root);
  const proofs = new Map<string, Proof | SourceError>();
  for (const entry of entries.filter(({ name, hash }) => name && hash)) {
    const proof = await orFault(() =>
      proveOnDisk(sources, entry, [...new Set([...places.skills, ...places.allSkills])]),
    );
    if (proof) proofs.set(entry.name, proof);
  }
  for (const [name, proof] of await proveInGit(
    sources,
    entries.filter(({ name }) => !proofs.has(name)),
  ))
    proofs.set(name, proof);

  const [plan, skills] = [emptyPlan(), new Map<string, SkillPin>()];
  for (const entry of entries) {
    const proof = proofs.get(entry.name);
    if (proof instanceof SourceError) plan.unproven.push(unproven(entry, proof, TO_IMPORT));
    else if (proof) skills.set(entry.name, proof.pin);
  }
  const ofOtherEnds = [...proofs].filter(
    ([, proof]) => "match" in proof && proof.match !== "exact" && proof.pin.commit,
  );
  const note = `The hash of ${ofOtherEnds.map(([name]) => name).join(", ")} was taken with other line endings. The files have those of their repository.`;
  return {
    plan: { ...plan, skills: [...skills.keys()], notes: ofOtherEnds.length > 0 ? [note] : [] },
    lock: "foreign",
    skills,
    documents: [],
    async addTo(engine) {
      for (const { name } of entries) if (name && !skills.has(name)) engine.leaveAlone(name);
      return [...skills].flatMap(([name, pin]) => engine.addSkill(name, JSON.stringify(pin), false) ?? []);
    },
  };
}

const TO_IMPORT =
  'Get its folder from whoever added it, or run "capsift import", which offers the newest version if there is one.';
const TO_REMOVE = `Commit its folder if you have it, or take it out of ${SKILLS_LOCK}.`;

/** What is not found is taken at its newest, if that is approved. */
export async function importedFrom(sources: Sources, { root, source }: ProjectFiles): Promise<Additions> {
  const own = source ? (parseJson(source, REQUIREMENTS).skills ?? {}) : {};
  const entries = entriesIn(root).filter(({ name }) => !Object.hasOwn(own, name));
  const proofs = await proveInGit(sources, entries);
  const refusal = [...proofs.values()].find((proof) => proof instanceof PolicyError);
  if (refusal) throw refusal;
  const isUnfound = (proof: unknown) => proof instanceof SourceError && proof.isAbsent;
  const unfound = entries.flatMap(({ name, source }) =>
    source && isUnfound(proofs.get(name))
      ? (attempt(() => ({ name, source: sources.locate(source, root) })) ?? [])
      : [],
  );
  const newest = await pinNewest(sources, unfound);

  const additions: Additions = { lock: "imported", wanted: {}, moves: [], unproven: [] };
  for (const entry of entries) {
    const [{ name }, proof, other] = [entry, proofs.get(entry.name), newest.get(entry.name)];
    if (!(proof instanceof SourceError)) {
      if (proof) additions.moves.push({ name, pin: proof.pin, isApproved: true });
    } else if (other && !(other instanceof SourceError)) {
      additions.moves.push({ name, pin: other });
      additions.unproven.push({ name, detail: proof.message, isReplaced: true });
    } else additions.unproven.push(unproven(entry, proof, TO_REMOVE));
  }
  additions.wanted = Object.fromEntries(
    additions.moves.map(({ name, pin: { git, path, ref } }) => [name, { git, path, ref }]),
  );
  const isFutile = additions.moves.length === 0 && additions.unproven.length > 0;
  return isFutile
    ? { ...additions, stop: { reason: "refused", explanation: "No skill could be imported." } }
    : additions;
}

/** The skills that only the project's skills-lock.json has, which our installs leave as they are. */
export function unimported(root: string, ours: Map<string, unknown>): { names: string[]; notes: string[] } {
  const lock = attempt(() => readIfThere(join(root, SKILLS_LOCK)));
  const entries: SkillsLockEntry[] = lock ? JSON.parse(skillsLockEntries(lock)) : [];
  const names = entries.flatMap(({ name }) => (name && !ours.has(name) ? name : []));
  const listed = names.length > 5 ? `${names.slice(0, 5).join(", ")} and ${names.length - 5} more` : names.join(", ");
  const note = `Only ${SKILLS_LOCK} has ${listed}, so no install looks after that. "capsift import" adds it to ${REQUIREMENTS}.`;
  return { names, notes: names.length > 0 ? [note] : [] };
}

function entriesIn(root: string): SkillsLockEntry[] {
  const lock = readIfThere(join(root, SKILLS_LOCK));
  if (!lock) throw new Error(`There is no ${SKILLS_LOCK} here.`);
  return readSkillsLock(join(root, SKILLS_LOCK), lock);
}

/** `ifAbsent` is the next step if the source answered. */
function unproven({ name, key, source, fault }: SkillsLockEntry, error: SourceError, ifAbsent: string): Unproven {
  const cause = source ? error.message : `${fault}.`;
  const otherwise = source
    ? "Run this again when that is mended, or commit the skill's folder."
    : 'Commit its folder, or get what its source has now with "npx skills experimental_install".';
  const hint = cause.includes("\nhint: ") ? "" : `\nhint: ${error.isAbsent ? ifAbsent : otherwise}`;
  return { name: name || key, detail: cause + hint };
}
