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
import { type Source, toAllBytes } from "../boundary.js";
import { hash } from "../verify.js";
import type { Broker, CallOptions } from "./broker.js";
import type { FilterResult, FilterSiftOptions } from "./filter.js";
import { catalogOf, indexOf, neighboursOfSkills } from "./indexed.js";

/** Your own skills and capabilities, indexed. It is a broker that needs no network. */
export interface Catalog extends Broker {
  /** All that it offers, sorted by id. */
  readonly artifacts: Artifact[];
  /** What it does not offer, and why. */
  readonly skipped: Skipped[];
  /** It throws if the catalog has a model, whose vectors cannot be had at once. */
  sift(request: SiftRequest): SiftManifest;
  /** The same reply, with or without a model. */
  siftAsync(request: SiftRequest, options?: CallOptions): Promise<SiftManifest>;
  /** What `queryBroker` calls. */
  query(request: SiftRequest, options?: FilterSiftOptions & CallOptions): Promise<FilterResult>;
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
  const neighbours = neighboursOfSkills(Object.keys(files));
  const indexed = Object.entries(files).map(([path, source]) => {
    const content = toAllBytes(source);
    const entry = engine.CatalogBuilder.analyze(path, content, neighbours(path));
    return { path, ...hash(content), entry, read: () => toAllBytes(source) };
  });
  return catalogOf(indexOf(indexed, options), indexed);
}

/** The local broker: ranks a catalog against a plan, and answers as a remote broker would. */
export function sift(request: SiftRequest, catalog: Catalog): SiftManifest {
  return catalog.sift(request);
}
