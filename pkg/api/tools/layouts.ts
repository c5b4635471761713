// Finds the parts of each tool, wherever MCP, a provider or the AI SDK keeps them.

import { isObject, isPlain, type Unchecked, type Written, writeSchema } from "./values.js";

/** The engine's names for the parts of a tool. */
type Part = "name" | "description" | "inputSchema" | "outputSchema";

export interface Entry {
  name: string | undefined;
  input: Written | undefined;
  output: Written | undefined;
  /** As `Listing` in `src/guard/offer.rs`. */
  listing: {
    description?: string;
    hasOddDescription: boolean;
    hasLateDescription: boolean;
    isMcp: boolean;
    isStrict: boolean;
    isJsonSchema: boolean;
    takesNone: boolean;
    isBuiltIn: boolean;
  };
  /** The pointer to the tool, and from there to each part that has another name. */
  pointer: string;
  places: Partial<Record<Part, string>>;
}

export interface List {
  entries: Entry[];
  /** The pointer to what holds the list. */
  pointer: string;
  hasNextPage: boolean;
}

const INPUT_KEYS = ["inputSchema", "input_schema", "parametersJsonSchema", "parameters"];
const OUTPUT_KEYS = ["outputSchema", "output_schema", "responseJsonSchema", "response"];
/** JSON-RPC's reply, and Bedrock's request. */
const ENVELOPES = ["result", "toolConfig"];
/** The providers' own tools. OpenAI and Anthropic give each a type, such as `bash_20250124`, and Gemini and Bedrock a key. */
const BUILT_IN_TYPE = /^([a-z]+_\w+|mcp|shell|computer)$/;
const BUILT_IN_KEY =
  /^(\w+search|\w*retrieval|google_?maps|code_?execution|computer_?use|url_?context|mcp_?servers|systemTool)$/i;
const NO_PARAMETERS = { type: "object", properties: {}, additionalProperties: false };

export function listIn(tools: Unchecked, pointer = ""): List {
  const list = (entries: Entry[]) => ({
    entries,
    pointer,
    hasNextPage: typeof tools.nextCursor === "string" && tools.nextCursor !== "",
  });
  if (Array.isArray(tools)) return list(entriesIn(tools, pointer));
  if (Array.isArray(tools?.tools)) return list(entriesIn(tools.tools, `${pointer}/tools`));
  if (declarationsKey(tools)) return list(entriesOf(tools, pointer));
  const envelope = ENVELOPES.find((key) => Array.isArray(tools?.[key]?.tools));
  if (envelope) return listIn(tools[envelope], `${pointer}/${envelope}`);
  // A manifest need not have tools. Anything else without them is a mistake, such as a promise or one tool.
  if (isPlain(tools) && "adcap" in tools && tools.tools === undefined) return list([]);
  if (isPlain(tools) && Object.values(tools).every(isObject)) {
    const step = (name: string) => `${pointer}/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    return list(Object.entries(tools).map(([name, tool]) => entryOf(tool, step(name), { name })));
  }
  throw new TypeError(
    "Give a list of tools, a record of them by name, the result of MCP's tools/list, or a capability's manifest.",
  );
}

const entriesIn = (tools: Unchecked[], pointer: string) =>
  Array.from(tools).flatMap((tool, at) => entriesOf(tool, `${pointer}/${at}`));

/** Gemini's lists of functions, and OpenAI's from before it had tools. */
const declarationsKey = (tool: Unchecked) =>
  ["functionDeclarations", "function_declarations", "functions"].find(
    (key) => Array.isArray(tool?.[key]) && !tool.name,
  );

function entriesOf(tool: Unchecked, pointer: string): Entry[] {
  const key = declarationsKey(tool);
  const others = isObject(tool) ? Object.keys(tool).filter((other) => other !== key && isObject(tool[other])) : [];
  if (key || (others.length > 0 && Object.keys(tool).every((other) => BUILT_IN_KEY.test(other)))) {
    const declared: unknown[] = key ? tool[key] : [];
    return [
      ...declared.map((one, at) => entryOf(one, `${pointer}/${key}/${at}`, { isFunction: true })),
      ...others.map((name) => entryOf({}, `${pointer}/${name}`, { name, isBuiltIn: true })),
    ];
  }
  if (isObject(tool?.function)) return [entryOf(tool.function, `${pointer}/function`, { isFunction: true })];
  if (isObject(tool?.toolSpec)) return [entryOf(tool.toolSpec, `${pointer}/toolSpec`, { isBedrock: true })];
  // Bedrock marks the end of what it caches among the tools.
  if (isObject(tool?.cachePoint)) return [];
  if (typeof tool?.type === "string" && BUILT_IN_TYPE.test(tool.type) && !INPUT_KEYS.some((key) => key in tool))
    return [entryOf({}, pointer, { name: typeof tool.name === "string" ? tool.name : tool.type, isBuiltIn: true })];
  return [entryOf(tool, pointer, { isFunction: tool?.type === "function" })];
}

/** A function of OpenAI or Gemini that has no parameters takes none. `name` is the tool's key in a record. */
function entryOf(
  given: Unchecked,
  pointer: string,
  layout: { name?: string; isFunction?: boolean; isBedrock?: boolean; isBuiltIn?: boolean },
): Entry {
  const tool = isObject(given) ? given : {};
  // Some servers send null for a field that is not set.
  const isSet = (key: string) => tool[key] !== undefined && tool[key] !== null;
  const [inputKey, outputKey] = [INPUT_KEYS.find(isSet), OUTPUT_KEYS.find(isSet)];
  const held = inputKey && tool[inputKey];
  const isInJson =
    inputKey === "inputSchema" && (layout.isBedrock || (isPlain(held) && Object.keys(held).join() === "json"));
  const takesNone = layout.isFunction && !INPUT_KEYS.some((key) => key !== "parameters" && key in tool);
  const input = inputKey ? (isInJson ? held.json : held) : takesNone ? NO_PARAMETERS : undefined;
  const name = layout.name ?? tool.name;
  const isDescribed = typeof tool.description === "string";
  const hasLateDescription = typeof tool.description === "function";
  return {
    name: typeof name === "string" ? name : undefined,
    input: input === undefined ? undefined : writeSchema(input, "input"),
    output: outputKey === undefined ? undefined : writeSchema(tool[outputKey], "output"),
    listing: {
      ...(isDescribed && { description: tool.description }),
      hasOddDescription: !isDescribed && !hasLateDescription && isSet("description"),
      hasLateDescription,
      isMcp: inputKey === "inputSchema" && !isInJson && layout.name === undefined,
      isStrict: inputKey === "parameters" && tool.strict === true,
      isJsonSchema: inputKey === "parametersJsonSchema",
      takesNone: input === NO_PARAMETERS,
      isBuiltIn: layout.isBuiltIn === true,
    },
    pointer,
    places: {
      name: layout.name === undefined ? "/name" : "",
      inputSchema: `/${inputKey ?? "inputSchema"}${isInJson ? "/json" : ""}`,
      outputSchema: `/${outputKey}`,
    },
  };
}

/** From one of the engine's pointers, which start at the tool, to one into what the caller gave. */
export function pointerOf(entry: Entry, pointer: string): string {
  return entry.pointer + pointer.replace(/^\/(\w+)/, (own, part: Part) => entry.places[part] ?? own);
}
