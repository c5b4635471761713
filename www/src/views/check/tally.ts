import type { Diagnostic, Severity } from "capsift/slim";
import type { Tone } from "../../ui/Verdict.tsx";
import { count } from "../../ui/words.ts";

/** The gravest first. */
const NOUNS: [Severity, string][] = [
  ["error", "error"],
  ["warning", "warning"],
  ["info", "note"],
];

/** As in "2 errors, 1 note". */
export function tally(diagnostics: Diagnostic[]): string {
  const parts = NOUNS.flatMap(([severity, noun]) => {
    const { length } = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    return length > 0 ? [count(length, noun)] : [];
  });
  return parts.join(", ") || "No problems";
}

export function toneOf(diagnostics: Diagnostic[]): Tone {
  return (
    NOUNS.find(([severity]) => diagnostics.some((diagnostic) => diagnostic.severity === severity))?.[0] ?? "success"
  );
}
