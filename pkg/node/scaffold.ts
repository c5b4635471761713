// The first files of a skill, a capability or a plugin.

import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { placeholders } from "#engine";
import { validateProject } from "../api/index.js";
import { hash } from "../api/verify.js";
import { attempt } from "./files.js";
import { refuseUrl } from "./http.js";
import { writeFiles } from "./write/index.js";

export const SCAFFOLDS = { skill, capability, plugin };

interface Scaffold {
  folder: string;
  files: Record<string, string>;
}

/** Makes the folder and gives the paths of its files. Rejects, with nothing written, if it is in use or the name is bad. */
export async function scaffold(kind: keyof typeof SCAFFOLDS, name: string): Promise<string[]> {
  const { folder, files } = SCAFFOLDS[kind](refuseUrl(name));
  const placed = Object.entries(files).map(([path, content]) => ({ path: join(folder, path), content }));
  const { reports } = validateProject(Object.fromEntries(placed.map(({ path, content }) => [path, content])), {
    strict: true,
  });
  const fault = reports.flatMap(({ diagnostics }) => diagnostics).find(({ severity }) => severity === "error");
  if (fault) throw new Error(`That cannot be the name of a ${kind}. ${fault.message}.`);
  if (existsSync(folder) && attempt(() => readdirSync(folder).length) !== 0)
    throw new Error(`${folder} is already there.`);
  await writeFiles(placed.map((file) => ({ ...file, over: null })));
  return placed.map(({ path }) => path);
}

/** The engine has these, since it refuses to publish them. */
const placeholder = (name: string) => new Map<string, string>(JSON.parse(placeholders())).get(name);

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

function skillText(name: string): string {
  // YAML would read a name such as 1984 as a number.
  const written = /^[a-z]+(-[a-z0-9]+)+$/.test(name) ? name : JSON.stringify(name);
  return `---
name: ${written}
description: ${placeholder("description")}
---

${placeholder("steps")}
`;
}

function skill(folder: string): Scaffold {
  return { folder, files: { "SKILL.md": skillText(basename(folder)) } };
}

function capability(id: string): Scaffold {
  const name = basename(id);
  const [path, text] = [`skills/${name}/SKILL.md`, skillText(name)];
  const whole = id.includes("/") ? id : `local/${id}`;
  const manifest = {
    adcap: "1.0",
    id: whole,
    version: "0.1.0",
    name,
    summary: placeholder("summary"),
    license: placeholder("license"),
    publisher: { id: whole.split("/")[0] },
    skills: [{ path: `skills/${name}` }],
    files: [{ path, ...hash(text) }],
  };
  return { folder: name, files: { "capability.json": json(manifest), [path]: text } };
}

function plugin(folder: string): Scaffold {
  const name = basename(folder);
  const manifest = {
    name,
    version: "0.1.0",
    description: placeholder("purpose"),
    author: { name: placeholder("author") },
  };
  return {
    folder,
    files: { ".claude-plugin/plugin.json": json(manifest), [`skills/${name}/SKILL.md`]: skillText(name) },
  };
}
