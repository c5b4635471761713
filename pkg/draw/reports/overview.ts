// Counts in the place of findings, for a first look at a large folder.

import type { Diagnostic } from "../../api/index.js";
import type { CheckResult } from "../../node/index.js";
import { printable } from "../terminal.js";
import { type Look, summary, tally } from "./pretty.js";

const MOST_FILES = 10;
const SEVERITIES = ["info", "warning", "error"] as const;

export function overview(result: CheckResult, { whole = result }: Look): string {
  const all = result.reports.flatMap(({ diagnostics }) => diagnostics);
  const byCode = SEVERITIES.flatMap((severity) => {
    const counts = new Map<string, number>();
    for (const { code } of all.filter((found) => found.severity === severity))
      counts.set(code, (counts.get(code) ?? 0) + 1);
    const rows = [...counts].sort(([, a], [, b]) => a - b);
    return rows.map(([code, count]) => `${String(count).padStart(6)}  ${severity.padEnd(7)}  ${code}\n`);
  });
  const worst = result.reports
    .filter(({ diagnostics }) => diagnostics.length > 0)
    .sort((a, b) => weight(a.diagnostics) - weight(b.diagnostics))
    .slice(-MOST_FILES)
    .map(({ path, diagnostics }) => `  ${printable(path)}: ${tally(diagnostics)}\n`);
  const tables = all.length === 0 ? "" : `By code:\n${byCode.join("")}\nThe worst files:\n${worst.join("")}\n`;
  return `${tables}${summary(whole)}\n`;
}

/** One error outweighs all the warnings that a file can have. */
function weight(diagnostics: Diagnostic[]): number {
  return diagnostics.reduce((sum, { severity }) => sum + 10_000 ** SEVERITIES.indexOf(severity), 0);
}
