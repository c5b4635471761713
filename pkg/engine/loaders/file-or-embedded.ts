// The wasm for Node, Bun and Deno. Reading its file is quicker than parsing its base64, but a bundler loses the file.
// No export condition tells the two apart, since Bun's bundler claims all of Node's. So this is CommonJS, where a
// bundler follows a `require` that is never run without one.

export function readWasm(): Uint8Array {
  // In a bundle, `module` is either a stand-in with no search paths, or the bundle's own.
  const isBundled = !(module.paths?.length && module.filename.endsWith("read-wasm.cjs"));
  if (isBundled) return Buffer.from(require("./wasm-base64.cjs").base64, "base64");
  // Tools that trace which files a program needs follow only names that are spelt out.
  return require("node:fs").readFileSync(require("node:path").join(__dirname, "capsift.wasm"));
}
