// Workflow commands, which GitHub Actions shows on the lines of a pull request.

import { relative, resolve, sep } from "node:path";
import type { Diagnostic } from "../../api/index.js";
import { repositoryOf } from "../../node/folders/standing.js";
import { isWithin } from "../../node/folders/walk.js";
import type { CheckResult } from "../../node/index.js";
import { printable } from "../terminal.js";
import { type Look, summary } from "./pretty.js";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

export function github(result: CheckResult, { whole = result }: Partial<Look> = {}): string {
  const root = rootFor(result.reports);
  const fromRoot = (path: string) => (isWithin(resolve(path), root) ? relative(root, path).replaceAll(sep, "/") : path);
  const lines = result.reports.flatMap(({ path, diagnostics }) =>
    diagnostics.map((one) => annotation(fromRoot(path), one)),
  );
  return `${[...lines, summary(whole)].join("\n")}\n`;
}

/** GitHub reads paths from the root of the repository, wherever the command was run. */
export function rootFor([first]: CheckResult["reports"]): string {
  return repositoryOf(resolve(".")) ?? repositoryOf(resolve(first?.path ?? ".")) ?? resolve(".");
}

function annotation(file: string, { code, severity, message, help, range }: Diagnostic): string {
  const lines = range && { line: range.start.line + 1, endLine: range.end.line + 1 };
  // GitHub takes columns only for one line.
  const isOneLine = range && range.start.line === range.end.line;
  const columns = isOneLine && { col: range.start.character + 1, endColumn: range.end.character + 1 };
  const properties = Object.entries({ file, ...lines, ...columns, title: code }).map(
    ([name, value]) => `${name}=${encode(printable(String(value)), /[%:,]/g)}`,
  );
  return `::${COMMANDS[severity]} ${properties.join(",")}::${encode(help ? `${message}\n${help}` : message, /[%\r\n]/g)}`;
}

function encode(text: string, reserved: RegExp): string {
  return text.replace(reserved, encodeURIComponent);
}
