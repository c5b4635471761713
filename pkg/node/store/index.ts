// The cache on disk. Anything may have happened to an entry since it was written, so each is checked by a hash when read.
//
//   files/SHA256       a download
//   files/SHA256.json  a manifest, under the hash that a lock has of it
//   models/NAME/       downloads under their own names, as the model's runtime needs them
//   computed/KEY       what can be worked out again, after a hash of its key and its content
//   .capsift-*.git/    what git fetches, for as long as one command runs

import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { maskSecrets } from "#engine";
import { request } from "../../api/http.js";
import { sha256 as hashOf, newDigest } from "../digest.js";
import { attempt, causeOf, readDocument } from "../files.js";
import { isUrl } from "../http.js";
import { transport } from "../network/transport.js";
import { scratchPath, sweep, WriteError, writing } from "../write/index.js";
import { type Bounded, type Chunks, type Content, chunksOf, type Expected, gather, inspect, save } from "./content.js";

const SMALL_BYTES = 256 * 1024;
/** A download that brings less than this within its timeout is given up, so that a reply which drips ends. */
const PROGRESS_BYTES = 16 * 1024;
const HASH_LENGTH = 64;

export interface FetchOptions {
  /** Uses no network. */
  offline?: boolean;
  /** Is told of the bytes of one download as they arrive. It starts from 0 for each mirror and each retry. */
  onBytes?: (received: number) => void;
  /** Is told of a repository again and again while git fetches from it. */
  onFetch?: (git: string) => void;
  /** How long a request may go without progress. The default is 30 seconds. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** No source had the right bytes. The message says what was wrong with each. */
export class DownloadError extends Error {
  override name = "DownloadError";
  /** Whether each source said that it has no such file, as opposed to failing or giving other bytes. */
  declare isAbsent: boolean;
}

export class Store {
  readonly folder = resolve(process.env.CAPSIFT_CACHE || usualFolder());
  private readonly madeFolders = new Set<string>();
  private readonly held = new Map<string, Content>();
  /** How many more bytes may stay in memory from the audit to the write, which saves reading them twice. */
  private room = 32 * 2 ** 20;
  private hasNoted = false;

  /** `onNote` is told once if a computed entry cannot be kept. */
  constructor(private readonly onNote?: (note: string) => void) {}

  pathOf(sha256: string): string {
    if (!/^[0-9a-f]{64}$/.test(sha256)) throw new TypeError("A sha256 must be 64 digits of lower-case hex.");
    return `${this.folder}${sep}files${sep}${sha256}`;
  }

  /** A file that is here and whole. */
  content(sha256: string): Content | undefined {
    const [held, path] = [this.held.get(sha256), this.pathOf(sha256)];
    if (held) return held;
    const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
    if (!stats?.isFile()) return undefined;
    if (stats.size > this.room) return this.has({ sha256 }) ? this.hold(sha256) : undefined;
    const bytes = attempt(() => readFileSync(path));
    return bytes && hashOf(bytes) === sha256 ? this.hold(sha256, bytes) : undefined;
  }

  /** With `expected`, only if that is its hash. */
  keepFile(bytes: Uint8Array, expected?: string): void {
    const sha256 = hashOf(bytes);
    if ((expected ?? sha256) !== sha256 || this.held.has(sha256)) return;
    this.write(this.pathOf(sha256), bytes);
    this.hold(sha256, bytes);
  }

  /** Notes a file that is here and has been checked. */
  hold(sha256: string, bytes?: Uint8Array): Content {
    const content = bytes && bytes.length <= this.room ? bytes : this.pathOf(sha256);
    if (content === bytes) this.room -= bytes.length;
    this.held.set(sha256, content);
    return content;
  }

  /** A new path for a folder that its caller removes. That of a run which was killed is removed by a later one. */
  scratchFolder(): string {
    const path = scratchPath(this.folder, "git");
    writing(this.folder, () => this.prepare(path));
    return path;
  }

  has({ sha256 }: Pick<Expected, "sha256">, path = this.pathOf(sha256)): boolean {
    return attempt(() => inspect(path).sha256) === sha256;
  }

  /** Tries each path or URL in turn. Of a small file it also gives the bytes. */
  async fetch(
    name: string,
    expected: Expected | Bounded,
    sources: string[],
    { offline, onBytes, timeoutMs, signal }: FetchOptions,
    path = this.pathOf(expected.sha256 ?? ""),
  ): Promise<Uint8Array | undefined> {
    const faults = [];
    let isAbsent = true;
    for (const url of sources.filter((source) => !(offline && isUrl(source)))) {
      try {
        if (!isUrl(url)) return await this.take(chunksOf(url), expected, path);
        return await request({ url, transport, timeoutMs, signal, progressBytes: PROGRESS_BYTES }, (chunks) =>
          this.take(onBytes ? counted(chunks, onBytes) : chunks, expected, path),
        );
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof WriteError) throw new WriteError(this.folder, error.cause);
        isAbsent &&= Object(error).status === 404 || Object(error).code === "ENOENT";
        faults.push(`\n  ${maskSecrets(url)}: ${causeOf(error)}`);
      }
    }
    const cause =
      faults.join("") ||
      (offline ? " It is not in the cache. Install once without --offline." : " The registry does not have it.");
    throw Object.assign(new DownloadError(`Cannot get ${name}.${cause}`), { isAbsent });
  }

  /** The caller checks it, since a lock's hash of a manifest is not that of its bytes. */
  readManifest(sha256: string): Uint8Array | undefined {
    return attempt(() => readDocument(`${this.pathOf(sha256)}.json`));
  }

  keepManifest(sha256: string, text: Uint8Array): void {
    this.write(`${this.pathOf(sha256)}.json`, text);
  }

  /** A computed entry. One that is damaged reads as absent. */
  read(key: string): Uint8Array | undefined {
    const bytes = attempt(() => readFileSync(this.pathOfKey(key)));
    const content = bytes?.subarray(HASH_LENGTH);
    return content && bytes?.toString("latin1", 0, HASH_LENGTH) === checksum(key, content) ? content : undefined;
  }

  /** To lose a computed entry costs only time, so a fault of the disk is a note. */
  keep(key: string, content: Uint8Array): void {
    if (this.hasNoted) return;
    try {
      this.write(this.pathOfKey(key), Buffer.concat([Buffer.from(checksum(key, content)), content]));
    } catch (error) {
      this.hasNoted = true;
      this.onNote?.(
        `Cannot write to ${this.folder}: ${causeOf((error as WriteError).cause)}. The next query will be as slow. CAPSIFT_CACHE names another folder.`,
      );
    }
  }

  keysIn(group: string): string[] {
    return (attempt(() => readdirSync(this.pathOfKey(group)).sort()) ?? []).map((name) => `${group}/${name}`);
  }

  forgetOlder(group: string, ageMs: number): void {
    for (const path of this.keysIn(group).map((key) => this.pathOfKey(key))) {
      attempt(() => Date.now() - statSync(path).mtimeMs > ageMs && rmSync(path));
    }
  }

  /**
   * A new file is written in place, which saves a rename for each of thousands; a reader who meets half of it takes it
   * for damaged. A file that is there is only ever replaced whole, since another run may have checked it already.
   */
  write(path: string, content: Uint8Array | string): void {
    writing(this.folder, () => {
      this.prepare(path);
      if (create(path, content)) return;
      const scratch = scratchPath(this.folder, "tmp");
      create(scratch, content);
      replace(scratch, path);
    });
  }

  private async take(chunks: Chunks, expected: Expected | Bounded, path: string): Promise<Uint8Array | undefined> {
    if (expected.sha256 !== undefined && expected.size <= SMALL_BYTES) {
      const bytes = await gather(chunks, expected);
      this.write(path, bytes);
      return bytes;
    }
    const scratch = scratchPath(this.folder, "tmp");
    writing(this.folder, () => this.prepare(path));
    await save(chunks, expected, scratch);
    writing(this.folder, () => replace(scratch, path));
    return undefined;
  }

  /** Makes the folder of `path`, and clears what killed runs have left. */
  private prepare(path: string): void {
    const folder = dirname(path);
    if (this.madeFolders.has(folder)) return;
    mkdirSync(folder, { recursive: true });
    sweep(this.folder);
    this.madeFolders.add(folder);
  }

  private pathOfKey(key: string): string {
    return join(this.folder, "computed", key);
  }
}

/**
 * Gives the path of a resource in the cache, and first downloads it unless it is there and whole. It takes an item of
 * the `resources` of a manifest or a resolution.
 */
export async function fetchResource(
  resource: Expected & { id?: string; sources: string[] },
  options: FetchOptions = {},
): Promise<string> {
  const [store, name] = [new Store(), `the resource ${resource.id ?? resource.sha256}`];
  if (!store.has(resource)) await store.fetch(name, resource, resource.sources.filter(isUrl), options);
  return store.pathOf(resource.sha256);
}

/** False if something is there already. */
function create(path: string, content: Uint8Array | string): boolean {
  try {
    writeFileSync(path, content, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    attempt(() => rmSync(path));
    throw error;
  }
}

function replace(scratch: string, path: string): void {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) rmSync(path, { recursive: true, force: true });
    renameSync(scratch, path);
  } catch (error) {
    attempt(() => rmSync(scratch));
    throw error;
  }
}

const checksum = (key: string, content: Uint8Array) => newDigest().update(key).update(content).digest("hex");

async function* counted(chunks: AsyncIterable<Uint8Array>, onBytes: (received: number) => void) {
  let received = 0;
  for await (const chunk of chunks) {
    received += chunk.length;
    onBytes(received);
    yield chunk;
  }
}

function usualFolder(): string {
  const { LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData/Local"), "capsift/Cache");
  return join(
    process.platform === "darwin" ? join(homedir(), "Library/Caches") : XDG_CACHE_HOME || join(homedir(), ".cache"),
    "capsift",
  );
}
