import * as engine from "#engine";
import type {
  Artifact,
  CatalogOptions,
  InstallRequest,
  InstallStep,
  SiftManifest,
  SiftRequest,
  Skipped,
} from "../../engine/generated/types.js";
import { type Source, toAllBytes, toJson } from "../boundary.js";
import { type Broker, SiftError } from "./broker.js";

/** Your own skills and capabilities, indexed. It is a broker that needs no network. */
export interface Catalog extends Broker {
  /** All that it offers, sorted by id. */
  readonly artifacts: Artifact[];
  /** What it does not offer, and why. */
  readonly skipped: Skipped[];
  sift(request: SiftRequest): SiftManifest;
  /** With `contentBase`, the `content_url` of each step is that and then its hash. */
  install(request: InstallRequest, options?: { signal?: AbortSignal; contentBase?: string }): { steps: InstallStep[] };
  content(step: InstallStep): Uint8Array;
  /** A file by its SHA-256, or the SKILL.md or capability.json of an artifact by its id. */
  artifact(id: string): Uint8Array | undefined;
  /** Gives the index's memory back now, and not when the catalog is collected. */
  free(): void;
}

/** Indexes the skills and capabilities among the files of a folder, given by their paths. */
export function createCatalog(files: Record<string, Source>, options?: CatalogOptions): Catalog {
  const json = toJson({ scannedAt: new Date().toISOString(), ...options });
  const sources = Object.entries(files);
  const builder = new engine.CatalogBuilder();
  for (const [path, source] of sources) builder.add(path, toAllBytes(source));
  const index = builder.finish(json);
  const artifact = (id: string) => {
    const source = sources[index.fileOf(id) ?? -1]?.[1];
    return source === undefined ? undefined : toAllBytes(source);
  };
  const unknown = (id: string) =>
    new SiftError("not-found", `The catalog offers no ${JSON.stringify(id)} to this host.`);
  let artifacts: Artifact[] | undefined;
  return {
    get artifacts(): Artifact[] {
      artifacts ??= JSON.parse(index.artifacts()) as Artifact[];
      return artifacts;
    },
    skipped: JSON.parse(index.skipped()),
    sift: (request) => JSON.parse(index.sift(JSON.stringify(request ?? null))),
    install(request, { contentBase } = {}) {
      const result = JSON.parse(index.install(JSON.stringify(request ?? null), contentBase));
      if ("Err" in result) throw unknown(result.Err);
      return { steps: result.Ok };
    },
    content({ sha256, artifact_id }) {
      const content = artifact(sha256 ?? artifact_id);
      if (!content) throw unknown(sha256 ?? artifact_id);
      return content;
    },
    artifact,
    free: () => index.free(),
  };
}

/** The local broker: ranks a catalog against a plan, and answers as a remote broker would. */
export function sift(request: SiftRequest, catalog: Catalog): SiftManifest {
  return catalog.sift(request);
}
