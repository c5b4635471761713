import { mostBytes } from "../api/boundary.js";
import { maskedError } from "../api/secrets.js";
import { causeOf, exists, peekDocument } from "./disk.js";

export { causeOf, peekDocument };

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

export function reading<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw maskedError(`Cannot read ${name}: ${causeOf(error)}`, { cause: error });
  }
}

/** Reads a path that the user has given, with an error that names it. */
export function readNamed(path: string): Uint8Array {
  return reading(path, () => readDocument(path, true));
}

/** The same for a file that capsift looks for by itself. Null if there is none. */
export function readIfThere(path: string): Uint8Array | null {
  return exists(path) ? reading(path, () => readDocument(path)) : null;
}

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
