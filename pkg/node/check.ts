import { readdirSync, type Stats, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Project, verifyOptions } from "#engine";
import { type Source, toBytes } from "../boundary.js";
import type { FileReport, FixResult, Options, ProjectReport, Question } from "../generated/types.js";

import { findConfig, type LoadedConfig, loadConfig } from "./config.js";
import { causeOf, peekDocument, readDocument, replaceFile } from "./files.js";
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
  /** For `formatReport`: the text, after any fixes, of each file that has diagnostics, and of each override. */
  sources: Map<string, Source>;
}

interface File {
  source: Source;
  options: Options;
  isNamed: boolean;
  /** The path that its text was given under, if it is not the one on disk. */
  override?: string;
}

/** Checks files, and all that capsift knows in folders. A file that cannot be read gets a report that says so. */
export async function checkPaths(paths: string[], options: CheckOptions = {}): Promise<CheckResult> {
  if (!Array.isArray(paths)) throw new TypeError("The paths must be an array.");
  const { fix: shouldFix, config, overrides = {}, ...engineOptions } = options;
  verifyOptions(JSON.stringify(engineOptions));
  const check = new Check(engineOptions, config === undefined ? undefined : loadConfig(resolve(config)));
  try {
    for (const path of paths) check.addPath(path, Object.hasOwn(overrides, path) ? overrides[path] : undefined);
    const fixed = shouldFix ? await check.fixAll(check.run().reports) : 0;
    const { valid, reports } = check.run();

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
      const source = file?.source ?? check.supplied.get(location);
      report.path = file?.override ?? show(location).replaceAll(sep, "/");
      if (source !== undefined) sources.set(report.path, source);
    }
    return { valid, reports, fixed, sources };
  } finally {
    check.project.free();
  }
}

/** Every path in here is absolute, since some rules read the names of the folders above a file. */
class Check {
  readonly project = new Project();
  /** Those whose text may be needed again, to fix it or to show it. */
  readonly files = new Map<string, File>();
  private readonly named = new Set<string>();
  /** What was read only because the engine asked for it. */
  readonly supplied = new Map<string, Source>();

  constructor(
    private readonly options: Options,
    private readonly config: LoadedConfig | undefined,
  ) {}

  addPath(given: string, text: Source | undefined): void {
    const location = resolve(given);
    if (text === undefined && statsOf(location)?.isDirectory()) {
      for (const { path, config, error } of walk(location, Project.wants, this.config)) {
        if (error) this.project.addUnreadable(path, `This folder cannot be read: ${causeOf(error)}`);
        else if (!this.named.has(path)) this.read(path, config, false);
      }
      return;
    }
    this.named.add(location);
    const config = this.config ?? findConfig(dirname(location));
    if (text === undefined) this.read(location, config, true);
    else this.add(location, { source: text, options: this.optionsUnder(config), isNamed: true, override: given });
  }

  run(): ProjectReport {
    for (;;) {
      const questions: Question[] = JSON.parse(this.project.questions());
      if (questions.length === 0) return JSON.parse(this.project.check());
      for (const question of questions) this.answer(question);
    }
  }

  /** Returns how many fixes were made. */
  async fixAll(reports: FileReport[]): Promise<number> {
    let count = 0;
    for (const { path, kind, diagnostics } of reports) {
      const file = this.files.get(path);
      if (!file || !diagnostics.some((diagnostic) => diagnostic.fix?.safe)) continue;
      const options = JSON.stringify({ ...file.options, path, kind });
      const { text, applied }: FixResult = JSON.parse(Project.fix(toBytes(file.source), options));
      try {
        if (file.override === undefined) await replaceFile(path, text);
      } catch (error) {
        this.project.addUnreadable(path, `The fixes cannot be saved: ${causeOf(error)}`);
        continue;
      }
      this.add(path, { ...file, source: text });
      count += applied;
    }
    return count;
  }

  private read(path: string, config: LoadedConfig | undefined, isNamed: boolean): void {
    let source: Uint8Array;
    try {
      source = peekDocument(path);
    } catch (error) {
      this.project.addUnreadable(path, `This file cannot be read: ${causeOf(error)}`);
      return;
    }
    this.add(path, { source, options: this.optionsUnder(config), isNamed });
  }

  private add(path: string, file: File): void {
    const mayHaveFindings = this.project.add(path, toBytes(file.source), JSON.stringify(file.options), file.isNamed);
    if (mayHaveFindings || this.files.has(path) || file.override !== undefined) {
      this.files.set(path, {
        ...file,
        source: typeof file.source === "string" ? file.source : new Uint8Array(file.source),
      });
    }
  }

  /** What cannot be read is still there, which is all that the engine learns of it. */
  private answer({ path, needsContent }: Question): void {
    const stats = isAbsolute(path) ? statsOf(path) : undefined;
    if (stats?.isDirectory()) {
      this.project.supplyFolder(path);
      for (const entry of attempt(() => readdirSync(path, { withFileTypes: true })) ?? []) {
        const inner = join(path, entry.name);
        if (entry.isDirectory() || (entry.isSymbolicLink() && statsOf(inner)?.isDirectory()))
          this.project.supplyFolder(inner);
      }
    } else if (stats) {
      const source = needsContent && stats.isFile() ? attempt(() => readDocument(path)) : undefined;
      this.project.supplyFile(path, source);
      if (source) this.supplied.set(resolve(path), source);
    }
  }

  private optionsUnder(config: LoadedConfig | undefined): Options {
    const { strict = config?.strict, rasaVersion = config?.rasaVersion, rules } = this.options;
    return { ...this.options, strict, rasaVersion, rules: { ...config?.rules, ...rules } };
  }
}

function statsOf(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
