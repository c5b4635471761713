import { fix, listHosts, validate } from "@pkg/api/index.ts";
import { possibleKinds } from "@pkg/engine/bindings.ts";
import { checkPaths } from "@pkg/node/check.ts";
import { ConfigError } from "@pkg/node/config.ts";
import type { Kind, ListedSkill, Options, ProjectReport, Report, SkillHost } from "capsift/slim";
import { topOf } from "../../files/paths.ts";
import type { InputFile, Inputs } from "../../state/inputs.ts";
import { type Delta, unpack } from "../delta.ts";
import { bytesOf, inFolder, narrow, placeOf } from "../disk/files.ts";
import { describeSkill } from "./skill.ts";

/** The command holds these to the name of their folder, or to the files around them. */
const BOUND_TO_A_FOLDER: (Kind | null)[] = [
  "agent-skill",
  "rasa-skill",
  "claude-plugin",
  "claude-marketplace",
  "hooks",
  "mcp-config",
];

export type CheckRequest = Omit<Inputs["check"], "files"> & { files: Delta };

/** Where hosts differ, it takes a path to say which is meant. */
export type Guess = { kind: Kind } | { path: string };

export interface CheckAnswer extends ProjectReport {
  /** If the kind of a lone file is only a guess, all that it may be: that one first. */
  guesses?: Guess[];
  /** What the file in the editor was checked with. */
  options?: Options;
  /** The skill that the file in the editor belongs to. */
  skill?: ListedSkill;
  /** Whether the command, which has the folder of a lone file, may find more in it. */
  lacksFolder?: boolean;
  /** What the command would read, and the page does not have. */
  missed: string[];
  /** How many findings a baseline hid. */
  hidden?: number;
  /** Why the command would not run. */
  refusal?: string;
}

/** A folder is checked by `capsift check` itself, at its top. */
export async function check(request: CheckRequest): Promise<CheckAnswer> {
  const files = unpack(request.files);
  if (request.openPath === null) {
    const { report, guesses, options } = checkAlone(files[0], request);
    const lacksFolder = BOUND_TO_A_FOLDER.includes(report.kind);
    const skill = report.kind === "agent-skill" ? describeSkill([{ ...files[0], path: "SKILL.md" }], "") : undefined;
    const reports = [{ ...report, path: files[0].path }];
    return { valid: report.valid, reports, guesses, options, skill, lacksFolder, missed: [] };
  }
  const top = topOf(files);
  return inFolder(files, async ({ missed }) => {
    try {
      const { valid, reports, baseline } = await checkPaths(["."], optionsOf(request));
      return {
        valid,
        reports: reports.map((report) => ({ ...report, path: top + report.path })),
        // Files that were picked one by one come without the name of their folder, and the rest of it.
        lacksFolder:
          top === "" && reports.some(({ kind, path }) => !path.includes("/") && BOUND_TO_A_FOLDER.includes(kind)),
        skill: describeSkill(files, request.openPath ?? ""),
        missed: [...missed].map((path) => path.slice(1)),
        hidden: baseline?.hidden,
      };
    } catch (error) {
      if (error instanceof ConfigError) return { valid: false, reports: [], missed: [], refusal: error.message };
      throw error;
    }
  });
}

/** As `capsift check --fix`. It gives the new text of each file that it changed. */
export async function fixAll(request: CheckRequest): Promise<{ fixed: number; texts: Map<string, string> }> {
  const files = unpack(request.files);
  if (request.openPath === null) {
    const [file] = files;
    const { text, applied } = fix(file.text ?? "", checkAlone(file, request).options);
    return { fixed: applied, texts: new Map([[file.path, text]]) };
  }
  return inFolder(files, async ({ written }) => {
    const { fixed } = await checkPaths(["."], { ...optionsOf(request), fix: true });
    const changed = files.flatMap((file) => {
      const text = written.get(placeOf(file));
      return text === undefined ? [] : [[file.path, text] as const];
    });
    return { fixed, texts: new Map(changed) };
  });
}

/** The folder without what a check passes by, such as ignored files. The file in the editor stays. */
export function filesChecked(request: CheckRequest): Promise<InputFile[]> {
  const files = unpack(request.files);
  return inFolder(files, async (trace) => {
    await checkPaths(["."], optionsOf(request)).catch((error) => {
      if (!(error instanceof ConfigError)) throw error;
    });
    const used = files.filter((file) => trace.read.has(placeOf(file)) || file.path === request.openPath);
    return narrow(files, new Map(used.map(({ path, text, base64 }) => [path, { path, text, base64 }])), trace);
  });
}

/** A control that is not set is a flag that is not given, so that a configuration can set it. */
function optionsOf({ strict, host }: CheckRequest): Options {
  return { strict: strict || undefined, hosts: host === null ? undefined : [host as SkillHost] };
}

function checkAlone(file: InputFile, request: CheckRequest): { report: Report; options: Options; guesses?: Guess[] } {
  const given = { ...optionsOf(request), path: file.path || undefined, kind: (request.kind as Kind) ?? undefined };
  const possible: Kind[] = given.path || given.kind ? [] : JSON.parse(possibleKinds(file.text ?? ""));
  const options = { ...given, kind: given.kind ?? possible[0] };
  const report = validate(bytesOf(file) ?? "", options);
  if (possible.length > 0) return { report, options, guesses: possible.flatMap((kind) => waysToName(kind, report)) };
  const isGuess = report.diagnostics.some(({ code }) => code === "file/guessed-kind");
  const other = report.kind === "subagent" ? "subagent" : "rasa-skill";
  return { report, options, guesses: isGuess ? [{ kind: "agent-skill" }, { kind: other }] : undefined };
}

function waysToName(kind: Kind, { kind: likeliest }: Report): Guess[] {
  if (kind !== "host-config") return [{ kind }];
  const subject = likeliest === "hooks" ? /(hooks|settings)\.json$/ : /(mcp|settings)\.json$/;
  const files = listHosts().flatMap(({ files }) => files);
  return files.flatMap(([path, own]) => (own === kind && subject.test(path) ? { path } : []));
}
