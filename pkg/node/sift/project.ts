// The project folder that files are installed into.

import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { attempt } from "../files.js";
import { LOCK, openProject, recordPath } from "../install/project.js";
import { readJson } from "../json.js";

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

/** Gives a function that names what the lock of a project holds an artifact or a file to, if anything. */
export function lockedIn(root: string): (id: string, target: string) => string | undefined {
  if (!existsSync(join(root, LOCK))) return () => undefined;
  const project = openProject(root, { mayBeNew: true });
  const record = attempt(() => readJson(recordPath(project)).files) ?? {};
  const folders = new Set(Object.keys(record).map(dirname));
  return (id, target) => {
    const pin = project.pins.get(id);
    return pin ? `${id} ${pin.version}` : folders.has(dirname(target)) ? `what is in ${dirname(target)}` : undefined;
  };
}
