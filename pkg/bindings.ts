// The engine's functions. They work once a loader has started it.

export {
  Digest,
  Download,
  explain,
  fix,
  kinds,
  maxDocumentBytes,
  Prefetch, Project, resolve, SpecGraph, verifyLocked,
  readConfig,
  render,
  rewriteFiles,
  rules,
  validate,
  validateValue,
  verify,
  verifyOptions,
} from "./generated/bindings.js";
