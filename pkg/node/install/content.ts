// Files that are known by their hash. Nothing here holds more than a chunk of one in memory.

import { closeSync, constants, fstatSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { WriteError } from "../write/index.js";

export interface Expected {
  sha256: string;
  size: number;
}

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

const buffer = Buffer.allocUnsafe(1024 * 1024);

/** Loaded late, since every other command would wait for it too. */
const newDigest = () => process.getBuiltinModule("node:crypto").createHash("sha256");

/** Each is good until the next is taken, from any file. */
export function* chunksOf(path: string, onOpen?: (mode: number) => void): Generator<Uint8Array> {
  // Without the flag, opening a pipe waits for its other end.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    onOpen?.(stats.mode);
    for (let left = stats.size, count = 1; left > 0 && count > 0; left -= count) {
      count = readSync(file, buffer);
      yield buffer.subarray(0, count);
    }
  } finally {
    closeSync(file);
  }
}

export function inspect(path: string): { sha256: string; executable: boolean | undefined } {
  const digest = newDigest();
  let mode = 0;
  const onOpen = (own: number) => {
    mode = own;
  };
  for (const chunk of chunksOf(path, onOpen)) digest.update(chunk);
  return { sha256: digest.digest("hex"), executable: process.platform === "win32" ? undefined : (mode & 0o100) !== 0 };
}

/** Writes a new file, and leaves it only if it is the one expected. A fault of the disk is a `WriteError`. */
export async function save(chunks: Chunks, { sha256, size }: Expected, path: string, isExecutable = false) {
  const digest = newDigest();
  let [file, received] = [undefined as number | undefined, 0];
  const take = (chunk: Uint8Array) => {
    received += chunk.length;
    if (received > size) throw new Error(`it is longer than its size of ${size} bytes`);
    digest.update(chunk);
    try {
      file ??= openSync(path, "wx", isExecutable ? 0o777 : 0o666);
      writeFileSync(file, chunk);
    } catch (error) {
      throw new WriteError(path, error);
    }
  };
  try {
    // A chunk of a file must be used before anything else runs.
    if (Symbol.iterator in chunks) for (const chunk of chunks) take(chunk);
    else for await (const chunk of chunks) take(chunk);
    if (file === undefined) take(new Uint8Array());
    if (received < size) throw new Error(`it ends after ${received} of ${size} bytes`);
    const found = digest.digest("hex");
    if (found !== sha256) throw new Error(`its SHA-256 is ${found}, and not ${sha256}`);
  } catch (error) {
    if (file !== undefined) rmSync(path, { force: true });
    throw error;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
