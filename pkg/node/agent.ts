// The skills of an agent, from the folders that its host reads.

import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { SkillSet } from "#engine";
import { refuseOthers } from "../api/options.js";
import type { CreateSkillsOptions, Skills } from "../api/skills/index.js";
import { addFolder, skillsOf } from "../api/skills/set.js";
import type { FoundFile, Machine, SearchedFolder, Skill } from "../engine/generated/types.js";
import { exists, realPath } from "./disk.js";
import { causeOf, peekDocument } from "./files.js";
import { HostScope } from "./folders/host-scope.js";
import { isWithin, LINK_TO_A_FOLDER, walk } from "./folders/walk.js";
import { loadEmbedder } from "./sift/model.js";
import { vectorsOf } from "./sift/vectors.js";
import { Store } from "./store/index.js";

export interface LoadSkillsOptions extends CreateSkillsOptions {
  /** Where the host would be started. The default is the working folder. With `false`, no project's skills are loaded. */
  cwd?: string | false;
  /** The default is the user's own, as the host's variables have it. With `false`, its skills are not loaded. */
  home?: string | false;
  /** More skills, which count last: folders with skills at any depth, or single skills. They start from `cwd`. */
  folders?: string[];
  /** Makes `pick` rank by meaning too, with this model of the Hugging Face hub or in this folder. */
  model?: string;
}

/** Loads the skills that a host would. What is wrong with a file or a folder is in `problems`, and never throws. */
export async function loadSkills(options?: LoadSkillsOptions): Promise<Skills> {
  const { cwd = ".", home, host, folders = [], model, embed: ownEmbed, ...others } = { ...options };
  refuseOthers(others);
  if (!Array.isArray(folders)) throw new TypeError('The option "folders" must be a list of paths.');
  const project = cwd === false ? undefined : resolve(cwd);
  const named = folders.map((path) => resolve(project ?? ".", path));
  const ownHome = home && resolve(home);

  function load(set: SkillSet) {
    const machine = { ...projectOf(set, project), ...homeOf(set, ownHome) };
    const searched: SearchedFolder[] = JSON.parse(set.search(JSON.stringify(machine satisfies Machine)));
    const wanted = searched.filter(({ scope }) => scope !== "home" || home !== false);
    for (const folder of wanted) addFromDisk(set, { ...folder, path: resolve(folder.path) });
    for (const path of named) addFromDisk(set, { path, name: "", scope: "folder" });
    return readInSkill;
  }

  const { embed, free } = await loadEmbedder({ model, embed: ownEmbed });
  try {
    const keptVectorsOf = embed && ((texts: string) => vectorsOf(texts, embed, new Store(), async () => {}));
    const { skills, prepare } = skillsOf({ host, load, embed, vectorsOf: keptVectorsOf });
    await prepare();
    const freeSet = skills.free;
    skills.free = () => {
      freeSet();
      free();
    };
    return skills;
  } catch (error) {
    free();
    throw error;
  }
}

function projectOf(set: SkillSet, cwd: string | undefined): Pick<Machine, "ancestors" | "isInRepository"> {
  const ancestors: string[] = [];
  try {
    if (cwd !== undefined && !statSync(cwd).isDirectory()) throw new Error("it is not a folder");
    for (let folder = cwd; folder !== undefined && folder !== ancestors.at(-1); folder = dirname(folder)) {
      ancestors.push(folder);
      if (exists(join(folder, ".git"))) return { ancestors, isInRepository: true };
    }
  } catch (error) {
    set.addUnreadable(String(cwd), causeOf(error));
  }
  return { ancestors, isInRepository: false };
}

function homeOf(set: SkillSet, home: string | false | undefined): Pick<Machine, "home" | "movedHome"> {
  if (home) return { home };
  const moved = process.env[set.homeVariable() ?? ""]?.replace(/^~(?=$|[/\\])/, homedir());
  return { home: homedir(), movedHome: moved ? resolve(moved) : undefined };
}

function addFromDisk(set: SkillSet, folder: SearchedFolder): void {
  const isNamed = folder.scope === "folder";
  let root = folder.path;
  try {
    const stats = statSync(root);
    if (isNamed && stats.isFile() && basename(root) === "SKILL.md") root = dirname(root);
    else if (isNamed && stats.isFile()) {
      addFolder(set, folder, [{ path: basename(root), fullPath: root, isNamed }], readFile);
      return;
    }
  } catch (error) {
    // Few users have all the folders that their host reads.
    const isAbsent = ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
    if (isNamed || !isAbsent) set.addUnreadable(root, causeOf(error));
    return;
  }
  const scope = new HostScope(root, {
    ignoreFiles: isNamed ? [] : JSON.parse(set.ignoreFiles()),
    entersPackages: !isNamed,
  });
  const [files, start]: [FoundFile[], number] = [[], join(root, sep).length];
  for (const visit of walk(root, scope)) {
    const { path: fullPath, target } = visit;
    if (visit.kind === "file") {
      const path = fullPath.slice(start).replaceAll(sep, "/");
      const [isLink, isIgnored] = [target !== undefined, scope.ignores(path)];
      files.push({ path, fullPath, isLink, isIgnored, isNamed: fullPath === folder.path });
    } else if (visit.kind === "unreadable") set.addUnreadable(fullPath, causeOf(visit.error));
    else if (visit.description !== LINK_TO_A_FOLDER) set.addUnsearched(fullPath, visit.description);
  }
  addFolder(set, folder, files, readFile);
}

/** The error has no path in it, since a model may be shown it. */
function plainly<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new Error(causeOf(cause), { cause });
  }
}

function readFile(path: string): Uint8Array {
  return plainly(() => peekDocument(path));
}

function readInSkill(skill: Skill, file: string): Uint8Array {
  const folder = plainly(() => realPath(dirname(skill.path)));
  const real = plainly(() => realPath(join(folder, file)));
  if (!isWithin(real, folder)) throw new Error("a link leads out of the skill's folder");
  if (SkillSet.isPrivate(relative(folder, real).replaceAll(sep, "/")))
    throw new Error("a link leads to what is no part of the skill");
  return readFile(real);
}
