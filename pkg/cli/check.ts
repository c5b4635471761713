import { existsSync } from "node:fs";
import { mostBytes } from "../api/boundary.js";
import { listKinds, type RasaVersion } from "../api/index.js";
import { github } from "../draw/reports/github.js";
import { pretty } from "../draw/reports/pretty.js";
import { sarif } from "../draw/reports/sarif.js";
import { printable, printableJson, wantsColor } from "../draw/terminal.js";
import { readStream } from "../node/files.js";
import { type CheckResult, checkPaths } from "../node/index.js";
import { type Command, Exit, oneOf, parseFlags, UsageError } from "./command.js";
import { print, printAside, printError } from "./print.js";

const FORMATS = {
  pretty,
  json: ({ valid, reports }: CheckResult) => printableJson({ valid, reports }),
  sarif,
  github,
};

const RASA_VERSIONS: RasaVersion[] = ["3.20", "3.21", "3.23"];

export const check: Command = {
  summary: "Find the mistakes in files and folders",
  help: `Usage: capsift check [PATH...] [options]

Checks files, and all that capsift knows in folders. The default is the current folder; - is standard input.

  --fix              Apply the safe fixes. For standard input, print the fixed text.
  --strict           Count warnings as errors
  --format FORMAT    pretty (the default), json, sarif or github
  --kind KIND        Check as this kind, instead of telling it from each file
  --rasa-version V   Hold Rasa skills to release 3.20, 3.21 or 3.23
  --verbose          Show every note, and not only the first few of each sort
  --schema-only      Give only the verdict of the JSON Schema
  --config FILE      Use this configuration, instead of the nearest capsift.config.json
  --stdin-path PATH  The path that standard input stands for
`,

  async run(args) {
    const { values, positionals } = parseFlags(args, {
      fix: { type: "boolean" },
      strict: { type: "boolean" },
      format: { type: "string" },
      kind: { type: "string" },
      "rasa-version": { type: "string" },
      verbose: { type: "boolean" },
      "schema-only": { type: "boolean" },
      config: { type: "string" },
      "stdin-path": { type: "string" },
    });
    const format = oneOf("format", values.format ?? "pretty", Object.keys(FORMATS) as (keyof typeof FORMATS)[]);
    const kind = values.kind === undefined ? undefined : oneOf("kind", values.kind, listKinds());
    const release = values["rasa-version"];
    const stdinPath = positionals.includes("-") ? (values["stdin-path"] ?? "<stdin>") : undefined;
    if (stdinPath === undefined && values["stdin-path"] !== undefined) {
      throw new UsageError('--stdin-path needs "-" among the paths.');
    }

    const paths = positionals.length === 0 ? ["."] : positionals.map((path) => (path === "-" && stdinPath) || path);
    const result = await checkPaths(paths, {
      kind,
      rasaVersion: release === undefined ? undefined : oneOf("rasa-version", release, RASA_VERSIONS),
      fix: values.fix,
      strict: values.strict,
      schemaOnly: values["schema-only"],
      config: values.config,
      overrides: stdinPath === undefined ? {} : { [stdinPath]: await readStream(process.stdin) },
    });

    const fixedInput = values.fix && stdinPath !== undefined ? result.sources.get(stdinPath) : undefined;
    // Of an input past the limit only the start was read, and printing that would lose the rest.
    if (fixedInput !== undefined && fixedInput.length < mostBytes()) print(fixedInput);
    const [output, stream] = fixedInput === undefined ? [print, process.stdout] : [printAside, process.stderr];
    output(FORMATS[format](result, { color: wantsColor(stream), verbose: values.verbose }));

    for (const { path, cause } of result.unsaved) printError(new Error(`Cannot write ${printable(path)}: ${cause}`));
    const isMissing = (path: string) => path !== stdinPath && !existsSync(path);
    if (result.unsaved.length > 0 || paths.some(isMissing)) return Exit.CouldNotRun;
    return result.valid ? Exit.Well : Exit.Findings;
  },
};
