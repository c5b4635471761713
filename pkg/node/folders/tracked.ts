// Git applies its ignore patterns only to what it does not track.

import { dirname, join } from "node:path";
import { exists, statsOf } from "../disk.js";
import { attempt } from "../files.js";
import { trackedFiles } from "../git.js";
import { repositoryOf } from "./standing.js";

/** Asks git once for each repository, and only when a pattern has matched. */
export class Tracked {
  private readonly byRepository = new Map<string, Set<string> | undefined>();

  /** Whether git has already said that it tracks a path, which is quicker to learn than whether a pattern matches. */
  hasSaid(path: string): boolean {
    for (const paths of this.byRepository.values()) if (paths?.has(path)) return true;
    return false;
  }

  /** Whether git tracks a file, or any in a folder. Undefined if there is a repository and git cannot say. */
  has(path: string): boolean | undefined {
    const top = repositoryOf(dirname(path));
    if (top === undefined) return false;
    if (!this.byRepository.has(top))
      this.byRepository.set(
        top,
        attempt(() => read(top)),
      );
    return this.byRepository.get(top)?.has(path.normalize());
  }
}

function read(top: string): Set<string> {
  const hasIndex = exists(join(top, ".git/index")) || statsOf(join(top, ".git"))?.isRegular;
  const paths = new Set([top]);
  for (const file of hasIndex ? trackedFiles(top) : []) {
    // On macOS, git and the disk may have a name in different Unicode forms.
    for (let path = join(top, file).normalize(); !paths.has(path); path = dirname(path)) paths.add(path);
  }
  return paths;
}
