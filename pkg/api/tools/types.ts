// The shapes of tools and calls, and what TypeScript can tell of a call's arguments from its tool.

import type { Diagnostic, Report } from "../../engine/generated/types.js";

export const PROVIDERS = ["openai", "openai-strict", "anthropic", "gemini", "bedrock"] as const;
export type Provider = (typeof PROVIDERS)[number];

/** A tool as MCP has it. A schema is JSON Schema, or an object that gives one. */
export interface Tool {
  readonly name: string;
  readonly description?: string | undefined;
  readonly inputSchema: unknown;
  readonly outputSchema?: unknown;
}

/** A list of tools in any layout, what holds one, or the AI SDK's record of tools by name. */
export type Tools =
  | readonly (Tool | object)[]
  | { readonly tools?: readonly (Tool | object)[] | undefined }
  | { readonly functionDeclarations?: readonly object[] | undefined }
  | { readonly [name: string]: object };

/** The arguments of a tool whose schema has no type. */
export type Arguments = Record<string, unknown>;

type InputOf<Schema> = [Schema] extends [{ readonly "~standard": { readonly types?: infer Types } }]
  ? NonNullable<Types> extends { readonly input: infer Input }
    ? Known<Input>
    : Arguments
  : [Extract<Schema, { readonly _type: unknown; readonly jsonSchema: unknown }>] extends [
        { readonly _type: infer Input },
      ]
    ? Known<Input>
    : Arguments;

type Known<Input> = unknown extends Input ? Arguments : [Input] extends [never] ? Arguments : Input;
type InputOfTool<T> = T extends { readonly inputSchema: infer Schema } ? InputOf<Schema> : Arguments;

/** The arguments of each tool, by its name. */
export type Inputs<T> = T extends readonly (infer One)[]
  ? [One] extends [{ readonly name: string }]
    ? { [Each in One as Each["name"]]: InputOfTool<Each> }
    : Record<string, Arguments>
  : [T[keyof T]] extends [{ readonly inputSchema: unknown }]
    ? { [Name in keyof T & string]: InputOfTool<T[Name]> }
    : Record<string, Arguments>;

interface Outcome {
  /** What the provider wants back with the result, if the call has it. */
  id?: string;
  /** A sentence for each repair. */
  repairs: string[];
  /** If the call is refused, `formatForModel` words this for the model. */
  report: Report;
}

/** `name` is the tool's own, also if the model was given an alias. */
export type Accepted<ByName = Record<string, Arguments>> =
  | { [Name in keyof ByName & string]: Outcome & { ok: true; name: Name; input: ByName[Name] } }[keyof ByName & string]
  | (Outcome & { ok: false; name: string; input?: undefined });

/** JSON, which each SDK has its own type for. */
// biome-ignore lint/suspicious/noExplicitAny: it must be assignable to all of those
type ObjectSchema = { type: "object"; [keyword: string]: any };
type Named = { name: string; description?: string };

/** An item of the `tools` of a request. */
export interface OfferedTools {
  openai: { type: "function"; function: Named & { parameters: ObjectSchema } };
  "openai-strict": { type: "function"; function: Named & { parameters: ObjectSchema; strict: true } };
  anthropic: Named & { input_schema: ObjectSchema };
  gemini: { functionDeclarations: (Named & { parameters?: object; parametersJsonSchema?: ObjectSchema })[] };
  bedrock: { toolSpec: Named & { inputSchema: { json: ObjectSchema } } };
}

export type ResponsesTool = Named & { type: "function"; parameters: ObjectSchema; strict: boolean };

export interface Offer<T> {
  tools: T[];
  /** A note for each change, and an error for each tool that is left out. */
  changes: Diagnostic[];
}
