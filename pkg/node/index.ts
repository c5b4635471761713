// What touches files, so that a program can do all that the command line does.

export type { Embed } from "../api/sift/embed.js";
export type { AuditedPlan } from "../api/sift/filter.js";
export type { Skills } from "../api/skills/index.js";
export type { Skill, SkillProblem } from "../engine/generated/types.js";
export { type LoadSkillsOptions, loadSkills } from "./agent.js";
export { type CheckOptions, type CheckResult, checkPaths } from "./check.js";
export { ConfigError } from "./config.js";
export type { HttpOptions } from "./http.js";
export {
  findSkills,
  type ImportOptions,
  importSkillsLock,
  installProject,
  type SourceListing,
} from "./install/index.js";
export type { InstallProjectOptions, InstallProjectResult, ProjectPlan, Unproven } from "./install/plan.js";
export { buildRegistry, type RegistryBuild } from "./install/publish.js";
export {
  checkOutdatedProject,
  type OutdatedCapability,
  type ProjectVerdict,
  verifyProject,
  verifySkillsLock,
} from "./install/verify.js";
export { type ListOptions, listSkills, type SkillList } from "./list.js";
export { type DriverSetup, setupMergeDriver } from "./locks/driver.js";
export {
  type FileMerge,
  type FileMergeOptions,
  findConflictedLocks,
  mergeLockFiles,
  repairLock,
} from "./locks/merge.js";
export { checkOutdated } from "./locks/outdated.js";
export { loadRegistry } from "./registry.js";
export { loadRequirements, type Requirements } from "./requirements.js";
export { type CatalogProgress, type LoadCatalogOptions, loadCatalog } from "./sift/catalog.js";
export { type InstallOptions, type InstallResult, install } from "./sift/install.js";
export { ModelError } from "./sift/model.js";
export { type BrokerServer, type ServeOptions, serve } from "./sift/server.js";
export type { Commit, SkillChange } from "./skills/change.js";
export { SourceError } from "./skills/error.js";
export { checkOutdatedSkills, type SkillFreshness } from "./skills/outdated.js";
export { loadSpec, type SaveResult, saveSpecs } from "./specs.js";
export { DownloadError, type FetchOptions, fetchResource } from "./store/index.js";
export { type LeftOut, type Progress, type VerifyDirOptions, type VerifyDirResult, verifyDir } from "./verify.js";
export { WriteError } from "./write/index.js";
