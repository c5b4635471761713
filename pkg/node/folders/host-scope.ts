// A folder of skills, walked as a host walks it.

import { SkillSet } from "#engine";
import type { Entry } from "../disk.js";
import { Ignores } from "./ignores.js";
import type { Folder, Scope } from "./walk.js";

/** A link can lead to the whole disk. */
const MOST_ENTRIES = 200_000;
const PAST_THE_LIMIT = "past the first 200,000 files and folders";

export class HostScope implements Scope {
  readonly followsEveryLink = true;

  /** Some hosts find a skill in `node_modules`, which in any other folder is only in the way. */
  constructor(
    private readonly options: { ignoreFiles: string[]; entersPackages: boolean },
    readonly ignores = Ignores.NONE,
    private readonly walked = { entries: 0 },
  ) {}

  defines(name: string): boolean {
    return name === "SKILL.md";
  }

  inside({ path, names }: Folder): this {
    const present = this.options.ignoreFiles.filter((name) => names.has(name));
    if (present.length === 0) return this;
    const ignores = present.reduce((outer, name) => outer.withFile(path, name), this.ignores);
    return new HostScope(this.options, ignores, this.walked) as this;
  }

  admits({ name }: Entry, { bundle }: Folder): boolean | string {
    if (++this.walked.entries > MOST_ENTRIES) return this.walked.entries === MOST_ENTRIES + 1 && PAST_THE_LIMIT;
    return (name === "node_modules" && !bundle && this.options.entersPackages) || !SkillSet.isPassedBy(name);
  }
}
