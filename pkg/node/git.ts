// The one way in which the package runs git.

import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { causeOf } from "./disk.js";

/** A folder that is checked may be a stranger's, and these keep git from running what its settings name. */
const HARMLESS = ["--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"];

/** How it ended, and what it printed. */
export function runGit(folder: string, args: string[], input?: Uint8Array, env = process.env) {
  // Loaded late, since every other command would wait for it too.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const result = spawnSync("git", [...HARMLESS, ...args], {
    cwd: folder,
    input,
    env,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (result.error) throw new Error(`Cannot run git: ${causeOf(result.error)}`, { cause: result.error });
  return result;
}

/** In a hook these name the project's repository, and others would change what a pathspec means. */
const OF_OTHER_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|SHALLOW_FILE|GRAFT_FILE|\w+_PATHSPECS)$/;

const inheritedVariables = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_OTHER_REPOSITORY.test(name)));

/**
 * The variables that give another repository the settings for fetching which hold only in `folder`: those of an
 * `includeIf`, and the repository's own. A folder may be a stranger's, so of its own none is taken that names a program.
 */
export function fetchSettingsOf(folder: string): Record<string, string> {
  const query = ["config", "-z", "--show-scope", "--get-regexp", "^(url|http|credential)\\.|^core\\.sshcommand$"];
  const list = (...flags: string[]) => [
    ...runGit(folder, [...flags, ...query], undefined, inheritedVariables())
      .stdout.toString()
      .matchAll(/(\w+)\0([^\n\0]+)\n([^\0]*)\0/g),
  ];
  const here = list().filter(
    ([, scope, key = ""]) => scope === "global" || scope === "system" || /^(url|http)\./.test(key),
  );
  const everywhere = new Set((here.length > 0 ? list("--git-dir=.git/none") : []).map(([whole]) => whole));
  const variables: Record<string, string> = {};
  let count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  for (const [, , key = "", value = ""] of here.filter(([whole]) => !everywhere.has(whole)))
    Object.assign(variables, {
      [`GIT_CONFIG_KEY_${count}`]: key,
      [`GIT_CONFIG_VALUE_${count}`]: value,
      GIT_CONFIG_COUNT: `${++count}`,
    });
  return variables;
}

/**
 * Starts git in a bare repository of our own. It has no terminal, so neither it nor ssh can wait for a password, and
 * it speaks English, so that its errors can be told apart.
 */
export function startGit(repository: string, args: string[], variables = {}): ChildProcessWithoutNullStreams {
  const { spawn } = process.getBuiltinModule("node:child_process");
  return spawn("git", ["--bare", `--git-dir=${repository}`, ...args], {
    env: { ...inheritedVariables(), ...variables, GIT_TERMINAL_PROMPT: "0", LANGUAGE: "en", LC_ALL: "C" },
    detached: process.platform !== "win32",
    windowsHide: true,
  });
}

/** Ends what `startGit` has started, with the helpers that it runs. */
export function stopGit(child: ChildProcessWithoutNullStreams): void {
  try {
    if (child.pid !== undefined) process.kill(process.platform === "win32" ? child.pid : -child.pid);
  } catch {
    // It has ended already.
  }
}

/** What git prints. If it fails, the error has its words. */
export function git(folder: string, args: string[], input?: Uint8Array, env = process.env): Buffer {
  const { status, stdout, stderr } = runGit(folder, args, input, env);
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

/** Named outright, since git does not look for a repository that another user owns, as in a container. */
const THIS_REPOSITORY = ["--git-dir=.git", "--work-tree=."];

/** From `top`, with `/`. */
export function trackedFiles(top: string): string[] {
  // In a hook this names the index of the outer repository.
  const env = { ...process.env, GIT_INDEX_FILE: undefined };
  return git(top, [...THIS_REPOSITORY, "ls-files", "-z"], undefined, env)
    .toString()
    .split("\0");
}

/** The files with the patterns that hold for the whole of a repository: the user's, and then the clone's. */
export function excludeFiles(top: string): string[] {
  const usual = `${process.env.XDG_CONFIG_HOME || "~/.config"}/git/ignore`;
  return [
    gitLine(top, [...THIS_REPOSITORY, "config", "--path", `--default=${usual}`, "core.excludesFile"]),
    gitLine(top, [...THIS_REPOSITORY, "rev-parse", "--git-path", "info/exclude"]),
  ];
}
