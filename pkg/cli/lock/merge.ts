import { relative } from "node:path";
import type { MergeOptions } from "../../api/index.js";
import { isFinished, needsResolving } from "../../api/locks.js";
import { drawDiagnostics } from "../../draw/pieces.js";
import { count, printable, printableJson } from "../../draw/terminal.js";
import { readNamed } from "../../node/files.js";
import { REQUIREMENTS } from "../../node/install/project.js";
import { outdatedSetup } from "../../node/locks/driver.js";
import { type FileMerge, findConflictedLocks, mergeInto, repairLock } from "../../node/locks/merge.js";
import { mergeRequirements } from "../../node/locks/requirements.js";
import { Exit, oneOf, parseFlags, UsageError, wantsJson } from "../command.js";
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
  if (values.path === REQUIREMENTS && first !== undefined && ours !== undefined && theirs !== undefined) {
    return (await mergeRequirements([first, ours, theirs])) ? Exit.Well : Exit.Findings;
  }
  const show = (path: string, result: FileMerge) => {
    const { sources, ...data } = result;
    if (!isJson) print(draw(path, result));
    return { path, ...data, ok: statusOf(result) === Exit.Well };
  };

  const paths = first === undefined ? findConflictedLocks().map((path) => relative(".", path)) : [first];
  // Only git gives --path.
  const outdated = values.path === undefined ? undefined : outdatedSetup();
  if (outdated) printAside('This clone cannot merge across several merge bases. Run "capsift lock setup" again.\n');
  const run = (path: string, dryRun?: boolean) =>
    ours === undefined || theirs === undefined
      ? repairLock(path, { ...options, dryRun })
      : mergeInto({ ours, theirs }, outdated?.base ?? readNamed(path), { ...options, dryRun });
  const chosen = Object.keys(options.choices ?? {});
  if (chosen.length > 0) refuseIdleChoices(chosen, await Promise.all(paths.map((path) => run(path, true))));

  if (first !== undefined) {
    const result = await run(first);
    const shown = show(values.path ?? ours ?? first, result);
    if (isJson) print(printableJson(shown));
    return statusOf(result);
  }

  const merges = [];
  let status: Exit = Exit.Well;
  for (const path of paths) {
    try {
      const result = await run(path);
      merges.push(show(path, result));
      status = Math.max(status, statusOf(result)) as Exit;
    } catch (error) {
      printError(error as Error);
      status = Exit.CouldNotRun;
    }
  }
  if (isJson) print(printableJson({ ok: status === Exit.Well, merges }));
  else if (merges.length === 0 && status === Exit.Well) print("No lock is conflicted.\n");
  return status;
}

/** With a mistyped key, the strategy would settle that conflict, perhaps the other way. */
function refuseIdleChoices(chosen: string[], merges: FileMerge[]): void {
  if (merges.some(({ text }) => text === null)) return;
  const keys = merges
    .flatMap(({ changes, conflicts }) => [...changes.filter(({ reason }) => reason === "chosen"), ...conflicts])
    .map(({ key }) => key);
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
  return isFinished(result) ? Exit.Well : Exit.Findings;
}

function draw(path: string, result: FileMerge): string {
  const { from, changes, conflicts, diagnostics, sources, backup } = result;
  if (from === "nothing" && !needsResolving(result))
    return `${printable(path)} has no conflict, and is left as it is.\n`;
  const nameOf = (source: string) => (source === "merged" || source === "marked" ? path : `${path} (${source})`);
  const worthShowing = diagnostics.filter(({ severity }) => severity !== "info");
  const lines = [
    ...changes.map(({ key, detail }) => `  ${key}: ${detail}`),
    ...conflicts.map(({ key, detail }) => `  ${key}: CONFLICT: ${detail}`),
    ...verdict(path, result),
    ...(backup === undefined ? [] : [`To see the file as it was: git show ${backup.slice(0, 12)}`]),
  ];
  return (
    drawDiagnostics(worthShowing, (source) => [nameOf(source), sources[source] ?? ""]) +
    lines.map((line) => `${printable(line)}\n`).join("")
  );
}

function verdict(path: string, result: FileMerge): string[] {
  if (result.text === null) return [`Cannot merge ${path} as a lock, so capsift did not change it.`];
  if (!result.ok) {
    return [
      `${path} has ${count(result.conflicts.length, "conflict")}, between markers.`,
      'Keep one side of each, or run "capsift lock merge" with --ours KEY or --theirs KEY.',
    ];
  }
  if (needsResolving(result))
    return [
      `Merged ${path}, but its pins do not fit. Run "capsift resolve FILE --registry DIR" again, then "git add" it.`,
    ];
  return [result.from === "index" ? `Merged ${path}. Now "git add" it.` : `Merged ${path}.`];
}
