import { Editor } from "../editor/Editor.tsx";
import { Panel } from "../ui/Panel.tsx";
import { SaveButtons } from "./SaveButtons.tsx";

/** A text that the engine wrote, to read, copy or download. */
export function OutputFile({ title, name, text }: { title: string; name: string; text: string }) {
  return (
    <Panel title={title} caption={name} actions={<SaveButtons name={name} text={text} />}>
      <Editor label={name} text={text} />
    </Panel>
  );
}
