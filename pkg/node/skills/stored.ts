// The files of a pin, as the store has them.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { SkillPin, TreeEntry } from "../../engine/generated/types.js";
import { disk } from "./disk.js";
import { limits } from "./folder.js";
import { fetchLocked } from "./locked.js";
import type { Sources } from "./sources.js";

/** Gives the store their files, as far as they can be had. `bases` are the project's folders of skills. */
export async function gather(sources: Sources, pins: [name: string, pin: SkillPin][], bases: string[]): Promise<void> {
  for (const [name, pin] of pins) await keepInstalled(sources, name, pin, bases);
  await fetchLocked(sources, pins);
}

/** The files that the store has, under their hashes. */
export function storedContents({ store }: Sources): { read(sha256: string): Uint8Array | undefined } {
  return {
    read(sha256) {
      const content = store.content(sha256);
      return typeof content === "string" ? readFileSync(content) : content;
    },
  };
}

export const entriesOf = ({ files, executable = [] }: SkillPin): TreeEntry[] =>
  Object.entries(files).map(([path, id]) => ({ path, id, kind: executable.includes(path) ? "executable" : "file" }));

/** A clone that has its skills committed may never have had them in its cache. */
async function keepInstalled({ root, store }: Sources, name: string, { files }: SkillPin, bases: string[]) {
  for (const [path, sha256] of Object.entries(files)) {
    for (const base of bases) {
      if (store.content(sha256)) break;
      const bytes = await disk.read(join(root, base, name, path), { bytes: limits().bytes });
      if (bytes) store.keepFile(bytes, sha256);
    }
  }
}
