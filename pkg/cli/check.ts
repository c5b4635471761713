import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { mostBytes } from "../api/boundary.js";
import { listHosts, listKinds, type RasaVersion } from "../api/index.js";
import { github } from "../draw/reports/github.js";
import { overview } from "../draw/reports/overview.js";
import { pretty } from "../draw/reports/pretty.js";
import { sarif } from "../draw/reports/sarif.js";
import { printable, printableJson, wantsColor } from "../draw/terminal.js";
import { nameBaseline } from "../node/baseline.js";
import { readStream } from "../node/files.js";
import { refuseUrl } from "../node/http.js";
import { type CheckResult, checkPaths } from "../node/index.js";
import { type Command, Exit, oneOf, parseFlags, refuseFlags, UsageError } from "./command.js";
import { print, printAside, printError } from "./print.js";

export const FORMATS = {
  pretty,
  json: ({ valid, reports }: CheckResult) => printableJson({ valid, reports }),
  sarif,
  github,
};

const BASELINE = "capsift.baseline.json";

const hostNames = () => listHosts().map(({ host }) => host);
const RASA_VERSIONS: RasaVersion[] = ["3.20", "3.21", "3.22", "3.23"];

export const check: Command = {
  summary: "Find the mistakes in files and folders",
  get help() {
    return `Usage: capsift check [PATH...] [options]

Checks files, and all that capsift knows in folders. The default is the current folder; - is standard input.

  --fix                  Apply the safe fixes. For standard input, print the fixed text.
  --unsafe-fixes         With --fix, apply the suggestions too
  --strict               Count warnings as errors
  --host HOST            Hold every skill to this host, where generic is the standard. It can be repeated:
                         ${hostNames().join(", ")}
  --write-baseline FILE  Accept all that is found now, and name FILE in the configuration. The default is ${BASELINE}.
  --baseline FILE        Hide what that file has accepted
  --quiet, -q            Show only errors
  --summary              Show counts by code, and the worst files, instead of each finding
  --format FORMAT        pretty (the default), json, sarif or github
  --kind KIND            Check as this kind, instead of telling it from each file
  --rasa-version V       Hold Rasa skills to release 3.20, 3.21, 3.22 or 3.23
  --verbose              Show every finding in full, also those that repeat
  --schema-only          Give only the verdict of the JSON Schema
  --config FILE          Use this configuration, instead of the nearest capsift.config.json
  --stdin-path PATH      The path that standard input stands for
`;
  },

  async run(args) {
    const isBare = (at: number) => args[at] === "--write-baseline" && (args[at + 1] ?? "-").startsWith("-");
    const filled = args.map((arg, at) => (isBare(at) ? `${arg}=${BASELINE}` : arg));
    const { values, positionals } = parseFlags(filled, {
      fix: { type: "boolean" },
      "unsafe-fixes": { type: "boolean" },
      strict: { type: "boolean" },
      host: { type: "string", multiple: true },
      baseline: { type: "string" },
      "write-baseline": { type: "string" },
      quiet: { type: "boolean", short: "q" },
      summary: { type: "boolean" },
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
    if (values["unsafe-fixes"] && !values.fix) throw new UsageError("--unsafe-fixes changes files, so it needs --fix.");
    if (values.summary && format !== "pretty") throw new UsageError(`--summary has no form in ${format}.`);
    if (values["schema-only"])
      refuseFlags(values, ["strict", "host", "rasa-version"], "has no effect on a schema's verdict");
    if (values.quiet || values.summary)
      refuseFlags(values, ["verbose"], "shows notes, which --quiet and --summary do not");
    if (values.baseline !== undefined && values["write-baseline"] !== undefined) {
      throw new UsageError("Give --baseline or --write-baseline, and not both.");
    }

    const paths = positionals.length === 0 ? ["."] : positionals.map((path) => (path === "-" && stdinPath) || path);
    const result = await checkPaths(paths, {
      kind,
      rasaVersion: release === undefined ? undefined : oneOf("rasa-version", release, RASA_VERSIONS),
      fix: values.fix,
      unsafeFixes: values["unsafe-fixes"],
      strict: values.strict,
      hosts: values.host?.map((host) => oneOf("host", host, hostNames())),
      baseline: values.baseline,
      writeBaseline: values["write-baseline"] && refuseUrl(values["write-baseline"]),
      schemaOnly: values["schema-only"],
      config: values.config,
      overrides: stdinPath === undefined ? {} : { [stdinPath]: await readStream(process.stdin) },
    });

    const fixedInput = values.fix && stdinPath !== undefined ? result.sources.get(stdinPath) : undefined;
    // Of an input past the limit only the start was read, and printing that would lose the rest.
    if (fixedInput !== undefined && fixedInput.length < mostBytes()) print(fixedInput);
    const [output, stream] = fixedInput === undefined ? [print, process.stdout] : [printAside, process.stderr];
    const draw = values.summary ? overview : FORMATS[format];
    output(
      draw(values.quiet ? onlyErrors(result) : result, {
        color: wantsColor(stream),
        verbose: values.verbose,
        whole: result,
      }),
    );

    const naming = values["write-baseline"] && (await nameBaseline(resolve(values["write-baseline"]), values.config));
    if (naming && format === "pretty")
      output(`${printable(relative(".", naming))} now names the baseline. Commit both files.\n`);
    for (const { path, cause } of result.unsaved) printError(new Error(`Cannot write ${printable(path)}: ${cause}`));
    const isMissing = (path: string) => path !== stdinPath && !existsSync(path);
    if (result.unsaved.length > 0 || paths.some(isMissing)) return Exit.CouldNotRun;
    return result.valid ? Exit.Well : Exit.Findings;
  },
};

function onlyErrors(result: CheckResult): CheckResult {
  const reports = result.reports.map((report) => ({
    ...report,
    diagnostics: report.diagnostics.filter(({ severity }) => severity === "error"),
  }));
  return { ...result, reports };
}
