// The colours are those of styles/base.css, so one theme serves for light and dark.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const highlights = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--code-key)" },
  { tag: [tags.string, tags.monospace], color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--code-number)" },
  { tag: [tags.punctuation, tags.comment, tags.meta], color: "var(--muted)" },
  { tag: [tags.heading, tags.strong], fontWeight: "600" },
]);

const squiggle = (tone: string) => ({
  backgroundImage: "none",
  backgroundColor: `var(--${tone}-wash)`,
  textDecoration: `underline wavy var(--${tone}) 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const button = {
  border: "1px solid var(--line-strong)",
  borderRadius: "6px",
  background: "var(--surface)",
  color: "var(--text)",
  padding: "3px 8px",
};

const layout = EditorView.theme({
  "&": { height: "100%", maxHeight: "var(--editor-height, none)", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.65" },
  ".cm-content": { padding: "10px 0" },
  ".cm-gutters": { background: "var(--surface)", border: "none", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px", paddingRight: "10px" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-specialChar": { color: "var(--error)" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--hover)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },

  ".cm-lintRange-error": squiggle("error"),
  ".cm-lintRange-warning": squiggle("warning"),
  ".cm-lintRange-info": squiggle("info"),
  ".cm-diagnostic, .cm-description, .cm-tooltip.cm-completionInfo": { padding: "8px 12px" },
  ".cm-diagnostic-error": { borderLeft: "3px solid var(--error)" },
  ".cm-diagnostic-warning": { borderLeft: "3px solid var(--warning)" },
  ".cm-diagnostic-info": { borderLeft: "3px solid var(--info)" },
  ".cm-diagnosticAction": { ...button, display: "block", margin: "6px 0 0" },

  ".cm-tooltip": {
    maxWidth: "min(460px, 90vw)",
    border: "1px solid var(--line-strong)",
    borderRadius: "8px",
    background: "var(--surface)",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip-hover": { overflow: "hidden" },
  ".cm-tooltip-section:not(:first-child)": { borderTop: "1px solid var(--line)" },
  ".cm-description strong": { fontFamily: "var(--mono)" },
  "code.inline": { fontFamily: "var(--mono)", fontSize: "0.92em" },
  ".cm-description p": { margin: "2px 0 0", color: "var(--muted)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxWidth: "100%", padding: "4px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 8px", borderRadius: "5px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-wash)", color: "var(--text)" },
  ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },

  ".cm-panels": { background: "var(--sunken)", color: "var(--text)" },
  ".cm-panels-bottom": { borderTop: "1px solid var(--line)" },
  ".cm-button, .cm-textfield": { ...button, fontSize: "12px" },
});

export const theme = [layout, syntaxHighlighting(highlights)];
