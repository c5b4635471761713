// Registers capsift as git's merge driver for locks.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { lockFileNames } from "#engine";
import { attempt, readIfThere } from "../files.js";
import { git, gitLine, workTreeOf } from "../git.js";
import { REQUIREMENTS } from "../install/project.js";
import { writeFile } from "../write/index.js";

const ATTRIBUTE = "merge=capsift";
/** The driver that git calls to make one base out of the several of a criss-cross history. */
const ANCESTORS = "capsift-ancestors";
const OF_REQUIREMENTS = "capsift-requirements";
/** A base with markers and no entries, with which every difference is a conflict. */
const UNKNOWN_BASE = ["<<<<<<<", "=======", ">>>>>>>"];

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
  const command = shellWords([process.execPath, cli ?? installedCli(attributes), "lock", "merge"]);
  const driver = driverCommand(command);
  const settings = {
    [`${ANCESTORS}.name`]: "capsift lock merge, for several merge bases",
    [`${ANCESTORS}.driver`]: ancestorsCommand(command),
    "capsift.name": "capsift lock merge",
    "capsift.driver": driver,
    "capsift.recursive": ANCESTORS,
    [`${OF_REQUIREMENTS}.name`]: `capsift, for ${REQUIREMENTS}`,
    [`${OF_REQUIREMENTS}.driver`]: requirementsCommand(command),
  };
  for (const [key, value] of Object.entries(settings)) {
    git(top, ["config", "--local", "--replace-all", `merge.${key}`, value]);
  }

  const over = readIfThere(attributes);
  const before = Buffer.from(over ?? []);
  const text = before.toString();
  const rules = text.split("\n").map((line) => line.trim().split(/\s+/));
  const names: string[] = JSON.parse(lockFileNames());
  const wanted = [
    ...names.map((name) => [name, ATTRIBUTE] as const),
    [REQUIREMENTS, `merge=${OF_REQUIREMENTS}`] as const,
  ];
  const added = wanted
    .filter(([name, attribute]) => !rules.some((words) => words[0] === name && words.includes(attribute)))
    .map((rule) => rule.join(" "));
  if (added.length > 0) {
    const lines = [...(/[^\n]$/.test(text) ? [""] : []), ...added, ""];
    const content = Buffer.concat([before, Buffer.from(lines.join(text.includes("\r\n") ? "\r\n" : "\n"))]);
    await writeFile({ path: attributes, content, over });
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
 * With `recursive = binary`, git passes off one old ancestor as the base of a criss-cross merge. In a clone
 * that is set up so, this has the `base` to use instead, if the merge that git is making is one of those.
 */
export function outdatedSetup(): { base?: string } | undefined {
  if (attempt(() => gitLine(".", ["config", "merge.capsift.recursive"])) !== "binary") return undefined;
  const heads = Object.keys(process.env).flatMap((name) => /^GITHEAD_(\w+)$/.exec(name)?.[1] ?? []);
  const basesOf = (head: string) => attempt(() => gitLine(".", ["merge-base", "--all", "HEAD", head])) ?? "";
  return heads.some((head) => basesOf(head).includes("\n")) ? { base: UNKNOWN_BASE.join("\n") } : {};
}

function shellWords(words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", "'\\''").replaceAll("%", "%%")}'`).join(" ");
}

const HASH = "$(git hash-object --no-filters %A)";

/** What the ancestors dispute stays marked, even two upgrades, since people may have settled it either way. */
function ancestorsCommand(command: string): string {
  return [
    `before=${HASH}`,
    `${command} %O %A %B --strategy=strict >/dev/null 2>&1 && exit 0`,
    `test "$before" = "${HASH}" && printf '%%s\\n' ${shellWords(UNKNOWN_BASE)} > %A`,
    "exit 1",
  ].join("; ");
}

/** What capsift leaves untouched, such as another tool's file of this name, is merged as git would have. */
function requirementsCommand(command: string): string {
  return [
    `before=${HASH}`,
    `${command} %O %A %B --marker-size=%L --path=${REQUIREMENTS} && exit 0`,
    `test "$before" = "${HASH}" || exit 1`,
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B",
  ].join("; ");
}

/**
 * If a driver fails, git keeps our side with no markers, and `git add` then drops theirs. So unless capsift
 * wrote a result, this merges as text. Its exit status cannot tell that: Node gives 1 if it cannot start.
 */
function driverCommand(command: string): string {
  return [
    `before=${HASH}`,
    `${command} %O %A %B --marker-size=%L --path=%P && exit 0`,
    "status=$?",
    `test "$before" = "${HASH}" || exit 1`,
    `test $status = 2 || echo 'capsift could not start. If it has moved, run "capsift lock setup".' >&2`,
    "echo 'Git merges the lock as text instead.' >&2",
    "git merge-file --diff3 --marker-size=%L -L ours -L base -L theirs %A %O %B",
    // Git refuses what it takes for binary, such as UTF-16.
    "test $? -lt 128 && exit 1",
    "{ echo '<<<<<<< ours'; cat %A; echo; echo =======; cat %B; echo; echo '>>>>>>> theirs'; } > %O && cat %O > %A",
    "exit 1",
  ].join("; ");
}
