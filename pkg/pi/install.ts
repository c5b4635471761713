import { drawInstalled, drawProjectPlan } from "../draw/install.js";
import { printable } from "../draw/terminal.js";
import { installProject } from "../node/index.js";
import { toApprove } from "../node/install/index.js";
import { describeFinding } from "../node/install/pipeline.js";
import { findProject } from "../node/install/project.js";
import { type Tool, textPart } from "./host.js";

export const installTool: Tool<{ add?: string[]; dryRun?: boolean }> = {
  name: "capsift_install",
  label: "capsift install",
  description:
    "Installs the capabilities of this project as its lock has them, each file verified. With add, it first puts " +
    "those in capabilities.json. The user is asked about each new permission and safety warning. It runs nothing.",
  promptSnippet: "Install this project's locked capabilities, or add one from its registry",
  executionMode: "sequential",
  // The model can name no registry, approve nothing and force nothing.
  parameters: {
    type: "object",
    properties: {
      add: { type: "array", items: { type: "string" }, description: "Each is ID or ID@RANGE, such as acme/reports." },
      dryRun: { type: "boolean", description: "Only show what would change." },
    },
    additionalProperties: false,
  },

  async execute(_id, { add, dryRun }, signal, _onUpdate, { cwd, hasUI, ui }) {
    const result = await installProject(findProject(cwd), {
      add: add?.length ? add : undefined,
      dryRun,
      signal,
      approve(permissions, plan) {
        const lines = [
          ...permissions.map(({ capability, id, scope, reason }) => `${capability}: ${id} ${scope ?? ""}. ${reason}`),
          ...plan.findings.map((found) => `${found.capability}: ${describeFinding(found.path, found)}`),
        ];
        const question = `Approve these ${toApprove(plan)}?`;
        return hasUI === true && ui !== undefined && ui.confirm(question, lines.map(printable).join("\n"));
      },
    });
    const outcome =
      result.reason === "not-approved"
        ? `The user has not approved the new ${toApprove(result)}. Nothing was changed.`
        : drawInstalled(result, dryRun);
    return { content: [textPart(drawProjectPlan(result, dryRun) + outcome)], details: { ok: result.ok } };
  },
};
