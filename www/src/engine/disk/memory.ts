// A disk in memory, which the build puts in the place of pkg/node/disk.ts. With it the page runs the command line's own
// code: its walk, its ignore files, its configurations and its way of reading a request.

import type * as Real from "@pkg/node/disk.ts";
import { basename, dirname, resolve } from "pathe";

/** Undefined for a file of which the page has only the name. */
export type Content = () => Uint8Array | undefined;

/** What a job did on the disk, by absolute paths. */
export interface Trace {
  found: Set<string>;
  listed: Set<string>;
  read: Set<string>;
  /** Read or listed, though the page does not have all of it. */
  missed: Set<string>;
  written: Map<string, string>;
}

interface Disk {
  here: string;
  files: Map<string, Content>;
  /** The names in each. */
  folders: Map<string, Set<string>>;
  partial: Set<string>;
  trace: Trace;
}

let disk = mount("/", []);
let queue: Promise<unknown> = Promise.resolve();

function mount(here: string, entries: [string, Content][]): Disk {
  const [files, folders, partial] = [new Map<string, Content>(), new Map<string, Set<string>>(), new Set<string>()];
  const folderAt = (path: string): Set<string> => {
    let names = folders.get(path);
    if (!names) {
      names = new Set();
      folders.set(path, names);
      if (path !== "/") folderAt(dirname(path)).add(basename(path));
    }
    return names;
  };
  folderAt(here);
  for (const [given, content] of entries) {
    const path = resolve("/", given);
    if (given.endsWith("/")) {
      folderAt(path);
      partial.add(path);
    } else {
      folderAt(dirname(path)).add(basename(path));
      files.set(path, content);
    }
  }
  const trace: Trace = { found: new Set(), listed: new Set(), read: new Set(), missed: new Set(), written: new Map() };
  return { here, files, folders, partial, trace };
}

/** Runs a job in the folder `here`, on a disk with these files. There is one disk, so jobs run one at a time. */
export function onDisk<T>(here: string, entries: [string, Content][], job: (trace: Trace) => Promise<T>): Promise<T> {
  const result = queue.then(() => {
    disk = mount(resolve("/", here), entries);
    return job(disk.trace);
  });
  queue = result.catch(() => {});
  return result;
}

export function store(path: string, text: string): void {
  disk.files.set(realPath(path), () => new TextEncoder().encode(text));
  disk.trace.written.set(realPath(path), text);
}

export const workingFolder: typeof Real.workingFolder = () => disk.here;
export const exists: typeof Real.exists = (path) => statsOf(path) !== undefined;
export const causeOf: typeof Real.causeOf = (error) => (error as Error).message;

/** A browser follows links as it reads a folder, and tells of no modes. */
export const realPath: typeof Real.realPath = (path) => (disk.files.has(path) ? path : resolve(disk.here, path));
export const linkTarget: typeof Real.linkTarget = () => {
  throw new Error("it is not a link");
};

export const statsOf: typeof Real.statsOf = (given) => {
  const path = realPath(given);
  const isFolder = disk.folders.has(path);
  if (!isFolder && !disk.files.has(path)) return undefined;
  disk.trace.found.add(path);
  return { isFolder, isRegular: !isFolder };
};

export const list: typeof Real.list = (given) => {
  const folder = realPath(given);
  const names = disk.folders.get(folder);
  if (!names) throw new Error("no such folder");
  disk.trace.listed.add(folder);
  if (disk.partial.has(folder)) disk.trace.missed.add(folder);
  const below = (path: string, name: string) => (path.endsWith("/") ? path + name : `${path}/${name}`);
  return [...names].sort().map((name) => {
    const isFolder = disk.folders.has(below(folder, name));
    return { name, path: below(given, name), isFolder, isLink: false, isRegular: !isFolder };
  });
};

export const peekDocument: typeof Real.peekDocument = (given) => {
  const path = realPath(given);
  const content = disk.files.get(path);
  if (!content) throw new Error(disk.folders.has(path) ? "it is a folder" : "no such file or directory");
  const bytes = content();
  disk.trace[bytes ? "read" : "missed"].add(path);
  return bytes ?? new Uint8Array();
};
