import { relative, resolve } from "node:path";
import { isSource } from "#engine";
import { drawInstalled, drawProjectPlan } from "../draw/install.js";
import { drawListing } from "../draw/skills.js";
import { printable } from "../draw/terminal.js";
import { findSkills, installProject } from "../node/index.js";
import { question, toApprove } from "../node/install/plan.js";
import { findProject } from "../node/install/project.js";
import { hostsToSave } from "../node/install/skills.js";
import { dotted, sourceOf } from "../node/skills/sources.js";
import { type Context, type Tool, textPart } from "./host.js";

interface Request {
  add?: string[];
  skills?: string[];
  ref?: string;
  dryRun?: boolean;
}

export const installTool: Tool<Request> = {
  name: "capsift_install",
  label: "capsift install",
  description:
    "Installs the skills and capabilities of this project as its lock or its skills-lock.json has them, each file " +
    "verified. With add, it first puts those in capabilities.json. For a git source with no skills named, it lists " +
    "what is there. The user is asked about each source that you name, and each new skill, permission and safety warning. It runs nothing.",
  promptSnippet: "Install this project's locked skills and capabilities, or add some from git or from its registry",
  executionMode: "sequential",
  // The model can name no registry, approve nothing and force nothing.
  parameters: {
    type: "object",
    properties: {
      add: {
        type: "array",
        items: { type: "string" },
        description: "Capabilities, each ID or ID@RANGE, or one git source, such as github:OWNER/REPO or a URL.",
      },
      skills: {
        type: "array",
        items: { type: "string" },
        description: "The names of the skills to add from that source.",
      },
      ref: { type: "string", description: "A branch, a tag, a commit or a range of that source." },
      dryRun: { type: "boolean", description: "Only show what would change." },
    },
    additionalProperties: false,
  },

  async execute(_id, request, signal, _onUpdate, context) {
    const { text, ok } = await install(request, context, { signal });
    return { content: [textPart(text)], details: { ok } };
  },
};

export async function install(
  { add, skills: names, ref, dryRun }: Request,
  { cwd, hasUI, ui }: Context,
  { signal, isTypedByUser }: { signal?: AbortSignal; isTypedByUser?: boolean },
) {
  const reply = (text: string, ok: boolean, hasInstalled = false) => ({ text, ok, hasInstalled });
  const confirm = (title: string, text: string) => hasUI === true && ui !== undefined && ui.confirm(title, text);
  const folder = findProject(cwd);
  // A path starts from the session's folder, which need not be that of the process.
  add = add?.map((text) => (text.startsWith(".") ? dotted(relative(process.cwd(), resolve(cwd, text))) : text));
  const typed = add?.[0];
  const source =
    typed !== undefined && (names?.length || isSource(typed)) ? sourceOf(typed, ref || undefined) : undefined;
  const skills = names?.length ? names : source?.skill ? [source.skill] : undefined;
  if (source && typed) {
    // An address can carry whatever the model has read, so even asking it takes the user's word.
    if (!isTypedByUser && !(await confirm("Fetch skills from this repository?", printable(source.address))))
      return reply("The user has not approved this source. Nothing was fetched.", false);
    if (!skills) return reply(drawListing(await findSkills(typed, { ref: source.ref, folder, signal }), typed), true);
  }
  const result = await installProject(folder, {
    add: add?.length ? add : undefined,
    skills,
    ref: source?.ref,
    hosts: skills && hostsToSave(folder, ["pi"]),
    dryRun,
    signal,
    approve: (_, plan) => confirm(question(plan), drawProjectPlan({ ...plan, changes: [] }).trimEnd()),
  });
  const outcome =
    result.reason === "not-approved"
      ? `The user has not approved the new ${toApprove(result) || "skills"}. Nothing was changed.`
      : drawInstalled(result, dryRun);
  return reply(drawProjectPlan(result, dryRun) + outcome, result.ok, result.ok && !dryRun && result.changes.length > 0);
}
