// Files that are known by their hash. Only a small one is ever held in memory.

import { closeSync, constants, fstatSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { newDigest } from "../digest.js";
import { writing } from "../write/index.js";

export interface Expected {
  sha256: string;
  size: number;
}

/** For a file whose hash nobody has published. */
export interface Bounded {
  sha256?: undefined;
  maxSize: number;
}

/** Verified bytes, or the path of a file that should have them. */
export type Content = Uint8Array | string;

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

const buffer = Buffer.allocUnsafe(1024 * 1024);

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

/** Takes the chunks of a file, and throws as soon as they cannot be the one expected. */
function verifier(expected: Expected | Bounded) {
  const digest = newDigest();
  let received = 0;
  return {
    take(chunk: Uint8Array) {
      received += chunk.length;
      if (expected.sha256 === undefined) {
        if (received > expected.maxSize) throw new Error(`it is longer than the limit of ${expected.maxSize} bytes`);
      } else if (received > expected.size) throw new Error(`it is longer than its size of ${expected.size} bytes`);
      digest.update(chunk);
    },
    finish() {
      if (expected.sha256 === undefined) return;
      const { sha256, size } = expected;
      if (received < size) throw new Error(`it ends after ${received} of ${size} bytes`);
      const found = digest.digest("hex");
      if (found !== sha256) throw new Error(`its SHA-256 is ${found}, and not ${sha256}`);
    },
  };
}

async function each(chunks: Chunks, take: (chunk: Uint8Array) => void): Promise<void> {
  // A chunk of a file must be used before anything else runs.
  if (Symbol.iterator in chunks) for (const chunk of chunks) take(chunk);
  else for await (const chunk of chunks) take(chunk);
}

/** All of a small file, verified. */
export async function gather(chunks: Chunks, expected: Expected): Promise<Uint8Array> {
  const [check, parts] = [verifier(expected), [] as Uint8Array[]];
  await each(chunks, (chunk) => {
    check.take(chunk);
    parts.push(Buffer.from(chunk));
  });
  check.finish();
  return Buffer.concat(parts);
}

/** Writes a new file, and leaves it only if it is the one expected. A fault of the disk is a `WriteError`. */
export async function save(
  chunks: Chunks,
  expected: Expected | Bounded,
  path: string,
  isExecutable = false,
): Promise<void> {
  const check = verifier(expected);
  let file: number | undefined;
  const take = (chunk: Uint8Array) => {
    check.take(chunk);
    writing(path, () => {
      file ??= openSync(path, "wx", isExecutable ? 0o777 : 0o666);
      writeFileSync(file, chunk);
    });
  };
  try {
    await each(chunks, take);
    if (file === undefined) take(new Uint8Array());
    check.finish();
  } catch (error) {
    if (file !== undefined) rmSync(path, { force: true });
    throw error;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
