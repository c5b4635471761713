// Tells the engine what is in the folders of an install.

import { lstatSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Installation } from "#engine";
import { attempt, readDocument, reading } from "../files.js";
import { inspect } from "../store/content.js";
import { isScratch } from "../write/index.js";

export interface Survey {
  /** Of each file. It is empty for what is no regular file. */
  hashes: Map<string, string>;
  /** The folders in which an install that was killed may have left nothing. */
  hollow: string[];
  /** The folders that have one of our scratch files. */
  scratch: string[];
}

/** Gives the reason instead, if nothing can be installed. */
export function survey(root: string, engine: Installation): Survey | string {
  const result: Survey = { hashes: new Map(), hollow: [], scratch: [] };
  // A link is never followed, since what is written here must stay here.
  const look = (path: string, entry: { isDirectory(): boolean; isFile(): boolean }) => {
    const location = `${root}/${path}`;
    if (!entry.isDirectory()) {
      const found = entry.isFile() ? reading(path, () => inspect(location)) : undefined;
      result.hashes.set(path, found?.sha256 ?? "");
      if (engine.found(path, found?.sha256 ?? "", found?.executable)) {
        engine.examine(
          path,
          reading(path, () => readDocument(location)),
        );
      }
      return;
    }
    const entries = reading(path, () => readdirSync(location, { withFileTypes: true }));
    if (entries.every(({ name }) => isScratch(name))) result.hollow.push(path);
    for (const inner of entries) {
      if (isScratch(inner.name)) result.scratch.push(path);
      else look(`${path}/${inner.name}`, inner);
    }
  };
  const folders: string[] = JSON.parse(engine.folders());
  for (const parent of new Set(folders.map(dirname))) {
    const location = join(root, parent);
    const isThere = attempt(() => lstatSync(location)) !== undefined;
    if (isThere && attempt(() => realpathSync.native(location)) !== location)
      return `${parent} is a link, so nothing is installed there.`;
  }
  for (const folder of folders) {
    const stats = attempt(() => lstatSync(join(root, folder)));
    if (stats) look(folder, stats);
    else result.hollow.push(dirname(folder));
  }
  return result;
}
