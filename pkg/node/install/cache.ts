// What has been downloaded, by its hash. Anything may have happened to it since, so each reader checks it again.

import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { maskSecrets } from "#engine";
import { attempt, causeOf, readDocument } from "../files.js";
import { isUrl } from "../http.js";
import { scratchPath, sweep, WriteError } from "../write/index.js";
import { type Chunks, chunksOf, type Expected, gather, inspect, save } from "./content.js";
import { type StreamOptions, stream } from "./stream.js";

const SMALL_BYTES = 256 * 1024;

export interface FetchOptions extends StreamOptions {
  /** Uses no network. */
  offline?: boolean;
  /** Is told of the bytes of one download as they arrive. It starts from 0 for each mirror. */
  onBytes?: (received: number) => void;
}

/** No source had the right bytes. The message says what was wrong with each. */
export class DownloadError extends Error {
  override name = "DownloadError";
}

export class Cache {
  private readonly folder = cacheFolder();
  private isMade = false;

  pathOf(sha256: string): string {
    if (!/^[0-9a-f]{64}$/.test(sha256)) throw new TypeError("A sha256 must be 64 digits of lower-case hex.");
    return `${this.folder}${sep}files${sep}${sha256}`;
  }

  mayHave({ sha256 }: Expected): boolean {
    return existsSync(this.pathOf(sha256));
  }

  has({ sha256 }: Expected): boolean {
    const path = this.pathOf(sha256);
    return attempt(() => inspect(path).sha256) === sha256;
  }

  /** Tries each path or URL in turn. Of a small file it also gives the bytes. */
  async fetch(
    name: string,
    expected: Expected,
    sources: string[],
    options: FetchOptions,
  ): Promise<Uint8Array | undefined> {
    const faults = [];
    for (const source of sources.filter((source) => !(options.offline && isUrl(source)))) {
      try {
        return await this.take(isUrl(source) ? counted(stream(source, options), options) : chunksOf(source), expected);
      } catch (error) {
        options.signal?.throwIfAborted();
        if (error instanceof WriteError) throw new WriteError(this.folder, error.cause);
        faults.push(`\n  ${maskSecrets(source)}: ${causeOf(error)}`);
      }
    }
    const cause =
      faults.join("") ||
      (options.offline
        ? " It is not in the cache. Install once without --offline."
        : " The registry does not have it.");
    throw new DownloadError(`Cannot get ${name}.${cause}`);
  }

  /** Under the hash that a lock has of it, which is not that of its bytes. */
  readManifest(sha256: string): Uint8Array | undefined {
    return attempt(() => readDocument(`${this.pathOf(sha256)}.json`));
  }

  keepManifest(sha256: string, text: Uint8Array): void {
    const path = `${this.pathOf(sha256)}.json`;
    this.writing(path, () => writeFileSync(path, text));
  }

  private async take(chunks: Chunks, expected: Expected): Promise<Uint8Array | undefined> {
    const path = this.pathOf(expected.sha256);
    if (expected.size <= SMALL_BYTES) {
      // A reader who meets half of it takes it for damaged.
      const bytes = await gather(chunks, expected);
      this.writing(path, () => writeFileSync(path, bytes));
      return bytes;
    }
    const scratch = scratchPath(this.folder, "tmp");
    this.writing(scratch, () => sweep(this.folder));
    await save(chunks, expected, scratch);
    this.writing(scratch, () => renameSync(scratch, path));
    return undefined;
  }

  private writing(path: string, write: () => void): void {
    try {
      if (!this.isMade) mkdirSync(join(this.folder, "files"), { recursive: true });
      this.isMade = true;
      write();
    } catch (error) {
      attempt(() => rmSync(path, { force: true }));
      throw new WriteError(this.folder, error);
    }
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
  const cache = new Cache();
  if (!cache.has(resource))
    await cache.fetch(
      `the resource ${resource.id ?? resource.sha256}`,
      resource,
      resource.sources.filter(isUrl),
      options,
    );
  return cache.pathOf(resource.sha256);
}

function counted(chunks: AsyncIterable<Uint8Array>, { onBytes }: FetchOptions): Chunks {
  async function* counting() {
    let received = 0;
    for await (const chunk of chunks) {
      received += chunk.length;
      onBytes?.(received);
      yield chunk;
    }
  }
  return onBytes ? counting() : chunks;
}

export function cacheFolder(): string {
  return resolve(process.env.CAPSIFT_CACHE || usualFolder());
}

function usualFolder(): string {
  const { LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData/Local"), "capsift/Cache");
  return join(
    process.platform === "darwin" ? join(homedir(), "Library/Caches") : XDG_CACHE_HOME || join(homedir(), ".cache"),
    "capsift",
  );
}
