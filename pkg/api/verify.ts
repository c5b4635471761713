import * as engine from "#engine";
import type { DownloadVerdict, FolderEntry, Options, Report } from "../engine/generated/types.js";
import { type Source, toAllBytes, toBytes, toJson, toOwnBytes } from "./boundary.js";

export const MANIFEST = "capability.json";

/** The engine's memory never shrinks, so large contents go in by pieces. */
const CHUNK_BYTES = 1024 * 1024;

export interface VerifyOptions extends Pick<Options, "strict" | "rules"> {
  /** The paths of the files that are executable. Without this, that bit is not checked. */
  executable?: string[];
  /** A capabilities.lock.json, which the manifest must be in. That is checked first. */
  lock?: Source;
}

/** Checks the `files` of a capability against its contents, given by their paths from its root. */
export function verifyFiles(
  files: Record<string, Source>,
  { executable, lock, ...options }: VerifyOptions = {},
): Report {
  if (executable !== undefined && !Array.isArray(executable))
    throw new TypeError("executable must be an array of paths.");
  const manifest = files[MANIFEST];
  if (manifest === undefined) throw new TypeError(`The files must include ${MANIFEST}.`);
  const swapped = checkAgainstLock(manifest, lock);
  if (swapped) return swapped;

  const marked = executable && new Set(executable);
  const entries = Object.entries(files).map(
    ([path, source]): FolderEntry => ({ file: { path, ...hash(source), executable: marked?.has(path) ?? null } }),
  );
  return JSON.parse(engine.verify(toBytes(manifest), JSON.stringify(entries), toJson(options)));
}

/** The report on a manifest that is not the locked one. */
export function checkAgainstLock(manifest: Source, lock: Source | undefined): Report | undefined {
  const report = lock === undefined ? undefined : engine.verifyLocked(toOwnBytes(manifest), toBytes(lock));
  return report === undefined ? undefined : JSON.parse(report);
}

export interface ResourceVerifier {
  /** Takes the next bytes. False once there are more than `size`, when the download should stop. */
  update(chunk: Uint8Array): boolean;
  /** Whether the bytes so far are the whole resource. */
  finish(): DownloadVerdict;
}

/** Checks a download against the `sha256` and `size` of an entry of `resources`, as it arrives. */
export function createResourceVerifier({ sha256, size }: { sha256: string; size: number }): ResourceVerifier {
  // It is small, and is freed when it is collected.
  const download = new engine.Download(String(sha256), size);
  let fits = true;
  return {
    update(chunk) {
      feed(chunk, (piece) => {
        fits = download.update(piece);
      });
      return fits;
    },
    finish: () => JSON.parse(download.verdict()),
  };
}

/** Whether the bytes have this SHA-256, given in hexadecimal. */
export function verifySha256(bytes: Source, sha256: string): boolean {
  return hash(bytes).sha256 === String(sha256).toLowerCase();
}

export function hash(source: Source): { size: number; sha256: string } {
  const digest = new engine.Digest();
  try {
    return { size: feed(source, (chunk) => digest.update(chunk)), sha256: digest.hex() };
  } finally {
    digest.free();
  }
}

/** Hands over all of `source`, and returns its length in bytes. */
function feed(source: Source, take: (chunk: Uint8Array) => void): number {
  const bytes = toAllBytes(source);
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) take(bytes.subarray(start, start + CHUNK_BYTES));
  return bytes.length;
}
