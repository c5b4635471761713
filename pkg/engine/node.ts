// Starts the engine in Node, Bun and Deno.

import { readWasm } from "#wasm";
import { initSync } from "./generated/bindings.js";
import { readPartsWith } from "./loaders/parts.js";

readPartsWith(readWasm);
initSync({ module: readWasm(0) });

export * from "./bindings.js";
