// Files that capsift keeps beside the user's for a moment. Only a process that is killed outright leaves one.

import { readdirSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

/** `.capsift-MACHINE-PROCESS-RANDOM.tmp`, `.lock` for the lock of a folder, or `.git` for a repository. */
const NAME = /^\.capsift-([0-9a-f]{8})-(\d+)-[0-9a-f]{8}\.(tmp|lock|git)$/;
/** No write takes this long, so its process id has since gone to another program, or is another machine's. */
const LONGEST_LIFE_MS = 10 * 60_000;
const LONGEST_FETCH_MS = 24 * 60 * 60_000;

export const isScratch = (name: string) => NAME.test(name);

export function scratchPath(folder: string, extension: "tmp" | "lock" | "git"): string {
  return join(folder, `.capsift-${machine()}-${process.pid}-${hex(Math.random() * 2 ** 32)}.${extension}`);
}

/** Removes what killed processes have left in `folder`, and returns the paths of those still in use. */
export function sweep(folder: string): string[] {
  return readdirSync(folder).flatMap((name) => {
    const [, owner, id, extension] = NAME.exec(name) ?? [];
    const path = join(folder, name);
    const stats = owner === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
    const isRepository = extension === "git";
    if (!(isRepository ? stats?.isDirectory() : stats?.isFile())) return [];
    const hasEnded = owner === machine() && !isRunning(Number(id));
    if (!hasEnded && Date.now() - Number(stats?.mtimeMs) < (isRepository ? LONGEST_FETCH_MS : LONGEST_LIFE_MS))
      return [path];
    rmSync(path, { force: true, recursive: isRepository, maxRetries: 3 });
    return [];
  });
}

function isRunning(id: number): boolean {
  try {
    return process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Containers that share a folder number their processes apart. */
function machine(): string {
  return hex(Buffer.from(hostname()).reduce((hash, byte) => Math.imul(hash, 31) + byte, 0));
}

const hex = (number: number) => (number >>> 0).toString(16).padStart(8, "0");
