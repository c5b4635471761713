import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { markersIn } from "#engine";
import type { MergeOptions } from "../../api/index.js";
import { isSpliced, needsResolving } from "../../api/locks.js";
import { drawDiagnostics } from "../../draw/pieces.js";
import { count, printable, printableJson, wantsColor } from "../../draw/terminal.js";
import { findConfig } from "../../node/config.js";
import { attempt, readNamed } from "../../node/files.js";
import { LOCK, REQUIREMENTS } from "../../node/install/project.js";
import { outdatedSetup } from "../../node/locks/driver.js";
import { type FileMerge, findConflictedLocks, mergeInto, repairLock } from "../../node/locks/merge.js";
import { Exit, oneOf, parseFlags, refuseFlags, UsageError, wantsJson } from "../command.js";
import { print, printAside, printError } from "../print.js";

export async function merge(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, {
    strategy: { type: "string" },
    ours: { type: "string", multiple: true },
    theirs: { type: "string", multiple: true },
    "marker-size": { type: "string" },
    path: { type: "string" },
    format: { type: "string" },
  });
  const isJson = wantsJson(values.format);
  const options = readOptions(values);
  const [first, ours, theirs, ...others] = positionals;
  if (others.length > 0 || (ours !== undefined && theirs === undefined) || positionals.includes("")) {
    throw new UsageError("Give one conflicted lock, or three files: BASE OURS THEIRS.");
  }
  if (theirs === undefined) refuseFlags(values, ["path"], "names OURS, so it needs three files");
  // Only git gives --path. It may be printing a tree for a program to read, as "git merge-tree" does.
  const isDriver = values.path !== undefined;
  const [output, stream] = isDriver ? [printAside, process.stderr] : [print, process.stdout];
  const outdated = isDriver ? outdatedSetup() : undefined;
  if (outdated) printAside('This clone cannot merge across several merge bases. Run "capsift lock setup" again.\n');

  const nameOf = (path: string) => values.path ?? ours ?? path;
  const run = (path: string, dryRun?: boolean) => {
    // The same merge may have broken the configuration.
    const rules = attempt(() => findConfig(dirname(resolve(nameOf(path))))?.rules);
    return ours === undefined || theirs === undefined
      ? repairLock(path, { ...options, rules, dryRun })
      : mergeInto({ ours, theirs }, outdated?.base ?? readNamed(path), { ...options, rules, dryRun });
  };
  const paths = first === undefined ? findConflictedLocks().map((path) => relative(".", path)) : [first];
  // capabilities.json comes first, since it can follow the choices in its lock only once it has no markers.
  if (first !== undefined && ours === undefined) paths.unshift(...requirementsOf(first));
  if (values.path === REQUIREMENTS && first !== undefined) {
    // This driver goes on to merge by lines, for which OURS must be as it was. That could mix the fields of a skill, so
    // those conflicts are marked here. A driver that gives no marker size is an older one, which goes on regardless.
    const { valid, conflicts } = await run(first, true);
    const isMarked = values["marker-size"] !== undefined && conflicts.some(({ skill }) => skill !== undefined);
    if (!valid && !isMarked) return Exit.Findings;
  }
  const chosen = Object.keys(options.choices ?? {});
  if (chosen.length > 0) refuseIdleChoices(chosen, await Promise.all(paths.map((path) => run(path, true))));

  const merges = [];
  let status: Exit = Exit.Well;
  for (const path of paths) {
    try {
      const result = await run(path);
      const { sources, ...data } = result;
      if (!isJson) output(draw(nameOf(path), result, wantsColor(stream)));
      merges.push({ path: nameOf(path), ...data, ok: result.valid });
      status = Math.max(status, statusOf(result)) as Exit;
    } catch (error) {
      if (path === first) throw error;
      printError(error as Error);
      status = Exit.CouldNotRun;
    }
  }
  const ok = status === Exit.Well;
  if (isJson)
    print(printableJson(first === undefined ? { ok, merges } : { ...merges.at(-1), ok, requirements: merges.at(-2) }));
  else if (paths.length === 0) print("No lock is conflicted.\n");
  return status;
}

/** The capabilities.json of a lock, if that is conflicted too. */
function requirementsOf(lock: string): string[] {
  const path = join(dirname(lock), REQUIREMENTS);
  return basename(lock) === LOCK && existsSync(path) && markersIn(readNamed(path)) ? [path] : [];
}

/** With a mistyped key, the strategy would settle that conflict, perhaps the other way. */
function refuseIdleChoices(chosen: string[], merges: FileMerge[]): void {
  if (merges.some(({ text }) => text === null)) return;
  const all = merges
    .flatMap(({ changes, conflicts }) => [...changes.filter(({ reason }) => reason === "chosen"), ...conflicts])
    .map(({ key }) => key);
  const keys = [...new Set(all)];
  const idle = chosen.find((key) => !keys.includes(key));
  if (idle === undefined) return;
  const hint =
    keys.length > 0 ? `The conflicts are ${keys.join(", ")}.` : "--strategy strict makes one of two upgrades.";
  throw new UsageError(`"${idle}" is not in conflict, so nothing was written. ${hint}`);
}

function readOptions(flags: {
  strategy?: string;
  ours?: string[];
  theirs?: string[];
  "marker-size"?: string;
}): MergeOptions {
  const { strategy = "auto", ours = [], theirs = [], "marker-size": size = "7" } = flags;
  const contested = ours.find((key) => theirs.includes(key));
  if (contested !== undefined) throw new UsageError(`"${contested}" is given to both --ours and --theirs.`);
  if (!/^\d+$/.test(size) || Number(size) > 255) throw new UsageError("--marker-size must be a number up to 255.");
  return {
    strategy: oneOf("strategy", strategy, ["auto", "strict", "ours", "theirs"]),
    choices: Object.fromEntries([...ours.map((key) => [key, "ours"]), ...theirs.map((key) => [key, "theirs"])]),
    markerSize: Number(size),
  };
}

function statusOf(result: FileMerge): Exit {
  if (result.text === null) return Exit.CouldNotRun;
  return result.valid ? Exit.Well : Exit.Findings;
}

function draw(path: string, result: FileMerge, color: boolean): string {
  const { changes, conflicts, diagnostics, sources, backup } = result;
  const nameOf = (source: string) => (source === "merged" || source === "marked" ? path : `${path} (${source})`);
  const worthShowing = diagnostics.filter(({ severity }) => severity !== "info");
  const lines = [
    ...changes.map(({ key, detail }) => `  ${key}: ${detail}`),
    ...conflicts.map(({ key, detail }) => `  ${key}: CONFLICT: ${detail}`),
    ...verdict(path, result),
    ...(result.written && result.newRequirements !== undefined
      ? [`Changed ${join(dirname(path), REQUIREMENTS)} to ask for the skills as you chose them. "git add" it too.`]
      : []),
    ...(backup === undefined ? [] : [`To see the file as it was: git show ${backup.slice(0, 12)}`]),
  ];
  return (
    drawDiagnostics(worthShowing, (source) => [nameOf(source), sources[source] ?? ""], color) +
    lines.map((line) => `${printable(line)}\n`).join("")
  );
}

function verdict(path: string, result: FileMerge): string[] {
  if (result.text === null) return [`Cannot merge ${path} as a lock, so capsift did not change it.`];
  if (isSpliced(result)) {
    return [
      `${path} cannot be settled from its markers, so capsift did not change it.`,
      'Get the file from both branches and from their base, and run "capsift lock merge BASE OURS THEIRS".',
    ];
  }
  if (!result.ok) {
    return [
      `${path} has ${count(result.conflicts.length, "conflict")}, between markers.`,
      'Keep one side of each, or run "capsift lock merge" with --ours KEY or --theirs KEY.',
    ];
  }
  if (needsResolving(result))
    return [
      `${path} has no conflict, but its pins do not fit. Run "capsift install" or "capsift resolve", then "git add" it.`,
    ];
  if (!result.valid)
    return [`${path} has no conflict, but is not a valid lock. Mend the errors above, then "git add" it.`];
  if (result.from === "nothing") return [`${path} has no conflict, and is left as it is.`];
  if (result.from === "history") return [`Merged ${path} from the files in git's history.`];
  return [result.from === "index" ? `Merged ${path}. Now "git add" it.` : `Merged ${path}.`];
}
