import { readWasm } from "#tools-wasm";
import { initSync } from "../generated/tools.js";

initSync({ module: readWasm() });

export * from "./bindings.js";
