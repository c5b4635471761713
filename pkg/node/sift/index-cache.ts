// What the engine made of each file of a catalog, kept by content so that the next load reads only what has changed.

import { type Stats, statSync } from "node:fs";
import { CatalogBuilder } from "#engine";
import { mostBytes } from "../../api/boundary.js";
import type { IndexedFile } from "../../api/sift/indexed.js";
import { sha256 } from "../digest.js";
import { readDocument, reading } from "../files.js";
import type { Store } from "../store/index.js";

/** The index of a catalog that has not been written for this long is taken for that of a folder that is gone. */
const LONGEST_LIFE_MS = 30 * 24 * 3_600_000;

interface Kept {
  /** For each path, what its stamp was when it had this hash. */
  hashes: Map<string, [stamp: string, sha256: string]>;
  entries: Map<string, Uint8Array>;
}

export class IndexCache {
  private readonly name: string;
  private readonly before: Kept = { hashes: new Map(), entries: new Map() };
  private readonly now: Kept = { hashes: new Map(), entries: new Map() };
  private hasChanged = false;

  /** Without a store, every file is read and then held in memory. */
  constructor(
    root: string,
    private readonly store?: Store,
  ) {
    this.name = `catalogs/${sha256(`${CatalogBuilder.edition()} ${root}`)}`;
    const bytes = store?.read(this.name);
    if (bytes) this.before = decode(bytes);
  }

  of(path: string, real: string, neighbours: string): IndexedFile & { isExecutable: boolean } {
    const stats = statSync(real);
    const stamp = stampOf(stats);
    const place = `${path.slice(path.lastIndexOf("/", path.lastIndexOf("/") - 1) + 1)}/${neighbours && sha256(neighbours)}`;
    let [earlierStamp, hash = ""] = this.before.hashes.get(path) ?? [];
    let key = hash + place;
    let entry = stamp && stamp === earlierStamp ? this.before.entries.get(key) : undefined;
    let content: Uint8Array | undefined;
    if (!entry) {
      content = readDocument(real);
      if (content.length >= mostBytes()) throw new Error(`${path} is larger than ${(mostBytes() - 1) / 2 ** 20} MiB`);
      hash = sha256(content);
      key = hash + place;
      entry = this.before.entries.get(key) ?? CatalogBuilder.analyze(path, content, neighbours);
      this.hasChanged = true;
    }
    this.now.hashes.set(path, [stamp, hash]);
    this.now.entries.set(key, entry);
    const read = content && !this.store ? held(content) : readAgain(real, hash);
    const size = content?.length ?? stats.size;
    return { path, sha256: hash, size, entry, read, isExecutable: (stats.mode & 0o100) !== 0 };
  }

  keep(): void {
    if (!this.hasChanged && this.now.hashes.size === this.before.hashes.size) return;
    this.store?.keep(this.name, encode(this.now));
    this.store?.forgetOlder("catalogs", LONGEST_LIFE_MS);
  }
}

const held = (content: Uint8Array) => () => content;

const readAgain = (real: string, hash: string) => () =>
  reading(real, () => {
    const content = readDocument(real);
    if (sha256(content) !== hash) throw new Error("it has changed since the catalog was loaded");
    return content;
  });

/** Empty for a file so fresh that it could change again within the same tick of the disk's clock. */
function stampOf({ size, ino, mtimeMs, ctimeMs }: Stats): string {
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - ctimeMs) < tickMs ? "" : `${size} ${ino} ${mtimeMs} ${ctimeMs}`;
}

/** A line of JSON, and then the entries that it lists. */
function encode({ hashes, entries }: Kept): Uint8Array {
  const lengths = [...entries].map(([key, { length }]) => [key, length]);
  return Buffer.concat([Buffer.from(`${JSON.stringify([[...hashes], lengths])}\n`), ...entries.values()]);
}

function decode(bytes: Uint8Array): Kept {
  let offset = bytes.indexOf(0x0a) + 1;
  const [hashes, lengths] = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset)));
  const entries = new Map<string, Uint8Array>();
  for (const [key, length] of lengths) {
    entries.set(key, bytes.subarray(offset, offset + length));
    offset += length;
  }
  return { hashes: new Map(hashes), entries };
}
