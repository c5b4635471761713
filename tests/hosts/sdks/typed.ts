// A user's program, which providers.test.js compiles strictly against the types of the SDKs. It is never run.

import type Anthropic from "@anthropic-ai/sdk";
import type { FunctionCall, Tool as GeminiTool } from "@google/genai";
import { generateText, jsonSchema, type LanguageModel, type ToolSet, tool } from "ai";
import { checkTools, createToolGuard } from "capsift/tools";
import type OpenAI from "openai";
import { z } from "zod";
import { guarded } from "../../../examples/guard/ai-sdk.js";

const listed = createToolGuard([
  { name: "water", inputSchema: z.object({ litres: z.number() }) },
  { name: "prune", inputSchema: { type: "object" } },
]);

export const chat: OpenAI.ChatCompletionTool[] = listed.toolsFor("openai-strict").tools;
export const responses: OpenAI.Responses.Tool[] = listed.toolsFor("openai", { api: "responses" }).tools;
export const anthropic: Anthropic.Tool[] = listed.toolsFor("anthropic").tools;
export const gemini: GeminiTool[] = listed.toolsFor("gemini").tools;
export const found = [checkTools(chat), checkTools(responses), checkTools(anthropic), checkTools(gemini)];

export function litresOf(call: OpenAI.ChatCompletionMessageToolCall | Anthropic.ToolUseBlock | FunctionCall): number {
  const accepted = listed.accept(call);
  // @ts-expect-error There is no input unless the call is accepted.
  accepted.input.litres;
  if (!accepted.ok) return 0;
  // @ts-expect-error There is no such tool.
  if (accepted.name === "weed") return 0;
  return accepted.name === "water" ? accepted.input.litres : Number(accepted.input.other);
}

const tools = {
  water: tool({ inputSchema: z.object({ litres: z.number() }) }),
  prune: tool({ inputSchema: jsonSchema<{ branch: string }>({ type: "object" }) }),
};

export function fromRecord(call: object, untyped: ToolSet): unknown {
  const accepted = createToolGuard(tools).accept(call);
  if (accepted.ok) return accepted.name === "water" ? accepted.input.litres.toFixed() : accepted.input.branch.length;
  return createToolGuard(untyped).accept(call).input?.anything;
}

export const run = (model: LanguageModel) => generateText({ model, prompt: "Water them.", ...guarded(tools) });
