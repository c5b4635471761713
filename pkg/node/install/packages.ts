// Hands the capabilities that were chosen from a registry to the pipeline.

import { join } from "node:path";
import type { Installation } from "#engine";
import type { Package } from "../../api/resolve.js";
import { MANIFEST } from "../../api/verify.js";
import type { Plan } from "../../engine/generated/types.js";
import { list } from "../disk.js";
import { attempt, readDocument } from "../files.js";
import { DownloadError } from "../store/index.js";
import { type Fetch, Pipeline } from "./pipeline.js";
import type { ProjectFiles } from "./project.js";
import type { Supply } from "./supply.js";

/** Gives the reasons why any cannot be installed. */
export async function addPackages(
  engine: Installation,
  { pins }: ProjectFiles,
  packages: Package[],
  supply: Supply,
): Promise<string[]> {
  const versions = new Map(packages.map(({ id, version }) => [id, version]));
  for (const [id, { version }] of pins) {
    const replaced = versions.get(id) === version ? undefined : await supply.findLockedManifest(id);
    if (replaced) engine.addReplaced(replaced);
  }
  return packages.flatMap((one) => engine.add(supply.textOf(one), pins.get(one.id)?.sha256 !== one.sha256) ?? []);
}

/** Tells of each PUBLISHER/NAME that has a folder, and that nothing else has spoken of. */
export function addUnlocked(engine: Installation, { root, places }: ProjectFiles): void {
  const known = new Set<string>(JSON.parse(engine.folders()));
  const foldersIn = (...path: string[]) =>
    (attempt(() => list(join(root, places.capabilities, ...path))) ?? []).flatMap(({ name, isFolder, isLink }) =>
      isFolder && !isLink && !name.startsWith(".") ? name : [],
    );
  for (const id of foldersIn().flatMap((publisher) => foldersIn(publisher).map((name) => `${publisher}/${name}`))) {
    if (known.has(`${places.capabilities}/${id}`)) continue;
    const manifest = attempt(() => readDocument(join(root, places.capabilities, id, MANIFEST)));
    engine.addUnlocked(id, manifest ?? new Uint8Array());
  }
}

export function fetchFrom(supply: Supply, packages: Package[]): Fetch {
  const byId = new Map(packages.map((one) => [one.id, one]));
  return async (file) => {
    const owner = byId.get(file.capability);
    return owner && supply.fetch(file, owner);
  };
}

/** Audits what a lock is about to gain. A registry of manifests alone has no files to audit, and none to install. */
export function auditForLock(project: ProjectFiles, packages: Package[], supply: Supply): Promise<Plan> {
  const [pipeline, fetch] = [new Pipeline(project, "lock"), fetchFrom(supply, packages)];
  const ifAbsent = (error: unknown) => {
    if (!(error instanceof DownloadError && error.isAbsent)) throw error;
    return undefined;
  };
  return pipeline.run(async () => {
    await addPackages(pipeline.engine, project, packages, supply);
    await pipeline.audit(pipeline.unaudited(), (file) => fetch(file).catch(ifAbsent));
    return pipeline.plan();
  });
}
