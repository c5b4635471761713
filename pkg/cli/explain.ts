import { type Example, explain, listRules, type RuleInfo } from "../api/index.js";
import { escaped, printableJson } from "../draw/terminal.js";
import { type Command, Exit, parseFlags, UsageError, wantsJson } from "./command.js";
import { print } from "./print.js";

export const explainRule: Command = {
  summary: "Describe a rule, or list them all",
  help: `Usage: capsift explain [CODE] [options]

Describes a rule, with a bad and a good example. Without a code, lists the rules.

  --format FORMAT  pretty (the default) or json
`,

  async run(args) {
    const { values, positionals } = parseFlags(args, { format: { type: "string" } });
    const isJson = wantsJson(values.format);
    const [code, ...others] = positionals;
    if (others.length > 0) throw new UsageError("Give one code at a time.");

    if (isJson) print(printableJson(code === undefined ? listRules() : explain(code), (_, value) => value));
    else print(code === undefined ? list(listRules()) : describe(explain(code)));
    return Exit.Well;
  },
};

function list(rules: RuleInfo[]): string {
  const width = Math.max(...rules.map((rule) => rule.code.length));
  return rules.map((rule) => `${rule.code.padEnd(width)}  ${rule.severity.padEnd(7)}  ${rule.summary}\n`).join("");
}

function describe({ code, severity, summary, details, bad, good }: RuleInfo): string {
  return `${code} (${severity})\n\n${summary}\n${details}\n\nBad:\n\n${indented(bad)}\n\nGood:\n\n${indented(good)}\n`;
}

function indented({ excerpt }: Example): string {
  const lines = (excerpt || "(an empty file)").split("\n");
  return lines.map((line) => `    ${escaped(line)}`).join("\n");
}
