import { strToU8, type Zippable, zipSync } from "fflate";

const UNIX = 3;
const REGULAR_FILE = 0o100000;

/** A browser does not tell a file's mode, so a script is known by its first line. */
export function zip(texts: [path: string, text: string][]): Uint8Array<ArrayBuffer> {
  const entries = texts.map(([path, text]) => {
    const mode = text.startsWith("#!") ? 0o755 : 0o644;
    return [path, [strToU8(text), { os: UNIX, attrs: (REGULAR_FILE | mode) << 16 }]];
  });
  return zipSync(Object.fromEntries(entries) as Zippable) as Uint8Array<ArrayBuffer>;
}
