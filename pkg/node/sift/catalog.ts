import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { CatalogBuilder } from "#engine";
import { mostBytes } from "../../boundary.js";
import type { CatalogOptions, Skipped } from "../../generated/types.js";
import { type Catalog, createCatalog } from "../../sift/catalog.js";
import { causeOf, readDocument, reading } from "../files.js";
import { Ignores } from "../folders/ignores.js";
import { isScratch } from "../write/index.js";

export type LoadCatalogOptions = Pick<CatalogOptions, "verified">;

/**
 * Reads the skills and capabilities below `folder` into memory. One with a file that cannot be read is
 * skipped, since it would not install whole.
 */
export async function loadCatalog(folder: string, options?: LoadCatalogOptions): Promise<Catalog> {
  const root = reading(folder, () => realpathSync.native(folder));
  const skipped: Skipped[] = [];
  const entered = new Set<string>();
  const files = Object.fromEntries(reading(folder, () => search("", Ignores.above(root))));
  const catalog = createCatalog(files, { ...options, baseUrl: pathToFileURL(root).href });
  catalog.skipped.push(...skipped);
  return catalog;

  /** Installers link skills into a host's folder, so a link to a folder is followed if that is an artifact. */
  function search(path: string, outer: Ignores, isLinked = false): [string, Uint8Array][] {
    const location = join(root, path);
    const { entries, ignores } = list(location, outer);
    if (entries.some(({ name }) => CatalogBuilder.isDefinition(name))) {
      const real = realpathSync.native(location);
      if (entered.has(real)) return [];
      entered.add(real);
      return readAll(path, real, outer);
    }
    return entries.flatMap((entry) => {
      const inner = path + entry.name;
      try {
        const isLink = entry.isSymbolicLink() && statSync(join(root, inner)).isDirectory();
        return !isLinked && (isLink || entry.isDirectory()) ? search(`${inner}/`, ignores, isLink) : [];
      } catch (error) {
        skipped.push({ path: inner, reason: `It cannot be read: ${causeOf(error)}` });
        return [];
      }
    });
  }

  function readAll(path: string, artifact: string, outer: Ignores): [string, Uint8Array][] {
    const { entries, ignores } = list(join(root, path), outer);
    return entries.flatMap((entry) => {
      const inner = path + entry.name;
      if (entry.isDirectory()) return readAll(`${inner}/`, artifact, ignores);
      const real = realpathSync.native(join(root, inner));
      if (!real.startsWith(join(artifact, sep))) throw new Error(`${inner} is a link that leads out of its folder`);
      if (!statSync(real).isFile()) throw new Error(`${inner} is not a regular file`);
      const content = readDocument(real);
      if (content.length >= mostBytes()) throw new Error(`${inner} is larger than ${(mostBytes() - 1) / 2 ** 20} MiB`);
      return [[inner, content]];
    });
  }
}

/** What git would share of a folder, which keeps secrets and caches out of an artifact. */
function list(folder: string, outer: Ignores) {
  const location = folder.endsWith(sep) && folder.length > 1 ? folder.slice(0, -1) : folder;
  const all = readdirSync(location, { withFileTypes: true });
  const above = outer.admitting(location);
  const ignores = all.some(({ name }) => name === ".gitignore") ? above.withFile(location, ".gitignore") : above;
  const entries = all.filter(
    (entry) =>
      !/^(\.git|node_modules)$/i.test(entry.name) &&
      !isScratch(entry.name) &&
      !ignores.has(join(location, entry.name), entry.isDirectory()),
  );
  return { entries, ignores };
}
