import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, sep } from "node:path";
import { rewriteFiles, verify, verifyOptions } from "#engine";
import { type Source, toBytes } from "../boundary.js";
import type { FolderEntry, Options, Report } from "../generated/types.js";
import { checkAgainstLock, MANIFEST } from "../verify.js";
import { causeOf, readDocument } from "./files.js";
import { isScratch, sweep, writeFile } from "./write/index.js";

const CHUNK_BYTES = 1024 * 1024;

export interface Progress {
  /** The file that is being read. */
  path: string;
  bytesDone: number;
  bytesTotal: number;
}

export interface VerifyDirOptions extends Pick<Options, "strict" | "rules"> {
  /** Makes `files` match the folder first, and leaves the rest of the manifest's text alone. */
  write?: boolean;
  /** The text of a capabilities.lock.json, which the manifest must be in. That is checked first. */
  lock?: Source;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

export interface VerifyDirResult extends Report {
  /** Whether the manifest was changed. */
  written: boolean;
  /** The manifest that the diagnostics are about, for `formatReport`. */
  source: Source;
}

interface FoundFile {
  path: string;
  location: string;
  stats: Stats;
}

/** Checks the `files` of the capability in `folder` against what is there. Rejects if it has no manifest to read. */
export async function verifyDir(folder: string, options: VerifyDirOptions = {}): Promise<VerifyDirResult> {
  const { write, lock, onProgress, signal, ...engineOptions } = options;
  const json = JSON.stringify(engineOptions);
  verifyOptions(json);
  if (write && lock !== undefined) throw new TypeError("A manifest that is held to a lock cannot be rewritten.");

  let root: string;
  let manifest: FoundFile;
  let source: Source;
  try {
    root = realpathSync.native(folder);
    manifest = fileAt(root, MANIFEST);
    source = readDocument(manifest.location);
  } catch (error) {
    throw new Error(`Cannot read ${join(folder, MANIFEST)}: ${causeOf(error)}`, { cause: error });
  }

  const swapped = checkAgainstLock(source, lock);
  if (swapped) return { ...swapped, written: false, source };

  const entries: FolderEntry[] = [];
  const files = [...list(root, "", entries, write === true)];
  const progress = { path: "", bytesDone: 0, bytesTotal: files.reduce((sum, file) => sum + file.stats.size, 0) };
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (const file of files) {
    const advance = (bytes: number) => {
      progress.bytesDone += bytes;
      onProgress?.({ ...progress, path: file.path });
      signal?.throwIfAborted();
    };
    entries.push(await hash(file, buffer, advance));
  }

  const listing = JSON.stringify(entries);
  const rewritten = write ? rewriteFiles(toBytes(source), listing) : undefined;
  const written = rewritten !== undefined && !Buffer.from(rewritten).equals(source);
  if (written) {
    await writeFile({ path: join(folder, MANIFEST), content: rewritten, over: source });
    source = rewritten;
  }
  return { ...JSON.parse(verify(toBytes(source), listing, json)), written, source };
}

/** The files under `folder`. All else there goes to `others`. */
function* list(root: string, folder: string, others: FolderEntry[], isToWrite: boolean): Generator<FoundFile> {
  const entries = readdirSync(join(root, folder), { withFileTypes: true });
  // A file of ours is never listed. To a mere check it is an extra one, since anyone can use such a name.
  const isOurs = (entry: Dirent) => isToWrite && entry.isFile() && isScratch(entry.name);
  if (entries.some(isOurs)) sweep(join(root, folder));
  for (const entry of entries.filter((entry) => !isOurs(entry))) {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    try {
      if (path === ".git") others.push({ refused: { path, cause: "it is a repository" } });
      else if (entry.isDirectory()) yield* list(root, path, others, isToWrite);
      else yield fileAt(root, path);
    } catch (error) {
      others.push({ refused: { path, cause: causeOf(error) } });
    }
  }
}

/** Throws unless `path` leads to a regular file inside `root`. */
function fileAt(root: string, path: string): FoundFile {
  const location = realpathSync.native(join(root, path));
  if (!location.startsWith(join(root, sep))) throw new Error("it is a link that leads out of the folder");
  const stats = statSync(location);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  return { path, location, stats };
}

/** Node's own SHA-256 is several times as fast as the engine's. */
async function hash(file: FoundFile, buffer: Buffer, advance: (bytes: number) => void): Promise<FolderEntry> {
  const { path, location, stats } = file;
  // Loaded late, as the hash is, since every other command would wait for them too.
  const { open } = await import("node:fs/promises");
  const handle = await open(location).catch((error: Error) => error);
  if (!("read" in handle)) return { refused: { path, cause: causeOf(handle) } };
  try {
    const digest = (await import("node:crypto")).createHash("sha256");
    let size = 0;
    for (let read = await handle.read(buffer); read.bytesRead > 0; read = await handle.read(buffer)) {
      digest.update(buffer.subarray(0, read.bytesRead));
      size += read.bytesRead;
      advance(read.bytesRead);
    }
    const executable = process.platform === "win32" ? null : (stats.mode & 0o100) !== 0;
    return { file: { path, size, sha256: digest.digest("hex"), executable } };
  } finally {
    await handle.close();
  }
}
