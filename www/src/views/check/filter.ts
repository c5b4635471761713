import type { Diagnostic } from "capsift/slim";

export const SHOWN = { all: "Everything", warning: "Errors and warnings", error: "Errors", changed: "Changed files" };

/** What of a folder's files and problems is listed. The banner counts them all. */
export interface Filter {
  shown: keyof typeof SHOWN;
  /** A part of a path, or of the code of a rule. */
  words: string;
}

export const NO_FILTER: Filter = { shown: "all", words: "" };

export const matches = ({ words }: Filter, text: string) => text.toLowerCase().includes(words.trim().toLowerCase());

export function admits(filter: Filter, path: string, { severity, code }: Diagnostic): boolean {
  const isGraveEnough =
    filter.shown === "error" ? severity === "error" : filter.shown !== "warning" || severity !== "info";
  return isGraveEnough && (matches(filter, path) || matches(filter, code));
}
