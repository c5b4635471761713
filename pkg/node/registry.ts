import { join } from "node:path";
import { holdsManifests, manifestSpans, withoutCredentials } from "#engine";
import { validate } from "../api/index.js";
import { ManifestIndex, type RemoteRegistry, type Versioned } from "../api/resolve.js";
import { MANIFEST } from "../api/verify.js";
import { readDocument, reading } from "./files.js";
import { type Scope, walk } from "./folders/walk.js";
import { download, type HttpOptions, isUrl } from "./http.js";
import { parseJson } from "./json.js";

export interface OpenRegistry extends Required<RemoteRegistry> {
  /** The paths or URLs at which a file of a capability may be. */
  sourcesOf(file: { capability: string; source: string; sha256: string }, version: string): string[];
}

/** Opens a folder of manifests, or a registry of static files. Spread the result into `resolveAsync`. */
export async function loadRegistry(location: string, options?: HttpOptions): Promise<Required<RemoteRegistry>> {
  const { registry, knownIds, passedOver } = await openRegistry(location, (url) => download(url, options));
  return { registry, knownIds, passedOver };
}

export async function openRegistry(
  location: string,
  fetchBody: (url: string) => Promise<Uint8Array>,
): Promise<OpenRegistry> {
  return isUrl(location) ? overHttp(location, fetchBody) : inFolder(location);
}

/** `index.json` lists the ids, so a 404 is always a fault and never means "no such capability". */
async function overHttp(location: string, fetchBody: (url: string) => Promise<Uint8Array>): Promise<OpenRegistry> {
  // A query may hold a token, which each request needs.
  const urlOf = (path: string) => location.replace(/\/*(\?[^/@]*)?$/, (_, query = "") => `/${path}${query}`);
  const shown = (path: string) => withoutCredentials(urlOf(path));
  const get = async (path: string) => parseManifests(await fetchBody(urlOf(path)), shown(path));
  const source = await fetchBody(urlOf("index.json"));
  const [fault] = validate(source, { kind: "registry-index", schemaOnly: true }).diagnostics;
  if (fault) throw new Error(`${shown("index.json")} is not the index of a registry in format 1. ${fault.message}`);
  const index = parseJson(source, shown("index.json"));
  const ids = new Set<string>(index.ids);
  return {
    knownIds: index.ids,
    passedOver: [],
    registry: async (id) => (ids.has(id) ? get(`${id}.json`) : []),
    sourcesOf: ({ sha256 }) => [urlOf(`files/${sha256}`)],
  };
}

function inFolder(folder: string): OpenRegistry {
  const unpacked = new Map<string, string>();
  const index = new ManifestIndex();
  for (const visit of walk(join(folder), JSON_FILES)) {
    const { path } = visit;
    if (visit.kind === "file" && !visit.isRegular) continue;
    const source = reading(path, () => {
      if (visit.kind === "unreadable") throw visit.error;
      return readDocument(path);
    });
    if (!holdsManifests(path, source)) continue;
    const parsed = parseManifests(source, path);
    for (const [at, manifest] of [parsed].flat().entries()) {
      index.add(manifest, () => (manifest === parsed ? path : `${path}[${at}]`));
      if (visit.bundle) unpacked.set(`${manifest?.id}@${manifest?.version}`, visit.bundle.path);
    }
  }
  const sourcesOf: OpenRegistry["sourcesOf"] = ({ capability, source, sha256 }, version) => {
    const own = unpacked.get(`${capability}@${version}`);
    return [own === undefined ? join(folder, "files", sha256) : join(own, source)];
  };
  const { byId, passedOver } = index;
  return { knownIds: [...byId.keys()], passedOver, registry: async (id) => byId.get(id) ?? [], sourcesOf };
}

/** Where the text of each manifest that was parsed is. Few are ever asked for. */
const texts = new WeakMap<object, () => Uint8Array | undefined>();

/** A manifest, or a list of them. */
export function parseManifests(source: Uint8Array, path: string) {
  const value = parseJson(source, path);
  let spans: ([number, number] | null)[] | undefined;
  const item = (at: number) => {
    spans ??= JSON.parse(manifestSpans(source));
    return spans?.[at] ? source.subarray(...spans[at]) : undefined;
  };
  for (const [at, manifest] of [value].flat().entries()) {
    if (typeof manifest === "object" && manifest)
      texts.set(manifest, manifest === value ? () => source : () => item(at));
  }
  return value;
}

/** As its publisher wrote it, where the registry has kept that. */
export function manifestText(manifest: Versioned): Uint8Array {
  return texts.get(manifest)?.() ?? Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
}

/** In the folder of an unpacked capability, only its manifest counts. */
export const JSON_FILES: Scope = {
  defines: (name) => name === MANIFEST,
  inside: () => JSON_FILES,
  admits({ name, isFolder, isLink }, { bundle }) {
    if (bundle) return name === MANIFEST;
    return isFolder ? !isLink && !/^\.|^node_modules$/.test(name) : name.endsWith(".json");
  },
};
