// The vectors of a catalog's passages, kept by their hash, apart for each model.

import { concatenate, type Embed, embedAll } from "../../api/sift/embed.js";
import { sha256 } from "../digest.js";
import type { Store } from "../store/index.js";

/** A function has no name and a folder may get new weights, so a model is known by what it makes of this. */
const PROBE = "Sort the invoices, test the code, and tell the customers what changed in version 2";
/** One model may differ this much between machines, as a share of the vector's length. */
const TOLERANCE = 0.01;
/** This many artifacts go to `embed` at once. What is done is kept, so a run that is stopped loses little. */
const BATCH = 16;

/** `passages` is what the engine's index gives. */
export async function vectorsOf(
  passages: string,
  embed: Embed,
  store: Store,
  onProgress: (done: number, total: number) => Promise<void>,
): Promise<Float32Array> {
  const folder = folderFor(await embedAll(embed, [PROBE]), store);
  const groups = passages
    .trimEnd()
    .split("\n\n")
    .map((group) => {
      const name = `${folder}/${sha256(group)}`;
      return { name, texts: group.split("\n"), vectors: toFloats(store.read(name)) };
    });
  const missing = groups.filter(({ vectors }) => !vectors);
  // The first group is the engine's own, and no artifact.
  const own = Number(missing[0] === groups[0]);
  const tell = (done: number) => missing.length > own && onProgress(Math.max(done - own, 0), missing.length - own);
  for (let done = 0; done < missing.length; done += BATCH) {
    await tell(done);
    const batch = missing.slice(done, done + BATCH);
    const texts = batch.flatMap(({ texts }) => texts);
    let rest = await embedAll(embed, texts);
    const dimensions = rest.length / texts.length;
    for (const group of batch) {
      group.vectors = rest.subarray(0, group.texts.length * dimensions);
      rest = rest.subarray(group.vectors.length);
      store.keep(group.name, toBytes(group.vectors));
    }
  }
  await tell(missing.length);
  return concatenate(groups.flatMap(({ vectors }) => vectors ?? []));
}

function folderFor(probe: Float32Array, store: Store): string {
  const folders = store.keysIn("vectors");
  const known = folders.find((folder) => isSame(probe, toFloats(store.read(`${folder}/probe`))));
  const folder = known ?? `vectors/${sha256(toBytes(probe)).slice(0, 16)}`;
  if (!known) store.keep(`${folder}/probe`, toBytes(probe));
  return folder;
}

function isSame(own: Float32Array, other: Float32Array | undefined): boolean {
  if (own.length !== other?.length) return false;
  return Math.hypot(...own.map((number, at) => number - (other[at] ?? 0))) <= TOLERANCE * Math.hypot(...own);
}

const toBytes = ({ buffer, byteOffset, byteLength }: Float32Array) => new Uint8Array(buffer, byteOffset, byteLength);

/** A copy, since the bytes may not be aligned. */
const toFloats = (bytes: Uint8Array | undefined): Float32Array | undefined =>
  bytes && new Float32Array(new Uint8Array(bytes).buffer);
