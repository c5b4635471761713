// The skills, capabilities and plugins that one file is a part of, as a walk would find from above.

import { basename, dirname, join } from "node:path";
import { pluginManifests } from "#engine";
import { ConfigError, type LoadedConfig } from "../config.js";
import { exists, list } from "../disk.js";
import { attempt } from "../files.js";
import { CheckScope } from "./check-scope.js";
import { DEFINITIONS } from "./standing.js";
import type { Bundle } from "./walk.js";

export interface Owner {
  folder: string;
  /** The path of its definition or manifest, from there. */
  name: string;
}

/** From the nearest, up to the root of the repository. None if a walk would pass the file by, as when git ignores it. */
export function ownersOf(path: string, config: LoadedConfig | undefined): Owner[] {
  const names: string[] = [...DEFINITIONS, ...JSON.parse(pluginManifests())];
  const [owners, way] = [[] as Owner[], [] as string[]];
  for (let folder = dirname(path); folder !== way[0]; folder = dirname(folder)) {
    way.unshift(folder);
    owners.push(...names.filter((name) => exists(join(folder, name))).map((name) => ({ folder, name })));
    if (exists(join(folder, ".git"))) break;
  }
  const top = owners.at(-1)?.folder;
  return top !== undefined && isReached(way.slice(way.indexOf(top)), path, config) ? owners : [];
}

/** Whether a walk from the first of these folders goes through the others to the file, which need not be saved yet. */
function isReached(way: string[], path: string, config: LoadedConfig | undefined): boolean {
  let scope: CheckScope | undefined;
  let bundle: Bundle | undefined;
  try {
    return way.every((here, at) => {
      const names = new Set(attempt(() => list(here))?.map(({ name }) => name));
      if (DEFINITIONS.some((name) => names.has(name))) bundle ??= { path: here, real: here };
      const [folder, next] = [{ path: here, names, bundle }, way[at + 1] ?? path];
      scope = (scope ?? CheckScope.of(here, config)).inside(folder);
      const isFolder = next !== path;
      const entry = { name: basename(next), path: next, isFolder, isLink: false, isRegular: !isFolder };
      return scope.admits(entry, folder) === true;
    });
  } catch (error) {
    // The defaults stand in for a broken configuration, and ignore nothing.
    if (error instanceof ConfigError) return true;
    throw error;
  }
}
