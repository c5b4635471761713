// Puts arguments into the forms that the engine takes.

import { maxDocumentBytes } from "#engine";

/** A document, as text or as UTF-8 bytes. */
export type Source = string | Uint8Array;

/** Enough of any document for the engine to accept it, or to see that it is too large. */
export const mostBytes = () => maxDocumentBytes() + 1;

const MOST_BYTES_PER_UNIT = 3;
const encoder = new TextEncoder();
// Allocating a buffer takes longer than checking a small document.
const scratch = new Uint8Array(4 * 1024 * 1024);

/** The result is good until the next call. */
export function toBytes(source: Source): Uint8Array {
  if (typeof source === "string") {
    if (source.length * MOST_BYTES_PER_UNIT > scratch.length) {
      return toBytes(encoder.encode(source.slice(0, mostBytes())));
    }
    return scratch.subarray(0, encoder.encodeInto(source, scratch).written);
  }
  // `instanceof` fails for an array from another realm, such as a test runner's.
  if (!ArrayBuffer.isView(source) || source.BYTES_PER_ELEMENT !== 1) {
    throw new TypeError(
      source === undefined || source === null
        ? "A document is missing. Give it as a string or a Uint8Array."
        : "The source must be a string or a Uint8Array. For a parsed document, use validateValue.",
    );
  }
  return source.length > scratch.length ? source.subarray(0, mostBytes()) : source;
}

/** As `toBytes`, for a call that takes several documents. */
export function toOwnBytes(source: Source): Uint8Array {
  return toBytes(typeof source === "string" ? encoder.encode(source.slice(0, mostBytes())) : source);
}

export function toJson(options: object | undefined): string | undefined {
  return options === undefined ? undefined : JSON.stringify(options);
}

/** All of a source, however large, for contents that are not read as a document. */
export function toAllBytes(source: Source): Uint8Array {
  if (typeof source === "string") return encoder.encode(source);
  if (!ArrayBuffer.isView(source)) throw new TypeError("Contents must be a string or a Uint8Array.");
  return source;
}
