import { realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { rewriteFiles, verify, verifyOptions } from "#engine";
import { type Source, toBytes } from "../api/boundary.js";
import { checkAgainstLock, MANIFEST } from "../api/verify.js";
import type { FolderEntry, Options, Report } from "../engine/generated/types.js";
import { newDigest } from "./digest.js";
import { causeOf, readDocument, reading } from "./files.js";
import { type Member, memberOf } from "./folders/bundles.js";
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
}

interface FoundFile {
  path: string;
  real: string;
  stats: Stats;
}

/** Checks the `files` of the capability in `folder` against what is there. Rejects if it has no manifest to read. */
export async function verifyDir(folder: string, options: VerifyDirOptions = {}): Promise<VerifyDirResult> {
  const { write, lock, onProgress, signal, ...engineOptions } = options;
  const json = JSON.stringify(engineOptions);
  verifyOptions(json);
  if (write && lock !== undefined) throw new TypeError("A manifest that is held to a lock cannot be rewritten.");

  const { source: original, members } = reading(join(folder, MANIFEST), () => {
    const root = realpathSync.native(folder);
    // The walk would otherwise go through a folder that is no capability.
    statSync(join(root, MANIFEST));
    const members = membersOf(root, write === true);
    const manifest = members.find(({ path }) => path === MANIFEST) ?? { cause: "it is not a regular file" };
    if ("cause" in manifest) throw new Error(manifest.cause);
    return { source: readDocument(manifest.real), members };
  });
  let source: Source = original;

  const swapped = checkAgainstLock(source, lock);
  if (swapped) return { ...swapped, written: false, source };

  const entries: FolderEntry[] = members.flatMap((member) => ("cause" in member ? { refused: member } : []));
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
  return { ...JSON.parse(verify(toBytes(source), listing, json)), written, source };
}

/** Ignore files do not count, since all that is in the folder ships. */
function membersOf(root: string, isToWrite: boolean): Member[] {
  const scope: Scope = {
    defines: (name) => name === MANIFEST,
    inside({ path, names }) {
      if (isToWrite && [...names].some(isScratch)) sweep(path);
      return scope;
    },
    admits({ name, isFolder }, folder) {
      // A file of ours is never listed. To a mere check it is an extra one, since anyone can use such a name.
      if (isToWrite && !isFolder && isScratch(name)) return false;
      return name !== ".git" || folder.path !== root || "a repository";
    },
  };
  return walk(root, scope).map((visit) => memberOf(visit, root));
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
