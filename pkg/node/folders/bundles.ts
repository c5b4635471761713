// The files of a bundle, for whoever hashes or ships it, and so must account for every one.

import { relative, sep } from "node:path";
import { causeOf } from "../files.js";
import { isWithin, LEAVES_ITS_FOLDER, LINK_TO_A_FOLDER, type Visit } from "./walk.js";

/** `path` starts from the root of the walk, with forward slashes. A file with a `cause` must not be read. */
export type Member = { path: string } & ({ real: string } | { cause: string });

export function memberOf(visit: Visit<unknown>, root: string): Member {
  const path = relative(root, visit.path).replaceAll(sep, "/");
  const refused = (description: string) => ({ path, cause: `it is ${description}` });
  if (visit.kind === "unreadable") return { path, cause: causeOf(visit.error) };
  if (visit.kind === "not-entered" && visit.description !== LINK_TO_A_FOLDER) return refused(visit.description);
  if (visit.kind !== "file" || !visit.isRegular) return refused("not a regular file");
  if (visit.bundle && !isWithin(visit.real, visit.bundle.real)) return refused(LEAVES_ITS_FOLDER);
  return { path, real: visit.real };
}
