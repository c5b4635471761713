// SARIF 2.1.0, which code scanning services read.

import { join, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { type Diagnostic, explain, type Range } from "../../api/index.js";
import { realPath } from "../../node/disk.js";
import { attempt } from "../../node/files.js";
import { isWithin } from "../../node/folders/walk.js";
import type { CheckResult } from "../../node/index.js";
import { version } from "../../node/version.js";
import { printableJson } from "../terminal.js";
import { rootFor } from "./github.js";

/** GitHub refuses a whole upload for one longer description. */
const LONGEST_DESCRIPTION = 1024;
const LEVELS = { error: "error", warning: "warning", info: "note" };

export function sarif({ reports }: CheckResult): string {
  const codes = [...new Set(reports.flatMap((report) => report.diagnostics.map(({ code }) => code)))].sort();
  const root = rootFor(reports);
  const results = reports.flatMap(({ path, diagnostics }) =>
    diagnostics.map((diagnostic) => ({
      ...result(
        uriOf(diagnostic.code === "file/link" ? resolve(path) : realPlace(resolve(path), root), root),
        diagnostic,
      ),
      ruleIndex: codes.indexOf(diagnostic.code),
    })),
  );
  const driver = { name: "capsift", version: version(), rules: codes.map(rule) };
  return printableJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results }],
  });
}

function rule(code: string) {
  const { severity, category, summary, details, bad, good } = explain(code);
  const example = (label: string, text: string) => `\n\n${label}:\n\n${text.trimEnd().replace(/^/gm, "    ")}`;
  const help = `${summary} ${details}${example("Bad", bad.excerpt)}${example("Good", good.excerpt)}`;
  return {
    id: code,
    shortDescription: { text: summary },
    fullDescription: { text: shortened(`${summary} ${details}`) },
    help: { text: help, markdown: help },
    defaultConfiguration: { level: LEVELS[severity] },
    properties: { tags: [category] },
  };
}

const shortened = (text: string) =>
  text.length > LONGEST_DESCRIPTION ? text.slice(0, text.lastIndexOf(". ", LONGEST_DESCRIPTION - 1) + 1) : text;

/** A viewer finds a file in the repository only where it really is, and not behind a link. */
function realPlace(path: string, root: string): string {
  const [real, realRoot] = [path, root].map((one) => attempt(() => realPath(one)));
  return real && realRoot && isWithin(real, realRoot) ? join(root, relative(realRoot, real)) : path;
}

function uriOf(path: string, root: string): string {
  return isWithin(path, root)
    ? relative(root, path).split(sep).map(encodeURIComponent).join("/")
    : pathToFileURL(path).href;
}

function result(uri: string, { code, severity, message, help, range, related, fix }: Diagnostic) {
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
