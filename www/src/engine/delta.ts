// A large folder goes to the worker once. After that a keystroke sends only the file that it changed.

import type { Files, InputFile } from "../state/inputs.ts";

/** Null for a file that is the same as last time. */
export type Delta = (InputFile | null)[];

/** Each side has its own copy of this module, and messages keep their order. */
let last: InputFile[] = [];

export function pack(files: Files): Delta {
  const delta = files.map((file, index) => (file === last[index] ? null : file));
  last = files;
  return delta;
}

export function unpack(delta: Delta): Files {
  last = delta.map((file, index) => file ?? last[index]) as Files;
  return last as Files;
}
