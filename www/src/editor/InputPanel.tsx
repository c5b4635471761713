import type { Diagnostic } from "capsift/slim";
import { ask } from "../engine/client.ts";
import { OpenButton } from "../files/OpenButton.tsx";
import type { OnFiles } from "../files/pick.ts";
import { useDrop } from "../files/useDrop.ts";
import type { Inputs, View } from "../state/inputs.ts";
import { edit, inputs, replace } from "../state/store.ts";
import { Panel } from "../ui/Panel.tsx";
import { Editor } from "./Editor.tsx";

interface Props<V extends View> {
  view: V;
  field: keyof Inputs[V];
  title: string;
  caption: string;
  hint: string;
  diagnostics?: Diagnostic[];
}

/** An editor for one text of a view's input, which also takes a file. */
export function InputPanel<V extends View>({ view, field, title, caption, hint, diagnostics }: Props<V>) {
  const change = (text: string) => ({ [field]: text }) as Partial<Inputs[V]>;
  const open: OnFiles = async ([file, ...others]) => {
    if (others.length > 0) throw new Error(`${title} takes one file.`);
    replace(view, change(await ask("readText", file)), `Opened ${file.path}.`);
  };

  return (
    <Panel
      title={title}
      caption={caption}
      actions={<OpenButton label={`Open a file as ${title}`} isCompact onFiles={open} />}
      {...useDrop(open)}
    >
      <Editor
        label={title}
        text={String(inputs.value[view][field])}
        onChange={(text) => edit(view, change(text))}
        hint={hint}
        diagnostics={diagnostics}
      />
    </Panel>
  );
}
