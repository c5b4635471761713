// Starts the engine for the library. The wasm is embedded, since bundlers lose files that lie beside a script.

import { initSync } from "./generated/bindings.js";
import wasm from "./generated/bindings_bg.wasm";

initSync({ module: Buffer.from(wasm, "base64") });

export * from "./bindings.js";
