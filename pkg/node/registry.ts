import { readdirSync } from "node:fs";
import { join } from "node:path";
import { holdsManifests } from "#engine";
import type { CapabilityManifest, RemoteRegistry } from "../resolve.js";
import { readDocument, reading } from "./files.js";
import { download, type HttpOptions, isUrl } from "./http.js";
import { parseJson } from "./json.js";

/** Opens a folder of manifests, or a registry of static files. Spread the result into `resolveAsync`. */
export async function loadRegistry(location: string, options?: HttpOptions): Promise<Required<RemoteRegistry>> {
  return isUrl(location) ? overHttp(location.replace(/\/*$/, "/"), options) : inFolder(location);
}

/** `index.json` lists the ids, so a 404 is always a fault and never means "no such capability". */
async function overHttp(base: string, options?: HttpOptions): Promise<Required<RemoteRegistry>> {
  const get = async (path: string) => parseJson(await download(base + path, options), base + path);
  const index = await get("index.json");
  if (index?.registryVersion !== 1 || !Array.isArray(index.ids)) {
    throw new Error(`${base}index.json is not the index of a registry in format 1`);
  }
  const ids = new Set<string>(index.ids);
  return { knownIds: index.ids, registry: async (id) => (ids.has(id) ? get(`${id}.json`) : []) };
}

function inFolder(folder: string): Required<RemoteRegistry> {
  const byId = new Map<string, CapabilityManifest[]>();
  for (const path of manifestFiles(folder)) {
    const source = reading(path, () => readDocument(path));
    if (!holdsManifests(path, source)) continue;
    for (const manifest of [parseJson(source, path)].flat().filter((value) => typeof value?.id === "string")) {
      if (!byId.get(manifest.id)?.push(manifest)) byId.set(manifest.id, [manifest]);
    }
  }
  return { knownIds: [...byId.keys()], registry: async (id) => byId.get(id) ?? [] };
}

/** In the folder of an unpacked capability, only its manifest counts. */
function manifestFiles(folder: string): string[] {
  const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }));
  const isUnpacked = entries.some(({ name }) => name === "capability.json");
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (isUnpacked) return entry.name === "capability.json" ? [path] : [];
    if (entry.isDirectory()) return /^\.|^node_modules$/.test(entry.name) ? [] : manifestFiles(path);
    return entry.name.endsWith(".json") && (entry.isFile() || entry.isSymbolicLink()) ? [path] : [];
  });
}
