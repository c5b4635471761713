// From indexed files to a catalog. This module speaks of the engine's own objects, and so is no part of the public types.

import * as engine from "#engine";
import type {
  Artifact,
  CatalogOptions,
  FilterOutcome,
  InstallStep,
  SiftManifest,
  SiftRequest,
} from "../../engine/generated/types.js";
import { toJson } from "../boundary.js";
import { hash } from "../verify.js";
import { type CallOptions, SiftError } from "./broker.js";
import type { Catalog } from "./catalog.js";
import { type Embed, embedAll } from "./embed.js";
import { type FilterSiftOptions, filterJson } from "./filter.js";

/** A file as the engine needs it. `entry` is what `CatalogBuilder.analyze` made of it. */
export interface IndexedFile {
  path: string;
  sha256: string;
  size: number;
  entry: Uint8Array;
  read(): Uint8Array;
}

/** Gives a function that lists the files of a SKILL.md's folder, as `CatalogBuilder.analyze` takes them. */
export function neighboursOfSkills(paths: string[]): (path: string) => string {
  const folderOf = (path: string) => /^(.*\/|)SKILL\.md$/s.exec(path)?.[1];
  const lists = new Map(paths.map((path) => [folderOf(path), [] as string[]]));
  for (const path of paths) {
    let end = 0;
    do {
      lists.get(path.slice(0, end))?.push(path.slice(end));
      end = path.indexOf("/", end) + 1;
    } while (end > 0);
  }
  return (path) => lists.get(folderOf(path))?.join("\0") ?? "";
}

export function indexOf(files: IndexedFile[], options?: CatalogOptions): engine.CatalogIndex {
  const json = toJson({ scannedAt: new Date().toISOString(), ...options });
  const builder = new engine.CatalogBuilder();
  for (const { path, sha256, size, entry } of files) builder.add(path, sha256, size, entry);
  return builder.finish(json);
}

/** With `embed`, the index must have been given its vectors. */
export function catalogOf(index: engine.CatalogIndex, files: IndexedFile[], embed?: Embed): Catalog {
  const readers = files.map(({ read }) => read);
  /** The skills that were given another name for an install, by their new hashes. */
  const renamed = new Map<string, Uint8Array>();
  /** For each reply of `install`, the hashes of the manifests of the versions that it chose. */
  const manifests = new WeakMap<object, Map<string, string>>();
  const artifact = (id: string) => renamed.get(id) ?? readers[index.fileOf(id) ?? -1]?.();
  const unknown = (id: string) =>
    new SiftError("not-found", `The catalog offers no ${JSON.stringify(id)} to this host.`);

  function content({ sha256, artifact_id }: InstallStep): Uint8Array {
    const bytes = artifact(sha256 ?? artifact_id);
    if (!bytes) throw unknown(sha256 ?? artifact_id);
    return bytes;
  }

  function rename(step: InstallStep, name: string): string {
    const bytes = engine.CatalogIndex.renamed(content(step), name);
    const { sha256 } = hash(bytes);
    renamed.set(sha256, bytes);
    return sha256;
  }

  function answer(request: SiftRequest, filters: FilterSiftOptions, vector: Float32Array = new Float32Array()) {
    const json = index.query(JSON.stringify(request ?? null), filterJson(filters), vector);
    const { manifest, outcome }: { manifest: SiftManifest; outcome: FilterOutcome } = JSON.parse(json);
    const selected = outcome.selected.map((at) => manifest.artifacts[at] as Artifact);
    const reply = { plan_id: manifest.plan_id, artifacts: selected, truncated: outcome.truncated };
    return { reply, result: { ...outcome, selected } };
  }

  async function answerByMeaning(request: SiftRequest, { signal, ...filters }: FilterSiftOptions & CallOptions = {}) {
    const text = engine.CatalogIndex.textOf(JSON.stringify(request ?? null));
    const vector = embed && (await embedAll(embed, [text]));
    signal?.throwIfAborted();
    return answer(request, filters, vector);
  }

  let artifacts: Artifact[] | undefined;
  return {
    get artifacts(): Artifact[] {
      artifacts ??= JSON.parse(index.artifacts()) as Artifact[];
      return artifacts;
    },
    skipped: JSON.parse(index.skipped()),
    sift(request) {
      if (embed) throw new TypeError("This catalog ranks by meaning, which takes time. Use queryBroker or siftAsync.");
      return answer(request, {}).reply;
    },
    siftAsync: async (request, options) => (await answerByMeaning(request, { signal: options?.signal })).reply,
    query: async (request, options) => (await answerByMeaning(request, options)).result,
    install(request, { contentBase } = {}) {
      const result: { Ok: [InstallStep, string, string][] } | { Err: string } = JSON.parse(
        index.install(JSON.stringify(request ?? null)),
      );
      if ("Err" in result) throw unknown(result.Err);
      const steps = result.Ok.map(([step, name]) => {
        const sha256 = name ? rename(step, name) : step.sha256;
        return { ...step, sha256, ...(contentBase !== undefined && { content_url: contentBase + sha256 }) };
      });
      const reply = { steps };
      manifests.set(
        reply,
        new Map(result.Ok.flatMap(([step, , sha256]) => (sha256 ? [[step.artifact_id, sha256]] : []))),
      );
      return reply;
    },
    manifestsOf: (reply) =>
      new Map([...(manifests.get(reply) ?? [])].map(([id, sha256]) => [id, artifact(sha256) ?? new Uint8Array()])),
    content,
    artifact,
    free: () => index.free(),
  };
}
