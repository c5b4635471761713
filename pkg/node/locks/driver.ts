// Registers capsift as git's merge driver for locks.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { lockFileNames } from "#engine";
import { reading, replaceFile } from "../files.js";
import { git, gitLine, workTreeOf } from "./git.js";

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
  const driver = driverCommand([process.execPath, cli ?? installedCli(attributes)]);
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
  const overruled = names.find((name) => !gitLine(top, ["check-attr", "merge", "--", name]).endsWith(": capsift"));
  if (overruled) {
    throw new Error(
      `Another rule sets "merge" for ${overruled}. Put "${overruled} ${ATTRIBUTE}" below it in .gitattributes.`,
    );
  }
  return { attributes, added, driver };
}

function installedCli(from: string): string {
  try {
    return join(dirname(createRequire(from).resolve("capsift/package.json")), "dist/cli.cjs");
  } catch (cause) {
    throw new Error('capsift is not installed in this repository. Give the path of its command line as "cli".', {
      cause,
    });
  }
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
    "status=$?",
    `test "$before" = "${hash}" || exit 1`,
    `test $status = 2 || echo 'capsift could not start. If it has moved, run "capsift lock setup".' >&2`,
    "echo 'Git merges the lock as text instead.' >&2",
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B",
    // Git refuses what it takes for binary, such as UTF-16.
    "test $? -lt 128 && exit 1",
    "{ echo '<<<<<<< ours'; cat %A; echo; echo =======; cat %B; echo; echo '>>>>>>> theirs'; } > %O && cat %O > %A",
    "exit 1",
  ].join("; ");
}
