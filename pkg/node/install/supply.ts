// Where manifests and files come from: the project itself, the cache, and only then the registry.

import { join } from "node:path";
import { manifestHash } from "#engine";
import type { Versioned } from "../../api/resolve.js";
import { MANIFEST } from "../../api/verify.js";
import { attempt, readDocument } from "../files.js";
import { download, isUrl } from "../http.js";
import { type OpenRegistry, openRegistry } from "../registry.js";
import { type FetchOptions, Store } from "../store/index.js";
import { type ProjectFiles, REQUIREMENTS } from "./project.js";

export class Supply {
  readonly cache = new Store();
  /** The manifests that were at hand, under the hashes that the lock has of them. */
  private readonly local = new Map<string, Uint8Array>();
  private readonly fetched = new Map<string, Promise<Versioned[]>>();
  private opened: Promise<OpenRegistry> | undefined;

  constructor(
    private readonly project: ProjectFiles,
    private readonly location: string | undefined,
    readonly options: FetchOptions,
  ) {}

  /** Whether it can be used at all. */
  get hasRegistry(): boolean {
    return this.location !== undefined && !(this.options.offline && isUrl(this.location));
  }

  async registry(): Promise<OpenRegistry> {
    if (this.location === undefined)
      throw new Error(`Say where the capabilities are, with --registry or as "registry" in ${REQUIREMENTS}.`);
    if (!this.hasRegistry) throw new Error("It is not in the cache. Install once without --offline.");
    this.opened ??= openRegistry(this.location, (url) => download(url, this.options));
    return this.opened;
  }

  manifestsOf(id: string): Promise<Versioned[]> {
    const manifests = this.fetched.get(id) ?? this.registry().then(({ registry }) => registry(id));
    this.fetched.set(id, manifests);
    return manifests;
  }

  /** The manifests of the locked version, which the resolver holds to the lock. */
  async lockedManifestsOf(id: string): Promise<Versioned[]> {
    const [pin, local] = [this.project.pins.get(id), this.localManifest(id)];
    if (local) return [JSON.parse(new TextDecoder().decode(local))];
    return pin ? (await this.manifestsOf(id)).filter((manifest) => manifest?.version === pin.version) : [];
  }

  /** The locked manifest, if it is installed or in the cache. */
  localManifest(id: string): Uint8Array | undefined {
    const { root, places, pins } = this.project;
    const sha256 = pins.get(id)?.sha256;
    if (sha256 === undefined || this.local.has(sha256)) return this.local.get(sha256 ?? "");
    const ifLocked = (bytes?: Uint8Array) => (bytes && manifestHash(bytes) === sha256 ? bytes : undefined);
    const installed = attempt(() => readDocument(join(root, places.capabilities, id, MANIFEST)));
    const bytes = ifLocked(installed) ?? ifLocked(this.cache.readManifest(sha256));
    if (bytes) this.local.set(sha256, bytes);
    return bytes;
  }

  /** The same, or else from the registry. To lack it must not keep a capability from being removed. */
  async findLockedManifest(id: string): Promise<Uint8Array | undefined> {
    const local = this.localManifest(id);
    if (local) return local;
    const manifests = await this.lockedManifestsOf(id).catch(() => []);
    return manifests.map(layOut).find((text) => manifestHash(text) === this.project.pins.get(id)?.sha256);
  }

  /** What to save as its capability.json. One that is there already keeps its layout. */
  textOf({ sha256, manifest }: { sha256: string; manifest: Versioned }): Uint8Array {
    return this.local.get(sha256) ?? layOut(manifest);
  }
}

const layOut = (manifest: Versioned) => Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
