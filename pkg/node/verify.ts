import { realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { manifestPaths, rewriteFiles, verify, verifyOptions } from "#engine";
import { type Source, toBytes } from "../api/boundary.js";
import { checkAgainstLock, MANIFEST } from "../api/verify.js";
import type { FolderEntry, ManifestPaths, Options, Report } from "../engine/generated/types.js";
import { newDigest } from "./digest.js";
import { causeOf, readDocument, reading } from "./files.js";
import { memberOf } from "./folders/bundles.js";
import { Sharing } from "./folders/sharing.js";
import { type Scope, walk } from "./folders/walk.js";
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
  /** What is in the folder and is no part of the capability. */
  leftOut: LeftOut[];
}

export interface LeftOut {
  path: string;
  /** Such as "git ignores it". */
  cause: string;
}

/**
 * - `locked`: all that is in the folder counts, since it is a stranger's, and so are its ignore files.
 * - `listed`: what would not be published counts only if the manifest lists it.
 * - `published`: it never counts.
 */
type Extent = "locked" | "listed" | "published";

interface FoundFile {
  path: string;
  real: string;
  stats: Stats;
}

/** Checks the `files` of the capability in `folder` against what is there. Rejects if it has no manifest to read. */
export function verifyDir(folder: string, options: VerifyDirOptions = {}): Promise<VerifyDirResult> {
  return verifyExtent(folder, options.lock !== undefined ? "locked" : options.write ? "published" : "listed", options);
}

export async function verifyExtent(
  folder: string,
  extent: Extent,
  options: VerifyDirOptions,
): Promise<VerifyDirResult> {
  const { write, lock, onProgress, signal, ...engineOptions } = options;
  const json = JSON.stringify(engineOptions);
  verifyOptions(json);
  if (write && lock !== undefined) throw new TypeError("A manifest that is held to a lock cannot be rewritten.");

  const { original, members, leftOut } = reading(join(folder, MANIFEST), () => {
    const root = realpathSync.native(folder);
    const original = readDocument(join(root, MANIFEST));
    const { members, leftOut } = contentsOf(root, original, extent, write === true);
    const manifest = members.find(({ path }) => path === MANIFEST) ?? { cause: "it is not a regular file" };
    if ("cause" in manifest) throw new Error(manifest.cause);
    return { original, members, leftOut };
  });
  let source: Source = original;

  const swapped = checkAgainstLock(source, lock);
  if (swapped) return { ...swapped, written: false, source, leftOut };

  const entries: FolderEntry[] = [
    ...members.flatMap((member) => ("cause" in member ? { refused: member } : [])),
    ...leftOut.map((entry) => ({ "left-out": entry })),
  ];
  const files = members.flatMap((member) => ("real" in member ? { ...member, stats: statSync(member.real) } : []));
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
  return { ...JSON.parse(verify(toBytes(source), listing, json)), written, source, leftOut };
}

function contentsOf(root: string, manifest: Uint8Array, extent: Extent, isToWrite: boolean) {
  const paths: ManifestPaths = JSON.parse(manifestPaths(manifest));
  const [listed, needed] = [new Set(extent === "listed" ? paths.listed : []), new Set(paths.needed)];
  const leftOut: LeftOut[] = [];
  const scopeOf = (sharing: Sharing | undefined): Scope => ({
    defines: (name) => name === MANIFEST,
    inside(folder) {
      if (isToWrite && [...folder.names].some(isScratch)) sweep(folder.path);
      return scopeOf(sharing?.inside(folder));
    },
    admits(entry, folder) {
      // A file of ours is never listed. To a mere check it is an extra one, since anyone can use such a name.
      if (isToWrite && !entry.isFolder && isScratch(entry.name)) return false;
      if (entry.name === ".git" && folder.path === root) return "a repository";
      const path = sharing?.nameOf(entry) ?? "";
      const cause = listed.has(path) ? undefined : sharing?.whyLeftOut(entry, needed.has(path));
      if (cause !== undefined) leftOut.push({ path, cause });
      return cause === undefined;
    },
  });
  const visits = walk(root, scopeOf(extent === "locked" ? undefined : Sharing.of(root)));
  return { members: visits.map((visit) => memberOf(visit, root)), leftOut };
}

/** Node's own SHA-256 is several times as fast as the engine's. */
async function hash(file: FoundFile, buffer: Buffer, advance: (bytes: number) => void): Promise<FolderEntry> {
  const { path, real, stats } = file;
  // Loaded late, as the hash is, since every other command would wait for them too.
  const { open } = await import("node:fs/promises");
  const handle = await open(real).catch((error: Error) => error);
  if (!("read" in handle)) return { refused: { path, cause: causeOf(handle) } };
  try {
    const digest = newDigest();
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
