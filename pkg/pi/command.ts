// `/capsift`, with which the user runs what the model has tools for. The model does not see the answer.

import { parseArgs } from "node:util";
import { drawSkill, drawSkillTable } from "../draw/list.js";
import { printable } from "../draw/terminal.js";
import { listSkills } from "../node/index.js";
import { findProject } from "../node/install/project.js";
import { check } from "./check.js";
import type { Command, Context } from "./host.js";
import { install } from "./install.js";

const USAGE = `/capsift check [PATH...] [--fix] [--strict]
/capsift list [NAME...]
/capsift install [SOURCE --skill NAME... [--ref REF] | CAPABILITY...] [--dry-run]`;

const FLAG = { type: "boolean" } as const;

interface Outcome {
  text: string;
  ok: boolean;
  hasInstalled?: boolean;
}

const ACTIONS: Record<string, (args: string[], context: Context) => Promise<Outcome>> = {
  async check(args, context) {
    const { values, positionals } = parseArgs({ args, options: { fix: FLAG, strict: FLAG }, allowPositionals: true });
    const { text, valid } = await check({ paths: positionals, ...values }, context);
    return { text, ok: valid };
  },

  async list(names, { cwd }) {
    const { skills } = listSkills(findProject(cwd), { names });
    if (skills.length === 0) return { text: "The hosts find no skills in this project.", ok: true };
    return { text: names.length > 0 ? skills.map(drawSkill).join("\n") : drawSkillTable(skills), ok: true };
  },

  async install(args, context) {
    const options = { skill: { type: "string", multiple: true }, ref: { type: "string" }, "dry-run": FLAG } as const;
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    const { skill: skills, ref, "dry-run": dryRun } = values;
    return install({ add: positionals, skills, ref, dryRun }, context, { isTypedByUser: true });
  },
};

export const command: Command = {
  description: "Check, list or install this project's skills",

  getArgumentCompletions: (prefix) =>
    Object.keys(ACTIONS).flatMap((value) => (value.startsWith(prefix) ? { value, label: value } : [])),

  async handler(words, context) {
    // Pi's completion writes a path with spaces as @"my skills".
    const [name = "", ...args] = [...words.matchAll(/@?(["'])(.*?)\1|\S+/g)].map(([word, , quoted]) => quoted ?? word);
    const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
    const failure = (error: Error): Outcome => ({
      text: error.message.split("\n").map(printable).join("\n"),
      ok: false,
    });
    const outcome: Outcome = action ? await action(args, context).catch(failure) : { text: USAGE, ok: name === "" };
    context.ui?.notify(outcome.text.trimEnd(), outcome.ok ? "info" : "error");
    if (outcome.hasInstalled) await context.reload();
  },
};
