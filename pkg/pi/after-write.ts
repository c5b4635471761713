// Shows the model the mistakes in a file that it has just written, so that it mends them unasked.

import { existsSync, statSync } from "node:fs";
import { formatReport } from "../api/index.js";
import { readDocument } from "../node/files.js";
import { isWanted, withPlacedFile } from "../node/placed-file.js";
import { type Context, type Part, readingsOf, type ToolResult, textPart } from "./host.js";

export function afterWrite(result: ToolResult, context: Context): { content: Part[] } | undefined {
  const given = result.input.path;
  if (result.isError || !["write", "edit"].includes(result.toolName) || typeof given !== "string") return undefined;
  const changedAt = (path: string) => statSync(path).mtimeMs;
  const [path] = readingsOf(given, context)
    .filter(existsSync)
    .sort((a, b) => changedAt(b) - changedAt(a));
  if (path === undefined || !isWanted(path)) return undefined;

  const source = readDocument(path);
  const report = withPlacedFile({ path, source }, (file) => file.report);
  // A note asks for no change, and would come again with every edit.
  const diagnostics = report?.diagnostics.filter(({ severity }) => severity !== "info") ?? [];
  if (!report || diagnostics.length === 0) return undefined;

  const advice = report.valid ? "These are probably mistakes." : "Mend the errors before you go on.";
  const drawn = formatReport({ ...report, diagnostics }, source, { path: given }).trimEnd();
  return { content: [...result.content, textPart(`\ncapsift checked the saved file. ${advice}\n\n${drawn}`)] };
}
