// Shows the engine one version of a skill's folder, and keeps its files in the cache.

import { SkillFolder, skillLimits } from "#engine";
import type { HashMatch, SkillFile, SkillPin, TreeEntry } from "../../engine/generated/types.js";
import type { Store } from "../store/index.js";
import { UnfitError } from "./error.js";
import type { Allowance } from "./objects.js";

/** Where the contents of entries are: a repository, the disk or the cache. */
export interface Contents {
  read(id: string, allowance: Allowance): Promise<Uint8Array | undefined> | Uint8Array | undefined;
}

export type Files = Pick<SkillPin, "files" | "executable">;

export function limits(): { files: number; bytes: number; versions: number } {
  const [files, bytes, versions] = JSON.parse(skillLimits());
  return { files, bytes, versions };
}

export const TOO_LARGE = "it has more than 10,000 files or 256 MiB";

export const idsOf = (entries: TreeEntry[]) => entries.flatMap(({ id, kind }) => (kind === "submodule" ? [] : id));

export class Folder {
  readonly engine = new SkillFolder();
  private readonly mostBytes = limits().bytes;

  constructor(private readonly contents: Contents) {}

  /** False if it is too large, or a content is not there. `isACopy` is whether it is an installed skill. */
  async set(entries: TreeEntry[] | undefined, isACopy = false): Promise<boolean> {
    const lacking: string[] = JSON.parse(this.engine.set(JSON.stringify(entries ?? []), isACopy));
    const allowance = { bytes: this.mostBytes };
    const give = async (id: string) => {
      const bytes = await this.contents.read(id, allowance);
      if (bytes) this.engine.give(id, bytes);
      return bytes !== undefined;
    };
    return (await Promise.all(lacking.map(give))).every(Boolean) && entries !== undefined;
  }

  compare(hash: string): HashMatch | null {
    return JSON.parse(this.engine.compare(hash));
  }

  /** Throws if it cannot be installed. With `isByHash`, it is only the files that a `computedHash` vouches for. */
  files(name: string, isByHash = false): SkillFile[] {
    const { Ok: files, Err: fault } = JSON.parse(this.engine.files(isByHash));
    if (fault) throw cannotInstall(name, fault);
    return files;
  }

  /** As `files`, which the store then has. */
  async keep(store: Store, name: string, isByHash = false): Promise<Files> {
    const files = this.files(name, isByHash);
    const keep = async ({ id, sha256 }: SkillFile) => {
      const bytes = store.content(sha256) ? undefined : await this.contents.read(id, { bytes: this.mostBytes });
      if (bytes) store.keepFile(bytes);
    };
    await Promise.all(files.map(keep));
    return asLocked(files);
  }
}

export function asLocked(files: SkillFile[]): Files {
  return {
    files: Object.fromEntries(files.map(({ path, sha256 }) => [path, sha256])),
    executable: files.flatMap(({ path, executable }) => (executable ? path : [])),
  };
}

export function haveSameFiles(one: Files, other: Files): boolean {
  const listed = ({ files, executable = [] }: Files) =>
    JSON.stringify([Object.entries(files).sort(), [...executable].sort()]);
  return listed(one) === listed(other);
}

export const cannotInstall = (name: string, fault: string) =>
  new UnfitError(`The skill ${name} cannot be installed: ${fault}.`);

/** Frees the engine's memory afterwards. */
export async function withFolder<T>(contents: Contents, work: (folder: Folder) => Promise<T>): Promise<T> {
  const folder = new Folder(contents);
  try {
    return await work(folder);
  } finally {
    folder.engine.free();
  }
}
