import type { Position, Range } from "capsift/slim";
import { type Node, parseTree } from "jsonc-parser";

/** What is checked as a value has only pointers. This finds each one in the text, or the nearest thing above it. */
export function locatorFor(text: string): (pointer: string) => Range | undefined {
  const root = parseTree(text.replace(/^\uFEFF/, " "));
  const child = (node: Node, step: string) =>
    node.type === "array"
      ? node.children?.[Number(step)]
      : node.children?.find(({ children }) => children?.[0]?.value === step)?.children?.[1];
  const positionOf = (offset: number): Position => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
  };
  return (pointer) => {
    let node = root;
    for (const step of pointer.split("/").slice(1)) {
      const next = node && child(node, step.replaceAll("~1", "/").replaceAll("~0", "~"));
      if (!next) break;
      node = next;
    }
    // An object is marked at its brace, and not over all its lines.
    return node && { start: positionOf(node.offset), end: positionOf(node.offset + (node.children ? 1 : node.length)) };
  };
}
