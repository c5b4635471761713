// Whose word a .gitignore or a capsift.config.json is, since a stranger's must not switch off the checks on their files.

import { dirname, join, relative } from "node:path";
import { isVendored, pluginManifests } from "#engine";
import { exists, workingFolder } from "../disk.js";
import { isWithin } from "./walk.js";

/**
 * - `vendored`: under a host's folder, or one such as vendor/.
 * - `bundle`, `repository`: in a skill or capability, or a nested repository, that the user is not working in. A plugin
 *   counts as the second where git tells which of its files are tracked, and otherwise as the first.
 */
export type Standing = "own" | "vendored" | "bundle" | "repository";

export const DEFINITIONS = ["SKILL.md", "skill.md", "capability.json"];

/** `root` is the folder that the user asked for, if they asked for one. */
export function standingOf(folder: string, root?: string): Standing {
  const here = workingFolder();
  const way = [];
  for (let step = folder; !isWithin(here, step) && dirname(step) !== step; step = dirname(step)) way.push(step);
  const has = (place: string, name: string) => exists(join(place, name));

  const isBundle = way.some((step) => DEFINITIONS.some((name) => has(step, name)));
  const top = isBundle || isWithin(folder, here) ? here : root;
  if (top !== undefined && isVendored(relative(top, folder))) return "vendored";
  if (isBundle) return "bundle";
  if (way.some((step) => isPlugin(step))) return repositoryOf(folder) ? "repository" : "bundle";
  const repositories = root === undefined ? [] : way.filter((step) => !isWithin(root, step) && has(step, ".git"));
  return repositories.some((repository) => repositoryOf(dirname(repository))) ? "repository" : "own";
}

/** The steps of each path. Every folder of a walk is held against their first. */
let manifests: [string, ...string[]][] | undefined;

/** `mayHave` saves a look at the disk for a name that is known not to be in the folder. */
export function isPlugin(folder: string, mayHave = (_name: string) => true): boolean {
  manifests ??= JSON.parse(pluginManifests()).map((path: string) => path.split("/"));
  return manifests?.some((steps) => mayHave(steps[0]) && exists(join(folder, ...steps))) ?? false;
}

/** The root of the repository that a path lies in. */
export function repositoryOf(path: string): string | undefined {
  if (exists(join(path, ".git"))) return path;
  return dirname(path) === path ? undefined : repositoryOf(dirname(path));
}
