import * as engine from "#engine";
import type { Documents } from "../engine/generated/documents.js";
import type {
  ConfigResult,
  FixResult,
  FormatInfo,
  HostInfo,
  Kind,
  Options,
  ProjectReport,
  RenderOptions,
  Report,
  RuleInfo,
} from "../engine/generated/types.js";
import { type Source, toBytes, toJson } from "./boundary.js";
import { runProject } from "./project.js";

export type * from "../engine/generated/documents.js";
export type * from "../engine/generated/types.js";
export * from "./assist.js";
export type { Source } from "./boundary.js";
export { type Conflict, findOutdated, type Merge, mergeConflictedLock, mergeLocks } from "./locks.js";
export {
  type AgentSpecResolution,
  type Package,
  type RemoteRegistry,
  type Resolution,
  resolve,
  resolveAgentSpec,
  resolveAsync,
  type Versioned,
} from "./resolve.js";
export { type Broker, type CallOptions, SiftError } from "./sift/broker.js";
export { type Catalog, createCatalog, sift } from "./sift/catalog.js";
export { SiftClient, type SiftClientOptions } from "./sift/client.js";
export {
  type FilterResult,
  type FilterSiftOptions,
  filterSift,
  type InstallPlan,
  type PlannedStep,
  planInstall,
} from "./sift/filter.js";
export { queryBroker } from "./sift/query.js";
export { type CreateSkillsOptions, createSkills, type Skills, type SkillTool } from "./skills/index.js";
export {
  createResourceVerifier,
  type ResourceVerifier,
  type VerifyOptions,
  verifyFiles,
  verifySha256,
} from "./verify.js";

// Nothing calls the engine at import, since some hosts start it later.
let kinds: Kind[] | undefined;

/** Checks a document. Mistakes in it are returned; only a mistake in the call throws. */
export function validate(source: Source, options?: Options): Report {
  const json = toJson(options);
  const result = engine.validate(toBytes(source), json);
  if (typeof result === "string") return JSON.parse(result);
  kinds ??= listKinds();
  return { kind: kinds[result] ?? null, valid: true, diagnostics: [] };
}

export interface Parsed<K extends Kind> {
  /** Only if the report is valid. Of a Markdown file, it is the frontmatter. */
  value?: Documents[K];
  /** Beside the value of a Markdown file, all below its frontmatter. Its lines end in `\n`. */
  body?: string;
  report: Report;
}

/** Checks a document as `validate` does, and gives it the type of its kind. */
export function parse<K extends Kind>(source: Source, options: Options & { kind: K }): Parsed<K> {
  if (options?.kind === undefined) throw new TypeError('Give the kind, as in { kind: "capability" }.');
  const json = toJson(options);
  return JSON.parse(engine.parse(toBytes(source), json));
}

/** Checks a parsed document, as `JSON.stringify` would write it. Diagnostics have pointers, and no ranges or fixes. */
export function validateValue(value: unknown, options?: Options): Report {
  return JSON.parse(engine.validateValue(value, toJson(options)));
}

/** Checks the files of a folder, given by their paths. Those of no known kind are passed by. */
export function validateProject(files: Record<string, Source>, options?: Omit<Options, "path">): ProjectReport {
  const json = toJson(options);
  engine.verifyOptions(json);
  const project = new engine.Project();
  try {
    for (const [path, source] of Object.entries(files)) {
      project.add(path, toBytes(source), json, false);
    }
    const byPath = new Map(Object.entries(files).map(([path, source]) => [engine.tidyPath(path), { path, source }]));
    return runProject(project, ({ path, need }) => {
      const file = byPath.get(path);
      if (file && need === "check") project.add(file.path, toBytes(file.source), json, false);
      else if (file && need === "content") project.supplyFile(path, toBytes(file.source));
    });
  } finally {
    project.free();
  }
}

/** Applies the safe fixes until none is left, and keeps the rest of the text as it is. */
export function fix(source: Source, options?: Options): FixResult {
  const json = toJson(options);
  const result: FixResult = JSON.parse(engine.fix(toBytes(source), json));
  return result.applied === 0 && typeof source === "string" ? { ...result, text: source } : result;
}

/** Draws a report as `capsift check` does, for a person or a model to read. */
export function formatReport(report: Report, source: Source, options?: RenderOptions): string {
  const json = toJson(options);
  return engine.render(JSON.stringify(report), toBytes(source), json);
}

/** Reads a capsift.config.json. Its settings but for `ignore` and `baseline` are options of `validate`. */
export function readConfig(source: Source): ConfigResult {
  return JSON.parse(engine.readConfig(toBytes(source)));
}

/** Describes one rule. Throws if no rule has that code. */
export function explain(code: string): RuleInfo {
  return JSON.parse(engine.explain(String(code)));
}

export function listRules(): RuleInfo[] {
  return JSON.parse(engine.rules());
}

export function listKinds(): Kind[] {
  return JSON.parse(engine.kinds());
}

/** Each kind with its title, and its smallest valid file. */
export function listFormats(): FormatInfo[] {
  return JSON.parse(engine.formats());
}

/** Each host with the folders in which it looks for skills, and its other files that capsift checks. */
export function listHosts(): HostInfo[] {
  return JSON.parse(engine.hosts());
}
