import { type Kind, listKinds } from "../api/index.js";
import { pretty } from "../draw/reports/pretty.js";
import { checkPaths } from "../node/check.js";
import { type Context, locate, type Tool, textPart } from "./host.js";

interface Request {
  paths?: string[];
  fix?: boolean;
  strict?: boolean;
  kind?: Kind;
}

export async function check({ paths, ...options }: Request, context: Context) {
  const located = (paths?.length ? paths : ["."]).map((path) => locate(path, context));
  const result = await checkPaths(located, options);
  return { text: pretty(result, { color: false }), valid: result.valid, fixed: result.fixed };
}

export const checkTool: Tool<Request> = {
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

  async execute(_id, request, _signal, _onUpdate, context) {
    const { text, ...details } = await check(request, context);
    return { content: [textPart(text)], details };
  },
};
