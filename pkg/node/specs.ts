import { lstatSync, mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { refuseOthers } from "../api/options.js";
import { causeOf, readDocument, readIfThere } from "./files.js";
import { download, type HttpOptions, isUrl, refuseUrl } from "./http.js";
import { readJson } from "./json.js";
import { writeLocked } from "./write/index.js";

/** A `load` for `resolveAgentSpec`. As for drejx, a path starts from the working folder. */
export async function loadSpec(source: string, options?: HttpOptions): Promise<Uint8Array> {
  if (isUrl(source)) return download(source, options);
  try {
    return readDocument(source);
  } catch (error) {
    throw new Error(causeOf(error), { cause: error });
  }
}

export interface SaveResult {
  written: string[];
  /** Files that hold something else. If there are any, nothing was written. */
  conflicts: string[];
}

/** Saves each spec as `drejx add` does, as NAME.json. One that is already there is left alone. */
export async function saveSpecs(
  specs: { name: string; spec: Record<string, unknown> }[],
  folder: string,
  { force = false, ...others }: { force?: boolean } = {},
): Promise<SaveResult> {
  refuseOthers(others);
  refuseUrl(folder);
  const files = specs.map(({ name, spec }) => {
    if (basename(`${name}.json`) !== `${name}.json`) throw new TypeError("The name of a spec must not be a path.");
    return { path: join(folder, `${name}.json`), spec };
  });
  const changed = files.filter(({ path, spec }) => !holds(path, spec));
  const isInTheWay = ({ path }: { path: string }) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // Not even by force is a link written through.
    return stats && !(force && stats.isFile());
  };
  const conflicts = changed.filter(isInTheWay).map(({ path }) => path);
  if (conflicts.length > 0) return { written: [], conflicts };

  const writes = changed.map(({ path, spec }) => ({
    path,
    content: `${JSON.stringify(spec, null, 2)}\n`,
    over: force ? readIfThere(path) : null,
  }));
  mkdirSync(folder, { recursive: true });
  await writeLocked(folder, writes);
  return { written: changed.map(({ path }) => path), conflicts };
}

function holds(path: string, spec: unknown): boolean {
  try {
    return statSync(path).isFile() && isDeepStrictEqual(readJson(path), spec);
  } catch {
    return false;
  }
}
