// SARIF 2.1.0, which code scanning services read.

import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { type Diagnostic, explain, type Range } from "../../api/index.js";
import type { CheckResult } from "../../node/index.js";
import { version } from "../../node/version.js";
import { printableJson } from "../terminal.js";

const LEVELS = { error: "error", warning: "warning", info: "note" };

export function sarif({ reports }: CheckResult): string {
  const codes = [...new Set(reports.flatMap((report) => report.diagnostics.map(({ code }) => code)))].sort();
  const results = reports.flatMap(({ path, diagnostics }) =>
    diagnostics.map((diagnostic) => ({ ...result(path, diagnostic), ruleIndex: codes.indexOf(diagnostic.code) })),
  );
  const driver = { name: "capsift", version: version(), rules: codes.map(rule) };
  return printableJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results }],
  });
}

function rule(code: string) {
  const { severity, summary, details } = explain(code);
  return {
    id: code,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary} ${details}` },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function result(path: string, { code, severity, message, help, range, related, fix }: Diagnostic) {
  const uri = isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");
  const artifactLocation = { uri };
  const at = (range?: Range) => ({ physicalLocation: { artifactLocation, region: range && region(range) } });
  const replacements = fix?.edits.map((edit) => ({
    deletedRegion: region(edit.range),
    insertedContent: { text: edit.newText },
  }));
  return {
    ruleId: code,
    level: LEVELS[severity],
    message: plain(help ? `${message}\n${help}` : message),
    locations: [at(range)],
    relatedLocations: related?.map((other, id) => ({ id, message: plain(other.message), ...at(other.range) })),
    fixes: fix && [{ description: plain(fix.title), artifactChanges: [{ artifactLocation, replacements }] }],
  };
}

/** In a SARIF message, brackets would let a file put a link of its own into the viewer. */
function plain(text: string) {
  return { text: text.replace(/[[\]]/g, "\\$&") };
}

function region({ start, end }: Range) {
  return {
    startLine: start.line + 1,
    startColumn: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}
