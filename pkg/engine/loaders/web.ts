// Starts the engine where there is nothing of Node.

import { base64 } from "#base64";
import { initSync } from "../generated/bindings.js";
import { fromBase64 } from "./from-base64.js";

initSync({ module: fromBase64(base64) });

export * from "../bindings.js";
