// JSON that is an input of a job, and not itself the thing to check.

import { formatReport, type Report, validate } from "../index.js";
import { reading, readNamed } from "./files.js";

export function readJson(path: string) {
  return parseJson(readNamed(path), path);
}

export function parseJson(bytes: Uint8Array, name: string) {
  try {
    return reading(name, () => JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)));
  } catch (error) {
    // The engine names the cause and its place. Any kind will do, since only its reading counts.
    const report = validate(bytes, { kind: "sift-request", schemaOnly: true });
    refuseErrors(name, bytes, report, (code) => !code.startsWith("schema/"));
    throw error;
  }
}

/** Throws if the report has errors that count, with each of them on its line. */
export function refuseErrors(path: string, source: Uint8Array, report: Report, counts = (_code: string) => true): void {
  const diagnostics = report.diagnostics.filter(({ code, severity }) => severity === "error" && counts(code));
  if (diagnostics.length === 0) return;
  throw new Error(`Mend ${path} first.\n\n${formatReport({ ...report, diagnostics }, source, { path }).trimEnd()}`);
}
