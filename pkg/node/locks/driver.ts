// Registers capsift as git's merge driver for locks.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { lockFileNames } from "#engine";
import { reading, replaceFile } from "../files.js";
import { git, workTreeOf } from "./git.js";

const ATTRIBUTE = "merge=capsift";

export interface DriverSetup {
  /** The path of .gitattributes. */
  attributes: string;
  /** The lines that it gained. */
  added: string[];
  /** What git will run. */
  driver: string;
}

/** `cli` is the path of capsift's command line. The default is the one that the repository has installed. */
export async function setupMergeDriver(folder = ".", { cli }: { cli?: string } = {}): Promise<DriverSetup> {
  const top = workTreeOf(folder);
  if (top === undefined) throw new Error("This is not inside a git repository, or git is not installed.");
  const attributes = join(top, ".gitattributes");
  const installed = () => join(dirname(createRequire(attributes).resolve("capsift/package.json")), "dist/cli.cjs");
  const driver = driverCommand([process.execPath, cli ?? installed()]);
  // For the made-up ancestor of a criss-cross merge, "binary" takes a real one and so leaves no markers in it.
  const settings = { name: "capsift lock merge", driver, recursive: "binary" };
  for (const [key, value] of Object.entries(settings)) {
    git(top, ["config", "--local", "--replace-all", `merge.capsift.${key}`, value]);
  }

  const before = existsSync(attributes) ? reading(attributes, () => readFileSync(attributes)) : Buffer.alloc(0);
  const text = before.toString();
  const rules = text.split("\n").map((line) => line.trim().split(/\s+/));
  const names: string[] = JSON.parse(lockFileNames());
  const added = names
    .filter((name) => !rules.some((words) => words[0] === name && words.includes(ATTRIBUTE)))
    .map((name) => `${name} ${ATTRIBUTE}`);
  if (added.length > 0) {
    const lines = [...(/[^\n]$/.test(text) ? [""] : []), ...added, ""];
    await replaceFile(
      attributes,
      Buffer.concat([before, Buffer.from(lines.join(text.includes("\r\n") ? "\r\n" : "\n"))]),
    );
  }
  return { attributes, added, driver };
}

/**
 * If a driver fails, git keeps our side with no markers, and `git add` then drops theirs. So unless capsift
 * wrote a result, this merges as text. Its exit status cannot tell that: Node gives 1 if it cannot start.
 */
function driverCommand(program: string[]): string {
  const quoted = program.map((word) => `'${word.replaceAll("'", "'\\''").replaceAll("%", "%%")}'`);
  const hash = "$(git hash-object --no-filters %A)";
  return [
    `before=${hash}`,
    `${quoted.join(" ")} lock merge %O %A %B --marker-size=%L --path=%P && exit 0`,
    `test "$before" = "${hash}" || exit 1`,
    `echo 'capsift did not merge this lock, so it was merged as text. If capsift has moved, run "capsift lock setup".' >&2`,
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B",
    "exit 1",
  ].join("; ");
}
