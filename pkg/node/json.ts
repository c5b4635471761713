// JSON that is an input of a job, and not itself the thing to check.

import { checkJson } from "#engine";
import { toBytes } from "../api/boundary.js";
import { formatReport, type Report } from "../api/index.js";
import { readNamed } from "./files.js";

export function readJson(path: string) {
  return parseJson(readNamed(path), path);
}

/** Refuses a repeated key too, since readers disagree on which one counts. */
export function parseJson(bytes: Uint8Array, name: string) {
  refuseErrors(name, bytes, JSON.parse(checkJson(toBytes(bytes))));
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** Throws if the report has errors that count, with each of them on its line. */
export function refuseErrors(path: string, source: Uint8Array, report: Report, counts = (_code: string) => true): void {
  const diagnostics = report.diagnostics.filter(({ code, severity }) => severity === "error" && counts(code));
  if (diagnostics.length === 0) return;
  throw new Error(`Mend ${path} first.\n\n${formatReport({ ...report, diagnostics }, source, { path }).trimEnd()}`);
}
