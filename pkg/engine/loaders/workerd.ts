// Starts the engine in workerd, which compiles no wasm from bytes.

import { initSync } from "../generated/bindings.js";
import compiled from "./capsift.wasm";

initSync({ module: compiled });

export * from "../bindings.js";
