// A folder of skills, walked as a host walks it.

import { join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { SkillSet } from "#engine";
import type { Entry } from "../disk.js";
import { attempt, readDocument } from "../files.js";
import type { Folder, Scope } from "./walk.js";

/** A link can lead to the whole disk. */
const MOST_ENTRIES = 200_000;
const PAST_THE_LIMIT = "past the first 200,000 files and folders";

export class HostScope implements Scope {
  readonly followsEveryLink = true;
  private entries = 0;
  private patterns: Ignore | undefined;

  /** Some hosts find a skill in `node_modules`, which in any other folder is only in the way. */
  constructor(
    private readonly root: string,
    private readonly options: { ignoreFiles: string[]; entersPackages: boolean },
  ) {}

  defines(name: string): boolean {
    return name === "SKILL.md";
  }

  /**
   * Only Pi heeds ignore files, and not as git does: letter case does not count, and each pattern starts at the folder of
   * its file, but at the root, where even `/x` matches at any depth.
   */
  inside({ path, names }: Folder): this {
    for (const name of this.options.ignoreFiles.filter((name) => names.has(name))) {
      const start = path === this.root ? "" : `${relative(this.root, path).replaceAll(sep, "/")}/`;
      const text = new TextDecoder().decode(attempt(() => readDocument(join(path, name))));
      this.patterns ??= ignore({ allowRelativePaths: true });
      this.patterns.add(text.replace(/^(?![ \t]*(?:#|$))(!?)\/?/gm, (_, negation) => negation + start));
    }
    return this;
  }

  /** `path` starts from the root, and has `/`. */
  ignores(path: string): boolean {
    return this.patterns?.ignores(path) ?? false;
  }

  admits({ name }: Entry, { bundle }: Folder): boolean | string {
    if (++this.entries > MOST_ENTRIES) return this.entries === MOST_ENTRIES + 1 && PAST_THE_LIMIT;
    return (name === "node_modules" && !bundle && this.options.entersPackages) || !SkillSet.isPassedBy(name);
  }
}
