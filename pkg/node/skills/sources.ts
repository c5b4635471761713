// The repositories that one command uses. Each is opened once, and only if the project's policy allows it.

import { isAbsolute, posix, relative, resolve, sep } from "node:path";
import { parseSource, refuseSource } from "#engine";
import type { GitSource } from "../../engine/generated/types.js";
import { eachAtOnce } from "../at-once.js";
import { attempt } from "../files.js";
import { fetchSettingsOf } from "../git.js";
import type { FetchOptions, Store } from "../store/index.js";
import { repositoryAround } from "./disk.js";
import { PolicyError, SourceError } from "./error.js";
import { Repository } from "./repository.js";

export const sourceOf = (text: string, ref?: string): GitSource => JSON.parse(parseSource(text, ref));

/** A relative path as a source must be written. */
export const dotted = (path: string) => (/^\.\.($|[/\\])/.test(path) ? path : path ? `./${path}` : ".");

export class Sources {
  private readonly opened = new Map<string, Repository>();
  private variables: Record<string, string> | undefined;

  /** `requirements` is the text of capabilities.json, if there is one. */
  constructor(
    readonly root: string,
    readonly store: Store,
    readonly options: FetchOptions,
    readonly requirements = "{}",
  ) {}

  /** A source on this disk becomes its repository, as seen from the project, and a path in that. */
  locate(source: GitSource, from: string): GitSource {
    if (!source.isLocal) return source;
    const around = repositoryAround(resolve(from, source.address));
    if (!around) throw new SourceError(`${source.git} is not a git repository, and lies in none.`, true);
    const way = relative(this.root, around.top).replaceAll(sep, "/");
    const git = isAbsolute(source.address) || isAbsolute(way) ? around.top : dotted(way);
    const path = posix.join(around.path, source.path ?? ".");
    return { ...source, git, address: git, path: path === "." ? source.path : path };
  }

  open(source: GitSource): Repository {
    const refusal = refuseSource(this.requirements, source.git);
    if (refusal) throw new PolicyError(refusal);
    const address = source.isLocal ? resolve(this.root, source.address) : source.address;
    // If git cannot be run, the fetch says so.
    this.variables ??= (repositoryAround(this.root) && attempt(() => fetchSettingsOf(this.root))) ?? {};
    const options = { ...this.options, variables: this.variables };
    const repository =
      this.opened.get(source.git) ?? new Repository({ ...source, address }, this.store.scratchFolder(), options);
    this.opened.set(source.git, repository);
    return repository;
  }

  /**
   * Works on the items of each repository together, and on several repositories at once. If one cannot be had, `fail`
   * is told for each of its items.
   */
  async each<T extends { source: GitSource }>(
    items: T[],
    work: (repository: Repository, own: T[]) => Promise<void>,
    fail: (item: T, error: SourceError) => void,
  ): Promise<void> {
    const groups = new Map<string, [T, ...T[]]>();
    for (const item of items) if (!groups.get(item.source.git)?.push(item)) groups.set(item.source.git, [item]);
    await eachAtOnce([...groups.values()], async (own) => {
      try {
        await work(this.open(own[0].source), own);
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
        for (const item of own) fail(item, error);
      }
    });
  }

  /** Runs `work`, and then removes what was fetched but for the files in the cache. */
  async run<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      for (const repository of this.opened.values()) repository.close();
    }
  }
}
