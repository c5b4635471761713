import { closeSync, constants, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { mostBytes } from "../api/boundary.js";

// Most files of a walk are looked at once, and allocating for each costs more than reading it.
let scratch = Buffer.allocUnsafe(256 * 1024);

/**
 * Reads a file, or as much of it as shows that it is too large. The result is good until the next call.
 * Only a path that the user has named may be a pipe or a device, since reading one can wait for ever.
 */
export function peekDocument(path: string, isNamed = false): Uint8Array {
  // Without the flag, even opening a pipe waits for its other end.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (stats.isDirectory()) throw new Error("it is a folder");
    if (!isNamed && !stats.isFile()) throw new Error("it is not a regular file");
    let length = 0;
    while (length < mostBytes()) {
      if (length === scratch.length) scratch = Buffer.concat([scratch], Math.min(length * 4, mostBytes()));
      const count = readMore(file, length);
      length += count;
      if (count === 0 || (stats.isFile() && length === stats.size)) break;
    }
    if (length === 0 && stats.isFIFO()) throw new Error("it is a pipe that nothing writes to");
    return new Uint8Array(scratch.buffer, scratch.byteOffset, length);
  } finally {
    closeSync(file);
  }
}

function readMore(file: number, offset: number): number {
  const PAUSE_MS = 1;
  for (;;) {
    try {
      return readSync(file, scratch, offset, scratch.length - offset, null);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}

export function readDocument(path: string, isNamed = false): Uint8Array {
  return peekDocument(path, isNamed).slice();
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

/** Reads a path that the user has given, with an error that names it. */
export function readNamed(path: string): Uint8Array {
  return reading(path, () => readDocument(path, true));
}

/** The same for a file that capsift looks for by itself. Null if there is none. */
export function readIfThere(path: string): Uint8Array | null {
  return existsSync(path) ? reading(path, () => readDocument(path)) : null;
}

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
