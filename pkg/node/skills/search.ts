// Looks through a repository for the version of a skill that a lock means.
//
// Each stage looks in more places than the last, and fetches no more than it needs for them.

import { posix } from "node:path";
import { declaredName } from "#engine";
import type { TreeEntry } from "../../engine/generated/types.js";
import { foldersLike, readSkillFile, wholeTree } from "./discovery.js";
import { SourceError } from "./error.js";
import { type Folder, idsOf, limits, withFolder } from "./folder.js";
import type { Repository } from "./repository.js";

export interface Place {
  commit: string;
  path: string;
}

export interface Sought extends Partial<Place> {
  name: string;
  ref?: string;
  /** Whether this is the version. If so, it takes what it needs. */
  accept(folder: Folder, place: Place): Promise<boolean>;
}

export interface Version {
  place: Place;
  /** Absent if there are too many. */
  entries: TreeEntry[] | undefined;
}

/** In one wave, over all its versions. */
const MOST_ENTRIES_HELD = 50_000;

type Stage = (sought: Sought) => Promise<Place[]>;

/** Gives each that was not found, with how many versions were tried. */
export async function search<T extends Sought>(repository: Repository, all: T[]): Promise<Map<T, number>> {
  const unfound = new Map(all.map((sought) => [sought, new Set<string>()]));
  await orIfAbsent(repository.remote.fetchCommits(all.flatMap(({ commit }) => commit ?? [])));
  for (const stage of stagesIn(repository, all)) {
    const queues = new Map<T, Place[]>();
    for (const sought of unfound.keys()) queues.set(sought, (await stage(sought)).reverse());
    // Most locks are a few versions old, so the first waves are small.
    for (let size = 8; queues.size > 0; size = Math.min(size * 4, 256))
      await tryWave(repository, queues, unfound, size);
  }
  return new Map([...unfound].map(([sought, trees]) => [sought, trees.size]));
}

/** Tries the next places of each skill, with one fetch for all their files. `unfound` has the trees that were tried. */
async function tryWave<T extends Sought>(
  repository: Repository,
  queues: Map<T, Place[]>,
  unfound: Map<T, Set<string>>,
  size: number,
): Promise<void> {
  const most = limits();
  const waves: { sought: T; versions: Version[] }[] = [];
  for (const [sought, places] of queues) {
    const [tried, versions] = [unfound.get(sought) ?? new Set(), [] as Version[]];
    for (
      let held = 0;
      versions.length < size && held < MOST_ENTRIES_HELD / queues.size && tried.size < most.versions;
    ) {
      const place = places.pop();
      if (!place) break;
      const tree = await repository.treeAt(place.commit, place.path);
      if (tree === undefined || tried.has(tree)) continue;
      tried.add(tree);
      const entries = await repository.entriesOf(tree, most.files);
      versions.push({ place, entries });
      held += entries?.length ?? 0;
    }
    if (places.length === 0 || tried.size >= most.versions) queues.delete(sought);
    waves.push({ sought, versions });
  }
  await repository.load(waves.flatMap(({ versions }) => versions.flatMap(({ entries = [] }) => idsOf(entries))));
  await withFolder(repository, async (folder) => {
    for (const { sought, versions } of waves) {
      for (const { place, entries } of versions) {
        if (!((await folder.set(entries)) && (await sought.accept(folder, place)))) continue;
        unfound.delete(sought);
        queues.delete(sought);
        break;
      }
    }
  });
}

function stagesIn(repository: Repository, all: Sought[]): Stage[] {
  const { remote } = repository;
  const tipOf = ({ ref }: Sought) => orIfAbsent(repository.tip(ref));

  // A server refuses all the commits that were asked for together if it lacks one.
  const atPin: Stage = async ({ commit, path }) => {
    if (commit === undefined || path === undefined) return [];
    await orIfAbsent(remote.fetchCommits([commit]));
    return [{ commit, path }];
  };
  const atTip: Stage = async (sought) => {
    const commit = await tipOf(sought);
    if (commit === undefined) return [];
    const paths =
      sought.path === undefined ? foldersLike(sought.name, await wholeTree(repository, commit)) : [sought.path];
    return paths.map((path) => ({ commit, path }));
  };

  const skillFiles = once((range) => repository.skillFilesIn([range]));
  const hasMore = once(
    async (tip) => (await repository.commitsOf(["--max-count=1", "--all", `^${tip}`], [])).length > 0,
  );
  const walked = new Set<string>();
  const nameIn = once(async (id) => declaredName(await readSkillFile(repository, id)));
  const foldersToTry: ((sought: Sought, range: string) => Promise<string[]>)[] = [
    async ({ path }) => (path === undefined ? [] : [path]),
    async ({ name }, range) => foldersLike(name, await skillFiles(range)),
    async ({ name }, range) => {
      const files = await skillFiles(range);
      await repository.load(files.map(({ id }) => id));
      const names = await Promise.all(files.map(({ id }) => nameIn(id)));
      return [...new Set(files.flatMap(({ path }, at) => (names[at] === name ? posix.dirname(path) : [])))];
    },
  ];
  const ranges: ((sought: Sought) => Promise<string | undefined>)[] = [
    (sought) => {
      remote.deepen();
      return tipOf(sought);
    },
    async (sought) => {
      await orIfAbsent(remote.fetchEverything());
      const tip = await tipOf(sought);
      return tip === undefined || (await hasMore(tip)) ? "--all" : undefined;
    },
  ];
  const inHistory = ranges.flatMap((rangeOf) =>
    foldersToTry.map(
      (foldersOf): Stage =>
        async (sought) => {
          const [range, places] = [await rangeOf(sought), [] as Place[][]];
          if (range === undefined) return [];
          for (const path of await foldersOf(sought, range)) {
            const walk = JSON.stringify([all.indexOf(sought), range, path]);
            if (walked.has(walk)) continue;
            walked.add(walk);
            places.push((await repository.commitsOf([range], [path])).map((commit) => ({ commit, path })));
          }
          return places.flat();
        },
    ),
  );
  return [atPin, atTip, ...inHistory];
}

function orIfAbsent<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => {
    if (error instanceof SourceError && error.isAbsent) return undefined;
    throw error;
  });
}

function once<T>(work: (key: string) => Promise<T>): typeof work {
  const results = new Map<string, Promise<T>>();
  return (key) => results.get(key) ?? (results.set(key, work(key)).get(key) as Promise<T>);
}
