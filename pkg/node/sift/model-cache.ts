// Models that have been downloaded. The runtime's own cache would keep a damaged file for ever, and lies in node_modules.

import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { attempt } from "../files.js";
import { cacheFolder } from "../install/cache.js";
import { WriteError, writing } from "../write/index.js";
import { sha256 } from "./shelf.js";

const SEAL = "capsift.sha256";
const PARTIAL = ".partial-";
const LONGEST_DOWNLOAD_MS = 6 * 3_600_000;

/** The folder of a model. Unless it is there and whole, `download` must put its files in the folder that it gets. */
export async function downloaded(name: string, download: (to: string) => Promise<void>): Promise<string> {
  const models = join(cacheFolder(), "models");
  const folder = join(models, name.replace("/", "+"));
  attempt(() => removeAbandoned(models));
  if (isWhole(folder)) return folder;
  const partial = writing(models, () => {
    mkdirSync(models, { recursive: true });
    return mkdtempSync(join(models, PARTIAL));
  });
  try {
    const fresh = join(partial, "model");
    await download(fresh);
    writing(models, () => {
      writeFileSync(join(fresh, SEAL), sealOf(fresh));
      // Another run may have finished first, and be reading it now.
      if (isWhole(folder)) return;
      attempt(() => renameSync(folder, join(partial, ".damaged")));
      try {
        renameSync(fresh, folder);
      } catch (error) {
        if (!isWhole(folder)) throw error;
      }
    });
  } catch (error) {
    throw error instanceof WriteError ? new WriteError(models, error.cause) : error;
  } finally {
    attempt(() => rmSync(partial, { recursive: true, force: true }));
  }
  return folder;
}

function isWhole(folder: string): boolean {
  return attempt(() => readFileSync(join(folder, SEAL), "utf8") === sealOf(folder)) === true;
}

function sealOf(folder: string): string {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter((path) => path !== SEAL && statSync(join(folder, path)).isFile());
  return files.map((path) => `${sha256(readFileSync(join(folder, path)))}  ${path}\n`).join("");
}

function removeAbandoned(models: string): void {
  for (const path of readdirSync(models).flatMap((name) => (name.startsWith(PARTIAL) ? join(models, name) : []))) {
    attempt(() => Date.now() - statSync(path).mtimeMs > LONGEST_DOWNLOAD_MS && rmSync(path, { recursive: true }));
  }
}
