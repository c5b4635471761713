import { type Diagnostic, formatReport, type Severity } from "../../api/index.js";
import type { CheckResult } from "../../node/index.js";
import { count, printable } from "../terminal.js";
import { type Finding, fold, NOT_ENTERED } from "./repeats.js";

const MOST_PLACES = 4;

export interface Look {
  color: boolean;
  verbose?: boolean;
  /** What to count in the last line, if some findings are not to be shown. */
  whole?: CheckResult;
}

/** Errors come last, where the eye lands. */
export function pretty(result: CheckResult, { color, verbose = false, whole = result }: Look): string {
  const all = result.reports.flatMap((report) =>
    report.diagnostics.map((diagnostic): Finding => ({ report, diagnostic, repeats: [] })),
  );
  const { drawn, listed, counted } = fold(all, verbose);
  const ofSeverity = (severity: Severity) => {
    const own = (findings: Finding[]) => findings.filter(({ diagnostic }) => diagnostic.severity === severity);
    const codes = new Map<string, number>();
    for (const { diagnostic, repeats } of own(counted))
      codes.set(diagnostic.code, (codes.get(diagnostic.code) ?? 0) + 1 + repeats.length);
    const noun = severity === "info" ? "note" : severity;
    const lines = [
      ...own(listed).map(
        (found) =>
          `${printable(`${placeOf(found)}: ${severity}[${found.diagnostic.code}]: ${found.diagnostic.message}`)}${found.repeats.length > 0 ? ` (${found.repeats.length + 1} times)` : ""}\n`,
      ),
      ...[...codes].map(([code, number]) => `${count(number, `more ${noun}`)} of ${code}; --verbose shows all.\n`),
    ];
    return [
      runsOf(own(drawn))
        .map((run) => draw(run, result, color))
        .join(""),
      lines.join(""),
    ];
  };
  const parts = (["info", "warning", "error"] as const).flatMap(ofSeverity).filter(Boolean);
  return `${parts.map((part, at) => (part.endsWith("\n\n") || at === parts.length - 1 ? part : `${part}\n`)).join("")}${summary(whole)}\n`;
}

/** Drawing reads the whole file, so its findings are drawn together, up to one whose repeats must follow it. */
function runsOf(findings: Finding[]): Finding[][] {
  const runs: Finding[][] = [];
  for (const found of findings) {
    const last = runs.at(-1)?.at(-1);
    if (last?.report === found.report && last.repeats.length === 0) runs.at(-1)?.push(found);
    else runs.push([found]);
  }
  return runs;
}

function draw(run: Finding[], { sources }: CheckResult, color: boolean): string {
  const { report, repeats } = run.at(-1) as Finding;
  const { path, copies, kind, valid } = report;
  const diagnostics = run.map(({ diagnostic }) => diagnostic);
  const page = formatReport({ kind, valid, diagnostics }, sources.get(path) ?? "", { path, color });
  const places = repeats.slice(0, MOST_PLACES).map(placeOf).join(", ");
  const rest = repeats.length > MOST_PLACES ? `, and ${repeats.length - MOST_PLACES} more` : "";
  const remarks = [
    copies && `Its copies are the same: ${copies.join(", ")}`,
    repeats.length > 0 && `Found ${repeats.length + 1} times. Also at ${places}${rest}`,
  ].flatMap((remark) => (remark ? `${printable(remark)}\n` : []));
  return `${page.slice(0, -1)}${remarks.join("")}\n`;
}

const placeOf = ({ report, diagnostic }: Finding) => `${report.path}:${(diagnostic.range?.start.line ?? 0) + 1}`;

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
