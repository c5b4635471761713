// Starts the engine. The wasm is embedded, since bundlers lose files that lie beside a script.

import { initSync } from "./generated/bindings.js";
import wasm from "./generated/bindings_bg.wasm";

initSync({ module: Buffer.from(wasm, "base64") });

export {
  Digest, Download, explain, rewriteFiles, verify,
  fix,
  kinds,
  maxDocumentBytes,
  Project,
  readConfig,
  render,
  rules,
  validate,
  validateValue,
  verifyOptions,
} from "./generated/bindings.js";
