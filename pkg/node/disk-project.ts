import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { isDefinition, maxBundleFiles, Project } from "#engine";
import { type Source, toBytes } from "../api/boundary.js";
import { runProject } from "../api/project.js";
import type { FileReport, FixResult, Options, ProjectReport, Question } from "../engine/generated/types.js";
import { configFor, findConfig, type LoadedConfig } from "./config.js";
import { type Entry, list, realPath, statsOf } from "./disk.js";
import { attempt, causeOf, peekDocument, readDocument } from "./files.js";
import { CheckScope, isIgnored } from "./folders/check-scope.js";
import { Ignores } from "./folders/ignores.js";
import { Tracked } from "./folders/tracked.js";
import { type Bundle, isWithin, LINK_TO_A_FOLDER, type Visit, walk } from "./folders/walk.js";
import { WriteError, writeFile } from "./write/index.js";

interface File {
  source: Source;
  options: Options;
  isNamed: boolean;
  /** The path that its text was given under, if it is not the one on disk. */
  override?: string;
}

/**
 * A project of the engine's, with its questions answered from disk. Every path in here is absolute, since some
 * rules read the names of the folders above a file.
 */
export class DiskProject {
  readonly project = new Project();
  /** How each was added. The engine has the texts, but for those that did not come from the disk. */
  readonly files = new Map<string, Omit<File, "source"> & Partial<File>>();
  private readonly named = new Set<string>();
  private readonly configs = new Map<string, LoadedConfig | undefined>();
  private readonly optionsByConfig = new Map<LoadedConfig | undefined, Options>();
  private readonly tracked = new Tracked();
  private readonly walked = new Set<string>();
  /** The real folders that the user has asked for, or has named a file in. */
  private readonly roots = new Set<string>();
  /** The files that have had all the fixes that they can take. */
  private readonly tried = new Set<string>();
  /** The other names of a file, which change with it. */
  private readonly linksTo = new Map<string, string[]>();
  /** Each path that the engine has asked about. */
  readonly asked = new Set<string>();
  /** What was read only because the engine asked for it. */
  readonly supplied = new Set<string>();

  constructor(
    private readonly options: Options,
    private readonly config: LoadedConfig | undefined,
  ) {}

  addPath(given: string, text: Source | undefined): void {
    const location = resolve(given);
    if (text === undefined && statsOf(location)?.isFolder) {
      this.addFolder(location);
      return;
    }
    this.named.add(location);
    const real = realPathOf(location);
    this.roots.add(dirname(real));
    if (real !== location) this.addLink(location, real, false);
    const config = this.config ?? findConfig(dirname(location));
    if (text === undefined) this.read(location, config, true);
    else
      this.add(location, {
        source: text,
        options: this.optionsUnder(config, location),
        isNamed: true,
        override: given,
      });
  }

  private addLink(path: string, real: string, leavesTheWalk: boolean): void {
    this.project.addLink(path, real, leavesTheWalk);
    if (!this.linksTo.get(real)?.push(path)) this.linksTo.set(real, [path]);
  }

  private addFolder(root: string): void {
    const realRoot = realPathOf(root);
    this.roots.add(realRoot);
    this.walked.add(root);
    const [sizes, most] = [new Map<Bundle, number>(), maxBundleFiles()];
    const hasRoomFor = ({ path, bundle, scope }: Visit<CheckScope>) => {
      if (!bundle) return true;
      const size = (sizes.get(bundle) ?? 0) + 1;
      sizes.set(bundle, size);
      if (size === most + 1)
        this.project.addOverfull(bundle.path, JSON.stringify(this.optionsUnder(scope.config, path)));
      return size <= most || isDefinition(basename(path));
    };
    const listings = new Map<string, Entry[]>();
    const visits = walk(root, CheckScope.of(root, this.config), listings);
    const read = new Set<string>();
    for (const visit of visits) {
      const { path, scope } = visit;
      if (visit.target !== undefined) {
        const fault = visit.kind === "unreadable" ? causeOf(visit.error) : undefined;
        const options = JSON.stringify(this.optionsUnder(scope.config, path));
        this.project.addSymlink(path, visit.target, fault, options);
        if (fault) continue;
      }
      if (visit.kind === "unreadable") {
        const noun = visit.isFolder ? "folder" : "file";
        this.project.addUnreadable(path, `This ${noun} cannot be read: ${causeOf(visit.error)}`);
      } else if (visit.kind === "not-entered") {
        const options = JSON.stringify(this.optionsUnder(scope.config, path));
        if (visit.description !== LINK_TO_A_FOLDER) this.project.addNotEntered(path, visit.description, options);
      } else if (visit.isRegular && !this.named.has(path) && hasRoomFor(visit)) {
        if (visit.real !== path) this.addLink(path, visit.real, !isWithin(visit.real, realRoot));
        if (this.read(path, scope.config, false) && visit.target === undefined) read.add(path);
      }
    }
    // Otherwise the engine would ask, and check each skill again.
    for (const [folder, entries] of listings)
      this.supplyFolder(
        folder,
        entries.filter(({ path }) => !read.has(path)),
      );
  }

  /** Adds the other JSON files of a folder, as a walk would. */
  addSiblingsOf(path: string, config: LoadedConfig | undefined): void {
    for (const entry of attempt(() => list(dirname(path))) ?? []) {
      const sibling = join(dirname(path), entry.name);
      const isWanted = entry.isRegular && entry.name.endsWith(".json") && !isIgnored(sibling, config);
      if (isWanted && sibling !== path) this.read(sibling, config, false);
    }
  }

  run(): ProjectReport {
    const result = runProject(this.project, (question) => this.answer(question));
    // A fix that is still on offer there would have added an error.
    const left = result.reports.flatMap(({ path, diagnostics }) => (this.tried.has(path) ? diagnostics : []));
    for (const { fix } of left) if (fix) fix.safe = false;
    return result;
  }

  async fixAll(reports: FileReport[]): Promise<{ fixed: number; failures: WriteError[] }> {
    const outcome = { fixed: 0, failures: [] as WriteError[] };
    for (const { path, kind, diagnostics } of reports) {
      const file = this.files.get(path);
      const source = diagnostics.some((diagnostic) => diagnostic.fix?.safe) ? this.sourceOf(path) : undefined;
      if (!file || source === undefined) continue;
      const options = JSON.stringify({ ...file.options, path, kind });
      const { text, applied }: FixResult = JSON.parse(this.project.fix(toBytes(source), options));
      this.tried.add(path);
      if (applied === 0) continue;
      try {
        if (file.override === undefined) await writeFile({ path, content: text, over: source });
        for (const name of [path, ...(file.override === undefined ? (this.linksTo.get(path) ?? []) : [])]) {
          const own = this.files.get(name);
          if (own) this.add(name, { ...own, source: text });
        }
        outcome.fixed += applied;
      } catch (error) {
        if (!(error instanceof WriteError)) throw error;
        this.project.addUnreadable(path, `The fixes cannot be saved: ${causeOf(error.cause)}`);
        outcome.failures.push(error);
      }
    }
    return outcome;
  }

  /** False if it cannot be read. */
  private read(path: string, config: LoadedConfig | undefined, isNamed: boolean): boolean {
    let source: Uint8Array;
    try {
      source = peekDocument(path, isNamed);
    } catch (error) {
      this.project.addUnreadable(path, `This file cannot be read: ${causeOf(error)}`);
      return false;
    }
    this.configs.set(dirname(path), config);
    this.add(path, { source, options: this.optionsUnder(config, path), isNamed });
    return true;
  }

  add(path: string, { source, ...file }: File): void {
    this.project.add(path, toBytes(source), JSON.stringify(file.options), file.isNamed);
    this.files.set(path, file.override === undefined ? file : { ...file, source });
  }

  /** The text of a file that has diagnostics, was supplied, or did not come from the disk. */
  sourceOf(path: string): Source | undefined {
    return this.files.get(path)?.source ?? this.project.source(path);
  }

  /** What cannot be read is still there, which is all that the engine learns of it. */
  answer({ path, need }: Question): void {
    this.asked.add(resolve(path));
    const stats = isAbsolute(path) ? statsOf(path) : undefined;
    if (need === "check") {
      if (stats?.isRegular) this.addMentioned(resolve(path));
    } else if (need === "ignored") {
      if (stats && this.gitIgnores(resolve(path), stats.isFolder)) this.project.supplyIgnored(path);
    } else if (stats?.isFolder) {
      this.supplyFolder(path, attempt(() => list(path)) ?? []);
    } else if (stats) {
      const source = need === "content" && stats.isRegular ? attempt(() => readDocument(path)) : undefined;
      this.project.supplyFile(path, source, stats.isExecutable);
      if (source) this.supplied.add(resolve(path));
    }
  }

  private gitIgnores(path: string, isFolder: boolean): boolean {
    return Ignores.above(path).has(path, isFolder) && this.tracked.has(path) === false;
  }

  private supplyFolder(folder: string, entries: Entry[]): void {
    this.project.supplyFolder(folder);
    for (const { path, isFolder, isLink } of entries) {
      if (!isLink || statsOf(path)) this.project.supplyName(path, isFolder, isLink);
    }
  }

  /** A skill can name any file on the disk, and a report would show lines of it. */
  private addMentioned(path: string): void {
    const real = realPathOf(path);
    if (![...this.roots].some((root) => isWithin(real, root))) return;
    const config = this.config ?? findConfig(dirname(path));
    if (!isIgnored(path, config)) this.read(path, config, false);
  }

  /** The configuration of a file or a folder that has been reported on. */
  configOf(path: string): LoadedConfig | undefined {
    const folder = dirname(path);
    const root = [...this.walked].find((root) => isWithin(path, root));
    if (!this.configs.has(folder)) this.configs.set(folder, this.config ?? findConfig(folder, root));
    return this.configs.get(folder);
  }

  optionsUnder(whole: LoadedConfig | undefined, path: string): Options {
    const config = configFor(path, whole);
    const options = this.optionsByConfig.get(config) ?? combine(this.options, config);
    this.optionsByConfig.set(config, options);
    return options;
  }
}

function combine(given: Options, config: LoadedConfig | undefined): Options {
  const { strict = config?.strict, rasaVersion = config?.rasaVersion, hosts = config?.hosts } = given;
  const { allowKeys = config?.allowKeys, rules } = given;
  return { ...given, strict, rasaVersion, hosts, allowKeys, rules: { ...config?.rules, ...rules } };
}

function realPathOf(path: string): string {
  return attempt(() => realPath(path)) ?? path;
}
