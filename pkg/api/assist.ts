import { Project } from "#engine";
import type { Completion, Hover, Options, Position, Renaming, Uses } from "../engine/generated/types.js";
import { type Source, toBytes } from "./boundary.js";

export interface AssistOptions extends Options {
  /** The other files of a skill, a Rasa project or a plugin, by paths like `path`. Their names and paths are then known. */
  files?: Record<string, Source>;
}

/** Describes the key, value or name at a position, or gives null. The text may be half written. */
export function hover(source: Source, position: Position, options?: AssistOptions): Hover | null {
  return JSON.parse(ask("hover", source, position, options));
}

/** All that may be written at a position, with required keys first. It is not filtered by what is typed. */
export function complete(source: Source, position: Position, options?: AssistOptions): Completion[] {
  return JSON.parse(ask("complete", source, position, options));
}

/** Where the name at a position in a Rasa project is declared and used, or null. It needs `path` and `files`. */
export function findUses(source: Source, position: Position, options?: AssistOptions): Uses | null {
  return JSON.parse(ask("findUses", source, position, options));
}

/** The edits that rename it throughout the project, or why that cannot be done. Nothing is written. */
export function rename(source: Source, position: Position, name: string, options?: AssistOptions): Renaming {
  if (typeof name !== "string") throw new TypeError("The new name must be a string.");
  return JSON.parse(ask("rename", source, position, options, name));
}

function ask(
  question: "hover" | "complete" | "findUses" | "rename",
  source: Source,
  position: Position,
  { files = {}, ...options }: AssistOptions = {},
  name = "",
): string {
  const [line, character] = [position?.line, position?.character];
  if (![line, character].every((number) => Number.isInteger(number) && number >= 0 && number < 2 ** 32)) {
    throw new TypeError("The position must be { line, character }, with whole numbers from 0.");
  }
  const json = JSON.stringify(options);
  const project = new Project();
  try {
    // The first text of a path is the one that counts.
    if (typeof options.path === "string") project.supplyFile(options.path, toBytes(source));
    for (const [path, text] of Object.entries(files)) project.supplyFile(path, toBytes(text));
    return project[question](toBytes(source), line, character, json, name);
  } finally {
    project.free();
  }
}
