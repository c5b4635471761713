import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { MOST_BYTES } from "../boundary.js";

const CHUNK_BYTES = 64 * 1024;

/** Reads a file, or as much of it as shows that it is too large. */
export function readDocument(path: string): Uint8Array {
  const file = openSync(path, "r");
  try {
    // A pipe has no size, and a file can grow, so only a read of nothing ends this.
    let buffer = Buffer.allocUnsafe(Math.min((fstatSync(file).size || CHUNK_BYTES) + 1, MOST_BYTES));
    let length = 0;
    while (length < MOST_BYTES) {
      if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(length * 2, MOST_BYTES));
      const count = readSync(file, buffer, length, buffer.length - length, null);
      if (count === 0) break;
      length += count;
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

/** Reads a stream, within the same bound. */
export async function readStream(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= MOST_BYTES) break;
  }
  return Buffer.concat(chunks);
}

/** Leaves either the old file or the new one, and keeps its mode and any link to it. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await writeFileAtomic(path, text);
}

/** "permission denied", without the code and the path that Node puts around it. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
