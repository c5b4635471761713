// Pieces of the output of several commands.

import { formatReport, type Source, type SourcedDiagnostic } from "../api/index.js";
import { printable, wantsColor } from "./terminal.js";

/** `lookUp` gives the name and the text to show for a source. */
export function drawDiagnostics(
  diagnostics: SourcedDiagnostic[],
  lookUp: (source: string) => [string, Source],
  color = wantsColor(process.stdout),
): string {
  const draw = ({ source, ...diagnostic }: SourcedDiagnostic) => {
    const [path, text] = lookUp(source);
    return formatReport({ kind: null, valid: false, diagnostics: [diagnostic] }, text, { path, color });
  };
  return diagnostics.map(draw).join("");
}

export function section(title: string, lines: string[]): string {
  return lines.length === 0 ? "" : `${title}:\n${lines.map((line) => `  ${printable(line)}\n`).join("")}\n`;
}
