// Whose word a .gitignore or a capsift.config.json is, since a stranger's must not switch off the checks on their files.

import { dirname, join, relative } from "node:path";
import { isVendored } from "#engine";
import { exists, workingFolder } from "../disk.js";
import { isWithin } from "./walk.js";

/**
 * - `vendored`: under a host's folder, or one such as vendor/.
 * - `bundle`, `repository`: in a skill or capability, or a nested repository, that the user is not working in.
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
  const repositories = root === undefined ? [] : way.filter((step) => !isWithin(root, step) && has(step, ".git"));
  return repositories.some((repository) => repositoryOf(dirname(repository))) ? "repository" : "own";
}

/** The root of the repository that a path lies in. */
export function repositoryOf(path: string): string | undefined {
  if (exists(join(path, ".git"))) return path;
  return dirname(path) === path ? undefined : repositoryOf(dirname(path));
}
