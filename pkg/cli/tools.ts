import { PROVIDERS } from "../api/tools/types.js";
import { count, wantsColor } from "../draw/terminal.js";
import { readNamed, readStream } from "../node/files.js";
import { parseJson } from "../node/json.js";
import { FORMATS } from "./check.js";
import { type Command, Exit, oneOf, parseFlags, UsageError } from "./command.js";
import { print } from "./print.js";

export const tools: Command = {
  summary: "Find what a provider would refuse in a list of tools",
  help: `Usage: capsift tools FILE [options]

Checks a list of tools in JSON, as MCP, OpenAI, Anthropic, Gemini or Bedrock has it; - is standard input.
No provider is called.

  --provider PROVIDER  Hold the tools to its limits. Without any, they are held to MCP's own rules. It can be repeated:
                       ${PROVIDERS.join(", ")}
  --verbose            Show every finding in full, also those that repeat
  --format FORMAT      pretty (the default), json, sarif or github
`,

  async run(args) {
    const { values, positionals } = parseFlags(args, {
      provider: { type: "string", multiple: true },
      verbose: { type: "boolean" },
      format: { type: "string" },
    });
    const format = oneOf("format", values.format ?? "pretty", Object.keys(FORMATS) as (keyof typeof FORMATS)[]);
    // "--provider a b" names two.
    const isProvider = (word: string) => values.provider !== undefined && PROVIDERS.some((name) => name === word);
    const named = [...(values.provider ?? []), ...positionals.filter(isProvider)];
    const providers = named.map((name) => oneOf("provider", name, PROVIDERS));
    const [file, ...others] = positionals.filter((word) => !isProvider(word));
    if (file === undefined || others.length > 0)
      throw new UsageError("Give one file of tools, or - for standard input.");

    const path = file === "-" ? "<stdin>" : file;
    const source = file === "-" ? await readStream(process.stdin) : readNamed(file);
    const list = parseJson(source, path);
    // No other command needs the second module.
    const { checkTools, countTools, located } = await import("../api/tools/check.js");
    const found = countTools(list);
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(source);
    const diagnostics = found === undefined ? [] : located(text, checkTools(list, { providers }));
    if (!found && diagnostics.length === 0) {
      throw new UsageError(`${path} has no tools. Give a list of them, or the result of MCP's tools/list.`);
    }

    const valid = diagnostics.every(({ severity }) => severity !== "error");
    const reports = [{ path, kind: null, valid, diagnostics }];
    const result = { valid, reports, fixed: 0, unsaved: [], sources: new Map([[path, source]]) };
    const drawn = FORMATS[format](result, { color: wantsColor(process.stdout), verbose: values.verbose });
    print(
      format === "pretty" ? drawn.replace(/Checked 1 file(?=:.*\n$)/, `Checked ${count(found ?? 0, "tool")}`) : drawn,
    );
    return valid ? Exit.Well : Exit.Findings;
  },
};
