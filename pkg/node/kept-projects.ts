// Large Rasa projects, kept in memory between an editor's requests. Every name in one may be declared in any of its files.

import { dirname } from "node:path";
import { Project } from "#engine";
import type { LoadedConfig } from "./config.js";
import { statsOf } from "./disk.js";
import type { DiskProject } from "./disk-project.js";

/** A smaller project is read again for each request, which is right even in an editor that watches no files. */
const FEWEST_FILES = 100;
const NO_ROOT = "\0";

export interface ReadProject {
  disk: DiskProject;
  config: LoadedConfig | undefined;
}

export class KeptProjects {
  /** By their roots. Each has the editor's text of the file that was checked last, and the disk's of all others. */
  private readonly projects = new Map<string, ReadProject & { edited: string }>();

  of(path: string): ReadProject | undefined {
    return this.projects.get(Project.rasaRootOf(path) ?? NO_ROOT);
  }

  /** Hands over the project of a file, for a new text of that file to be added. */
  take(path: string, config: LoadedConfig | undefined): ReadProject | undefined {
    const root = Project.rasaRootOf(path) ?? NO_ROOT;
    const project = this.projects.get(root);
    if (!project) return undefined;
    const { disk, edited } = project;
    const isCurrent = JSON.stringify(project.config) === JSON.stringify(config);
    if (!isCurrent || (edited !== path && !readAgain(disk, edited))) return void this.drop(root);
    disk.project.forget(path);
    this.projects.delete(root);
    return project;
  }

  /** False if the project is not worth keeping, and is still the caller's to free. */
  keep(path: string, project: ReadProject): boolean {
    const root = Project.rasaRootOf(path);
    if (root === undefined || project.disk.supplied.size < FEWEST_FILES) return false;
    this.projects.set(root, { ...project, edited: path });
    return true;
  }

  /** A file that has changed is read again. If one has come or gone, so is all of its project. */
  noteChanges(paths: string[]): void {
    for (const [root, { disk, edited }] of this.projects) {
      const follows = (path: string) => {
        if (path === edited) return true;
        if (disk.supplied.has(path)) return readAgain(disk, path);
        return !hasComeOrGone(disk, path);
      };
      if (!paths.every(follows)) this.drop(root);
    }
  }

  /** Drops the projects that none of these files is in. */
  keepOnlyFor(paths: string[]): void {
    const roots = new Set(paths.map((path) => Project.rasaRootOf(path)));
    for (const root of this.projects.keys()) if (!roots.has(root)) this.drop(root);
  }

  private drop(root: string): void {
    this.projects.get(root)?.disk.project.free();
    this.projects.delete(root);
  }
}

/** Whether a listed folder is no longer as the engine has it. An editor may tell only of a file deep in a new folder. */
function hasComeOrGone(disk: DiskProject, path: string): boolean {
  if (disk.asked.has(path) && statsOf(path)?.isFolder) return true;
  for (let step = path; dirname(step) !== step; step = dirname(step)) {
    if (disk.asked.has(dirname(step))) return disk.project.has(step) !== (statsOf(step) !== undefined);
  }
  return false;
}

/** False if the file is not on the disk. */
function readAgain(disk: DiskProject, path: string): boolean {
  if (!statsOf(path)?.isRegular) return false;
  disk.project.forget(path);
  disk.answer({ path, need: "content" });
  return true;
}
