import { Annotation, Compartment, EditorState, type StateEffect } from "@codemirror/state";
import { EditorView, placeholder, type ViewUpdate } from "@codemirror/view";
import type { Diagnostic } from "capsift/slim";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Assisted, assist } from "./assist.ts";
import { basics, LANGUAGES, type Language } from "./basics.ts";
import { underline } from "./diagnostics.ts";
import { replacesAll, setSource, source } from "./source.ts";
import "./editor.css";

interface Props {
  label: string;
  text: string;
  /** Without it the text is read-only. `isFresh` means that nothing of the old text is left. */
  onChange?: (text: string, isFresh: boolean) => void;
  /** The work that the text is part of, and which of its texts it is. Each has its own undo, cursor and scroll position. */
  lineage?: object;
  part?: string;
  language?: Language;
  /** Shown while there is no text. */
  hint?: string;
  /** Undefined while a check is under way, when the old marks move with the text. */
  diagnostics?: Diagnostic[];
  assisted?: Assisted;
  viewRef?: RefObject<EditorView | null>;
}

const fromProps = Annotation.define<true>();
const settings = new Compartment();
/** Of the texts that are not on show. */
const parked = new WeakMap<object, Map<string, Parked>>();

interface Parked {
  state: EditorState;
  scroll: StateEffect<unknown>;
}

export function Editor(props: Props) {
  const { label, text, lineage, part = label, language = "json", hint = "", diagnostics } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    // Only in a shadow root does CodeMirror do without inline styles, which the page's policy forbids.
    const editor = new EditorView({ parent: host.current?.attachShadow({ mode: "open" }) });
    view.current = editor;
    if (latest.current.viewRef) latest.current.viewRef.current = editor;
    return () => {
      if (latest.current.viewRef?.current === editor) latest.current.viewRef.current = null;
      editor.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const states = (lineage && parked.get(lineage)) ?? new Map<string, Parked>();
    if (lineage) parked.set(lineage, states);
    const doc = latest.current.text;
    const extensions = [basics, source.init(() => doc), settings.of([])];
    const { state = EditorState.create({ doc, extensions }), scroll } = states.get(part) ?? {};
    editor.setState(state);
    if (scroll) editor.dispatch({ effects: scroll });
    else editor.scrollDOM.scrollTo(0, 0);
    return () => void states.set(part, { state: editor.state, scroll: editor.scrollSnapshot() });
  }, [lineage, part]);

  const isReadOnly = !props.onChange;
  useLayoutEffect(() => {
    function reportEdit({ docChanged, transactions, state }: ViewUpdate) {
      if (!docChanged || transactions.some((transaction) => transaction.annotation(fromProps))) return;
      latest.current.onChange?.(state.field(source), transactions.some(replacesAll));
    }
    const extensions = [
      LANGUAGES[language],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      placeholder(hint),
      EditorState.readOnly.of(isReadOnly),
      assist(() => latest.current.assisted),
      EditorView.updateListener.of(reportEdit),
    ];
    view.current?.dispatch({ effects: settings.reconfigure(extensions) });
  }, [lineage, part, label, language, hint, isReadOnly]);

  useLayoutEffect(() => {
    if (!view.current || text === view.current.state.field(source)) return;
    const changes = { from: 0, to: view.current.state.doc.length, insert: text };
    view.current.dispatch({ changes, effects: setSource.of(text), annotations: fromProps.of(true) });
  }, [lineage, part, text]);

  useLayoutEffect(() => {
    if (view.current && diagnostics) underline(view.current, diagnostics);
  }, [lineage, part, diagnostics]);

  return <div class="editor" ref={host} />;
}
