import { type Diagnostic, formatReport, type Severity } from "../../api/index.js";
import type { CheckResult } from "../../node/index.js";
import { count, printable } from "../terminal.js";

/** The same note on hundreds of files would bury the errors. */
const MOST_NOTES_OF_A_CODE = 3;
const NOT_ENTERED = "file/not-entered";

export interface Look {
  color: boolean;
  verbose?: boolean;
  /** What to count in the last line, if some findings are not to be shown. */
  whole?: CheckResult;
}

/** Errors come last, where the eye lands. */
export function pretty(result: CheckResult, { color, verbose, whole = result }: Look): string {
  const notes = new Map<string, number>();
  const isShown = ({ code, severity }: Diagnostic) => {
    if (severity !== "info" || verbose || code.startsWith("limit/") || code === NOT_ENTERED) return true;
    const seen = (notes.get(code) ?? 0) + 1;
    notes.set(code, seen);
    return seen <= MOST_NOTES_OF_A_CODE;
  };
  const pages = (severity: Severity) =>
    result.reports.map(({ path, copies, ...report }) => {
      const diagnostics = report.diagnostics.filter((found) => found.severity === severity && isShown(found));
      if (diagnostics.length === 0) return "";
      const page = formatReport({ ...report, diagnostics }, result.sources.get(path) ?? "", { path, color });
      return copies ? `${page.slice(0, -1)}Its copies are the same: ${printable(copies.join(", "))}\n\n` : page;
    });
  const shownNotes = pages("info");
  const folded = [...notes]
    .filter(([, seen]) => seen > MOST_NOTES_OF_A_CODE)
    .map(([code, seen]) => `${count(seen - MOST_NOTES_OF_A_CODE, "more note")} of ${code}; --verbose shows all.\n`);
  const graver = [...pages("warning"), ...pages("error")].join("");
  return [...shownNotes, ...folded, folded.length > 0 && graver ? "\n" : "", graver, summary(whole), "\n"].join("");
}

export function summary({ reports, fixed, baseline }: CheckResult): string {
  if (reports.length === 0) return "Found no files that capsift knows.";
  const diagnostics = reports.flatMap((report) => report.diagnostics);
  const fixable = diagnostics.filter(({ fix }) => fix?.safe);

  const files = reports.filter(({ diagnostics }) => diagnostics[0]?.code !== NOT_ENTERED);
  const sentences = [`Checked ${count(files.length, "file")}: ${tally(diagnostics) || "no problems"}.`];
  if (fixed > 0) sentences.unshift(`Applied ${count(fixed, "fix", "fixes")}.`);
  if (fixable.length > 0) sentences.push(`--fix mends ${fixable.length}.`);
  if (baseline?.hidden) sentences.push(`The baseline hides ${count(baseline.hidden, "finding")}.`);
  if (baseline?.mended) sentences.push(`--write-baseline would drop ${count(baseline.mended, "mended finding")}.`);
  return sentences.join(" ");
}

/** Such as "1 error, 2 notes". */
export function tally(diagnostics: Diagnostic[]): string {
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
  return tallies.join(", ");
}
