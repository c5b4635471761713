import { SkillSet } from "#engine";
import type { Prompt, PromptOptions, Skill, SkillHost, SkillProblem } from "../../engine/generated/types.js";
import { type Source, toAllBytes } from "../boundary.js";
import { refuseOthers } from "../options.js";
import { type Embed, embedAll } from "../sift/embed.js";
import { addFolder, skillsOf } from "./set.js";

/** The skills that an agent has. */
export interface Skills {
  /** The project's, then the home folder's, then those of `folders`. */
  readonly list: Skill[];
  /** Why a skill was skipped or shadowed, or a file was not read. */
  readonly problems: SkillProblem[];
  /** With this a model asks for `read`. Its input is `{ name, file? }`. */
  readonly tool: SkillTool;
  /** A list of the skills for the system prompt. The same skills always give the same text. */
  prompt(options?: PromptOptions): Prompt;
  /** The skills that suit a request, the best first, and none if none does. The default `limit` is 5. */
  pick(request: string, options?: { limit?: number }): Promise<Skill[]>;
  /** The body of a skill, or another of its files. It rejects with a message that a model can act on. */
  read(name: string, file?: string | null): Promise<string>;
  /** Loads the skills again. Until that is done, the old ones answer. */
  reload(): Promise<void>;
  /** Gives the memory back now, and not when this is collected. */
  free(): void;
}

export interface SkillTool {
  name: string;
  description: string;
  inputSchema: {
    type: "object";
    properties: Record<string, { type: "string"; description: string; enum?: string[] }>;
    required: string[];
    additionalProperties: false;
  };
}

export interface CreateSkillsOptions {
  /** Whose rules say which skills load. The default is `generic`, which is the standard. */
  host?: SkillHost;
  /** Makes `pick` rank by meaning too, with these vectors. */
  embed?: Embed;
}

/** The skills among some files, given by their paths. Each SKILL.md is one, wherever it lies. */
export function createSkills(files: Record<string, Source>, options?: CreateSkillsOptions): Skills {
  const { host, embed, ...others } = { ...options };
  refuseOthers(others);
  const tidy = (path: string) => path.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
  const load = (set: SkillSet) => {
    const contents = new Map(Object.entries(files).map(([path, source]) => [tidy(path), toAllBytes(source)]));
    const found = [...contents.keys()].filter((path) => !path.split("/").some(SkillSet.isPassedBy));
    const read = (path: string) => {
      const content = contents.get(path);
      if (!content) throw new Error("no such file");
      return content;
    };
    const paths = found.map((path) => ({ path, fullPath: path }));
    addFolder(set, { path: "", name: "", scope: "folder" }, paths, read);
    return ({ path }: Skill, file: string) => read(path.slice(0, path.lastIndexOf("/") + 1) + file);
  };
  const vectorsOf = embed && ((texts: string) => embedAll(embed, texts.split("\n").filter(Boolean)));
  return skillsOf({ host, load, embed, vectorsOf }).skills;
}
