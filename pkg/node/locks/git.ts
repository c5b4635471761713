import { spawnSync } from "node:child_process";
import { causeOf } from "../files.js";

/** What git prints. If it fails, the error has its words. */
export function git(folder: string, args: string[], input?: Uint8Array): Buffer {
  const { status, stdout, stderr, error } = spawnSync("git", ["--literal-pathspecs", ...args], {
    cwd: folder,
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (error) throw new Error(`Cannot run git: ${causeOf(error)}`, { cause: error });
  if (status !== 0) throw new Error(`git ${args[0]} failed: ${stderr.toString().trim()}`);
  return stdout;
}

export function gitLine(folder: string, args: string[], input?: Uint8Array): string {
  return git(folder, args, input).toString().replace(/\n$/, "");
}

/** The top of the working tree that holds `folder`, if there is one and git can be run. */
export function workTreeOf(folder: string): string | undefined {
  try {
    return gitLine(folder, ["rev-parse", "--show-toplevel"]);
  } catch {
    return undefined;
  }
}

export interface Stage {
  /** From the folder that was asked about. */
  path: string;
  name: "base" | "ours" | "theirs";
  object: string;
}

/** The versions that git keeps of the unmerged files at or below `path`. */
export function unmergedStages(folder: string, path: string): Stage[] {
  const listing = git(folder, ["ls-files", "--unmerged", "-z", "--", path]).toString();
  return [...listing.matchAll(/\d+ (\w+) ([123])\t([^\0]+)\0/g)].map(([, object = "", number, path = ""]) => ({
    path,
    name: number === "1" ? "base" : number === "2" ? "ours" : "theirs",
    object,
  }));
}
