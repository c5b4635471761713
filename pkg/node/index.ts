// What touches files, so that a program can do all that the command line does.

export { type CheckOptions, type CheckResult, checkPaths } from "./check.js";
export { ConfigError } from "./config.js";
export type { HttpOptions } from "./http.js";
export { type DriverSetup, setupMergeDriver } from "./locks/driver.js";
export { type FileMerge, findConflictedLocks, mergeLockFiles, repairLock } from "./locks/merge.js";
export { checkOutdated } from "./locks/outdated.js";
export { loadRegistry } from "./registry.js";
export { loadSpec, type SaveResult, saveSpecs } from "./specs.js";
export { type Progress, type VerifyDirOptions, type VerifyDirResult, verifyDir } from "./verify.js";
