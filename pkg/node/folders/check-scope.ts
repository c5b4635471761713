// What `capsift check` passes by in a walk, and under which configuration it checks the rest.

import { join } from "node:path";
import { hostDepth, isDefinition, Project } from "#engine";
import { CONFIG_NAME, configIn, findConfig, type LoadedConfig } from "../config.js";
import { type Entry, exists } from "../disk.js";
import { Ignores } from "./ignores.js";
import { isPlugin, standingOf } from "./standing.js";
import { Tracked } from "./tracked.js";
import type { Folder, Scope } from "./walk.js";

const PACKAGES = ["node_modules", ".venv"];

interface State {
  root: string;
  /** Whether the configuration was given, and so holds everywhere. */
  isFixed: boolean;
  config: LoadedConfig | undefined;
  /** The patterns of that configuration. */
  own: Ignores;
  git: Ignores;
  tracked: Tracked;
  /** Git ignores this folder, which was entered only because a host looks for skills in it. */
  isHidden: boolean;
  /** An install copies all of a plugin, so all of it is read. */
  isInPlugin: boolean;
}

export class CheckScope implements Scope {
  readonly defines = isDefinition;
  readonly followsHostLinks = true;

  private constructor(private readonly state: State) {}

  static of(root: string, fixed: LoadedConfig | undefined): CheckScope {
    const config = fixed ?? findConfig(root, root);
    const [git, own] = [Ignores.above(root), ignoresOf(config)];
    return new CheckScope({
      root,
      isFixed: fixed !== undefined,
      config,
      own,
      git,
      tracked: new Tracked(),
      isHidden: false,
      isInPlugin: false,
    });
  }

  get config(): LoadedConfig | undefined {
    return this.state.config;
  }

  inside({ path, names, bundle }: Folder): this {
    const { root, isFixed, tracked } = this.state;
    let { config, own, git } = this.state;
    if (!isFixed && path !== root && names.has(CONFIG_NAME)) {
      config = configIn(path, () => config, root);
      own = ignoresOf(config);
    }
    const isIgnored = path !== root && this.gitIgnores(path, true);
    const isHidden = isIgnored && hostDepth(path) < 3;
    // As for git, the patterns of one repository end where another starts.
    if (names.has(".git") || isIgnored) git = Ignores.NONE;
    // In a folder that is entered only for what git tracks in it the rest stays ignored, but a host loads all of a skill.
    else if (path === root || path === bundle?.path || !git.has(path, true)) git = git.admitting(path);
    if (names.has(".git") || names.has(".gitignore")) {
      const standing = standingOf(path, root);
      const isHeeded = standing === "own" || (standing === "repository" && !bundle);
      if (isHeeded) git = git.withFile(path, ".git/info/exclude").withFile(path, ".gitignore");
    }
    const isInPlugin = this.state.isInPlugin || isPlugin(path, (name) => names.has(name));
    return new CheckScope({
      root,
      isFixed,
      config,
      own: own.admitting(path),
      git,
      tracked,
      isHidden,
      isInPlugin,
    }) as this;
  }

  admits({ name, path, isFolder, isLink }: Entry, { bundle }: Folder): boolean | string {
    const { own, isInPlugin } = this.state;
    const isWanted =
      name !== ".git" &&
      (bundle !== undefined || (isFolder ? name !== "node_modules" : isInPlugin || Project.wants(path)));
    if (!isWanted || own.has(path, isFolder)) return false;
    if (!this.gitIgnores(path, isFolder)) {
      const holdsPackages = bundle !== undefined && isFolder && PACKAGES.includes(name);
      return !holdsPackages || (bundle.path !== this.state.root && "a folder of installed packages");
    }
    if (!isFolder) return false;

    const [depth, isRepository] = [hostDepth(path), exists(join(path, ".git"))];
    if (depth === 3) return isLink || isRepository || "a skill that git ignores";
    return depth > 0 || (isRepository && "a repository that git ignores");
  }

  /** If git cannot say what it tracks, more is read and not less. */
  private gitIgnores(path: string, isFolder: boolean): boolean {
    const { git, tracked, isHidden } = this.state;
    return !tracked.hasSaid(path) && (isHidden || git.has(path, isFolder)) && tracked.has(path) === false;
  }
}

/** Whether the configuration says to pass a file by. */
export function isIgnored(path: string, config: LoadedConfig | undefined): boolean {
  return ignoresOf(config).has(path, false);
}

function ignoresOf(config: LoadedConfig | undefined): Ignores {
  return config ? Ignores.NONE.with(config.ignoresFrom, config.ignore ?? []) : Ignores.NONE;
}
