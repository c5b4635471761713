// The engine's functions. They work once a loader has started it.

export {
  Digest,
  Download,
  explain,
  fix,
  kinds,
  maxDocumentBytes,
  Project,
  readConfig,
  render,
  rewriteFiles,
  rules,
  validate,
  validateValue,
  verify,
  verifyOptions,
} from "./generated/bindings.js";
