import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import type { Diagnostic, Fix, Range } from "capsift/slim";
import { toSpan } from "./positions.ts";
import { proseElement } from "./prose.ts";

export function underline(view: EditorView, diagnostics: Diagnostic[]): void {
  const { doc } = view.state;
  const actionFor = (fix: Fix) => ({
    name: fix.title,
    // The edits fit only the text that was checked.
    apply: () => view.state.doc === doc && applyFix(view, fix),
  });
  const marks = diagnostics.map(({ range, severity, message, help, fix }) => ({
    ...toSpan(doc, range),
    severity,
    message: help ? `${message}\n${help}` : message,
    renderMessage: () => proseElement("span", help ? `${message}\n${help}` : message),
    actions: fix ? [actionFor(fix)] : [],
  }));
  view.dispatch(setDiagnostics(view.state, marks));
}

export function applyFix(view: EditorView, { edits }: Fix): void {
  const changes = view.state.changes(
    edits.map(({ range, newText }) => ({ ...toSpan(view.state.doc, range), insert: newText })),
  );
  const anchor = changes.mapPos(toSpan(view.state.doc, edits[0]?.range).to, 1);
  view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, annotations: isolateHistory.of("full") });
  view.focus();
}

export function reveal(view: EditorView, range: Range | undefined): void {
  const { from, to } = toSpan(view.state.doc, range);
  view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { yMargin: 80 }) });
  view.focus();
}
