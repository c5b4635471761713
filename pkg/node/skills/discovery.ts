// The skills that a repository has at one commit.

import { candidateFolders, SkillDiscovery } from "#engine";
import type { OfferedSkill, SkillSelection, TreeEntry } from "../../engine/generated/types.js";
import { ended, SourceError } from "./error.js";
import { idsOf } from "./folder.js";
import type { Repository } from "./repository.js";

export const MOST_ENTRIES = 500_000;
const MOST_BYTES_OF_SKILL_FILE = 2 ** 24;

type Selection = Omit<SkillSelection, "git">;

export async function wholeTree(repository: Repository, commit: string): Promise<TreeEntry[]> {
  const entries = await repository.entriesOf((await repository.treeAt(commit, ".")) ?? "", MOST_ENTRIES);
  if (!entries) throw new SourceError(`${repository.source.git} has more than 500,000 files.`);
  return entries;
}

export const readSkillFile = async (repository: Repository, id: string) =>
  (await repository.read(id, { bytes: MOST_BYTES_OF_SKILL_FILE })) ?? new Uint8Array();

/** The folders among these files that may hold a skill, by its name alone. */
export const foldersLike = (name: string, files: { path: string }[]): string[] =>
  JSON.parse(candidateFolders(name, files.map(({ path }) => path).join("\0")));

/** Those that the repository offers. */
export function offeredSkills(repository: Repository, commit: string, selection: Selection): Promise<OfferedSkill[]> {
  return withDiscovery(repository, commit, selection, true, (discovery) => JSON.parse(discovery.all()));
}

/** Those that are named, or with no names all. */
export async function chosenSkills(
  repository: Repository,
  commit: string,
  selection: Selection,
): Promise<OfferedSkill[]> {
  const chosen = await withDiscovery(repository, commit, selection, true, (discovery) =>
    JSON.parse(discovery.chosen()),
  );
  if (chosen.Err) throw new SourceError(`Cannot take that from ${repository.source.git}. ${ended(chosen.Err)}`, true);
  return chosen.Ok;
}

/** Goes by their folders, and so fetches nothing. */
export function skillNames(repository: Repository, commit: string): Promise<string[]> {
  return withDiscovery(repository, commit, {}, false, (discovery) => JSON.parse(discovery.names()));
}

async function withDiscovery<T>(
  repository: Repository,
  commit: string,
  selection: Selection,
  isRead: boolean,
  take: (discovery: SkillDiscovery) => T,
): Promise<T> {
  const entries = await wholeTree(repository, commit);
  const discovery = new SkillDiscovery(
    JSON.stringify(entries),
    JSON.stringify({ ...selection, git: repository.source.git }),
  );
  try {
    const likely: string[] = JSON.parse(discovery.likelyFolders());
    const soonNeeded = idsOf(entries.filter(({ path }) => likely.some((folder) => path.startsWith(`${folder}/`))));
    const wanted = (): string[] => (isRead ? JSON.parse(discovery.wanted()) : []);
    for (let ids = wanted(); ids.length > 0; ids = wanted()) {
      await repository.load([...ids, ...soonNeeded]);
      await Promise.all(ids.map(async (id) => discovery.give(id, await readSkillFile(repository, id))));
    }
    return take(discovery);
  } finally {
    discovery.free();
  }
}
