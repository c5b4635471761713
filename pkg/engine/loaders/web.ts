// Starts the engine where there is nothing of Node.

import { base64 } from "#base64";
import { initSync } from "../generated/bindings.js";

const binary = atob(base64);
const bytes = new Uint8Array(binary.length);
for (let index = 0; index < bytes.length; index += 1) bytes[index] = binary.charCodeAt(index);
initSync({ module: bytes });

export * from "../bindings.js";
