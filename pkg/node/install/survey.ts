// Holds the folders of a project against the manifests that should be installed in it.

import { lstatSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { Installation } from "#engine";
import { MANIFEST } from "../../api/verify.js";
import type { Plan } from "../../engine/generated/types.js";
import { list } from "../disk.js";
import { attempt, readDocument, readIfThere, reading } from "../files.js";
import { inspect } from "../store/content.js";
import { type ProjectFiles, recordPath } from "./project.js";

export interface Survey extends Plan {
  /** The record of the last install, as it is on disk. */
  oldRecord: Uint8Array | null;
  /** The folders that may have nothing in them. */
  hollow: string[];
}

/** Gives the reasons instead, if a manifest cannot be installed. */
export function survey(
  project: ProjectFiles,
  manifests: Uint8Array[],
  { force = false, replaced = [] }: { force?: boolean; replaced?: Uint8Array[] } = {},
): Survey | string[] {
  const { root, places } = project;
  const oldRecord = readIfThere(recordPath(project)) ?? null;
  const lists = [JSON.stringify(places.skills), JSON.stringify(places.allSkills)] as const;
  const installation = new Installation(places.capabilities, ...lists, oldRecord ?? new Uint8Array());
  const hollow: string[] = [];
  // A link is never followed, since what is written here must stay here.
  const look = (path: string, entry: { isDirectory(): boolean; isFile(): boolean }) => {
    const location = `${root}/${path}`;
    if (entry.isDirectory()) {
      const entries = reading(path, () => readdirSync(location, { withFileTypes: true }));
      if (entries.length === 0) hollow.push(path);
      for (const inner of entries) look(`${path}/${inner.name}`, inner);
    } else {
      const found = entry.isFile() ? reading(path, () => inspect(location)) : undefined;
      installation.found(path, found?.sha256 ?? "", found?.executable);
    }
  };
  try {
    for (const manifest of replaced) installation.add(manifest);
    installation.replace();
    const refusals = manifests.flatMap((manifest) => installation.add(manifest) ?? []);
    if (refusals.length > 0) return refusals;
    const known = new Set<string>(JSON.parse(installation.folders()));
    for (const id of installedIds(project).filter((id) => !known.has(`${places.capabilities}/${id}`))) {
      const manifest = attempt(() => readDocument(join(root, places.capabilities, id, MANIFEST)));
      installation.addUnlocked(id, manifest ?? new Uint8Array());
    }
    const folders: string[] = JSON.parse(installation.folders());
    for (const parent of new Set(folders.map(dirname))) {
      const location = join(root, parent);
      const isThere = attempt(() => lstatSync(location)) !== undefined;
      if (isThere && attempt(() => realpathSync.native(location)) !== location)
        return [`${parent} is a link, so nothing is installed there.`];
    }
    for (const folder of folders) {
      const stats = attempt(() => lstatSync(join(root, folder)));
      if (stats) look(folder, stats);
      else hollow.push(dirname(folder));
    }
    return { ...JSON.parse(installation.plan(force)), oldRecord, hollow };
  } finally {
    installation.free();
  }
}

/** Each PUBLISHER/NAME that has a folder. */
function installedIds({ root, places }: ProjectFiles): string[] {
  const foldersIn = (...path: string[]) =>
    (attempt(() => list(join(root, places.capabilities, ...path))) ?? []).flatMap(({ name, isFolder, isLink }) =>
      isFolder && !isLink && !name.startsWith(".") ? name : [],
    );
  return foldersIn().flatMap((publisher) => foldersIn(publisher).map((name) => `${publisher}/${name}`));
}
