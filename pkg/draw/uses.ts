import type { Use } from "../api/index.js";
import { printable } from "./terminal.js";

/** In the order in which uses are shown. Variables come last, since a skill may have dozens. */
export const NOUNS: Record<string, string> = {
  "process:spawn": "program",
  "net:connect": "host",
  "host:grant": "grant",
  "env:read": "variable",
};

export const inOrder = (uses: Use[]) => Object.keys(NOUNS).flatMap((id) => uses.filter((use) => use.id === id));

/** As in `process:spawn gcc  scripts/build.py:12`. */
export function drawUse({ id, scope, path, line }: Use): string {
  return printable(`${id} ${scope ?? "(unknown)"}  ${path}:${line}`);
}

export const drawUnread = (path: string) => printable(`${path}, whose uses cannot be seen`);
