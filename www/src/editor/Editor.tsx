import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { EditorView, placeholder, type ViewUpdate } from "@codemirror/view";
import type { AssistOptions, Diagnostic } from "capsift/slim";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { assist } from "./assist.ts";
import { basics, LANGUAGES, type Language } from "./basics.ts";
import { underline } from "./diagnostics.ts";
import "./editor.css";

interface Props {
  label: string;
  text: string;
  /** Without it the text is read-only. `isFresh` means that nothing of the old text is left. */
  onChange?: (text: string, isFresh: boolean) => void;
  language?: Language;
  /** Shown while there is no text. */
  hint?: string;
  /** Undefined while a check is under way, when the old marks move with the text. */
  diagnostics?: Diagnostic[];
  assistOptions?: AssistOptions;
  viewRef?: RefObject<EditorView | null>;
}

const fromProps = Annotation.define<true>();
const settings = new Compartment();

export function Editor(props: Props) {
  const { label, text, language = "json", hint = "", diagnostics } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const latest = useRef(props);
  latest.current = props;
  const shownText = useRef(text);

  useLayoutEffect(() => {
    function reportEdit({ docChanged, transactions, changes, startState, state }: ViewUpdate) {
      if (!docChanged || transactions.some((transaction) => transaction.annotation(fromProps))) return;
      // CodeMirror holds lines without their ends.
      shownText.current = state.doc.sliceString(0, undefined, shownText.current.includes("\r\n") ? "\r\n" : "\n");
      let isFresh = startState.doc.length > 0;
      changes.iterGaps(() => {
        isFresh = false;
      });
      latest.current.onChange?.(shownText.current, isFresh);
    }

    const editor = new EditorView({
      // Only in a shadow root does CodeMirror do without inline styles, which the page's policy forbids.
      parent: host.current?.attachShadow({ mode: "open" }),
      doc: shownText.current,
      extensions: [
        basics,
        settings.of([]),
        assist(() => latest.current.assistOptions),
        EditorView.updateListener.of(reportEdit),
      ],
    });
    view.current = editor;
    if (latest.current.viewRef) latest.current.viewRef.current = editor;
    return () => editor.destroy();
  }, []);

  const isReadOnly = !props.onChange;
  useLayoutEffect(() => {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    const extensions = [LANGUAGES[language], attributes, placeholder(hint), EditorState.readOnly.of(isReadOnly)];
    view.current?.dispatch({ effects: settings.reconfigure(extensions) });
  }, [label, language, hint, isReadOnly]);

  useLayoutEffect(() => {
    if (text === shownText.current) return;
    shownText.current = text;
    const changes = { from: 0, to: view.current?.state.doc.length, insert: text };
    view.current?.dispatch({ changes, annotations: fromProps.of(true) });
  }, [text]);

  useLayoutEffect(() => {
    if (view.current && diagnostics) underline(view.current, diagnostics);
  }, [diagnostics]);

  return <div class="editor" ref={host} />;
}
