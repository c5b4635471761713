// One file among its neighbours on disk, for a host that follows what is being written.

import { basename, dirname, join } from "node:path";
import { Project } from "#engine";
import { type Source, toBytes } from "../api/boundary.js";
import { runProject } from "../api/project.js";
import type {
  Completion,
  FileReport,
  FixResult,
  Hover,
  Kind,
  Link,
  Options,
  Position,
  Question,
  Report,
} from "../engine/generated/types.js";
import { applyBaselines } from "./baseline.js";
import { CONFIG_NAME, ConfigError, findConfig, type LoadedConfig } from "./config.js";
import { DiskProject } from "./disk-project.js";
import { attempt, readDocument } from "./files.js";
import { isIgnored } from "./folders/check-scope.js";
import { type Owner, ownersOf } from "./folders/owners.js";
import { isWithin } from "./folders/walk.js";
import type { KeptProjects } from "./kept-projects.js";

export interface Assistant {
  hover(position: Position): Hover | null;
  complete(position: Position): Completion[];
  links(): Link[];
}

export interface PlacedFile extends Assistant {
  report: Report;
  /** Why the defaults were used in the place of the configuration. */
  configError?: ConfigError;
  /** Whether a change at this path could change the report. */
  dependsOn(path: string): boolean;
  fix(): FixResult;
}

interface Text {
  path: string;
  source: Source;
  /** For a text that no longer shows its own. */
  kind?: Kind;
}

/** Whether a file at this path could be ours. */
export function isWanted(path: string): boolean {
  return Project.wants(path) || basename(path) === CONFIG_NAME;
}

/** Gives `use` the file with this text at the absolute `path`. It is not called for a file that is ignored or is not ours. */
export function withPlacedFile<T>(
  { kept, ...text }: Text & { kept?: KeptProjects },
  use: (file: PlacedFile) => T,
): T | undefined {
  const { path, source } = text;
  let { config, configError } = basename(path) === CONFIG_NAME ? {} : configFor(path);
  if (isIgnored(path, config)) return undefined;

  const place = (disk: DiskProject, report: FileReport, options: Options, assistant: Assistant) => {
    try {
      applyBaselines(
        [report],
        [],
        () => config?.baseline,
        () => source,
      );
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      configError = error;
    }
    const fix = () => JSON.parse(disk.project.fix(toBytes(source), JSON.stringify(options)));
    return use({ ...assistant, report, configError, dependsOn: dependencies(path, report, disk.asked), fix });
  };

  if (isWanted(path)) {
    const project = kept?.take(path, config) ?? { disk: new DiskProject({}, config), config };
    const { disk } = project;
    try {
      const options = disk.optionsUnder(project.config, path);
      const report = checkDocument(disk, text, options, config);
      const own = { ...options, path, kind: report?.kind ?? undefined };
      if (report) return place(disk, report, own, assistantIn(disk, source, own));
    } finally {
      if (!kept?.keep(path, project)) disk.project.free();
    }
  }

  const owners = ownersOf(path, config);
  if (owners.length === 0) return undefined;
  const disk = new DiskProject({}, config);
  try {
    const options = disk.optionsUnder(config, path);
    const report = checkCompanion(disk, text, options, owners);
    const own = { ...options, path };
    return place(disk, report, own, /\.md$/i.test(path) ? assistantIn(disk, source, own, true) : SILENT);
  } finally {
    disk.project.free();
  }
}

/** Nothing for a file of no format of ours. */
function checkDocument(disk: DiskProject, { path, source, kind }: Text, options: Options, config?: LoadedConfig) {
  const isConfig = basename(path) === CONFIG_NAME;
  const ownReport = () => disk.run().reports.find((report) => report.path === path);
  disk.add(path, { source, options: { ...options, kind }, isNamed: isConfig });
  let report = ownReport();
  if (report?.kind === "agent-spec") {
    // One of them may have the same name.
    disk.addSiblingsOf(path, config);
    report = ownReport();
  }
  if (!report && path.endsWith(".yml")) {
    // A sound agent.yml has a report only if it is named. That of another program then has a fault.
    disk.add(path, { source, options, isNamed: true });
    report = ownReport();
    if (report?.kind || report?.diagnostics.length) return undefined;
  }
  // The configuration and Rasa's YAML files are ours, though they have no kind.
  return report?.kind || isConfig || path.endsWith(".yml") ? report : undefined;
}

/** Any other file of a skill, a capability or a plugin, which `owners` define. */
function checkCompanion(disk: DiskProject, { path, source }: Text, options: Options, owners: Owner[]): FileReport {
  disk.add(path, { source, options, isNamed: false });
  for (const { folder, name } of owners) {
    const definition = join(folder, name);
    const text = attempt(() => readDocument(definition));
    if (text) disk.add(definition, { source: text, options, isNamed: false });
    disk.asked.add(definition);
  }
  // The other skills of a Rasa project do not bear on this file, and there may be thousands.
  const isNear = (asked: string) => owners.some(({ folder }) => isWithin(asked, folder));
  const answer = (question: Question) => isNear(question.path) && disk.answer(question);
  const own = runProject(disk.project, answer).reports.find((report) => report.path === path);
  return own ?? { path, kind: null, valid: true, diagnostics: [] };
}

/** A script has an editor's help for its own language. */
const SILENT: Assistant = { hover: () => null, complete: () => [], links: () => [] };

/** `options` has the path and the kind of the text. A file of no format is helped only with its paths. */
export function assistantIn(disk: DiskProject, source: Source, options: Options, hasNoFormat = false): Assistant {
  const [{ project }, json] = [disk, JSON.stringify(options)];
  const ask = (question: () => string) => {
    for (;;) {
      const answer = question();
      const open: Question[] = JSON.parse(project.openQuestions());
      if (open.length === 0) return JSON.parse(answer);
      for (const one of open) disk.answer(one);
    }
  };
  const complete = hasNoFormat ? "completePath" : "complete";
  return {
    hover: ({ line, character }) =>
      hasNoFormat ? null : ask(() => project.hover(toBytes(source), line, character, json)),
    complete: ({ line, character }) => ask(() => project[complete](toBytes(source), line, character, json)),
    links: () => ask(() => project.findLinks(toBytes(source), json)),
  };
}

/** A question about a folder is also one about what is directly in it, and a folder that goes takes all below it along. */
function dependencies(path: string, { kind }: Report, asked: Set<string>): PlacedFile["dependsOn"] {
  let above: Set<string> | undefined;
  const isSiblingSpec = (changed: string) => changed.endsWith(".json") && dirname(changed) === dirname(path);
  return (changed) => {
    above ??= withAncestors(asked);
    return above.has(changed) || asked.has(dirname(changed)) || (kind === "agent-spec" && isSiblingSpec(changed));
  };
}

function withAncestors(paths: Set<string>): Set<string> {
  const all = new Set<string>();
  for (const path of paths) {
    for (let folder = path; !all.has(folder); folder = dirname(folder)) all.add(folder);
  }
  return all;
}

function configFor(path: string): { config?: LoadedConfig; configError?: ConfigError } {
  try {
    return { config: findConfig(dirname(path)) };
  } catch (error) {
    if (error instanceof ConfigError) return { configError: error };
    throw error;
  }
}
