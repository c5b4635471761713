// The project folder that files are installed into.

import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";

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
