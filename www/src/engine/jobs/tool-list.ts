// The tools of a text, and what each provider makes of them.

import { listIn } from "@pkg/api/tools/layouts.ts";
import { PROVIDERS } from "@pkg/api/tools/types.ts";
import { InputError, parseJson } from "@pkg/node/json.ts";
import type { Diagnostic, SourcedDiagnostic } from "capsift/slim";
import type { Provider, ToolGuard, Tools } from "capsift/tools/slim";
import { locatorFor } from "../locate.ts";

export type Module = typeof import("../guard.ts");

/** What a bare schema's tool is called. */
const NAMELESS = "tool";
/** The keywords by which a schema can refuse an object. */
const SCHEMA_KEY =
  /^(type|enum|const|required|not|if|(all|any|one)Of|\$(r|dynamicR|recursiveR)ef|properties|propertyNames|(additional|pattern|unevaluated|min|max)Properties|dependen(cies|tRequired|tSchemas))$/;

export interface ToolList {
  guard?: ToolGuard;
  /** Each tool's name, and the keys that its arguments have at the top, if its schema lists them there. */
  tools: Map<string, string[] | undefined>;
  diagnostics: SourcedDiagnostic[];
  /** What each provider would refuse. */
  refusals: [Provider, SourcedDiagnostic[]][];
  /** The list as it is rewritten for the chosen provider. */
  offer?: { text: string; changes: SourcedDiagnostic[] };
}

export function readTools(text: string, chosen: string | undefined, { checkTools, createToolGuard }: Module): ToolList {
  if (!text.trim()) return { tools: new Map(), diagnostics: [], refusals: [] };
  let value: unknown;
  try {
    value = parseJson(new TextEncoder().encode(text), "tools");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      tools: new Map(),
      diagnostics: error.diagnostics.map((one) => ({ ...one, source: "tools" })),
      refusals: [],
    };
  }
  const [{ list, wrapping }, locate] = [asList(value), locatorFor(text)];
  const placed = (one: Diagnostic) => ({ ...one, range: locate(one.pointer.slice(wrapping.length)), source: "tools" });
  const guard = createToolGuard(list);
  const provider = PROVIDERS.find((name) => name === chosen);
  const offer = provider && guard.toolsFor(provider);
  const { entries } = listIn(list);
  return {
    guard,
    tools: new Map(
      entries.flatMap(({ name, input, listing }) =>
        name && !listing.isBuiltIn ? [[name, input?.isJson ? keysOf(input.text) : undefined]] : [],
      ),
    ),
    diagnostics: guard.problems.map(placed),
    refusals: PROVIDERS.map((provider) => [provider, checkTools(list, { providers: [provider] }).map(placed)]),
    offer: offer && { text: `${JSON.stringify(offer.tools, null, 2)}\n`, changes: offer.changes.map(placed) },
  };
}

function keysOf(schema: string): string[] | undefined {
  const properties = JSON.parse(schema)?.properties;
  return properties ? Object.keys(properties) : undefined;
}

/** The guard takes every list. One tool, or a bare schema, is put into one, to which `wrapping` is the pointer. */
function asList(value: unknown): { list: Tools; wrapping: string } {
  const holder = Object(value);
  const isList = Array.isArray(value) || Array.isArray(holder.tools) || "adcap" in holder;
  const isOneTool = !isList && (typeof holder.name === "string" || holder.function || holder.toolSpec);
  const keys = Object.keys(holder);
  if (!isList && !isOneTool && (keys.length === 0 || keys.some((key) => SCHEMA_KEY.test(key))))
    return { list: [{ name: NAMELESS, inputSchema: value }] as Tools, wrapping: "/0/inputSchema" };
  try {
    if (!isOneTool) return listIn(value) && { list: value as Tools, wrapping: "" };
  } catch {
    // As a tool, it gets a finding that says what it lacks.
  }
  return { list: [value] as Tools, wrapping: "/0" };
}
