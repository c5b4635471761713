import { initSync } from "../generated/tools.js";
import { fromBase64 } from "../loaders/from-base64.js";
import { base64 } from "./base64.js";

initSync({ module: fromBase64(base64) });

export * from "./bindings.js";
