// The files of the skills and capabilities below a folder.

import { join, sep } from "node:path";
import { neighboursOfSkills } from "../../api/sift/indexed.js";
import type { Skipped } from "../../engine/generated/types.js";
import { causeOf } from "../files.js";
import { type Member, memberOf } from "../folders/bundles.js";
import { Sharing, shared } from "../folders/sharing.js";
import { type Scope, type Visit, walk } from "../folders/walk.js";
import type { IndexCache } from "./index-cache.js";

/** `root` is the real path of `folder`. A bundle with a file that cannot be read is skipped, since it would not install whole. */
export function readBundles(
  folder: string,
  root: string,
  cache: IndexCache,
  onRead: (done: number, total: number) => void,
) {
  const start = join(root, sep).length;
  const fromRoot = (path: string) => path.slice(start).replaceAll(sep, "/");
  // Only a link can lead out of a bundle, and to ask that of every file takes as long as the walk.
  const memberFor = (visit: Visit<Scope>): Member =>
    visit.kind === "file" && visit.isRegular && visit.real === visit.path
      ? { path: fromRoot(visit.path), real: visit.real }
      : memberOf(visit, root);
  const visits = walk(root, onlyBundles(shared(Sharing.of(root)))).filter(
    ({ bundle, kind }) => bundle || kind === "unreadable",
  );
  const neighbours = neighboursOfSkills(visits.map(({ path }) => fromRoot(path)));
  const causes = new Map<string, string>();
  const read = visits.flatMap((visit, at) => {
    const [member, owner] = [memberFor(visit), fromRoot(visit.bundle?.path ?? visit.path)];
    onRead(at + 1, visits.length);
    try {
      if (visit.kind === "unreadable") throw visit.error;
      if (causes.has(owner)) return [];
      if ("cause" in member)
        throw new Error(member.path + member.cause.replace(/^it/, "").replace("the folder", "its folder"));
      return { owner, file: cache.of(member.path, member.real, neighbours(member.path)) };
    } catch (error) {
      if (owner === "") throw new Error(`Cannot read ${folder}: ${causeOf(error)}`, { cause: error });
      causes.set(owner, causeOf(error));
      return [];
    }
  });
  const skipped: Skipped[] = [...causes].map(([path, cause]) => ({ path, reason: `It cannot be read: ${cause}` }));
  return { files: read.filter(({ owner }) => !causes.has(owner)).map(({ file }) => file), skipped };
}

/** Spares the files outside any bundle the slow look at ignore patterns. */
function onlyBundles(scope: Scope): Scope {
  return {
    defines: scope.defines,
    inside: (folder) => onlyBundles(scope.inside(folder)),
    admits: (entry, folder) =>
      (folder.bundle !== undefined || entry.isFolder || entry.isLink) && scope.admits(entry, folder),
  };
}
