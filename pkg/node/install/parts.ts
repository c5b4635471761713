import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { mostBytes } from "../../api/boundary.js";

/** So that no finding is lost at a seam. */
const OVERLAP = 4096;

type Show = (part: Uint8Array, start: number) => void;

/** Shows bytes, or the file at a path, in parts that the engine can take. Nearly every file is one part. */
export function partsOf(content: Uint8Array | string, show: Show): void {
  if (typeof content !== "string") {
    split(content.length, (start, end) => content.subarray(start, end), show);
    return;
  }
  const file = openSync(content, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(file);
    const buffer = Buffer.allocUnsafe(Math.min(size, mostBytes()));
    split(size, (start, end) => buffer.subarray(0, readSync(file, buffer, 0, end - start, start)), show);
  } finally {
    closeSync(file);
  }
}

function split(size: number, read: (start: number, end: number) => Uint8Array, show: Show) {
  for (let start = 0, end = -1; end < size; start = end - OVERLAP) {
    end = Math.min(size, start + mostBytes() - 1);
    const part = read(start, end);
    // A character that is cut would make the part count as no text.
    const first = start === 0 ? 0 : Math.max(part.findIndex(startsCharacter), 0);
    show(part.subarray(first, end === size ? undefined : part.findLastIndex(startsCharacter)), start + first);
  }
}

const startsCharacter = (byte: number) => (byte & 0xc0) !== 0x80;
