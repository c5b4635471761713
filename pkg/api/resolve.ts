import * as engine from "#engine";
import type { AgentSpec, CapabilityManifest } from "../engine/generated/documents.js";
import type {
  Chosen,
  Failure,
  Request,
  Solution,
  SourcedDiagnostic,
  SpecGraphResult,
} from "../engine/generated/types.js";
import { type Source, toBytes } from "./boundary.js";

/** How many requests are made at one time. */
const MOST_AT_ONCE = 16;

/** All that is known of a parsed capability.json until the search considers it, and so validates it. */
export interface Versioned {
  id: string;
  version: string;
}

export interface Package<M = Versioned> extends Omit<Chosen, "position"> {
  /** The object that the registry gave. */
  manifest: M & CapabilityManifest;
}

export type Resolution<M = Versioned> = (Omit<Solution, "packages"> & { packages: Package<M>[] }) | Failure;

export interface RemoteRegistry<M = Versioned> {
  /** The manifests of an id, or an empty list if it has none. A rejection fails the resolution. */
  registry: (id: string) => Promise<M[]>;
  /** The ids that the registry has, to suggest one for a misspelling. */
  knownIds?: string[];
  /** A warning for each manifest that is under no id, since it has no valid one. The result has them too. */
  passedOver?: SourcedDiagnostic[];
}

/** Chooses a version of each capability that is needed, or explains why there is no such set. */
export function resolve<M extends Versioned>({ registry, ...request }: Request & { registry: M[] }): Resolution<M> {
  if (!Array.isArray(registry)) throw new TypeError("The registry must be an array. For a function, use resolveAsync.");
  const index = new ManifestIndex<M>();
  for (const [at, manifest] of registry.entries()) index.add(manifest, () => `registry[${at}]`);
  const lookUp = (id: string) => index.byId.get(id) ?? [];
  const result = engine.resolve(JSON.stringify(request), adapt(lookUp, [...index.byId.keys()]));
  return attach(result, lookUp, index.passedOver);
}

/** As `resolve`, and asks for each id that it may need once, several at a time. */
export async function resolveAsync<M extends Versioned>(options: Request & RemoteRegistry<M>): Promise<Resolution<M>> {
  const { registry, knownIds, passedOver = [], ...request } = options;
  if (typeof registry !== "function")
    throw new TypeError("The registry must be a function. For an array, use resolve.");
  const json = JSON.stringify(request);
  const fetched = new Map<string, M[]>();
  const lookUp = (id: string) => fetched.get(id);
  let lacksAnId = false;
  const noteAndLookUp = (id: string) => {
    lacksAnId ||= !fetched.has(id);
    return lookUp(id);
  };
  const adapted = adapt(noteAndLookUp, knownIds);
  const failures: string[] = [];
  const fetchOne = async (id: string) => {
    try {
      if (failures.length > 0) return;
      const manifests = await registry(id);
      if (!Array.isArray(manifests)) throw new Error("the reply is not a list of manifests");
      fetched.set(id, manifests);
    } catch (error) {
      failures.push(`The request for ${id} failed: ${messageOf(error)}`);
    }
  };

  const fetchAll = async (prefetch: engine.Prefetch) => {
    try {
      await inWaves(() => (failures.length > 0 ? [] : JSON.parse(prefetch.wanted(adapted))), fetchOne);
    } finally {
      prefetch.free();
    }
    lacksAnId = false;
  };

  let result: string | undefined;
  for (const isThorough of [false, true]) {
    await fetchAll(new engine.Prefetch(json, isThorough));
    const [explanation] = failures.sort();
    if (explanation) return { ok: false, reason: "registry", explanation, diagnostics: [...passedOver] };
    result = engine.resolve(json, adapted);
    if (result !== undefined) break;
  }
  // The verdict stands, and only its hints came to an id that is not here. A request that fails costs only those.
  if (result !== undefined && lacksAnId) {
    await fetchAll(engine.Prefetch.forHints(json));
    result = engine.resolve(json, adapted);
  }
  return attach(result, lookUp, passedOver);
}

/** Puts manifests under their ids. One with no valid id gets a warning instead. */
export class ManifestIndex<M extends Versioned> {
  readonly byId = new Map<string, M[]>();
  readonly passedOver: SourcedDiagnostic[] = [];

  add(manifest: M, source: () => string): void {
    const id = manifest?.id;
    if (this.byId.get(id)?.push(manifest)) return;
    if (typeof id === "string" && engine.isCapabilityId(id)) this.byId.set(id, [manifest]);
    else this.passedOver.push(JSON.parse(engine.whyWithoutId(source(), toBytes(asJson(() => manifest)))));
  }
}

export interface AgentSpecResolution extends Omit<SpecGraphResult, "specs"> {
  /** In the order in which `drejx add` saves them, each once. Empty unless `ok`. */
  specs: { source: string; name: string; spec: AgentSpec & Record<string, unknown> }[];
}

/** Loads and validates a spec and all that it depends on. `load` is given each path or URL once. */
export async function resolveAgentSpec(
  source: string,
  { load }: { load: (source: string) => Promise<Source> },
): Promise<AgentSpecResolution> {
  if (typeof source !== "string" || typeof load !== "function")
    throw new TypeError("Give a path or URL, and { load }.");
  const graph = new engine.SpecGraph(source);
  await inWaves(
    () => JSON.parse(graph.wanted()),
    async (wanted: string) => {
      try {
        const loaded = await load(wanted);
        graph.supply(wanted, toBytes(loaded));
      } catch (error) {
        graph.fail(wanted, `This spec cannot be loaded: ${messageOf(error)}`);
      }
    },
  );
  const result: SpecGraphResult = JSON.parse(graph.finish());
  return { ...result, specs: result.specs.map(({ text, ...rest }) => ({ ...rest, spec: JSON.parse(text) })) };
}

/** Works through what `next` returns, several at a time, until it returns nothing. */
export async function inWaves<T>(next: () => T[], work: (item: T) => Promise<void>): Promise<void> {
  for (let wave = next(); wave.length > 0; wave = next()) {
    const items = wave.values();
    const worker = async () => {
      for (const item of items) await work(item);
    };
    await Promise.all(Array.from({ length: Math.min(MOST_AT_ONCE, wave.length) }, worker));
  }
}

/** The engine calls these, so none of them may throw. */
function adapt<M extends Versioned>(lookUp: (id: string) => M[] | undefined, ids: string[] | undefined) {
  const readable = (text: unknown) => (typeof text === "string" ? text.replace(/\p{Surrogate}/gu, "\ufffd") : "");
  return {
    versions(id: string) {
      const manifests = lookUp(id);
      return manifests && JSON.stringify(manifests.map((manifest) => readable(manifest?.version)));
    },
    manifest: (id: string, position: number) => toBytes(asJson(() => lookUp(id)?.[position])),
    dependencies: (id: string, position: number) =>
      asJson(() => (lookUp(id)?.[position] as Partial<CapabilityManifest> | undefined)?.dependencies),
    ids: () => JSON.stringify((ids ?? []).map(readable).sort()),
    isEmpty: () => ids?.length === 0,
  };
}

function asJson(value: () => unknown): string {
  try {
    return JSON.stringify(value()) ?? "null";
  } catch {
    return "null";
  }
}

function attach<M>(
  json: string | undefined,
  lookUp: (id: string) => M[] | undefined,
  passedOver: SourcedDiagnostic[],
): Resolution<M> {
  if (json === undefined) throw new Error("The registry changed during the search.");
  const result: Solution | Failure = JSON.parse(json);
  result.diagnostics = [...passedOver, ...result.diagnostics];
  if (!result.ok) return result;
  const withManifest = ({ position, ...chosen }: Chosen) => ({
    ...chosen,
    manifest: lookUp(chosen.id)?.[position] as M & CapabilityManifest,
  });
  return { ...result, packages: result.packages.map(withManifest) };
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
