import { realpathSync, statSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { mostBytes } from "../../api/boundary.js";
import { type Catalog, createCatalog } from "../../api/sift/catalog.js";
import { hash } from "../../api/verify.js";
import type { CatalogOptions } from "../../engine/generated/types.js";
import { causeOf, readDocument, reading } from "../files.js";
import { type Member, memberOf } from "../folders/bundles.js";
import { sharedByGit } from "../folders/git-scope.js";
import { walk } from "../folders/walk.js";

export type LoadCatalogOptions = Pick<CatalogOptions, "verified">;

/**
 * Reads the skills and capabilities below `folder` into memory. One with a file that cannot be read is
 * skipped, since it would not install whole.
 */
export async function loadCatalog(folder: string, options?: LoadCatalogOptions): Promise<Catalog> {
  const root = reading(folder, () => realpathSync.native(folder));
  const visits = walk(root, sharedByGit(root));
  const skipped = new Map<string, string>();
  const read = visits.flatMap((visit) => {
    const member = memberOf(visit, root);
    const owner = relative(root, visit.bundle?.path ?? visit.path).replaceAll(sep, "/");
    try {
      if (visit.sort === "unreadable") throw visit.error;
      return visit.bundle && !skipped.has(owner)
        ? { owner, path: member.path, content: contentOf(member), mode: statSync(visit.path).mode }
        : [];
    } catch (error) {
      if (owner === "") throw new Error(`Cannot read ${folder}: ${causeOf(error)}`, { cause: error });
      skipped.set(owner, `It cannot be read: ${causeOf(error)}`);
      return [];
    }
  });
  const files = read.filter(({ owner }) => !skipped.has(owner)).map(({ path, content }) => [path, content]);
  const catalog = createCatalog(Object.fromEntries(files), { ...options, baseUrl: pathToFileURL(root).href });
  catalog.skipped.push(...[...skipped].map(([path, reason]) => ({ path, reason })));
  const executables = new Set(
    read.filter(({ mode }) => mode & 0o100).map(({ path, content }) => `${hash(content).sha256} ${basename(path)}`),
  );
  catalog.isExecutable = ({ sha256, target = "" }) => executables.has(`${sha256} ${basename(target)}`);
  return catalog;
}

function contentOf(member: Member): Uint8Array {
  if ("cause" in member)
    throw new Error(member.path + member.cause.replace(/^it/, "").replace("the folder", "its folder"));
  const content = readDocument(member.real);
  if (content.length >= mostBytes())
    throw new Error(`${member.path} is larger than ${(mostBytes() - 1) / 2 ** 20} MiB`);
  return content;
}
