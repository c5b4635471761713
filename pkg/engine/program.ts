// Starts the engine for the command line, which is never bundled and is mostly over in a moment.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { initSync } from "./generated/bindings.js";

if (!process.versions.bun) {
  // By default V8 optimises wasm almost at once, and the process then waits for code that it never runs.
  setFlagsFromString("--wasm-tiering-budget=500000000");
  setFlagsFromString("--wasm-lazy-validation");
  // In a check the JavaScript only passes bytes on, and optimising it costs more than it saves.
  if (process.argv[2] === "check") setFlagsFromString("--no-opt");
}
initSync({ module: readFileSync(join(__dirname, "capsift.wasm")) });

export * from "./bindings.js";
