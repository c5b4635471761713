// JSON that is an input of a job, and not itself the thing to check.

import { checkJson } from "#engine";
import { toBytes } from "../api/boundary.js";
import { type Diagnostic, formatReport, type Report } from "../api/index.js";
import { readNamed } from "./files.js";

/** An input has errors. The message shows each on its line, and a host with an editor can place them itself. */
export class InputError extends Error {
  constructor(
    readonly path: string,
    readonly diagnostics: Diagnostic[],
    source: Uint8Array,
  ) {
    const drawn = formatReport({ kind: null, valid: false, diagnostics }, source, { path });
    super(`Mend ${path} first.\n\n${drawn.trimEnd()}`);
  }
}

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
  if (diagnostics.length > 0) throw new InputError(path, diagnostics, source);
}
