import { formatReport } from "../../index.js";
import type { CheckResult } from "../../node/index.js";
import { count } from "../terminal.js";

export function pretty(result: CheckResult, color: boolean): string {
  const pages = result.reports
    .filter((report) => report.diagnostics.length > 0)
    .map((report) => formatReport(report, result.sources.get(report.path) ?? "", { path: report.path, color }));
  return `${pages.join("")}${summary(result)}\n`;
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
  const fixable = reports.flatMap((report) => (report.kind ? report.diagnostics : [])).filter(({ fix }) => fix?.safe);

  const sentences = [`Checked ${count(reports.length, "file")}: ${tallies.join(", ") || "no problems"}.`];
  if (fixed > 0) sentences.unshift(`Applied ${count(fixed, "fix", "fixes")}.`);
  if (fixable.length > 0) sentences.push(`--fix mends ${fixable.length}.`);
  return sentences.join(" ");
}
