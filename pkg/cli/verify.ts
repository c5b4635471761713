import { join } from "node:path";
import { formatReport } from "../api/index.js";
import { drawLeftOut } from "../draw/pieces.js";
import { count, printable, printableJson, wantsColor } from "../draw/terminal.js";
import { readNamed } from "../node/files.js";
import { verifyDir } from "../node/index.js";
import { type Command, Exit, parseFlags, UsageError, wantsJson } from "./command.js";
import { print } from "./print.js";
import { progressMeter } from "./progress.js";

export const verify: Command = {
  summary: "Compare a capability's list of files with its folder",
  help: `Usage: capsift verify [DIR] [options]

Checks the capability.json in DIR, and that its "files" lists exactly what would be published.
The default is the current folder.

  --write          Make "files" match the folder, and leave the rest of the manifest alone
  --lock FILE      First check that the manifest is the one in this capabilities.lock.json
  --strict         Count warnings as errors
  --format FORMAT  pretty (the default) or json
`,

  async run(args) {
    const { values, positionals } = parseFlags(args, {
      write: { type: "boolean" },
      lock: { type: "string" },
      strict: { type: "boolean" },
      format: { type: "string" },
    });
    const isJson = wantsJson(values.format);
    const [folder = ".", ...others] = positionals;
    if (others.length > 0) throw new UsageError("Give one folder at a time.");

    const lock = values.lock === undefined ? undefined : readNamed(values.lock);
    const meter = progressMeter("Read");
    const options = { lock, write: values.write, strict: values.strict, onProgress: meter.show };
    const { source, ...result } = await verifyDir(folder, options).finally(meter.clear);

    if (isJson) {
      print(printableJson(result));
    } else {
      const path = join(folder, "capability.json");
      const errors = result.diagnostics.filter(({ severity }) => severity === "error").length;
      const verdict = result.valid
        ? "Verified: the folder matches its manifest."
        : `Not verified: ${count(errors, "error")}.`;
      const change = result.written ? `Wrote "files" in ${printable(path)}.` : "Nothing was written.";
      const report = formatReport(result, source, { path, color: wantsColor(process.stdout) });
      print(`${drawLeftOut(result.leftOut)}${report}${values.write ? `${change} ` : ""}${verdict}\n`);
    }
    return result.valid ? Exit.Well : Exit.Findings;
  },
};
