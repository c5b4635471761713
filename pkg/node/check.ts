import { statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { Project, verifyOptions } from "#engine";
import { type Source, toBytes } from "../boundary.js";
import type { FileReport, Options, ProjectReport } from "../generated/types.js";
import { fix } from "../index.js";
import { findConfig, type LoadedConfig, loadConfig } from "./config.js";
import { causeOf, readDocument, replaceFile } from "./files.js";
import { walk } from "./walk.js";

export interface CheckOptions extends Omit<Options, "path"> {
  /** Applies the safe fixes, and reports what is left. */
  fix?: boolean;
  /** The configuration file to use, in the place of the one nearest to each file. */
  config?: string;
  /** Texts to check instead of what is on disk under these paths. A fix does not write them. */
  overrides?: Record<string, Source>;
}

export interface CheckResult extends ProjectReport {
  /** How many fixes were applied. */
  fixed: number;
  /** What each report is about, after any fixes, for `formatReport`. */
  sources: Map<string, Source>;
}

interface File {
  /** Where it is on disk, unless its text was given. */
  location: string | undefined;
  source: Source;
  options: Options;
  isNamed: boolean;
}

/** Checks files, and all that capsift knows in folders. A file that cannot be read gets a report that says so. */
export async function checkPaths(paths: string[], options: CheckOptions = {}): Promise<CheckResult> {
  if (!Array.isArray(paths)) throw new TypeError("The paths must be an array.");
  const { fix: shouldFix, config, overrides = {}, ...engineOptions } = options;
  verifyOptions(JSON.stringify(engineOptions));
  const check = new Check(engineOptions, config === undefined ? undefined : loadConfig(resolve(config)));
  try {
    for (const path of paths) check.addPath(path, Object.hasOwn(overrides, path) ? overrides[path] : undefined);
    let result = check.run();
    const fixed = shouldFix ? await check.fixAll(result.reports) : 0;
    if (shouldFix) result = check.run();
    return { ...result, fixed, sources: new Map([...check.files].map(([path, file]) => [path, file.source])) };
  } finally {
    check.project.free();
  }
}

class Check {
  readonly project = new Project();
  readonly files = new Map<string, File>();

  constructor(
    private readonly options: Options,
    private readonly config: LoadedConfig | undefined,
  ) {}

  addPath(given: string, text: Source | undefined): void {
    const location = resolve(given);
    const show = (path: string) => (isAbsolute(given) ? path : relative(".", path) || ".").replaceAll(sep, "/");
    if (text === undefined && isFolder(location)) {
      for (const { path, config, error } of walk(location, this.config)) {
        if (error) this.project.addUnreadable(show(path), `This folder cannot be read: ${causeOf(error)}`);
        else if (Project.wants(path) && !this.files.has(show(path))) this.read(show(path), path, config, false);
      }
      return;
    }
    const config = this.config ?? findConfig(dirname(location));
    if (text === undefined) this.read(show(location), location, config, true);
    else this.add(given, { location: undefined, source: text, options: this.optionsUnder(config), isNamed: true });
  }

  run(): ProjectReport {
    return JSON.parse(this.project.check());
  }

  /** Returns how many fixes were made. */
  async fixAll(reports: FileReport[]): Promise<number> {
    let count = 0;
    for (const { path, kind, diagnostics } of reports) {
      const file = this.files.get(path);
      // A file of no known kind may be another tool's, which allows what we would mend.
      if (!file || !kind || !diagnostics.some((diagnostic) => diagnostic.fix?.safe)) continue;
      const { text, applied } = fix(file.source, { ...file.options, path });
      try {
        if (file.location) await replaceFile(file.location, text);
      } catch (error) {
        this.project.addUnreadable(path, `The fixes cannot be saved: ${causeOf(error)}`);
        continue;
      }
      this.add(path, { ...file, source: text });
      count += applied;
    }
    return count;
  }

  private read(path: string, location: string, config: LoadedConfig | undefined, isNamed: boolean): void {
    let source: Uint8Array;
    try {
      source = readDocument(location);
    } catch (error) {
      this.project.addUnreadable(path, `This file cannot be read: ${causeOf(error)}`);
      return;
    }
    this.add(path, { location, source, options: this.optionsUnder(config), isNamed });
  }

  private add(path: string, file: File): void {
    if (this.project.add(path, toBytes(file.source), JSON.stringify(file.options), file.isNamed)) {
      this.files.set(path, file);
    }
  }

  private optionsUnder(config: LoadedConfig | undefined): Options {
    const { strict = config?.strict, rules } = this.options;
    return { ...this.options, strict, rules: { ...config?.rules, ...rules } };
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
