// Each new content is written in full beside its file, and only then are they all renamed into place.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { Source } from "../../api/boundary.js";
import { attempt, causeOf } from "../files.js";
import { scratchPath, sweep } from "./scratch.js";

export interface Write {
  path: string;
  content: Source;
  /** What the file held when it was read, or null if there was none. If it has changed since, it is left alone. */
  over: Source | null;
}

/** Many files that were prepared elsewhere. The caller must hold the lock of their project. */
export interface Rearrangement {
  /** Saved before anything else is touched. */
  first: Write[];
  removals: string[];
  /** Each is a whole file. */
  moves: { from: string; path: string; replaces: boolean }[];
  /** Whether a file that is about to be removed or replaced is still as the caller saw it. */
  isAsSeen(path: string): boolean;
  /** A folder for what is removed or replaced, until all is done. */
  aside: string;
  /** The folders that a removal leaves empty go too, up to one for which this holds. */
  isKept(folder: string): boolean;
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

const CHANGED = "it was changed after capsift had read it, and is left alone";

/** Listing a folder for each of its files would take the square of their number. */
const swept = new Set<string>();

/** If anything fails, all is put back. */
export function writeBatch(writes: Write[], rearrangement?: Rearrangement): void {
  const batch = new Batch();
  try {
    if (rearrangement) batch.rearrange(rearrangement);
    batch.write(writes, true);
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

  private readonly folders = new Set<string>();

  write(writes: Write[], isLast: boolean): void {
    const staged = writes.map((write) => writing(write.path, () => this.stage(write)));
    // If the very last one fails it has changed nothing, so it needs no way back.
    const backups = staged
      .slice(0, isLast ? -1 : undefined)
      .map((write) => writing(write.path, () => this.backUp(write)));
    for (const write of staged) writing(write.path, () => refuseIfChanged(write));
    for (const [at, write] of staged.entries()) writing(write.path, () => this.commit(write, backups[at]));
  }

  rearrange({ first, removals, moves, isAsSeen, aside, isKept }: Rearrangement): void {
    this.write(first, false);
    const refuseUnlessAsSeen = (path: string) => {
      if (!isAsSeen(path)) throw new Error(CHANGED);
    };
    for (const [at, path] of removals.entries()) {
      writing(path, () => {
        refuseUnlessAsSeen(path);
        this.move(path, join(aside, `removed-${at}`));
        this.removeIfEmpty(dirname(path), isKept);
      });
    }
    this.folders.clear();
    for (const [at, { from, path, replaces }] of moves.entries()) {
      writing(path, () => {
        this.makeFolder(dirname(path));
        if (!replaces) return this.move(from, path);
        refuseUnlessAsSeen(path);
        this.replace(from, path, join(aside, `replaced-${at}`));
      });
    }
  }

  /** The path is never without a file, where a second link can keep the old one. */
  private replace(from: string, path: string, backup: string): void {
    if (attempt(() => fs.lstatSync(path).isFile() && (fs.linkSync(path, backup) ?? true))) {
      this.undo.push(() => fs.renameSync(backup, path));
    } else this.move(path, backup);
    moveFile(from, path);
  }

  private move(from: string, to: string): void {
    moveFile(from, to);
    this.undo.push(() => moveFile(to, from));
  }

  private removeIfEmpty(folder: string, isKept: Rearrangement["isKept"]): void {
    if (isKept(folder) || attempt(() => fs.rmdirSync(folder) ?? true) !== true) return;
    this.undo.push(() => fs.mkdirSync(folder));
    this.removeIfEmpty(dirname(folder), isKept);
  }

  private stage(write: Write): Staged {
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

  private backUp({ target }: Staged): string | undefined {
    if (!fs.existsSync(target)) return undefined;
    const backup = this.newScratchBeside(target);
    fs.copyFileSync(target, backup, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
    return backup;
  }

  private commit({ target, replacement }: Staged, backup: string | undefined): void {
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
    if (this.folders.has(folder)) return;
    this.folders.add(folder);
    if (fs.existsSync(folder)) return;
    this.makeFolder(dirname(folder));
    fs.mkdirSync(folder);
    this.undo.push(() => {
      // Every rename in it has been undone by now, so its backups have served.
      for (const path of this.scratch.filter((path) => dirname(path) === folder)) fs.rmSync(path, { force: true });
      if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
    });
  }
}

/** No file can be renamed onto another mount, such as the `.claude` of a dev container. A copy made there can. */
function moveFile(from: string, to: string): void {
  try {
    fs.renameSync(from, to);
    return;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
  }
  const copy = scratchPath(dirname(to), "tmp");
  try {
    fs.cpSync(from, copy, { verbatimSymlinks: true });
    if (fs.lstatSync(copy).isFile()) flush(copy);
    fs.renameSync(copy, to);
  } finally {
    fs.rmSync(copy, { force: true });
  }
  fs.rmSync(from);
}

function flush(path: string): void {
  const file = fs.openSync(path, "r+");
  try {
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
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
  if (!holds(over) && !holds(content)) throw new Error(CHANGED);
}

/** Whatever `step` throws becomes a `WriteError` about `path`. */
export function writing<T>(path: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new WriteError(path, error);
  }
}
