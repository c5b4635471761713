// The little of Pi's API that the extension uses. Pi's own types would make it a dependency.

import { homedir } from "node:os";
import { join, resolve } from "node:path";

export interface Pi {
  registerTool<Parameters>(tool: Tool<Parameters>): void;
  on(event: "tool_result", handler: (result: ToolResult, context: Context) => { content: Part[] } | undefined): void;
}

export interface Tool<Parameters> {
  name: string;
  label: string;
  description: string;
  /** Its line among the tools of the system prompt. */
  promptSnippet: string;
  executionMode?: "sequential";
  /** A JSON Schema, which Pi enforces. */
  parameters: object;
  /** What it throws reaches the model as a failed call. */
  execute(
    id: string,
    parameters: Parameters,
    signal: AbortSignal | undefined,
    onUpdate: unknown,
    context: Context,
  ): Promise<Answer>;
}

export interface Context {
  cwd: string;
  hasUI?: boolean;
  ui?: { confirm(title: string, message: string): Promise<boolean> };
}

export interface Part {
  type: string;
  text?: string;
}

export interface Answer {
  content: Part[];
  /** For other extensions. The model does not see it. */
  details: object;
}

export interface ToolResult {
  toolName: string;
  input: Record<string, unknown>;
  content: Part[];
  isError: boolean;
}

/** A thousand diagnostics would fill the model's context. */
const MOST_CHARACTERS = 20_000;

/** A long text loses lines from its middle, since the summary is at its end. */
export function textPart(text: string): Part {
  if (text.length <= MOST_CHARACTERS) return { type: "text", text };
  const head = text.slice(0, text.lastIndexOf("\n", MOST_CHARACTERS * 0.9) + 1);
  const tail = text.slice(text.indexOf("\n", text.length - MOST_CHARACTERS * 0.1) + 1 || text.length);
  const left = text.slice(head.length, text.length - tail.length).split("\n").length - 1;
  return { type: "text", text: `${head}[${left} lines are left out here.]\n${tail}` };
}

/** Reads a path as Pi's own tools do, where it may start with `@` or `~`. */
export function locate(path: string, { cwd }: Context): string {
  const bare = path.replace(/^@/, "");
  return /^~(\/|$)/.test(bare) ? join(homedir(), bare.slice(1)) : resolve(cwd, bare);
}
