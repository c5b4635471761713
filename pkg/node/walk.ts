import { type Dirent, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { CONFIG_NAME, findConfig, type LoadedConfig, loadConfig } from "./config.js";
import { Ignores } from "./ignores.js";

const NEVER_ENTERED = new Set([".git", "node_modules"]);

export interface Entry {
  path: string;
  config: LoadedConfig | undefined;
  /** Set if this is a folder that could not be listed. */
  error?: unknown;
}

interface Scope {
  git: Ignores;
  config: LoadedConfig | undefined;
  /** The patterns of that configuration. */
  own: Ignores;
}

/**
 * The files under the absolute path `root` whose names are wanted, each with the configuration nearest
 * to it, or with `fixed`. Links to folders are not followed, so a walk ends and stays inside `root`.
 */
export function walk(root: string, wants: (name: string) => boolean, fixed?: LoadedConfig): Entry[] {
  const found: Entry[] = [];
  enter(root, { git: Ignores.above(root), ...configured(fixed ?? findConfig(root)) });
  return found;

  function enter(folder: string, outer: Scope): void {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      found.push({ path: folder, config: outer.config, error });
      return;
    }
    const has = (name: string) => entries.some((entry) => entry.name === name);
    const { config, own } = !fixed && has(CONFIG_NAME) ? configured(loadConfig(join(folder, CONFIG_NAME))) : outer;
    const git = outer.git.admitting(folder);
    const scope = {
      git: has(".gitignore") ? git.withFile(folder, ".gitignore") : git,
      config,
      own: own.admitting(folder),
    };

    const prefix = folder.endsWith(sep) ? folder : folder + sep;
    for (const entry of entries) {
      const path = prefix + entry.name;
      const isFolder = entry.isDirectory();
      if (isFolder ? NEVER_ENTERED.has(entry.name) : !wants(entry.name)) continue;
      if (scope.git.has(path, isFolder) || scope.own.has(path, isFolder)) continue;
      if (isFolder) enter(path, scope);
      else if (entry.isFile() || (entry.isSymbolicLink() && leadsToFile(path))) found.push({ path, config });
    }
  }
}

/** Whether the configuration says to pass a file by. */
export function isIgnored(path: string, config: LoadedConfig | undefined): boolean {
  return configured(config).own.has(path, false);
}

function configured(config: LoadedConfig | undefined): Omit<Scope, "git"> {
  return { config, own: config ? Ignores.NONE.with(config.folder, config.ignore ?? []) : Ignores.NONE };
}

/** A broken link counts as a file, so that it is reported. */
function leadsToFile(link: string): boolean {
  try {
    return statSync(link).isFile();
  } catch {
    return true;
  }
}
