// From a way to find files to an agent's skills. It speaks of the engine's own objects, and so is no part of the public types.

import { SkillSet } from "#engine";
import type { FoundFile, SearchedFolder, Skill, SkillHost } from "../../engine/generated/types.js";
import { toJson } from "../boundary.js";
import { refuseOthers } from "../options.js";
import { type Embed, embedAll } from "../sift/embed.js";
import type { Skills } from "./index.js";

const USUAL_LIMIT = 5;

/** Reads a file of a skill, by a path that the engine has allowed. What it throws says why it cannot. */
type ReadFile = (skill: Skill, file: string) => Uint8Array;

interface Origin {
  host: SkillHost | undefined;
  /** Adds the skills to a new set. */
  load(set: SkillSet): ReadFile;
  embed: Embed | undefined;
  /** Takes what the engine gives as `passages`. */
  vectorsOf: ((texts: string) => Promise<Float32Array>) | undefined;
}

/** `read` takes the `fullPath` of a file. */
export function addFolder(
  set: SkillSet,
  folder: SearchedFolder,
  files: FoundFile[],
  read: (path: string) => Uint8Array,
): void {
  set.addFolder(JSON.stringify(folder), JSON.stringify(files), (at) => {
    try {
      return read(files[at]?.fullPath ?? "");
    } catch (error) {
      return (error as Error).message;
    }
  });
}

/** `prepare` makes the vectors, which the first `pick` would otherwise wait for. */
export function skillsOf({ host = "generic", load, embed, vectorsOf }: Origin) {
  function open() {
    const set = new SkillSet(JSON.stringify(host));
    const readFile = load(set);
    const list: Skill[] = JSON.parse(set.list());
    let prepared: Promise<void> | undefined;
    const prepare = () => {
      prepared ??= vectorsOf?.(set.passages()).then((vectors) => set.setVectors(vectors));
      // A model that failed once may work the next time.
      return prepared?.catch((error) => {
        prepared = undefined;
        throw error;
      });
    };
    const byName = new Map(list.map((skill) => [skill.name, skill]));
    return { set, readFile, list, byName, prepare, problems: JSON.parse(set.problems()), tool: JSON.parse(set.tool()) };
  }

  // A set that is replaced is left to the collector, since a call may still be waiting to use it.
  let current = open();
  let [reloads, isFreed] = [0, false];
  const inUse = () => {
    if (isFreed) throw new TypeError("These skills have been freed.");
    return current;
  };
  const skills: Skills = {
    get list() {
      return current.list;
    },
    get problems() {
      return current.problems;
    },
    get tool() {
      return current.tool;
    },
    prompt: (options) => JSON.parse(inUse().set.prompt(toJson(options))),
    async pick(request, { limit = USUAL_LIMIT, ...others } = {}) {
      refuseOthers(others);
      if (typeof request !== "string") throw new TypeError("The request must be a string.");
      if (!(limit >= 0)) throw new TypeError('The option "limit" must be a number, and not negative.');
      const { set, byName, prepare } = inUse();
      const text = SkillSet.rankedPart(request).trim();
      if (text === "") return [];
      await prepare();
      const names: string[] = JSON.parse(set.pick(text, embed ? await embedAll(embed, [text]) : new Float32Array()));
      return names.slice(0, limit).flatMap((name) => byName.get(name) ?? []);
    },
    async read(name, file) {
      const { set, byName, readFile } = inUse();
      if (typeof name !== "string" || typeof (file ?? "") !== "string")
        throw new TypeError("The name of a skill, and of its file, must be a string.");
      const skill = byName.get(name);
      if (!file || !skill) return set.body(name);
      const place = set.placeOf(name, file);
      let content: Uint8Array;
      try {
        content = readFile(skill, place);
      } catch (cause) {
        throw new Error(set.whyUnread(name, file, (cause as Error).message), { cause });
      }
      return SkillSet.textOf(place, content);
    },
    async reload() {
      const [next, own] = [open(), ++reloads];
      await next.prepare();
      if (own === reloads) current = next;
    },
    free() {
      if (!isFreed) current.set.free();
      isFreed = true;
    },
  };
  return { skills, prepare: current.prepare };
}
