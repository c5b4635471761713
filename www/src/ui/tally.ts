import type { Diagnostic, Severity } from "capsift/slim";
import type { Tone } from "./Verdict.tsx";
import { count } from "./words.ts";

const NOUNS: Record<Severity, string> = { error: "error", warning: "warning", info: "note" };
/** The gravest first. */
const SEVERITIES = Object.keys(NOUNS) as Severity[];

/** Having no problem comes last. */
export const rankOf = (severity?: Severity) => (severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length);

/** As in "2 errors, 1 note". Empty if there are none. */
export function tally(diagnostics: Diagnostic[]): string {
  const parts = SEVERITIES.flatMap((severity) => {
    const { length } = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    return length > 0 ? [count(length, NOUNS[severity])] : [];
  });
  return parts.join(", ");
}

export function gravest(diagnostics: Diagnostic[]): Severity | undefined {
  return SEVERITIES.find((severity) => diagnostics.some((diagnostic) => diagnostic.severity === severity));
}

export function gravestFirst<T extends Diagnostic>(diagnostics: T[]): T[] {
  return diagnostics.toSorted((a, b) => rankOf(a.severity) - rankOf(b.severity));
}

/**
 * The one way to the colour of a result. `passes` is whether the command would exit with 0, and only such a result
 * with nothing to heed is green.
 */
export function toneOf(passes: boolean, diagnostics: Diagnostic[], hasCaveat = false): Tone {
  if (!passes) return "error";
  return hasCaveat || diagnostics.some(({ severity }) => severity !== "info") ? "warning" : "success";
}
