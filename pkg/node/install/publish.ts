// Builds a registry of static files from unpacked capabilities.

import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { auditForPublishing, Installation, manifestHash } from "#engine";
import { toOwnBytes } from "../../api/boundary.js";
import { formatReport, type Report, validate } from "../../api/index.js";
import type { Versioned } from "../../api/resolve.js";
import { MANIFEST } from "../../api/verify.js";
import { findConfig } from "../config.js";
import { attempt, causeOf, readIfThere, reading } from "../files.js";
import { walk } from "../folders/walk.js";
import { refuseUrl } from "../http.js";
import { parseJson, refuseErrors } from "../json.js";
import { JSON_FILES, manifestText, parseManifests } from "../registry.js";
import { chunksOf, type Expected, inspect, save } from "../store/content.js";
import { type LeftOut, verifyExtent } from "../verify.js";
import { scratchPath, type Write, WriteError, withLock, writeFiles, writing } from "../write/index.js";
import { partsOf } from "./parts.js";

export interface RegistryBuild {
  /** If it is false, nothing was published. */
  ok: boolean;
  published: Versioned[];
  /** Those that were there already, just as they are. */
  unchanged: Versioned[];
  /** Why, for each capability that cannot be published. */
  refusals: string[];
  /** What is in the folders and is no part of a capability. Each path starts as its source does. */
  leftOut: LeftOut[];
}

interface Release {
  folder: string;
  manifest: Versioned & { files: (Expected & { path: string })[] };
}

/** Adds the capabilities in or below each of `sources` to the registry in `out`. It never changes a published version. */
export async function buildRegistry(sources: string[], out: string): Promise<RegistryBuild> {
  if (!Array.isArray(sources)) throw new TypeError("The sources must be an array of folders.");
  refuseUrl(out);
  const [releases, refusals, leftOut]: [Release[], string[], LeftOut[]] = [[], [], []];
  for (const folder of sources.flatMap(capabilitiesIn)) {
    const verified = await verifyExtent(folder, "published", {});
    const [path, source] = [join(folder, MANIFEST), toOwnBytes(verified.source)];
    leftOut.push(...verified.leftOut.map((entry) => ({ ...entry, path: join(folder, entry.path) })));
    const refusal = verified.valid ? whyNotInstallable(source) : drawErrors(verified, source, path);
    const release = refusal ? undefined : { folder, manifest: parseManifests(source, path) };
    refusals.push(...(release ? audit(release) : [refusal ?? ""]));
    if (release) releases.push(release);
  }
  if (refusals.length > 0) return { ok: false, published: [], unchanged: [], refusals, leftOut };
  writing(out, () => mkdirSync(join(out, "files"), { recursive: true }));
  return { ...(await withLock(out, () => publish(releases, out))), leftOut };
}

function drawErrors({ kind, diagnostics }: Report, source: Uint8Array, path: string): string {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return formatReport({ kind, valid: false, diagnostics: errors }, source, { path }).trimEnd();
}

/** Why its files cannot be published. */
function audit({ folder, manifest }: Release): string[] {
  const options = JSON.stringify({ rules: findConfig(resolve(folder))?.rules });
  const refusals: string[] = [];
  for (const name of [MANIFEST, ...manifest.files.map(({ path }) => path)]) {
    const path = join(folder, name);
    const show = (part: Uint8Array, start: number) => {
      const report: Report = JSON.parse(auditForPublishing(name, part, options));
      if (!report.valid) refusals.push(drawErrors(report, part, start === 0 ? path : `${path}, from byte ${start}`));
    };
    reading(path, () => partsOf(path, show));
  }
  return refusals;
}

function capabilitiesIn(source: string): string[] {
  const visits = walk(join(source), JSON_FILES);
  const fault = visits.find((visit) => visit.kind === "unreadable");
  if (fault) throw new Error(`Cannot read ${fault.path}: ${causeOf(fault.error)}`);
  const folders = new Set(visits.flatMap(({ bundle }) => bundle?.path ?? []));
  if (folders.size === 0) throw new Error(`There is no ${MANIFEST} in or below ${source}.`);
  return [...folders];
}

function whyNotInstallable(manifest: Uint8Array): string | undefined {
  const places = { capabilities: "capabilities", skills: ["skills"], allSkills: [] };
  const installation = new Installation(JSON.stringify({ places }), new Uint8Array(), new Uint8Array());
  try {
    return installation.add(manifest, true);
  } finally {
    installation.free();
  }
}

async function publish(releases: Release[], out: string) {
  const result: Omit<RegistryBuild, "leftOut"> = { ok: true, published: [], unchanged: [], refusals: [] };
  const lists = new Map<string, { over: Uint8Array | null; manifests: Versioned[] }>();
  const hashOf = (manifest: object) => manifestHash(Buffer.from(JSON.stringify(manifest)));
  for (const { folder, manifest } of releases) {
    const { id, version } = manifest;
    const list = lists.get(id) ?? readList(join(out, `${id}.json`));
    lists.set(id, list);
    const old = list.manifests.find((other) => other?.version === version);
    if (!old) list.manifests.push(manifest);
    if (!old || hashOf(old) === hashOf(manifest)) result[old ? "unchanged" : "published"].push({ id, version });
    else
      result.refusals.push(
        `${id} ${version} is already published, and ${folder} differs from it. Give it a new version.`,
      );
  }
  if (result.refusals.length > 0) return { ...result, ok: false, published: [], unchanged: [] };

  const indexPath = join(out, "index.json");
  const over = readIfThere(indexPath) ?? null;
  if (over) refuseErrors(indexPath, over, validate(over, { kind: "registry-index" }));
  const index = over ? parseJson(over, indexPath) : { registryVersion: 1, ids: [] };
  // Files first and the index last, so that a reader never finds a name before what it stands for.
  for (const release of releases) await copyFiles(release, join(out, "files"));
  const changed = new Set(result.published.map(({ id }) => id));
  const writes: Write[] = [...lists].flatMap(([id, { over, manifests }]) =>
    changed.has(id) ? { path: join(out, `${id}.json`), content: listOf(manifests), over } : [],
  );
  const ids = [...new Set([...index.ids, ...lists.keys()])].sort();
  await writeFiles([...writes, { path: indexPath, content: asText({ ...index, ids }), over }]);
  return result;
}

function readList(path: string) {
  const over = readIfThere(path) ?? null;
  const manifests = over ? parseManifests(over, path) : [];
  if (!Array.isArray(manifests)) throw new Error(`${path} is not a list of manifests.`);
  return { over, manifests };
}

/** One that is there and damaged is replaced. */
async function copyFiles({ folder, manifest }: Release, to: string): Promise<void> {
  for (const file of manifest.files) {
    const [from, path, scratch] = [
      join(folder, file.path),
      join(to, file.sha256),
      scratchPath(resolve(to, ".."), "tmp"),
    ];
    if (attempt(() => inspect(path).sha256) === file.sha256) continue;
    try {
      await save(chunksOf(from), file, scratch);
      renameSync(scratch, path);
    } catch (error) {
      rmSync(scratch, { force: true });
      throw new Error(`Cannot copy ${from} to ${to}: ${causeOf(error instanceof WriteError ? error.cause : error)}`);
    }
  }
}

const asText = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** Each manifest lies between the commas byte for byte, so that an install can save it as its publisher wrote it. */
const listOf = (manifests: Versioned[]) =>
  `[${manifests.map((manifest) => new TextDecoder().decode(manifestText(manifest)).trimStart()).join(",")}]\n`;
