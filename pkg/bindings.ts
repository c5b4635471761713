// The engine's functions. They work once a loader has started it.

export {
  Digest,
  Download,
  explain,
  fix,
  kinds,
  maxDocumentBytes,
  Prefetch,
  Project,
  readConfig,
  render,
  resolve,
  rewriteFiles,
  rules,
  SpecGraph,
  validate,
  validateValue,
  verify,
  verifyLocked,
  verifyOptions,
} from "./generated/bindings.js";
