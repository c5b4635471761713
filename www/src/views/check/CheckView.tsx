import type { EditorView } from "@codemirror/view";
import { useEffect, useRef } from "preact/hooks";
import { useAnswer } from "../../engine/useAnswer.ts";
import { CHECK_EXAMPLES } from "../../examples/check.ts";
import { OpenButton } from "../../files/OpenButton.tsx";
import { useDrop } from "../../files/useDrop.ts";
import { inputs } from "../../state/store.ts";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Document } from "./Document.tsx";
import { FileList } from "./FileList.tsx";
import { Findings } from "./Findings.tsx";
import { openFiles, openPaste } from "./open.ts";
import "./check.css";

export function CheckView() {
  const input = inputs.value.check;
  const reply = useAnswer("check", input);
  const editor = useRef<EditorView | null>(null);

  useEffect(() => {
    document.addEventListener("paste", openPaste);
    return () => document.removeEventListener("paste", openPaste);
  }, []);

  const isFolder = input.openPath !== null;
  const reports = reply.answer?.reports ?? [];
  const report = isFolder ? reports.find(({ path }) => path === input.openPath) : reports[0];

  return (
    <Workspace
      view="check"
      title="Check a file before your agent loads it"
      summary="Paste or drop a skill, capability manifest, agent spec or lock, or a whole folder."
      examples={CHECK_EXAMPLES}
      tools={
        <>
          <OpenButton label="Open file" onFiles={openFiles} />
          <OpenButton label="Open folder" isFolder onFiles={openFiles} />
        </>
      }
    >
      <div class={`panels check ${isFolder ? "folder" : ""}`} {...useDrop(openFiles)}>
        {isFolder && <FileList input={input} reports={reports} />}
        <Document input={input} report={report} isCurrent={reply.isCurrent} editor={editor} />
        <ReplyPanel label="Problems" reply={reply}>
          {(project) => (
            <Findings input={input} project={project} report={report} isCurrent={reply.isCurrent} editor={editor} />
          )}
        </ReplyPanel>
      </div>
    </Workspace>
  );
}
