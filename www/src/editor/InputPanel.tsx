import type { EditorView } from "@codemirror/view";
import type { Diagnostic } from "capsift/slim";
import type { ComponentChildren, RefObject } from "preact";
import { ask } from "../engine/client.ts";
import { OpenButton } from "../files/OpenButton.tsx";
import { nameOf } from "../files/paths.ts";
import type { OnFiles } from "../files/pick.ts";
import { useDrop } from "../files/useDrop.ts";
import { replaceText } from "../state/belonging.ts";
import type { Inputs, View } from "../state/inputs.ts";
import { edit, workIn } from "../state/store.ts";
import { Panel } from "../ui/Panel.tsx";
import { Editor } from "./Editor.tsx";

interface Props<V extends View> {
  view: V;
  field: keyof Inputs[V] & string;
  title: string;
  caption: string;
  hint: string;
  diagnostics?: Diagnostic[];
  /** The field that keeps the name of an opened file. */
  nameField?: keyof Inputs[V];
  /** What else changes with each edit. */
  alongside?: Partial<Inputs[V]>;
  /** For a panel that also takes a folder, or several files. */
  onMany?: OnFiles;
  actions?: ComponentChildren;
  viewRef?: RefObject<EditorView | null>;
  /** In the place of the editor. */
  children?: ComponentChildren;
}

/** An editor for one text of a view's input, which also takes a file. */
export function InputPanel<V extends View>(props: Props<V>) {
  const { view, field, title, caption, hint, diagnostics, nameField, alongside, onMany, actions, viewRef, children } =
    props;
  const { input, lineage, example, borrowed } = workIn(view);
  const text = String(input[field]);

  function change(text: string, isFresh: boolean) {
    if (isFresh) replaceText(view, field, text);
    else edit(view, { ...alongside, [field]: text } as Partial<Inputs[V]>);
  }

  const open: OnFiles = async (files) => {
    const [file, ...others] = files;
    if (onMany && (others.length > 0 || file.path.includes("/"))) return onMany(files);
    if (others.length > 0) throw new Error(`${title} takes one file.`);
    const name = (nameField ? { [nameField]: nameOf(file.path) } : {}) as Partial<Inputs[V]>;
    replaceText(view, field, await ask("readText", file), name, `Opened ${file.path}.`);
  };

  const isLeftOver = example === undefined && borrowed.includes(field) && text !== "";
  return (
    <Panel
      title={title}
      caption={isLeftOver ? "From the example" : caption}
      actions={
        <>
          {actions}
          <OpenButton label={`Open a file as ${title}`} isCompact isMultiple={!!onMany} onFiles={open} />
          {onMany && <OpenButton label={`Open a folder as ${title}`} isCompact isFolder onFiles={open} />}
        </>
      }
      {...useDrop(open)}
    >
      {children || (
        <Editor
          label={title}
          text={text}
          lineage={lineage}
          onChange={change}
          hint={hint}
          diagnostics={text.trim() ? diagnostics : []}
          viewRef={viewRef}
        />
      )}
    </Panel>
  );
}
