// The skills that Pi has loaded, ranked by capsift.

import { statSync } from "node:fs";
import { attempt } from "../node/files.js";
import { loadSkills, type Skill, type Skills } from "../node/index.js";
import type { Pi } from "./host.js";

/** Only the user can name a model, since that downloads and runs one. */
export const usersModel = (): string | undefined => process.env.CAPSIFT_MODEL?.trim() || undefined;

export class OwnSkills {
  private loaded?: { stamp: string; skills: Skills };

  constructor(private readonly pi: Pi) {}

  /** Pi itself says which they are, so its packages, its settings and its trust in the project all count. */
  async pick(request: string, limit: number): Promise<Pick<Skills, "problems"> & { picked: Skill[] }> {
    const commands = this.pi.getCommands().filter(({ source }) => source === "skill");
    const paths = commands.map(({ sourceInfo }) => sourceInfo.path);
    const stamp = JSON.stringify([usersModel(), paths.map((path) => [path, attempt(() => statSync(path).mtimeMs)])]);
    if (this.loaded?.stamp !== stamp) {
      const skills = await loadSkills({ host: "pi", cwd: false, home: false, folders: paths, model: usersModel() });
      this.loaded = { stamp, skills };
    }
    const { skills } = this.loaded;
    return { picked: await skills.pick(request, { limit }), problems: skills.problems };
  }
}
