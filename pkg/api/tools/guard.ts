import * as engine from "#tools";
import type { Diagnostic, Report } from "../../engine/generated/types.js";
import { refuseOthers } from "../options.js";
import { giveMemoryBack, Resident } from "./module.js";

/** Other keys, such as `description`, may be there and are not read. */
export interface Tool {
  readonly name: string;
  readonly inputSchema: unknown;
  readonly outputSchema?: unknown;
}

/** A list of tools, or what holds one: the result of MCP's `tools/list`, or a capability's manifest. */
export type Tools = readonly Tool[] | { readonly tools?: readonly Tool[] | undefined };

export interface ToolGuardOptions {
  /** Whether `format` is checked, or only a remark. The default is true. */
  assertFormats?: boolean | undefined;
}

export interface ToolGuard {
  /** Checks arguments as `JSON.stringify` would write them. `undefined` stands for `{}`, as in MCP. */
  checkInput(name: string, value: unknown): Report;
  /** Checks arguments as the model wrote them. Diagnostics also have ranges and fixes. */
  checkInputText(name: string, json: string): Report;
  /** Checks a result, which in MCP is `structuredContent`. Any is valid for a tool with no `outputSchema`. */
  checkOutput(name: string, value: unknown): Report;
  /** The schemas that could not be compiled, with pointers into what was given. Reading it compiles them all. */
  readonly problems: Diagnostic[];
}

/** A value as JSON, or the cause why it cannot be written as that. */
interface Written {
  text: string;
  isJson: boolean;
}

/** Checking a text of less than this leaves no memory worth giving back. */
const LARGE_TEXT = 100_000;

/** Later changes to the tools do not reach the guard. Faults in them are `problems`; only a mistake in the call throws. */
export function createToolGuard(tools: Tools, options: ToolGuardOptions = {}): ToolGuard {
  const { assertFormats = true, ...others } = options;
  refuseOthers(others);
  if (typeof assertFormats !== "boolean") throw new TypeError('"assertFormats" must be true or false.');

  const longest = engine.maxDocumentBytes() + 1;
  const kept = listIn(tools).map((tool) => ({
    name: typeof tool?.name === "string" ? tool.name : undefined,
    input: tool?.inputSchema === undefined ? undefined : write(tool.inputSchema),
    // Some servers send null for a field that is not set.
    output: tool?.outputSchema === undefined || tool.outputSchema === null ? undefined : write(tool.outputSchema),
  }));
  const resident = new Resident((wasStopped) => {
    const guard = new engine.Guard(assertFormats, !wasStopped);
    for (const { name, input, output } of kept) {
      const [inputText, outputText] = [input, output].map((schema) => schema?.text.slice(0, longest));
      guard.add(name, inputText, input?.isJson ?? false, outputText, output?.isJson ?? false);
    }
    return guard;
  });

  function check(name: string, isOutput: boolean, { text, isJson }: Written): Report {
    if (typeof name !== "string") throw new TypeError("The name of the tool must be a string.");
    const found = resident.use((guard, attempt) =>
      guard.check(name, isOutput, text.slice(0, longest), isJson, attempt),
    );
    if (found !== undefined || text.length > LARGE_TEXT) giveMemoryBack();
    const diagnostics = read(found);
    return { kind: null, valid: diagnostics.every(({ severity }) => severity !== "error"), diagnostics };
  }

  function checkValue(name: string, isOutput: boolean, value: unknown): Report {
    const report = check(name, isOutput, write(value));
    report.diagnostics.forEach(dropRanges);
    return report;
  }

  function problemsOf(position: number): Diagnostic[] {
    const problems = read(resident.use((guard, attempt) => guard.problems(position, attempt)));
    giveMemoryBack();
    for (const problem of problems) {
      problem.pointer = `${Array.isArray(tools) ? "" : "/tools"}/${position}${problem.pointer}`;
      dropRanges(problem);
    }
    return problems;
  }

  let problems: Diagnostic[] | undefined;
  return {
    checkInput: (name, value = {}) => checkValue(name, false, value),
    checkOutput: (name, value) => checkValue(name, true, value),
    checkInputText(name, json) {
      if (typeof json !== "string") throw new TypeError("The text must be a string. For a value, use checkInput.");
      return check(name, false, { text: json, isJson: true });
    },
    get problems() {
      problems ??= kept.flatMap((_, position) => problemsOf(position));
      return problems;
    },
  };
}

function listIn(tools: Tools): readonly (Partial<Tool> | null)[] {
  if (Array.isArray(tools)) return tools;
  const holder = Object(tools);
  // A manifest need not have tools. Anything else without them is a mistake, such as a promise or one tool.
  const list = holder.tools ?? ("adcap" in holder ? [] : undefined);
  if (Array.isArray(list)) return list;
  throw new TypeError("Give a list of tools, the result of MCP's tools/list, or a capability's manifest.");
}

function write(value: unknown): Written {
  try {
    const text: string | undefined = JSON.stringify(value);
    return { text: text ?? `The value is ${typeof value}, and so not JSON`, isJson: text !== undefined };
  } catch (error) {
    const cause = error instanceof RangeError ? "it is nested too deeply, or too large" : (error as Error)?.message;
    return { text: `The value is not JSON: ${String(cause).split("\n")[0]}`, isJson: false };
  }
}

const read = (json: string | undefined): Diagnostic[] => (json === undefined ? [] : JSON.parse(json));

/** They would refer to a text that the caller never saw. */
function dropRanges(diagnostic: Diagnostic): void {
  delete diagnostic.range;
  delete diagnostic.fix;
  for (const related of diagnostic.related ?? []) delete related.range;
}
