/** Loaded late, since every other command would wait for it too. */
let crypto: typeof import("node:crypto") | undefined;

export function newDigest() {
  crypto ??= process.getBuiltinModule("node:crypto");
  return crypto.createHash("sha256");
}

export const sha256 = (content: string | Uint8Array) => newDigest().update(content).digest("hex");
