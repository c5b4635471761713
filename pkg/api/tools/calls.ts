// Finds the parts of a call, wherever MCP, a provider or the AI SDK keeps them.

import { isObject, isPlain, refused, type Unchecked, type Written, write } from "./values.js";

export interface Call {
  name: string;
  id: string | undefined;
  input: Written;
  /** The model's own text is what is checked, so ranges mean something to the caller. */
  isText: boolean;
  isCutShort: boolean;
  /** False for the layouts of the other providers. */
  mayBeOpenAi: boolean;
}

export const ARGUMENT_KEYS = ["arguments", "input", "args", "parameters"];
/** Objects that a call may have beside its arguments. */
const OTHER_KEYS = ["_meta", "task", "caller", "providerMetadata", "providerOptions", "partialArgs"];

export function callIn(given: Unchecked): Call {
  if (!isObject(given) || Array.isArray(given) || typeof given.then === "function") {
    throw new TypeError("Give one call, as the provider or MCP has it.");
  }
  const holders =
    (given.toolName ?? given.name) ? [] : [given.function, given.functionCall, given.toolUse, given.params];
  const inner = holders.find(isObject) ?? given;
  const name = inner.toolName ?? inner.name;
  // In Responses, `id` names the item and `call_id` is what the result must repeat.
  const id = inner.call_id ?? inner.toolCallId ?? inner.toolUseId ?? inner.id ?? given.id;
  const key = ARGUMENT_KEYS.find((key) => inner[key] !== undefined && inner[key] !== null);
  const isText = key !== undefined && typeof inner[key] === "string";
  return {
    name: typeof name === "string" ? name : "",
    id: typeof id === "string" || typeof id === "number" ? String(id) : undefined,
    input: key === undefined ? withoutArguments(inner) : isText ? asText(inner[key]) : asValue(inner[key]),
    isText,
    isCutShort:
      ["incomplete", "in_progress"].includes(inner.status) ||
      inner.willContinue === true ||
      inner.partialArgs?.length > 0,
    mayBeOpenAi: !(given.functionCall || inner.toolUseId || inner.type === "tool_use"),
  };
}

/** UTF-8 has no halves of characters, so they cross as escapes. */
function asText(text: string): Written {
  return { text: text.replace(/\p{Cs}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`), isJson: true };
}

/** A promise or a `Map` would be written as `{}`. */
function asValue(value: unknown): Written {
  const isData = !isObject(value) || Array.isArray(value) || isPlain(value);
  return isData ? write(value) : refused("The arguments are an object of a class, and not plain data");
}

/** Arguments under a key that we do not know must not pass for none. */
function withoutArguments(call: Unchecked): Written {
  const holdsSome = (value: unknown) => isObject(value) || (typeof value === "string" && value.startsWith("{"));
  const stray = Object.keys(call).find((key) => holdsSome(call[key]) && !OTHER_KEYS.includes(key));
  return stray === undefined
    ? write({})
    : refused(`The call has no arguments, unless they are in "${stray.slice(0, 80)}"`);
}
