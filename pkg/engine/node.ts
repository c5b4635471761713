// Starts the engine in Node, Bun and Deno.

import { readWasm } from "#wasm";
import { initSync } from "./generated/bindings.js";

initSync({ module: readWasm() });

export * from "./bindings.js";
