import type { EditorView } from "@codemirror/view";
import { useRef } from "preact/hooks";
import { applyFix, reveal } from "../../editor/diagnostics.ts";
import { InputPanel } from "../../editor/InputPanel.tsx";
import { ask } from "../../engine/client.ts";
import { diagnosticsIn, useAnswer } from "../../engine/useAnswer.ts";
import { OutputFile } from "../../files/OutputFile.tsx";
import { edit, workIn } from "../../state/store.ts";
import { Select } from "../../ui/fields.tsx";
import { Note } from "../../ui/Note.tsx";
import { Section } from "../../ui/Panel.tsx";
import { type ProblemActions, Problems } from "../../ui/Problems.tsx";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Providers } from "./Providers.tsx";
import { judge } from "./verdict.ts";
import "./tools.css";

export function ToolsView() {
  const work = workIn("tools");
  const reply = useAnswer(work, (input) => ask("tools", input));
  const { names = [], name = "", calls } = reply.answer ?? {};

  const [toolsEditor, callEditor] = [useRef<EditorView | null>(null), useRef<EditorView | null>(null)];
  function inEditor(source: string | undefined, act: (editor: EditorView) => void) {
    const editor = (source === "call" ? callEditor : toolsEditor).current;
    if (editor && reply.isCurrent) act(editor);
  }
  const actions: ProblemActions = {
    reveal: (range, source) => inEditor(source, (editor) => reveal(editor, range)),
    applyFix: (fix, source) => inEditor(source, (editor) => applyFix(editor, fix)),
  };

  return (
    <Workspace
      view="tools"
      title="Check a tool call before it runs"
      summary="The arguments are held to the tool’s JSON Schema, and a model is told how to mend them."
    >
      <div class="panels tool-call">
        <InputPanel
          view="tools"
          field="tools"
          title="Tools"
          caption="With their schemas"
          hint="Paste tools as MCP or a provider has them, a capability.json or a bare JSON Schema."
          diagnostics={diagnosticsIn(reply, "tools")}
          viewRef={toolsEditor}
        />
        <InputPanel
          view="tools"
          field="call"
          title="Call"
          caption="Whole, or only its arguments"
          hint="The call, as the model wrote it, or the message that has it."
          diagnostics={diagnosticsIn(reply, "call")}
          viewRef={callEditor}
          actions={
            names.length > 1 &&
            calls === undefined && (
              <Select
                label="Tool"
                value={names.includes(work.input.name) ? work.input.name : name}
                options={Object.fromEntries(names.map((name) => [name, name]))}
                onChange={(name) => edit("tools", { name })}
              />
            )
          }
        />
        <ReplyPanel
          label="Verdict"
          reply={reply}
          judge={judge}
          awaited={!work.input.tools.trim() && { title: "No tool yet", detail: "Paste or drop a tool, or its schema." }}
        >
          {(answer) => (
            <>
              {answer.doubt && <Note text={answer.doubt} />}
              <Problems diagnostics={answer.diagnostics} actions={actions} />
              {answer.forModel && (
                <Section title="What the model is told">
                  <pre class="for-model">{answer.forModel}</pre>
                </Section>
              )}
              {answer.repaired && (
                <OutputFile title="The repaired arguments" name="arguments.json" text={answer.repaired.text} />
              )}
              <Providers answer={answer} chosen={work.input.provider} actions={actions} />
            </>
          )}
        </ReplyPanel>
      </div>
    </Workspace>
  );
}
