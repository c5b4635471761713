// Between the files of an input and the disk in memory.

import { base64 } from "@scure/base";
import { dirname, resolve } from "pathe";
import { topOf } from "../../files/paths.ts";
import type { InputFile } from "../../state/inputs.ts";
import { type Content, onDisk, type Trace } from "./memory.ts";

const encoded = new WeakMap<InputFile, Uint8Array>();

export const placeOf = ({ path }: { path: string }) => resolve("/", path);

export function bytesOf(file: InputFile): Uint8Array | undefined {
  if (!encoded.has(file) && file.text !== undefined) encoded.set(file, new TextEncoder().encode(file.text));
  if (!encoded.has(file) && file.base64 !== undefined) encoded.set(file, base64.decode(file.base64));
  return encoded.get(file);
}

export const entryOf = (file: InputFile): [string, Content] => [file.path, () => bytesOf(file)];

/** Runs a job as a command runs at the top of this folder. */
export function inFolder<T>(files: InputFile[], job: (trace: Trace) => Promise<T>): Promise<T> {
  return onDisk(topOf(files), files.map(entryOf), job);
}

/**
 * All that a job needs to do the same again: `kept`, the names that it saw, and one entry for each folder that it did
 * not look into. A folder such as `target` can have more names than a page should hold.
 */
export function narrow(all: { path: string }[], kept: Map<string, InputFile>, { found, listed }: Trace): InputFile[] {
  const top = resolve("/", topOf(all));
  const files = new Map<string, InputFile>();
  for (const file of all) {
    let place = placeOf(file);
    if (found.has(place) || listed.has(dirname(place)) || kept.has(file.path)) {
      files.set(file.path, kept.get(file.path) ?? { path: file.path });
      continue;
    }
    while (place !== top && place !== "/" && !listed.has(dirname(place)) && !found.has(place)) place = dirname(place);
    const path = `${place.slice(1)}/`;
    files.set(path, { path });
  }
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
