import { ARGUMENT_KEYS, callIn } from "@pkg/api/tools/calls.ts";
import { InputError, parseJson } from "@pkg/node/json.ts";
import type { Report, SourcedDiagnostic } from "capsift/slim";
import type { ToolGuard } from "capsift/tools/slim";
import { parse as parseLoosely } from "jsonc-parser";
import type { Inputs } from "../../state/inputs.ts";
import { locatorFor } from "../locate.ts";
import { type Module, readTools, type ToolList } from "./tool-list.ts";

interface Verdict {
  /** The tool that the call was checked against. */
  name?: string;
  /** Whether the call names its tool. Otherwise it is only the arguments. */
  isWhole?: boolean;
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

  const verdict = isWhole(call, tools, name) ? ofWholeCall(guard, call) : ofArguments(guard, name, call);
  const ofCall = verdict.report.diagnostics.map((diagnostic) => ({ ...diagnostic, source: "call" }));
  const forModel = verdict.repaired ? undefined : module.formatForModel(verdict.report);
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

/** Arguments may have a `name` and an `input` too, but then the chosen tool declares them. */
function isWhole(text: string, tools: ToolList["tools"], chosen: string): boolean {
  const value = parseLoosely(text);
  if (typeof value !== "object" || !value || Array.isArray(value) || typeof value.then === "function") return false;
  const { name } = callIn(value);
  const isDeclared = Object.keys(value).every((key) => tools.get(chosen)?.includes(key));
  return name !== "" && !isDeclared && (tools.has(name) || value.name !== name || argumentsIn(value) !== undefined);
}

/** The pointer to the arguments of a whole call. */
function argumentsIn(call: Record<string, unknown>): string | undefined {
  const holders = Object.entries(call).map(([key, inner]) => [`/${key}`, Object(inner)] as const);
  for (const [pointer, holder] of [["", call] as const, ...holders]) {
    const key = ARGUMENT_KEYS.find((key) => key in holder);
    if (key && (holder.name ?? holder.toolName)) return `${pointer}/${key}`;
  }
  return undefined;
}

function ofArguments(guard: ToolGuard, name: string, text: string): Verdict & { report: Report } {
  const report = guard.checkInputText(name, text);
  return { name, report, repaired: repairOf(guard, { name, arguments: text }, report) };
}

function ofWholeCall(guard: ToolGuard, text: string): Verdict & { report: Report } {
  try {
    const call = parseJson(new TextEncoder().encode(text), "call");
    const [{ name, report }, locate, within] = [
      guard.accept(call, { repair: false }),
      locatorFor(text),
      argumentsIn(call),
    ];
    // The guard's own ranges and fixes are for the arguments alone.
    const diagnostics = report.diagnostics.map(({ fix: _, related: __, ...one }) => ({
      ...one,
      range: locate((within ?? "") + one.pointer),
    }));
    return { name, isWhole: true, report: { ...report, diagnostics }, repaired: repairOf(guard, call, report) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { isWhole: true, report: { kind: null, valid: false, diagnostics: error.diagnostics } };
  }
}

function repairOf(guard: ToolGuard, call: object, { valid }: Report): Verdict["repaired"] {
  const accepted = valid ? undefined : guard.accept(call);
  return accepted?.ok ? { text: `${JSON.stringify(accepted.input, null, 2)}\n`, repairs: accepted.repairs } : undefined;
}
