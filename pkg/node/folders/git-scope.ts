import { CatalogBuilder } from "#engine";
import { isScratch } from "../write/index.js";
import { Ignores } from "./ignores.js";
import type { Scope } from "./walk.js";

/** What git would share of a folder, which leaves out secrets and caches. */
export function sharedByGit(root: string, ignores = Ignores.above(root)): Scope {
  return {
    defines: CatalogBuilder.isDefinition,
    inside({ path, names }) {
      const above = ignores.admitting(path);
      return sharedByGit(root, names.has(".gitignore") ? above.withFile(path, ".gitignore") : above);
    },
    admits: ({ name, path, isFolder, isLink }) =>
      !/^(\.git|node_modules)$/i.test(name) && !isScratch(name) && !ignores.has(path, isFolder && !isLink),
  };
}
