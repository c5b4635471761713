import { closeSync, openSync, readSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { mostBytes, type Source } from "../boundary.js";

// Most files of a walk are looked at once, and allocating for each costs more than reading it.
let scratch = Buffer.allocUnsafe(256 * 1024);

/** Reads a file, or as much of it as shows that it is too large. The result is good until the next call. */
export function peekDocument(path: string): Uint8Array {
  const file = openSync(path, "r");
  try {
    let length = 0;
    while (length < mostBytes()) {
      if (length === scratch.length) scratch = Buffer.concat([scratch], Math.min(length * 4, mostBytes()));
      const count = readSync(file, scratch, length, scratch.length - length, null);
      if (count === 0) break;
      length += count;
    }
    return new Uint8Array(scratch.buffer, scratch.byteOffset, length);
  } finally {
    closeSync(file);
  }
}

export function readDocument(path: string): Uint8Array {
  return peekDocument(path).slice();
}

/** Reads a stream, within the same bound. */
export async function readStream(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= mostBytes()) break;
  }
  return Buffer.concat(chunks);
}

/** Leaves either the old file or the new one, and keeps its mode and any link to it. */
export async function replaceFile(path: string, content: Source): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await writeFileAtomic(path, typeof content === "string" ? content : Buffer.from(content));
}

/** "permission denied", without the code and the path that Node puts around it. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

export function reading<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Error(`Cannot read ${name}: ${causeOf(error)}`, { cause: error });
  }
}

/** As `readDocument`, with an error that names the file. */
export function readNamed(path: string): Uint8Array {
  return reading(path, () => readDocument(path));
}
