// The project folder that files are installed into.

import { lstatSync, mkdirSync, readFileSync, realpathSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { causeOf, replaceFile } from "../files.js";

export interface Destination {
  /** From the root, with `/`, and with every link followed. */
  target: string;
  /** What is there now. */
  existing?: Uint8Array;
}

/** Where a write to `target` would land. Throws if no file can be there. `root` is a real path. */
export function locate(root: string, target: string): Destination {
  const names = target.split("/").filter((name) => name !== "" && name !== ".");
  let path = root;
  for (const name of names) {
    path = join(path, name);
    if (!lstatSync(path, { throwIfNoEntry: false })) continue;
    try {
      path = realpathSync.native(path);
    } catch {
      throw new Error(`${relative(root, path)} is a link that leads nowhere`);
    }
    if (path !== root && !path.startsWith(join(root, sep))) throw new Error("a link in it leads out of the project");
  }
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error("something that is not a file is there");
  return { target: relative(root, path).replaceAll(sep, "/"), existing: stats && readFileSync(path) };
}

/** Each file is replaced atomically. If one cannot be, the others are put back as they were. */
export async function writeAll(root: string, files: (Destination & { content: Uint8Array })[]): Promise<void> {
  const undo: (() => unknown)[] = [];
  const makeFolder = (folder: string) => {
    if (lstatSync(folder, { throwIfNoEntry: false })) return;
    makeFolder(dirname(folder));
    mkdirSync(folder);
    undo.push(() => rmdirSync(folder));
  };
  for (const { target, existing, content } of files) {
    const path = join(root, target);
    try {
      makeFolder(dirname(path));
      await replaceFile(path, content);
      undo.push(() => (existing ? replaceFile(path, existing) : rmSync(path)));
    } catch (error) {
      for (const step of undo.reverse()) await step();
      throw new Error(`Cannot write ${target}: ${causeOf(error)}. Nothing was installed.`, { cause: error });
    }
  }
}
