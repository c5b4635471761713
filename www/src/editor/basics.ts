import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { commonmarkLanguage } from "@codemirror/lang-markdown";
import { yaml, yamlFrontmatter } from "@codemirror/lang-yaml";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { theme } from "./theme.ts";

export const LANGUAGES = {
  json: json(),
  yaml: yaml(),
  markdown: yamlFrontmatter({ content: commonmarkLanguage }),
  text: [],
};

export type Language = keyof typeof LANGUAGES;

/** When Chromium itself types over several lines it makes inline styles, which the page's policy forbids. */
const typeOverLines = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { doc, selection, readOnly } = view.state;
    const spansLines = selection.main.to > doc.lineAt(selection.main.from).to;
    if (inputType !== "insertText" || data === null || !spansLines || readOnly) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

/** Tab is left unbound, so that the keyboard can leave an editor. */
export const basics = [
  lineNumbers(),
  highlightActiveLine(),
  highlightSpecialChars(),
  drawSelection(),
  history(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    { key: "F8", run: nextDiagnostic },
  ]),
  typeOverLines,
  EditorView.lineWrapping,
  theme,
];
