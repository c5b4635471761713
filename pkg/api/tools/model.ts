import type { Diagnostic, Report } from "../../engine/generated/types.js";

const MOST_LINES = 8;
const LONGEST_POINTER = 120;

/** A line for each mistake, with what to send instead. One that many items share is told once. Empty if there is none. */
export function formatForModel(report: Report): string {
  const alike = new Map<string, Diagnostic[]>();
  const isError = ({ severity }: Diagnostic) => Number(severity === "error");
  for (const found of [...report.diagnostics].sort((a, b) => isError(b) - isError(a))) {
    const place = found.pointer.replace(/\/\d+(?=\/|$)/g, "/*");
    // What is asked for must be the same, though what was sent may differ.
    const key = `${place} ${found.message.replace(/, not .*/, "")}`;
    const group = alike.get(key) ?? [];
    group.push(found);
    alike.set(key, group);
  }
  const groups = [...alike.values()];
  const lines = groups.slice(0, MOST_LINES).map(line);
  const left = groups.slice(MOST_LINES).flat().length;
  return [...lines, ...(left > 0 ? [`- And ${left} more.`] : [])].join("\n");
}

function line(group: Diagnostic[]): string {
  const [{ pointer, message, help, code, range }] = group as [Diagnostic];
  // A message names its key, which is enough at the top.
  const isPlain = code === "limit/nesting" || /^(\/(?!\d+$)[^/]*)?$/.test(pointer);
  const column =
    code.startsWith("json/") && range ? `line ${range.start.line + 1}, column ${range.start.character + 1}` : "";
  const place = column || (isPlain ? "" : printable(pointer));
  const sentences = [
    `${place && `At ${place}: `}${message}${/[.?]$/.test(message) ? "" : "."}`,
    help,
    group.length > 1 && `Likewise in ${group.length - 1} more.`,
  ];
  return `- ${sentences.filter(Boolean).join(" ")}`;
}

/** Unlike a message, a pointer has keys as they were written. */
function printable(pointer: string): string {
  const end = pointer.length > LONGEST_POINTER ? `…${pointer.slice(-LONGEST_POINTER)}` : pointer;
  return end.replace(/[\p{C}\p{Zl}\p{Zp}\p{DI}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
