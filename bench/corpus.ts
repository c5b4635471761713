// The public skills that benchmarks are made of.

import { readdirSync } from "node:fs";

/** Any folder of skills will do. */
export const CORPUS = process.env.SKILLS ?? "../shared/corpus/agent-skill";

/** The path of each SKILL.md, from the corpus. */
export function corpusSkills(): string[] {
  return readdirSync(CORPUS, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith("SKILL.md"));
}

/** Only each SKILL.md is taken, and its folder gets a short file for each one that it names. */
export function folderOf(text: string): [path: string, content: string][] {
  const named = new Set(text.match(/(?<=[`( ])(?:\.\/)?(?:references?|scripts|assets|examples)\/[\w/-]+\.\w+/g));
  const filler = (path: string) =>
    (path.endsWith(".md") ? "A line of a page of notes.\n" : "total = total + 1\n").repeat(150);
  return [["SKILL.md", text], ...[...named].map((path): [string, string] => [path, filler(path)])];
}
