// The stored form of a view's input: VERSION/DATA, as docs/playground.md defines it.

import { base64urlnopad } from "@scure/base";
import { type Inputs, parseInput, type View } from "./inputs.ts";

const VERSION = "2";
const VERSIONS_READ = ["1", VERSION];
/** Browsers refuse addresses not much longer than this. */
const MOST_PACKED_BYTES = 700_000;
const MOST_UNPACKED_BYTES = 32 * 2 ** 20;

export async function encodeInput(input: Inputs[View]): Promise<string> {
  const json = new Blob([JSON.stringify(input)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).bytes();
  if (json.size > MOST_UNPACKED_BYTES || packed.length > MOST_PACKED_BYTES) {
    throw new Error("This is too large for a link. Send the files themselves.");
  }
  return `${VERSION}/${base64urlnopad.encode(packed)}`;
}

export async function decodeInput<V extends View>(view: V, stored: string): Promise<Inputs[V]> {
  const [, version, data = ""] = /^(\d+)\/(.*)/.exec(stored) ?? [];
  if (version && !VERSIONS_READ.includes(version)) {
    throw new Error(`This link has format ${version}, and this playground reads only ${VERSIONS_READ.join(" and ")}.`);
  }
  try {
    const packed = new Blob([base64urlnopad.decode(data).slice()]).stream();
    const json = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(atMost(MOST_UNPACKED_BYTES));
    return parseInput(view, await new Response(json).json());
  } catch {
    throw new Error("This link is damaged. It may have been cut short when it was copied.");
  }
}

/** A short link can unpack to more than a tab can hold. */
function atMost(bytes: number): TransformStream<Uint8Array, Uint8Array> {
  let left = bytes;
  return new TransformStream({
    transform(chunk, output) {
      left -= chunk.length;
      if (left < 0) throw new RangeError("Too many bytes.");
      output.enqueue(chunk);
    },
  });
}
