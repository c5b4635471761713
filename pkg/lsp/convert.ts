// The engine's results in the protocol's shapes. All text is sent as plain text, since some comes from the file.

import * as lsp from "vscode-languageserver";
import type { Completion, Diagnostic, Hover } from "../engine/generated/types.js";
import { addressOfRule } from "./rules.js";

const SEVERITIES = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
};
const ITEM_KINDS = {
  key: lsp.CompletionItemKind.Property,
  value: lsp.CompletionItemKind.EnumMember,
  name: lsp.CompletionItemKind.Reference,
  file: lsp.CompletionItemKind.File,
  folder: lsp.CompletionItemKind.Folder,
  tool: lsp.CompletionItemKind.Function,
};
export const START = lsp.Range.create(0, 0, 0, 0);

export function toDiagnostic(diagnostic: Diagnostic, uri: string): lsp.Diagnostic {
  const { code, severity, message, help, range = START, related } = diagnostic;
  const href = addressOfRule(code);
  return {
    range,
    severity: SEVERITIES[severity],
    code,
    codeDescription: href ? { href } : undefined,
    source: "capsift",
    message: help ? `${message}\n${help}` : message,
    relatedInformation: related?.map(({ message, range = START }) => ({ message, location: { uri, range } })),
  };
}

export function toHover({ range, label, detail, documentation }: Hover): lsp.Hover {
  const value = `${label}: ${detail}\n\n${documentation}`.trimEnd();
  return { range, contents: { kind: lsp.MarkupKind.PlainText, value } };
}

export function toCompletionItem(completion: Completion, rank: number, takesSnippets: boolean): lsp.CompletionItem {
  const { label, kind, detail, documentation, edit, caret } = completion;
  const item = {
    label,
    kind: ITEM_KINDS[kind],
    detail: detail || undefined,
    documentation: documentation || undefined,
    sortText: String(rank).padStart(5, "0"),
    // What is typed so far may start with a quote.
    filterText: edit.newText.startsWith('"') ? `"${label}"` : label,
    textEdit: edit,
  };
  if (!takesSnippets || caret === edit.newText.length) return item;
  const literal = (text: string) => text.replace(/[$}\\]/g, "\\$&");
  const newText = `${literal(edit.newText.slice(0, caret))}$0${literal(edit.newText.slice(caret))}`;
  return { ...item, insertTextFormat: lsp.InsertTextFormat.Snippet, textEdit: { ...edit, newText } };
}
