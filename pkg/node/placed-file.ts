// One file among its neighbours on disk, for a host that follows what is being written.

import { basename, dirname } from "node:path";
import { Project } from "#engine";
import { type Source, toBytes } from "../api/boundary.js";
import type { Completion, FixResult, Hover, Kind, Options, Position, Report } from "../engine/generated/types.js";
import { applyBaselines } from "./baseline.js";
import { CONFIG_NAME, ConfigError, findConfig, type LoadedConfig } from "./config.js";
import { DiskProject } from "./disk-project.js";
import { isIgnored } from "./folders/check-scope.js";

export interface PlacedFile {
  report: Report;
  /** Why the defaults were used in the place of the configuration. */
  configError?: ConfigError;
  /** Whether a change at this path could change the report. */
  dependsOn(path: string): boolean;
  hover(position: Position): Hover | null;
  complete(position: Position): Completion[];
  fix(): FixResult;
}

/** Whether a file at this path could be ours. */
export function isWanted(path: string): boolean {
  return Project.wants(path) || basename(path) === CONFIG_NAME;
}

/**
 * Gives `use` the file with this text at the absolute `path`. It is not called for a file that is ignored or
 * is not ours. `kind` is for a text that no longer shows its own.
 */
export function withPlacedFile<T>(
  { path, source, kind }: { path: string; source: Source; kind?: Kind },
  use: (file: PlacedFile) => T,
): T | undefined {
  if (!isWanted(path)) return undefined;
  const isConfig = basename(path) === CONFIG_NAME;
  let { config, configError } = isConfig ? {} : configFor(path);
  if (isIgnored(path, config)) return undefined;

  const disk = new DiskProject({}, config);
  try {
    const options = disk.optionsUnder(config, path);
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
    if (!report || (report.kind === null && !isConfig && !path.endsWith(".yml"))) return undefined;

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

    const json = JSON.stringify({ ...options, path, kind: report.kind ?? undefined } satisfies Options);
    return use({
      report,
      configError,
      dependsOn: dependencies(path, report, disk.asked),
      hover: ({ line, character }) => JSON.parse(disk.project.hover(toBytes(source), line, character, json)),
      complete: ({ line, character }) => JSON.parse(disk.project.complete(toBytes(source), line, character, json)),
      fix: () => JSON.parse(disk.project.fix(toBytes(source), json)),
    });
  } finally {
    disk.project.free();
  }
}

/** A question about a folder is also one about what is directly in it, and a folder that goes takes all below it along. */
function dependencies(path: string, { kind }: Report, asked: Set<string>): PlacedFile["dependsOn"] {
  const above = new Set<string>();
  for (const question of asked) {
    for (let folder = question; !above.has(folder); folder = dirname(folder)) above.add(folder);
  }
  const isSiblingSpec = (changed: string) => changed.endsWith(".json") && dirname(changed) === dirname(path);
  return (changed) =>
    above.has(changed) || asked.has(dirname(changed)) || (kind === "agent-spec" && isSiblingSpec(changed));
}

function configFor(path: string): { config?: LoadedConfig; configError?: ConfigError } {
  try {
    return { config: findConfig(dirname(path)) };
  } catch (error) {
    if (error instanceof ConfigError) return { configError: error };
    throw error;
  }
}
