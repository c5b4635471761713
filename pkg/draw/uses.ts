import type { Use } from "../api/index.js";
import { printable } from "./terminal.js";

/** As in `process:spawn gcc  scripts/build.py:12`. */
export function drawUse({ id, scope, path, line }: Use): string {
  return printable(`${id} ${scope ?? "(unknown)"}  ${path}:${line}`);
}
