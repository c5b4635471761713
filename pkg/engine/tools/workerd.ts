import { initSync } from "../generated/tools.js";
import compiled from "./capsift-tools.wasm";

initSync({ module: compiled });

export * from "./bindings.js";
