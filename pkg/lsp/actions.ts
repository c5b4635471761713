import { type CodeAction, CodeActionKind, type CodeActionParams, type TextEdit } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Range } from "../engine/generated/types.js";
import type { PlacedFile } from "../node/placed-file.js";
import { toDiagnostic } from "./convert.js";

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.capsift`;

/** They come from a fresh check, and not from the editor's diagnostics, which may be of an older text. */
export function codeActions(file: PlacedFile, document: TextDocument, request: CodeActionParams): CodeAction[] {
  const { uri } = document;
  const { only } = request.context;
  const isAskedFor = (kind: string) => only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? true;
  const touches = (range: Range) =>
    document.offsetAt(range.start) <= document.offsetAt(request.range.end) &&
    document.offsetAt(request.range.start) <= document.offsetAt(range.end);

  const actions: CodeAction[] = [];
  for (const diagnostic of isAskedFor(CodeActionKind.QuickFix) ? file.report.diagnostics : []) {
    const { fix, range } = diagnostic;
    if (!fix || !range || !touches(range)) continue;
    actions.push({
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      isPreferred: fix.safe,
      diagnostics: [toDiagnostic(diagnostic, uri)],
      edit: { changes: { [uri]: fix.edits } },
    });
  }

  const safeFixes = file.report.diagnostics.filter(({ fix }) => fix?.safe).length;
  const kinds = [
    // It stands beside a quick fix too, where people look for it.
    ...(actions.length > 0 && safeFixes > 1 ? [CodeActionKind.QuickFix] : []),
    ...(safeFixes > 0 && isAskedFor(FIX_ALL) ? [FIX_ALL] : []),
  ];
  const fixed = kinds.length > 0 ? file.fix() : undefined;
  if (fixed?.applied) {
    const edit = { changes: { [uri]: [difference(document, fixed.text)] } };
    actions.push(...kinds.map((kind) => ({ title: "Apply all of capsift's safe fixes", kind, edit })));
  }
  return actions;
}

/** One edit over the lines that differ, so that the cursor and the marks elsewhere stay put. */
function difference(document: TextDocument, text: string): TextEdit {
  const linesOf = (whole: string) => whole.split(/(?<=\n)/);
  const [before, after] = [linesOf(document.getText()), linesOf(text)];
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head += 1;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  const startOf = (line: number) => document.positionAt(before.slice(0, line).join("").length);
  return {
    range: { start: startOf(head), end: startOf(before.length - tail) },
    newText: after.slice(head, after.length - tail).join(""),
  };
}
