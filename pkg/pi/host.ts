// The little of Pi's API that the extension uses. Pi's own types would make it a dependency.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt } from "../node/files.js";

export interface Pi {
  registerTool<Parameters>(tool: Tool<Parameters>): void;
  registerCommand(name: string, command: Command): void;
  /** Each skill that Pi has loaded is one of these. */
  getCommands(): { source: string; sourceInfo: { path: string } }[];
  on(event: "tool_result", handler: (result: ToolResult, context: Context) => { content: Part[] } | undefined): void;
  on(
    event: "before_agent_start",
    handler: (event: { prompt: string }) => Promise<{ message: Message } | undefined>,
  ): void;
}

export interface Command {
  description: string;
  getArgumentCompletions(prefix: string): { value: string; label: string }[];
  handler(words: string, context: Context & { reload(): Promise<void> }): Promise<void>;
}

/** The model reads it after the user's request. */
export interface Message {
  customType: string;
  content: string;
  display: boolean;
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
  ui?: {
    confirm(title: string, message: string): Promise<boolean>;
    notify(message: string, type: "info" | "error"): void;
  };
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

/** The files that Pi's own tools may take a path for. Older ones drop a leading `@`, and newer ones read a `file:` URL. */
export function readingsOf(path: string, { cwd }: Context): string[] {
  const place = (path: string) => (/^~(\/|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(cwd, path));
  const spellings = [attempt(() => fileURLToPath(path)), path, path.replace(/^@/, "").replace(/\p{Zs}/gu, " ")];
  return spellings.flatMap((spelling) => (spelling === undefined ? [] : place(spelling)));
}

export function locate(path: string, context: Context): string {
  const readings = readingsOf(path, context);
  return readings.find(existsSync) ?? readings[0] ?? path;
}
