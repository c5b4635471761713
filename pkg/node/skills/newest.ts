// The newest version of some skills, within their refs.

import type { GitSource, SkillPin } from "../../engine/generated/types.js";
import { chosenSkills, offeredSkills } from "./discovery.js";
import { orFault, SourceError } from "./error.js";
import { cannotInstall, type Folder, idsOf, limits, TOO_LARGE, withFolder } from "./folder.js";
import type { Repository } from "./repository.js";
import type { Place, Version } from "./search.js";
import type { Sources } from "./sources.js";

/** Its source has the ref and the path, if they are known. */
export interface Followed {
  name: string;
  source: GitSource;
}

/** What `take` makes of each, under its name. One that is no longer there is an error with `isAbsent`. */
export async function withNewest<S extends Followed, T>(
  sources: Sources,
  skills: S[],
  take: (skill: S, folder: Folder, place: Place) => Promise<T> | T,
): Promise<Map<string, T | SourceError>> {
  const results = new Map<string, T | SourceError>();
  const fail = ({ name }: S, error: SourceError) => void results.set(name, error);
  const work = async (repository: Repository, own: S[]) => {
    const versions: (Version & { skill: S })[] = [];
    for (const skill of own) {
      const version = await orFault(() => newestOf(repository, skill));
      if (!(version instanceof SourceError)) versions.push({ skill, ...version });
      else if (version.isAbsent) fail(skill, version);
      else throw version;
    }
    await repository.load(versions.flatMap(({ entries = [] }) => idsOf(entries)));
    await withFolder(repository, async (folder) => {
      for (const { skill, entries, place } of versions) {
        const isWhole = await folder.set(entries);
        results.set(
          skill.name,
          isWhole ? await orFault(() => take(skill, folder, place)) : cannotInstall(skill.name, TOO_LARGE),
        );
      }
    });
  };
  await sources.each(skills, work, fail);
  return results;
}

/** Their pins, with no permissions yet. The store then has their files. */
export function pinNewest(sources: Sources, skills: Followed[]): Promise<Map<string, SkillPin | SourceError>> {
  return withNewest(sources, skills, async ({ name, source: { git, ref } }, folder, place) => ({
    git,
    ref,
    ...place,
    permissions: [],
    ...(await folder.keep(sources.store, name)),
  }));
}

/** A skill that has left its folder is followed by its name, but not to a fixture or a copy. */
async function newestOf(repository: Repository, { name, source }: Followed): Promise<Version> {
  const commit = await repository.tip(source.ref);
  const at = async (path: string | undefined) => {
    const tree = path && (await repository.treeAt(commit, path));
    const entries = tree ? await repository.entriesOf(tree, limits().files) : [];
    const isASkill = entries?.some((entry) => entry.path.toUpperCase() === "SKILL.MD") ?? true;
    return path && isASkill ? { place: { commit, path }, entries } : undefined;
  };
  const byName = async () => {
    if (source.path !== undefined) {
      const [only, other] = (await offeredSkills(repository, commit, { isMoved: true })).filter(
        (skill) => skill.name === name,
      );
      return other ? undefined : at(only?.path);
    }
    const found = await orFault(() => chosenSkills(repository, commit, { names: [name] }));
    if (found instanceof SourceError && !found.isAbsent) throw found;
    return found instanceof SourceError ? undefined : at(found[0]?.path);
  };
  const version = (await at(source.path)) ?? (await byName());
  if (!version)
    throw new SourceError(`${source.git} has no skill ${name}${source.ref ? ` at ${source.ref}` : " now"}.`, true);
  return version;
}
