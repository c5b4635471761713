import { InputError, parseJson } from "@pkg/node/json.ts";
import type { Report, SourcedDiagnostic } from "capsift/slim";
import type { Tool, ToolGuard } from "capsift/tools/slim";
import type { Inputs } from "../../state/inputs.ts";

type Module = typeof import("../guard.ts");

/** What a bare schema's tool is called. */
const NAMELESS = "tool";
const TOOL_KEY = /^(name|inputSchema|input_schema|parameters|function|tools|result)$/;
/** The keywords by which a schema can refuse an object. */
const SCHEMA_KEY =
  /^(type|enum|const|required|not|if|(all|any|one)Of|\$(r|dynamicR|recursiveR)ef|properties|propertyNames|(additional|pattern|unevaluated|min|max)Properties|dependen(cies|tRequired|tSchemas))$/;

export interface ToolsAnswer {
  names: string[];
  /** The one that the call was checked against. */
  name?: string;
  /** Absent unless there is a tool and a call. */
  report?: Report;
  forModel?: string;
  diagnostics: SourcedDiagnostic[];
}

interface Compiled extends Pick<ToolsAnswer, "names" | "diagnostics"> {
  text: string;
  guard?: ToolGuard;
}

/** Typing a call does not compile the schemas again. */
let last: Compiled | undefined;

export async function tools(input: Inputs["tools"]): Promise<ToolsAnswer> {
  const module = await load();
  if (last?.text !== input.tools) last = compile(input.tools, module);
  const { guard, names, diagnostics } = last;
  const name = names.includes(input.name) ? input.name : names[0];
  if (!guard || name === undefined || !input.call.trim()) return { names, name, diagnostics };
  const report = guard.checkInputText(name, input.call);
  const ofCall = report.diagnostics.map((diagnostic) => ({ ...diagnostic, source: "call" }));
  return { names, name, report, forModel: module.formatForModel(report), diagnostics: [...diagnostics, ...ofCall] };
}

async function load(): Promise<Module> {
  try {
    const module = await import("../guard.ts");
    await module.start();
    return module;
  } catch {
    throw new Error("The module for tools could not be loaded. Check the connection, and reload the page.");
  }
}

function compile(text: string, { createToolGuard, locatorFor }: Module): Compiled {
  if (!text.trim()) return { text, names: [], diagnostics: [] };
  try {
    const { list, unwrap } = listIn(parseJson(new TextEncoder().encode(text), "tools"));
    const [guard, locate] = [createToolGuard(list), locatorFor(text)];
    const diagnostics = guard.problems.map((problem) => ({
      ...problem,
      range: locate(unwrap(problem.pointer)),
      source: "tools",
    }));
    const names = list.map((tool) => tool?.name).filter((name) => typeof name === "string");
    return { text, guard, names: [...new Set(names)], diagnostics };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      text,
      names: [],
      diagnostics: error.diagnostics.map((diagnostic) => ({ ...diagnostic, source: "tools" })),
    };
  }
}

/** The tools in whatever people have to hand. `unwrap` turns a pointer into the list into one into the text. */
function listIn(value: unknown): { list: Tool[]; unwrap: (pointer: string) => string } {
  if (Array.isArray(value)) return { list: value, unwrap: (pointer) => pointer };
  const holder = Object(value);
  if (Array.isArray(holder.result?.tools))
    return { list: holder.result.tools, unwrap: (pointer) => `/result/tools${pointer}` };
  if (Array.isArray(holder.tools) || "adcap" in holder) {
    return { list: Array.isArray(holder.tools) ? holder.tools : [], unwrap: (pointer) => `/tools${pointer}` };
  }
  // As a schema, a tool in another layout would have only unknown keywords, and so would admit any call.
  const keys = Object.keys(holder);
  if (keys.some((key) => TOOL_KEY.test(key)) || (keys.length > 0 && !keys.some((key) => SCHEMA_KEY.test(key)))) {
    return { list: [holder], unwrap: (pointer) => pointer.slice("/0".length) };
  }
  return {
    list: [{ name: NAMELESS, inputSchema: value }],
    unwrap: (pointer) => pointer.slice("/0/inputSchema".length),
  };
}
