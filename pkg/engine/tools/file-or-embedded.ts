// As ../loaders/file-or-embedded.ts. Bundlers and tracers follow only names that are spelt out.

export function readWasm(): Uint8Array {
  const isBundled = !(module.paths?.length && module.filename.endsWith("read-tools-wasm.cjs"));
  if (isBundled) return Buffer.from(require("./tools-base64.cjs").base64, "base64");
  return require("node:fs").readFileSync(require("node:path").join(__dirname, "capsift-tools.wasm"));
}
