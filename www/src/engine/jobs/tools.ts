import { InputError, parseJson } from "@pkg/node/json.ts";
import type { Report, SourcedDiagnostic } from "capsift/slim";
import type { ToolGuard } from "capsift/tools/slim";
import { findNodeAtLocation, parse as parseLoosely, parseTree } from "jsonc-parser";
import type { Inputs } from "../../state/inputs.ts";
import { locatorFor } from "../locate.ts";
import { argumentsIn, doubtOfArguments, doubtOfCall, type FoundCall, wholeCallsIn } from "./tool-calls.ts";
import { type Module, readTools, type ToolList } from "./tool-list.ts";

interface Verdict {
  /** The tool that the call was checked against, or those of several calls. */
  name?: string;
  /** How many whole calls the text has. Absent if it is only arguments. */
  calls?: number;
  /** Why a text that passes may have been misread. */
  doubt?: string;
  /** On the call as it is. Absent unless there is a tool and a call. */
  report?: Report;
  /** If every mistake has one reading. */
  repaired?: { text: string; repairs: string[] };
}

export interface ToolsAnswer extends Verdict, Pick<ToolList, "refusals" | "offer"> {
  names: string[];
  forModel?: string;
  diagnostics: SourcedDiagnostic[];
}

/** Typing a call does not compile the schemas again. */
let last: { text: string; provider: string | undefined; list: ToolList } | undefined;

export async function tools({ tools: text, provider, name: chosen, call }: Inputs["tools"]): Promise<ToolsAnswer> {
  const module = await load();
  if (last?.text !== text || last.provider !== provider)
    last = { text, provider, list: readTools(text, provider, module) };
  const { guard, tools, ...ofTools } = last.list;
  const names = [...tools.keys()];
  const name = tools.has(chosen) ? chosen : names[0];
  if (!guard || name === undefined || !call.trim()) return { ...ofTools, names, name };

  const verdict = check(call, guard, tools, name);
  const ofCall = (verdict.report?.diagnostics ?? []).map((diagnostic) => ({ ...diagnostic, source: "call" }));
  const forModel = verdict.repaired ? undefined : verdict.report && module.formatForModel(verdict.report);
  return { ...ofTools, ...verdict, names, forModel, diagnostics: [...ofTools.diagnostics, ...ofCall] };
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

function check(text: string, guard: ToolGuard, tools: ToolList["tools"], name: string): Verdict {
  const given = parseLoosely(text);
  if (wholeCallsIn(given, tools, name)) return ofWholeCalls(text, guard, tools, name);
  const report = guard.checkInputText(name, text);
  const repaired = report.valid ? undefined : repairOf(guard, [{ name, arguments: text }]);
  const value = repaired ? JSON.parse(repaired.text) : given;
  // Such as a call in Python's quotes, whose keys can be read only now.
  if (wholeCallsIn(value, tools, name)) return ofWholeCalls(text, guard, tools, name);
  return { name, report, repaired, doubt: doubtOfArguments(value, tools, name) };
}

function ofWholeCalls(text: string, guard: ToolGuard, tools: ToolList["tools"], chosen: string): Verdict {
  let found: FoundCall[];
  try {
    found = wholeCallsIn(parseJson(new TextEncoder().encode(text), "call"), tools, chosen) ?? [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { calls: 1, report: { kind: null, valid: false, diagnostics: error.diagnostics } };
  }
  if (found.length === 0) return { calls: 0 };

  const [root, locate] = [parseTree(text), locatorFor(text)];
  const checked = found.map(({ call, path }) => {
    const within = argumentsIn(call);
    const steps = [...path, ...(within?.path ?? [])];
    const node = root && findNodeAtLocation(root, steps);
    // The guard gets the arguments as they are written, since parsing has rounded any long number.
    if (within && node?.type === "object")
      within.holder[within.key] = text.slice(node.offset, node.offset + node.length);
    const { name, report } = guard.accept(call, { repair: false });
    // The guard's own ranges and fixes are for the arguments alone.
    const diagnostics = report.diagnostics.map(({ fix: _, related: __, ...one }) => ({
      ...one,
      range: locate(["", ...steps].join("/") + one.pointer),
    }));
    return { name, valid: report.valid, diagnostics };
  });
  const calls = found.map(({ call }) => call);
  const valid = checked.every(({ valid }) => valid);
  return {
    name: [...new Set(checked.map(({ name }) => name))].join(", "),
    calls: calls.length,
    report: { kind: null, valid, diagnostics: checked.flatMap(({ diagnostics }) => diagnostics) },
    repaired: valid ? undefined : repairOf(guard, calls),
    doubt: calls.map((call) => doubtOfCall(call, tools)).find(Boolean),
  };
}

/** The arguments of several calls are given as a list. */
function repairOf(guard: ToolGuard, calls: object[]): Verdict["repaired"] {
  const accepted = calls.map((call) => guard.accept(call));
  if (!accepted.every((one) => one.ok)) return undefined;
  const inputs = accepted.map(({ input }) => input);
  return {
    text: `${JSON.stringify(inputs.length > 1 ? inputs : inputs[0], null, 2)}\n`,
    repairs: accepted.flatMap(({ repairs }) => repairs),
  };
}
