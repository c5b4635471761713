/** Gives a vector for each text, in their order. Texts that mean the same should point the same way. */
export type Embed = (texts: string[]) => Promise<Float32Array[]>;

/** The vectors of some texts, one after the other. */
export async function embedAll(embed: Embed, texts: string[]): Promise<Float32Array> {
  const vectors = await embed(texts);
  const length = vectors?.[0]?.length;
  const isSound = (vector: Float32Array) => vector?.length === length && vector.every?.(Number.isFinite);
  if (!Array.isArray(vectors) || vectors.length !== texts.length || !length || !vectors.every(isSound))
    throw new TypeError('"embed" must give one vector of finite numbers for each text, and all of one length.');
  return concatenate(vectors);
}

export function concatenate(vectors: Float32Array[]): Float32Array {
  const all = new Float32Array(vectors.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const vector of vectors) {
    all.set(vector, offset);
    offset += vector.length;
  }
  return all;
}
