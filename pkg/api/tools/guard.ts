import type { Diagnostic, Report } from "../../engine/generated/types.js";
import { refuseOthers } from "../options.js";
import { callIn } from "./calls.js";
import { knownProvider, LoadedTools, placed, read, withoutRanges } from "./loaded.js";
import { giveMemoryBack } from "./module.js";
import type { Accepted, Arguments, Inputs, Offer, OfferedTools, Provider, ResponsesTool, Tools } from "./types.js";
import { write } from "./values.js";

export interface ToolGuardOptions {
  /** Whether `format` is checked, or only a remark. The default is true. */
  assertFormats?: boolean | undefined;
}

export interface AcceptOptions {
  /** Whether a mistake with one reading is mended. The default is true. */
  repair?: boolean | undefined;
}

export interface ToolGuard<ByName = Record<string, Arguments>> {
  /** Takes a call as MCP, a provider or the AI SDK has it, and gives arguments that are valid for the original tool. */
  accept(call: object, options?: AcceptOptions): Accepted<ByName>;
  /** The `tools` of a request to OpenAI's Responses. */
  toolsFor(provider: "openai" | "openai-strict", options: { api: "responses" }): Offer<ResponsesTool>;
  /** The `tools` of a request to that provider, rewritten to what it takes. For OpenAI, to Chat Completions. */
  toolsFor<P extends Provider>(provider: P, options?: { api?: "chat" | undefined }): Offer<OfferedTools[P]>;
  /** Checks arguments as `JSON.stringify` would write them. `undefined` stands for `{}`, as in MCP. */
  checkInput(name: string, value: unknown): Report;
  /** Checks arguments as the model wrote them. Diagnostics also have ranges and fixes. */
  checkInputText(name: string, json: string): Report;
  /** Checks a result, which in MCP is `structuredContent`. Any is valid for a tool with no `outputSchema`. */
  checkOutput(name: string, value: unknown): Report;
  /** What makes a tool unusable or unsafe, with pointers into what was given. Reading it compiles every schema. */
  readonly problems: Diagnostic[];
}

/** Checking a text of less than this leaves no memory worth giving back. */
const LARGE_TEXT = 100_000;

/** Later changes to the tools do not reach the guard. Faults in them are `problems`; only a mistake in the call throws. */
export function createToolGuard<const T extends Tools>(tools: T, options?: ToolGuardOptions): ToolGuard<Inputs<T>>;
export function createToolGuard(tools: Tools, options: ToolGuardOptions = {}): ToolGuard {
  const { assertFormats = true, ...others } = options;
  refuseOthers(others);
  if (typeof assertFormats !== "boolean") throw new TypeError('"assertFormats" must be true or false.');

  const loaded = new LoadedTools(tools, assertFormats);
  const { resident, longest } = loaded;
  let problems: Diagnostic[] | undefined;
  /** Whether OpenAI was last given the tools in strict mode. */
  let isStrict = false;

  function check(name: string, isOutput: boolean, text: string, isJson: boolean): Report {
    if (typeof name !== "string") throw new TypeError("The name of the tool must be a string.");
    const found = resident.use((guard, attempt) =>
      guard.check(name, isOutput, text.slice(0, longest), isJson, attempt),
    );
    if (found !== undefined || text.length > LARGE_TEXT) giveMemoryBack();
    return reportOf(read(found));
  }

  function checkValue(name: string, isOutput: boolean, value: unknown): Report {
    const { text, isJson } = write(value);
    return reportOf(check(name, isOutput, text, isJson).diagnostics.map(withoutRanges));
  }

  function accept(given: object, { repair = true, ...others }: AcceptOptions = {}): Accepted {
    refuseOthers(others);
    if (typeof repair !== "boolean") throw new TypeError('"repair" must be true or false.');
    const { name, id, input, isText, isCutShort, mayBeOpenAi } = callIn(given);
    const written = input.text.slice(0, longest);
    const answer: { name: string | null; text: string | null; repairs: string[]; diagnostics: Diagnostic[] } =
      JSON.parse(
        resident.use((guard, attempt) =>
          guard.accept(name, written, input.isJson, isCutShort, isStrict && mayBeOpenAi, repair, attempt),
        ),
      );
    giveMemoryBack();
    const report = reportOf(
      isText && answer.text === null ? answer.diagnostics : answer.diagnostics.map(withoutRanges),
    );
    const outcome = { name: answer.name ?? name, ...(id !== undefined && { id }) };
    if (!report.valid) return { ok: false, ...outcome, repairs: [], report };
    return { ok: true, ...outcome, input: JSON.parse(answer.text ?? written), repairs: answer.repairs, report };
  }

  function toolsFor(given: Provider, { api, ...others }: { api?: string | undefined } = {}): Offer<unknown> {
    refuseOthers(others);
    const provider = knownProvider(given);
    const isOpenAi = provider.startsWith("openai");
    if (api !== undefined && !(isOpenAi && ["chat", "responses"].includes(api))) {
      throw new TypeError('"api" is only for OpenAI, and is "chat" or "responses".');
    }
    if (isOpenAi) isStrict = provider === "openai-strict";
    const offered: unknown[] = [];
    const changes = loaded.list.entries.flatMap((entry, position) => {
      const request = JSON.stringify({ provider, isFlat: api === "responses", earlier: offered.length });
      const answer = loaded.ask(position, (guard, position, listing, attempt) =>
        guard.offer(position, listing, request, attempt),
      );
      const { tool, changes } = JSON.parse(answer as string);
      if (tool !== null) offered.push(JSON.parse(tool));
      return placed(entry, changes);
    });
    const isGrouped = provider === "gemini" && offered.length > 0;
    return {
      tools: isGrouped ? [{ functionDeclarations: offered }] : offered,
      changes: [...loaded.review([]), ...changes],
    };
  }

  return {
    accept,
    toolsFor: toolsFor as ToolGuard["toolsFor"],
    checkInput: (name, value = {}) => checkValue(name, false, value),
    checkOutput: (name, value) => checkValue(name, true, value),
    checkInputText(name, json) {
      if (typeof json !== "string") throw new TypeError("The text must be a string. For a value, use checkInput.");
      return check(name, false, json, true);
    },
    get problems() {
      problems ??= [...loaded.review([]), ...loaded.askEach((guard, ...request) => guard.problems(...request))];
      return problems;
    },
  };
}

function reportOf(diagnostics: Diagnostic[]): Report {
  return { kind: null, valid: diagnostics.every(({ severity }) => severity !== "error"), diagnostics };
}
