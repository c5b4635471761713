// Turns the entries of a skills-lock.json into pins of our own.

import { attempt } from "../files.js";
import { PolicyError, SourceError } from "../skills/error.js";
import { pinNewest } from "../skills/newest.js";
import { proveInGit } from "../skills/prove.js";
import type { Sources } from "../skills/sources.js";
import { type ProjectFiles, SKILLS_LOCK } from "./project.js";
import { asUnproven } from "./restore.js";
import type { Additions } from "./skills.js";
import { disagreeing, entriesIn } from "./skills-lock.js";

const TO_REMOVE = `Commit its folder if you have it, or take it out of ${SKILLS_LOCK}.`;

/** What is not found is taken at its newest, and what our lock has otherwise is moved, if that is approved. */
export async function importedFrom(sources: Sources, project: ProjectFiles): Promise<Additions> {
  const { root, skills, places } = project;
  const all = entriesIn(root);
  const entries = [
    ...all.filter(({ name }) => !skills.has(name)),
    ...(await disagreeing(sources, all, skills, places.skills)),
  ];
  const proofs = await proveInGit(sources, entries);
  const refusal = [...proofs.values()].find((proof) => proof instanceof PolicyError);
  if (refusal) throw refusal;
  const unfound = entries.flatMap(({ name, source }) => {
    const proof = proofs.get(name);
    const isDue = source && !skills.has(name) && proof instanceof SourceError && proof.isAbsent;
    return (isDue && attempt(() => ({ name, source: sources.locate(source, root) }))) || [];
  });
  const newest = await pinNewest(sources, unfound);

  const additions: Additions = { lock: "imported", wanted: {}, moves: [], unproven: [] };
  for (const entry of entries) {
    const [{ name }, proof, other] = [entry, proofs.get(entry.name), newest.get(entry.name)];
    if (!(proof instanceof SourceError)) {
      if (proof) additions.moves.push({ name, pin: proof.pin, old: skills.get(name), isApproved: true });
    } else if (other && !(other instanceof SourceError)) {
      additions.moves.push({ name, pin: other });
      additions.unproven.push({ name, detail: proof.message, isReplaced: true });
    } else if (!skills.has(name)) additions.unproven.push(asUnproven(entry, proof, TO_REMOVE));
  }
  additions.wanted = Object.fromEntries(
    additions.moves.map(({ name, pin: { git, path, ref } }) => [name, { git, path, ref }]),
  );
  const isFutile = additions.moves.length === 0 && additions.unproven.length > 0;
  return isFutile
    ? { ...additions, stop: { reason: "refused", explanation: "No skill could be imported." } }
    : additions;
}
