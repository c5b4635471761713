// Each new content is written in full beside its file, and only then are they all renamed into place.

import * as fs from "node:fs";
import { dirname } from "node:path";
import type { Source } from "../../api/boundary.js";
import { causeOf } from "../files.js";
import { scratchPath, sweep } from "./scratch.js";

export interface Write {
  path: string;
  content: Source;
  /** What the file held when it was read, or null if there was none. If it has changed since, it is left alone. */
  over: Source | null;
}

/** Nothing was changed. The message names the file and the cause. */
export class WriteError extends Error {
  override name = "WriteError";

  constructor(
    readonly path: string,
    cause: unknown,
  ) {
    super(`Cannot write ${path}: ${causeOf(cause)}`, { cause });
  }
}

interface Staged extends Write {
  /** The file itself, if `path` is a link. */
  target: string;
  replacement: string;
}

/** Listing a folder for each of its files would take the square of their number. */
const swept = new Set<string>();

export function writeBatch(writes: Write[]): void {
  const batch = new Batch();
  try {
    const staged = writes.map((write) => naming(write, () => batch.stage(write)));
    // If the last one fails it has changed nothing, so it needs no way back.
    const backups = staged.slice(0, -1).map((write) => naming(write, () => batch.backUp(write)));
    for (const write of staged) naming(write, () => refuseIfChanged(write));
    for (const [at, write] of staged.entries()) naming(write, () => batch.commit(write, backups[at]));
  } catch (error) {
    // Should this fail too, the backups stay.
    batch.rollBack();
    throw error;
  }
  batch.removeScratch();
}

class Batch {
  private readonly scratch: string[] = [];
  private readonly undo: (() => void)[] = [];

  stage(write: Write): Staged {
    const old = fs.statSync(write.path, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Error("it is not a regular file");
    const target = old ? fs.realpathSync.native(write.path) : write.path;
    this.makeFolder(dirname(target));
    const replacement = this.newScratchBeside(target);
    const file = fs.openSync(replacement, "wx", old?.mode);
    try {
      // Unlike one call of `write`, this goes on after a short write, and so meets the error behind it.
      fs.writeFileSync(file, write.content);
      if (old) inherit(file, old);
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
    return { ...write, target, replacement };
  }

  backUp({ target }: Staged): string | undefined {
    if (!fs.existsSync(target)) return undefined;
    const backup = this.newScratchBeside(target);
    fs.copyFileSync(target, backup, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
    return backup;
  }

  commit({ target, replacement }: Staged, backup: string | undefined): void {
    fs.renameSync(replacement, target);
    this.undo.push(() => (backup ? fs.renameSync(backup, target) : fs.rmSync(target)));
  }

  rollBack(): void {
    for (const step of this.undo.reverse()) step();
    this.removeScratch();
  }

  removeScratch(): void {
    for (const path of this.scratch) fs.rmSync(path, { force: true });
  }

  private newScratchBeside(target: string): string {
    const folder = dirname(target);
    if (!swept.has(folder)) sweep(folder);
    swept.add(folder);
    const path = scratchPath(folder, "tmp");
    this.scratch.push(path);
    return path;
  }

  private makeFolder(folder: string): void {
    if (fs.existsSync(folder)) return;
    this.makeFolder(dirname(folder));
    fs.mkdirSync(folder);
    this.undo.push(() => {
      // Every rename has been undone by now, so the backups have served.
      this.removeScratch();
      if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
    });
  }
}

function inherit(file: number, { uid, gid, mode }: fs.Stats): void {
  // Only root can give a file away, and some file systems keep neither owners nor modes.
  for (const keep of [() => fs.fchownSync(file, uid, gid), () => fs.fchmodSync(file, mode)]) {
    try {
      keep();
    } catch (error) {
      if (!["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
  }
}

/** The new content is no change: a second link to the file, or a second run, has been there first. */
function refuseIfChanged({ target, over, content }: Staged): void {
  const now = fs.existsSync(target) ? fs.readFileSync(target) : null;
  const holds = (source: Source | null) => (now && source !== null ? now.equals(Buffer.from(source)) : now === source);
  if (!holds(over) && !holds(content)) throw new Error("it was changed after capsift had read it, and is left alone");
}

function naming<T>({ path }: Write, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new WriteError(path, error);
  }
}
