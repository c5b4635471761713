// Tells whole calls from bare arguments, and finds the calls in a model's message.

import { ARGUMENT_KEYS, callIn } from "@pkg/api/tools/calls.ts";
import { isObject, type Unchecked } from "@pkg/api/tools/values.ts";
import type { JSONPath } from "jsonc-parser";
import type { ToolList } from "./tool-list.ts";

type Tools = ToolList["tools"];

/** The steps from a provider's reply, or from a conversation, down to its calls. */
const MESSAGE_KEYS = /^(choices|candidates|output|messages?|content|parts|tool_calls|toolCalls|function_call)$/;
/** What a call has of its own, beside its arguments. */
const CALL_KEYS = ["name", "id", "type"];

export interface FoundCall {
  call: Unchecked;
  path: JSONPath;
}

/** Undefined for bare arguments. They may have a `name` or a `content` too, but then the chosen tool declares it. */
export function wholeCallsIn(value: Unchecked, tools: Tools, chosen: string): FoundCall[] | undefined {
  if (!isObject(value)) return undefined;
  const undeclared = Object.keys(value).filter((key) => !tools.get(chosen)?.includes(key));
  if (undeclared.length === 0) return undefined;
  const found = callsIn(value, [], tools);
  const isInArgument = found.every(({ path: [key] }) => typeof key === "string" && !undeclared.includes(key));
  const isMessage = value.role === "assistant" && undeclared.includes("role");
  return isMessage || !isInArgument ? found : undefined;
}

function callsIn(value: Unchecked, path: JSONPath, tools: Tools): FoundCall[] {
  if (!isObject(value)) return [];
  if (Array.isArray(value)) return value.flatMap((item, at) => callsIn(item, [...path, at], tools));
  if (isCall(value, tools)) return [{ call: value, path }];
  return Object.keys(value).flatMap((key) =>
    MESSAGE_KEYS.test(key) ? callsIn(value[key], [...path, key], tools) : [],
  );
}

function isCall(value: Unchecked, tools: Tools): boolean {
  const { name } = callIn(value);
  // A tool's result has its name too.
  const isResult = "role" in value || /result$/.test(value.type);
  return name !== "" && (argumentsIn(value) !== undefined || (!isResult && (tools.has(name) || value.name !== name)));
}

/** The object in a whole call that holds its arguments, and the steps from the call to them. */
export function argumentsIn(call: Unchecked): { holder: Unchecked; key: string; path: JSONPath } | undefined {
  const holders = Object.entries(call).map(([key, inner]): [JSONPath, Unchecked] => [[key], Object(inner)]);
  for (const [path, holder] of [[[], call], ...holders]) {
    const key = ARGUMENT_KEYS.find((key) => key in holder);
    if (key && (holder.name ?? holder.toolName)) return { holder, key, path: [...path, key] };
  }
  return undefined;
}

/** Most schemas allow any key, so a call that is taken for arguments passes. This says why these may be one. */
export function doubtOfArguments(value: Unchecked, tools: Tools, chosen: string): string | undefined {
  const [keys, declared] = [Object.keys(value ?? {}), tools.get(chosen)];
  if (tools.has(value?.name) && argumentsIn(value))
    return `This was read as the arguments of ${chosen}, but it may be a whole call of ${value.name}.`;
  if (declared && keys.length > 0 && !keys.some((key) => declared.includes(key)))
    return `This was read as the arguments of ${chosen}, which has none of these keys among its properties. If it is a whole call, the guard does not know its layout, so paste only its arguments.`;
  return undefined;
}

/** A call with no arguments passes if its tool requires none, even if they stand beside its name. */
export function doubtOfCall(call: Unchecked, tools: Tools): string | undefined {
  const declared = tools.get(callIn(call).name);
  const stray = Object.keys(call).find((key) => declared?.includes(key) && !CALL_KEYS.includes(key));
  if (stray === undefined || argumentsIn(call)) return undefined;
  return `This was read as a call with no arguments, so "${stray}" was not checked. Put it inside "arguments".`;
}
