// The part of the cache that holds what can be worked out again. Losing it costs only time, so no fault here is fatal.

import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { newDigest } from "../digest.js";
import { attempt, causeOf } from "../files.js";
import { cacheFolder } from "../install/cache.js";
import { scratchPath, sweep } from "../write/index.js";

const SEAL_BYTES = 64;

export const sha256 = (content: string | Uint8Array) => newDigest().update(content).digest("hex");

/** Each file starts with a hash of its name and its content, so one that is damaged reads as absent. */
export class Shelf {
  private readonly folder = join(cacheFolder(), "sift");
  private readonly prepared = new Set<string>();
  private hasFailed = false;

  constructor(private readonly onNote?: (note: string) => void) {}

  namesIn(folder: string): string[] {
    return attempt(() => readdirSync(join(this.folder, folder)).sort()) ?? [];
  }

  read(name: string): Buffer | undefined {
    const bytes = attempt(() => readFileSync(join(this.folder, name)));
    const content = bytes?.subarray(SEAL_BYTES);
    return content && bytes?.toString("latin1", 0, SEAL_BYTES) === seal(name, content) ? content : undefined;
  }

  /** Whole or not at all, whoever else is writing it. */
  keep(name: string, content: Uint8Array): void {
    if (this.hasFailed) return;
    const path = join(this.folder, name);
    const scratch = scratchPath(dirname(path), "tmp");
    try {
      this.prepare(dirname(path));
      writeFileSync(scratch, Buffer.concat([Buffer.from(seal(name, content)), content]));
      if (attempt(() => lstatSync(path).isDirectory())) rmSync(path, { recursive: true, force: true });
      renameSync(scratch, path);
    } catch (error) {
      attempt(() => rmSync(scratch, { force: true }));
      this.hasFailed = true;
      this.onNote?.(
        `Cannot write to ${this.folder}: ${causeOf(error)}. The next query will be as slow. CAPSIFT_CACHE names another folder.`,
      );
    }
  }

  forgetOlder(folder: string, ageMs: number): void {
    for (const path of this.namesIn(folder).map((name) => join(this.folder, folder, name))) {
      attempt(() => Date.now() - statSync(path).mtimeMs > ageMs && rmSync(path));
    }
  }

  private prepare(folder: string): void {
    if (this.prepared.has(folder)) return;
    mkdirSync(folder, { recursive: true });
    sweep(folder);
    this.prepared.add(folder);
  }
}

function seal(name: string, content: Uint8Array): string {
  return newDigest().update(name).update(content).digest("hex");
}
