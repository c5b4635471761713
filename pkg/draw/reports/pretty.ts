import { type Diagnostic, formatReport } from "../../api/index.js";
import type { CheckResult } from "../../node/index.js";
import { count } from "../terminal.js";

/** The same note on hundreds of files would bury the errors. */
const MOST_NOTES_OF_A_CODE = 3;
const NOT_ENTERED = "file/not-entered";

export function pretty(result: CheckResult, { color, verbose }: { color: boolean; verbose?: boolean }): string {
  const notes = new Map<string, number>();
  const isShown = ({ code, severity }: Diagnostic) => {
    if (severity !== "info" || verbose || code.startsWith("limit/") || code === NOT_ENTERED) return true;
    const seen = (notes.get(code) ?? 0) + 1;
    notes.set(code, seen);
    return seen <= MOST_NOTES_OF_A_CODE;
  };
  const pages = result.reports.map(({ path, ...report }) => {
    const diagnostics = report.diagnostics.filter(isShown);
    return diagnostics.length === 0
      ? ""
      : formatReport({ ...report, diagnostics }, result.sources.get(path) ?? "", { path, color });
  });
  const folded = [...notes]
    .filter(([, seen]) => seen > MOST_NOTES_OF_A_CODE)
    .map(([code, seen]) => `${count(seen - MOST_NOTES_OF_A_CODE, "more note")} of ${code}; --verbose shows all.\n`);
  return `${pages.join("")}${folded.join("")}${summary(result)}\n`;
}

export function summary({ reports, fixed }: CheckResult): string {
  if (reports.length === 0) return "Found no files that capsift knows.";
  const diagnostics = reports.flatMap((report) => report.diagnostics);
  const tallies = (
    [
      ["error", "error"],
      ["warning", "warning"],
      ["info", "note"],
    ] as const
  ).flatMap(([severity, noun]) => {
    const number = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return number > 0 ? [count(number, noun)] : [];
  });
  const fixable = diagnostics.filter(({ fix }) => fix?.safe);

  const files = reports.filter(({ diagnostics }) => diagnostics[0]?.code !== NOT_ENTERED);
  const sentences = [`Checked ${count(files.length, "file")}: ${tallies.join(", ") || "no problems"}.`];
  if (fixed > 0) sentences.unshift(`Applied ${count(fixed, "fix", "fixes")}.`);
  if (fixable.length > 0) sentences.push(`--fix mends ${fixable.length}.`);
  return sentences.join(" ");
}
