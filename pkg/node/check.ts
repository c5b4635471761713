import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { verifyOptions } from "#engine";
import type { Source } from "../api/boundary.js";
import type { Options, ProjectReport } from "../engine/generated/types.js";
import { applyBaselines, type Baselined, saveBaseline } from "./baseline.js";
import { loadConfig } from "./config.js";
import { type FoldedReport, foldCopies } from "./copies.js";
import { DiskProject } from "./disk-project.js";
import { causeOf } from "./files.js";
import { withoutUnloaded } from "./unloaded.js";

export interface CheckOptions extends Omit<Options, "path"> {
  /** Applies the safe fixes, and reports what is left. */
  fix?: boolean;
  /** The configuration file to use, in the place of the one nearest to each file. */
  config?: string;
  /** A baseline whose findings are hidden, in the place of the one that the configuration names. */
  baseline?: string;
  /** A baseline to write with all that is found, which is then hidden. */
  writeBaseline?: string;
  /** Texts to check instead of what is on disk under these paths. A fix does not write them. */
  overrides?: Record<string, Source>;
}

export interface CheckResult extends ProjectReport {
  reports: FoldedReport[];
  /** How many fixes were applied. */
  fixed: number;
  /** Only if a baseline was used. */
  baseline?: Baselined;
  /** The files whose fixes were not saved. Each is as it was, and its report says so too. */
  unsaved: { path: string; cause: string }[];
  /** For `formatReport`: the text, after any fixes, of each file that has diagnostics, and of each override. */
  sources: Map<string, Source>;
}

/** Checks files, and all that capsift knows in folders. A file that cannot be read gets a report that says so. */
export async function checkPaths(paths: string[], options: CheckOptions = {}): Promise<CheckResult> {
  if (!Array.isArray(paths)) throw new TypeError("The paths must be an array.");
  const { fix: shouldFix, config, baseline: named, writeBaseline, overrides = {}, ...engineOptions } = options;
  verifyOptions(JSON.stringify(engineOptions));
  const check = new DiskProject(
    engineOptions,
    config === undefined ? undefined : loadConfig(resolve(config), { isNamed: true }),
  );
  try {
    for (const path of paths) check.addPath(path, Object.hasOwn(overrides, path) ? overrides[path] : undefined);
    const checked = paths.map((path) => resolve(path));
    const run = () =>
      withoutUnloaded(check.run().reports, checked, (path) => check.optionsUnder(check.configOf(path), path));
    const { fixed, failures } = shouldFix ? await check.fixAll(run()) : { fixed: 0, failures: [] };
    const reports = run();

    const sourceOf = (path: string) => check.sourceOf(resolve(path));
    if (writeBaseline !== undefined) await saveBaseline(resolve(writeBaseline), reports, checked, sourceOf);
    const given = writeBaseline ?? named;
    const baselineOf = (path: string) => (given === undefined ? check.configOf(path)?.baseline : resolve(given));
    const baseline = applyBaselines(reports, checked, baselineOf, sourceOf);

    const absolute = paths.filter((path) => isAbsolute(path)).map((path) => join(resolve(path), sep));
    const here = join(resolve("."), sep);
    const show = (location: string) => {
      if (absolute.some((given) => (location + sep).startsWith(given))) return location;
      return location.startsWith(here) ? location.slice(here.length) : relative(here, location) || ".";
    };
    const sources = new Map<string, Source>();
    for (const report of reports) {
      const location = report.path.replaceAll("/", sep);
      const file = check.files.get(location);
      const source = report.diagnostics.length > 0 ? check.sourceOf(location) : file?.source;
      report.path = file?.override ?? show(location).replaceAll(sep, "/");
      if (source !== undefined) sources.set(report.path, source);
    }
    foldCopies(reports, sources);
    const unsaved = failures.map(({ path, cause }) => ({ path: show(path), cause: causeOf(cause) }));
    return {
      valid: reports.every(({ valid }) => valid),
      reports,
      fixed,
      unsaved,
      sources,
      ...(baseline && { baseline }),
    };
  } finally {
    check.project.free();
  }
}
