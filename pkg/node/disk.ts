// All that checking and resolving read of a machine. The playground runs them on a disk in memory, which its build
// puts in the place of this module, so they import nothing else from Node but `node:path`.

import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { mostBytes } from "../api/boundary.js";

export interface Entry {
  name: string;
  path: string;
  /** Of a link, this tells of where it leads. */
  isFolder: boolean;
  isLink: boolean;
  isRegular: boolean;
}

export interface Stats {
  isFolder: boolean;
  isRegular: boolean;
  /** Absent where files have no such bit. */
  isExecutable?: boolean;
}

export const workingFolder = (): string => process.cwd();
export const exists = (path: string): boolean => existsSync(path);
export const realPath = (path: string): string => realpathSync.native(path);
export const linkTarget = (path: string): string => readlinkSync(path);

/** Of where a path leads, if that can be reached. */
export function statsOf(path: string): Stats | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const isExecutable = process.platform === "win32" ? undefined : (stats.mode & 0o111) !== 0;
    return { isFolder: stats.isDirectory(), isRegular: stats.isFile(), isExecutable };
  } catch {
    return undefined;
  }
}

export function list(folder: string): Entry[] {
  // `join` would tidy the whole path again for each file.
  const start = folder.endsWith(sep) ? folder : folder + sep;
  return readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const [path, isLink] = [start + entry.name, entry.isSymbolicLink()];
    const isFolder = isLink ? statsOf(path)?.isFolder === true : entry.isDirectory();
    return { name: entry.name, path, isFolder, isLink, isRegular: entry.isFile() };
  });
}

// Most files of a walk are looked at once, and allocating for each costs more than reading it.
let scratch = Buffer.allocUnsafe(256 * 1024);

/**
 * Reads a file, or as much of it as shows that it is too large. The result is good until the next call.
 * Only a path that the user has named may be a pipe or a device, since reading one can wait for ever.
 */
export function peekDocument(path: string, isNamed = false): Uint8Array {
  // Without the flag, even opening a pipe waits for its other end.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (stats.isDirectory()) throw new Error("it is a folder");
    if (!isNamed && !stats.isFile()) throw new Error("it is not a regular file");
    let length = 0;
    while (length < mostBytes()) {
      if (length === scratch.length) scratch = Buffer.concat([scratch], Math.min(length * 4, mostBytes()));
      const count = readMore(file, length);
      length += count;
      if (count === 0 || (stats.isFile() && length === stats.size)) break;
    }
    if (length === 0 && stats.isFIFO()) throw new Error("it is a pipe that nothing writes to");
    return new Uint8Array(scratch.buffer, scratch.byteOffset, length);
  } finally {
    closeSync(file);
  }
}

function readMore(file: number, offset: number): number {
  const PAUSE_MS = 1;
  for (;;) {
    try {
      return readSync(file, scratch, offset, scratch.length - offset, null);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}

let systemErrors: ReturnType<typeof getSystemErrorMap> | undefined;

/** "permission denied", without the code and the path that Node puts around it. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  systemErrors ??= getSystemErrorMap();
  return systemErrors.get(errno ?? 0)?.[1] ?? message;
}
