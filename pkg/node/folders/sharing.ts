// What may be shared of a folder, in a registry or a catalog. It leaves out secrets and caches, as npm does.

import { join, relative, sep } from "node:path";
import { CatalogBuilder, whyLeftOut } from "#engine";
import { type Entry, list, realPath } from "../disk.js";
import { attempt } from "../files.js";
import { excludeFiles } from "../git.js";
import { isScratch } from "../write/index.js";
import { Ignores } from "./ignores.js";
import { Tracked } from "./tracked.js";
import { type Folder, isWithin, type Scope } from "./walk.js";

const excludesOf = (top: string) => attempt(() => excludeFiles(top)) ?? [".git/info/exclude"];

/** The patterns that hold in one folder of a walk. */
export class Sharing {
  private constructor(
    private readonly root: string,
    private readonly ignores: Ignores,
    private readonly tracked: Tracked,
    /** That of the root, unless this is it. */
    private readonly top?: Sharing,
  ) {}

  static of(root: string): Sharing {
    return new Sharing(root, Ignores.above(root, excludesOf).admitting(root), new Tracked());
  }

  inside({ path, names }: Pick<Folder, "path" | "names">): Sharing {
    const outer = names.has(".git") && path !== this.root ? Ignores.above(path, excludesOf) : this.ignores;
    // In a folder that is entered only for what git tracks in it, the rest stays ignored.
    const above = outer.has(path, true) ? outer : outer.admitting(path);
    const ignores = names.has(".gitignore") ? above.withFile(path, ".gitignore") : above;
    return new Sharing(this.root, ignores, this.tracked, this.top ?? this);
  }

  /** From the root, with `/`. */
  nameOf({ path }: Entry): string {
    return path.slice(this.root.length + Number(!this.root.endsWith(sep))).replaceAll(sep, "/");
  }

  /** If git cannot say what it tracks, less is shared and not more. */
  whyLeftOut(entry: Entry, isNeeded = false): string | undefined {
    const { path, isFolder, isLink } = entry;
    const isIgnored = !isNeeded && this.ignores.has(path, isFolder && !isLink) && !this.tracked.has(path);
    return whyLeftOut(this.nameOf(entry), isIgnored) ?? (isLink ? this.whyTargetLeftOut(path, isNeeded) : undefined);
  }

  /** What is shared of a link is the content of its target. */
  private whyTargetLeftOut(link: string, isNeeded: boolean): string | undefined {
    const target = attempt(() => realPath(link));
    if (target === undefined || !isWithin(target, this.root)) return undefined;
    let [sharing, path]: [Sharing, string] = [this.top ?? this, this.root];
    for (const name of relative(this.root, target).split(sep)) {
      const entries = attempt(() => list(path)) ?? [];
      sharing = sharing.inside({ path, names: new Set(entries.map((entry) => entry.name)) });
      const entry = entries.find((entry) => entry.name === name);
      const cause = entry && sharing.whyLeftOut(entry, isNeeded);
      if (cause) return `it links to ${this.nameOf(entry)}, and ${cause}`;
      path = join(path, name);
    }
    return undefined;
  }
}

/** All that may be shared of a folder that holds many things. */
export function shared(sharing: Sharing): Scope {
  return {
    defines: CatalogBuilder.isDefinition,
    inside: (folder) => shared(sharing.inside(folder)),
    admits: (entry) =>
      !/^(\.git|node_modules)$/i.test(entry.name) && !isScratch(entry.name) && sharing.whyLeftOut(entry) === undefined,
  };
}
