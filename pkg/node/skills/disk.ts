// Skills in plain folders: the copies in a project, and a source on this disk.

import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { TreeEntry } from "../../engine/generated/types.js";
import { attempt } from "../files.js";
import type { Contents } from "./folder.js";

/** The id of an entry is its path on the disk. */
export const disk: Contents = {
  read: (path, allowance) =>
    attempt(() => {
      const stats = lstatSync(path);
      allowance.bytes -= stats.size;
      if (allowance.bytes < 0) return undefined;
      return stats.isSymbolicLink() ? Buffer.from(readlinkSync(path).replaceAll(sep, "/")) : readFileSync(path);
    }),
};

/** Nothing if there is no such folder, or it has more than `most`. No link inside it is followed. */
export function entriesOnDisk(folder: string, most: number): TreeEntry[] | undefined {
  const [entries, pending] = [[] as TreeEntry[], [""]];
  for (let inner = pending.pop(); inner !== undefined; inner = pending.pop()) {
    const found = attempt(() => readdirSync(join(folder, inner), { withFileTypes: true }));
    if (!found || entries.length + pending.length > most) return undefined;
    for (const entry of found.filter(({ name }) => name !== ".git" && name !== "node_modules")) {
      const path = inner + entry.name;
      const id = join(folder, path);
      if (entry.isDirectory()) pending.push(`${path}/`);
      else if (entry.isSymbolicLink()) entries.push({ path, id, kind: "link" });
      else if (entry.isFile()) entries.push({ path, id, kind: lstatSync(id).mode & 0o100 ? "executable" : "file" });
    }
  }
  return entries;
}

/** The repository that a folder is, or lies in or once lay in, and the path of the folder there. */
export function repositoryAround(folder: string): { top: string; path: string } | undefined {
  const has = (top: string, name: string) => existsSync(join(top, name));
  for (let top = folder; ; top = dirname(top)) {
    if (has(top, ".git") || (has(top, "HEAD") && has(top, "objects")))
      return { top, path: relative(top, folder).replaceAll(sep, "/") || "." };
    if (top === dirname(top)) return undefined;
  }
}
