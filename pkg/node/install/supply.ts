// A registry as a source. Manifests and files come from the project itself, the cache, and only then the registry.

import { join } from "node:path";
import { manifestHash } from "#engine";
import type { Package, Versioned } from "../../api/resolve.js";
import { MANIFEST } from "../../api/verify.js";
import type { WantedFile } from "../../engine/generated/types.js";
import { attempt, readDocument } from "../files.js";
import { download, isUrl } from "../http.js";
import { manifestText, type OpenRegistry, openRegistry } from "../registry.js";
import type { Content } from "../store/content.js";
import { type FetchOptions, Store } from "../store/index.js";
import { type ProjectFiles, REQUIREMENTS } from "./project.js";

export class Supply {
  /** The manifests that were at hand, under the hashes that the lock has of them. */
  private readonly local = new Map<string, Uint8Array>();
  private readonly fetched = new Map<string, Promise<Versioned[]>>();
  private readonly contents = new Map<string, Promise<Content>>();
  private opened: Promise<OpenRegistry> | undefined;

  constructor(
    private readonly project: ProjectFiles,
    private readonly location: string | undefined,
    readonly options: FetchOptions,
    private readonly store = new Store(),
  ) {}

  /** Whether it can be used at all. */
  get hasRegistry(): boolean {
    return this.location !== undefined && !(this.options.offline && isUrl(this.location));
  }

  async registry(): Promise<OpenRegistry> {
    if (this.location === undefined)
      throw new Error(
        `Say where the capabilities are, with --registry or as "registry" in ${REQUIREMENTS}.\nhint: For skills on GitHub, add --skill NAME, or list them with "capsift add github:OWNER/REPO".`,
      );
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
    const bytes = ifLocked(installed) ?? ifLocked(this.store.readManifest(sha256));
    if (bytes) this.local.set(sha256, bytes);
    return bytes;
  }

  /** Those of all that the lock has. */
  localManifests(): Uint8Array[] {
    return [...this.project.pins.keys()].flatMap((id) => this.localManifest(id) ?? []);
  }

  /** As `localManifest`, or else from the registry. To lack it must not keep a capability from being removed. */
  async findLockedManifest(id: string): Promise<Uint8Array | undefined> {
    const local = this.localManifest(id);
    if (local) return local;
    const manifests = await this.lockedManifestsOf(id).catch(() => []);
    return manifests.map(manifestText).find((text) => manifestHash(text) === this.project.pins.get(id)?.sha256);
  }

  /** What to save as its capability.json: the publisher's own bytes. One that is there already keeps its layout. */
  textOf({ sha256, manifest }: Package): Uint8Array {
    return this.local.get(sha256) ?? manifestText(manifest);
  }

  /** A file of `owner`, from the cache or else through it. */
  async fetch(file: WantedFile, owner: Package): Promise<Content> {
    if (file.source === MANIFEST) {
      // The cache only saves asking the registry again, so resolving works without one.
      attempt(() => this.store.keepManifest(owner.sha256, this.textOf(owner)));
      return this.textOf(owner);
    }
    const content = this.contents.get(file.sha256) ?? this.load(file, owner);
    this.contents.set(file.sha256, content);
    return content;
  }

  private async load(file: WantedFile, { id, version }: Package): Promise<Content> {
    const { store, options } = this;
    // Whatever is wrong with a cached file, it is replaced.
    const cached = store.content(file.sha256);
    if (cached) return cached;
    const sources = this.hasRegistry || !options.offline ? (await this.registry()).sourcesOf(file, version) : [];
    return store.hold(file.sha256, await store.fetch(`${file.source} of ${id} ${version}`, file, sources, options));
  }
}
