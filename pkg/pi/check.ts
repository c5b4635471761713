import { type Kind, listKinds } from "../api/index.js";
import { pretty } from "../draw/reports/pretty.js";
import { checkPaths } from "../node/check.js";
import { locate, type Tool, textPart } from "./host.js";

export const checkTool: Tool<{ paths?: string[]; fix?: boolean; strict?: boolean; kind?: Kind }> = {
  name: "capsift_check",
  label: "capsift check",
  description:
    "Finds the mistakes in Agent Skills (SKILL.md), Rasa skills, capability manifests, agent specs, skill locks, " +
    "hub indexes and sift messages. Each is shown on its line, with what to do about it. " +
    "A folder is searched for such files, which are also checked against each other.",
  promptSnippet: "Check skills, capability manifests, agent specs and locks for mistakes",
  // Its fixes must not race with the model's own edits.
  executionMode: "sequential",
  parameters: {
    type: "object",
    properties: {
      paths: {
        type: "array",
        items: { type: "string" },
        description: "Files and folders. The default is the working folder.",
      },
      fix: { type: "boolean", description: "Write the safe fixes to the files, and report what is left." },
      strict: { type: "boolean", description: "Count warnings as errors." },
      kind: { type: "string", enum: listKinds(), description: "Only for a file whose kind is not recognised." },
    },
    additionalProperties: false,
  },

  async execute(_id, { paths, ...options }, _signal, _onUpdate, context) {
    const located = (paths?.length ? paths : ["."]).map((path) => locate(path, context));
    const result = await checkPaths(located, options);
    return {
      content: [textPart(pretty(result, { color: false }))],
      details: { valid: result.valid, fixed: result.fixed },
    };
  },
};
