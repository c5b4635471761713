// The engine counts lines and characters, and CodeMirror counts offsets. Both count in UTF-16.

import type { Text } from "@codemirror/state";
import type { Position, Range } from "capsift/slim";

export function toPosition(doc: Text, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

export function toSpan(doc: Text, range: Range | undefined): { from: number; to: number } {
  return range ? { from: toOffset(doc, range.start), to: toOffset(doc, range.end) } : { from: 0, to: 0 };
}

function toOffset(doc: Text, { line, character }: Position): number {
  if (line >= doc.lines) return doc.length;
  const { from, to } = doc.line(line + 1);
  return Math.min(from + character, to);
}
