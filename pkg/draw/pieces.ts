// Pieces of the output of several commands.

import { formatReport, type Source, type SourcedDiagnostic } from "../api/index.js";
import type { LeftOut } from "../node/index.js";
import { printable, wantsColor } from "./terminal.js";

/** `lookUp` gives the name and the text to show for a source. */
export function drawDiagnostics(
  diagnostics: SourcedDiagnostic[],
  lookUp: (source: string) => [string, Source],
  color = wantsColor(process.stdout),
): string {
  // Each drawing reads the whole text.
  const runs: SourcedDiagnostic[][] = [];
  for (const found of diagnostics) {
    if (runs.at(-1)?.[0]?.source === found.source) runs.at(-1)?.push(found);
    else runs.push([found]);
  }
  const draw = (diagnostics: SourcedDiagnostic[]) => {
    const [path, text] = lookUp(diagnostics[0]?.source ?? "");
    return formatReport({ kind: null, valid: false, diagnostics }, text, { path, color });
  };
  return runs.map(draw).join("");
}

export function section(title: string, lines: string[]): string {
  return lines.length === 0 ? "" : `${title}:\n${lines.map((line) => `  ${printable(line)}\n`).join("")}\n`;
}

export function drawLeftOut(leftOut: LeftOut[]): string {
  return section(
    "Left out",
    leftOut.map(({ path, cause }) => `${path}, since ${cause}`),
  );
}
