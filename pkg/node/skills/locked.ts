// Gets the files of skills that our lock pins.

import type { SkillPin } from "../../engine/generated/types.js";
import { shortCommit } from "./change.js";
import { SourceError } from "./error.js";
import type { Repository } from "./repository.js";
import { type Sought, search } from "./search.js";
import { type Sources, sourceOf } from "./sources.js";

export interface Fetched {
  /** Of each that cannot be had, under its name. */
  faults: Map<string, SourceError>;
  /** A sentence for each that was not at its commit. */
  notes: string[];
}

/** The store then has their files. If a commit is gone, the same content is looked for, and no other. */
export async function fetchLocked(sources: Sources, pins: [name: string, pin: SkillPin][]): Promise<Fetched> {
  const { store } = sources;
  const { faults, notes }: Fetched = { faults: new Map(), notes: [] };
  const seek = ([name, pin]: [string, SkillPin]) => {
    const accept: Sought["accept"] = async (folder, { commit }) => {
      if (!folder.engine.holds(JSON.stringify(pin))) return false;
      await folder.keep(store, name);
      if (commit !== pin.commit)
        notes.push(
          `${name} is no longer at ${shortCommit(pin.commit)} in ${pin.git}. The same files are at ${shortCommit(commit)}.`,
        );
      return true;
    };
    return { name, source: sourceOf(pin.git), ref: pin.ref, commit: pin.commit, path: pin.path, accept };
  };
  const work = async (repository: Repository, own: ReturnType<typeof seek>[]) => {
    for (const [{ name, source, commit }] of await search(repository, own)) {
      const cause = `${source.git} has the locked files of ${name} neither at ${shortCommit(commit)} nor anywhere in its history.`;
      const hint = `Copy them from a clone that has them, or review what is there now with "capsift install --upgrade ${name} --diff".`;
      faults.set(name, new SourceError(`${cause}\nhint: ${hint}`, true));
    }
  };
  const lacking = pins.filter(([, { files }]) => !Object.values(files).every((sha256) => store.content(sha256)));
  await sources.each(lacking.map(seek), work, ({ name }, error) => faults.set(name, error));
  return { faults, notes: notes.sort() };
}
