import type { EditorView } from "@codemirror/view";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "../../engine/client.ts";
import { pack } from "../../engine/delta.ts";
import { useAnswer } from "../../engine/useAnswer.ts";
import { OpenButton } from "../../files/OpenButton.tsx";
import { useDrop } from "../../files/useDrop.ts";
import { KIND_NAMES } from "../../formats.ts";
import { workIn } from "../../state/store.ts";
import { Select } from "../../ui/fields.tsx";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Document } from "./Document.tsx";
import { FileList } from "./FileList.tsx";
import { Findings } from "./Findings.tsx";
import { FixAll } from "./FixAll.tsx";
import { type Filter, NO_FILTER } from "./filter.ts";
import { dropFiles, openFiles, openPaste, openTemplate } from "./open.ts";
import { judge } from "./verdict.ts";
import "./check.css";

export function CheckView() {
  const work = workIn("check");
  const { input, lineage } = work;
  const reply = useAnswer(work, (input) => ask("check", { ...input, files: pack(input.files) }));
  const editor = useRef<EditorView | null>(null);

  // A filter that outlived its folder would hide the problems of the next.
  const [chosen, choose] = useState<{ lineage: object; filter: Filter }>();
  const filter = chosen?.lineage === lineage ? chosen.filter : NO_FILTER;

  useEffect(() => {
    document.addEventListener("paste", openPaste);
    return () => document.removeEventListener("paste", openPaste);
  }, []);

  const isFolder = input.openPath !== null;
  const reports = reply.answer?.reports ?? [];
  const report = isFolder ? reports.find(({ path }) => path === input.openPath) : reports[0];
  const shown = { work, report, isCurrent: reply.isCurrent, editor };
  const isEmpty = !isFolder && input.files[0].text?.trim() === "";

  return (
    <Workspace
      view="check"
      title="Check a file before your agent loads it"
      summary="Paste or drop a file, or the folder of a skill, a plugin or a project."
      tools={
        <>
          <Select label="New" value="" options={{ "": "Template…", ...KIND_NAMES }} onChange={openTemplate} />
          <OpenButton label="Open file" isMultiple onFiles={openFiles} />
          <OpenButton label="Open folder" isFolder onFiles={openFiles} />
        </>
      }
    >
      <div class={`panels check ${isFolder ? "folder" : ""}`} {...useDrop(dropFiles)}>
        {isFolder && (
          <FileList
            input={input}
            reports={reports}
            filter={filter}
            onFilter={(filter) => choose({ lineage, filter })}
          />
        )}
        <Document {...shown} answer={reply.answer} />
        <ReplyPanel
          label="Problems"
          reply={reply}
          judge={(answer) => judge(answer, isFolder)}
          awaited={isEmpty && { title: "Nothing to check yet", detail: "Paste a file, drop one, or start a new one." }}
          actions={(answer) => <FixAll answer={answer} />}
        >
          {(answer) => <Findings {...shown} answer={answer} filter={filter} onUnfilter={() => choose(undefined)} />}
        </ReplyPanel>
      </div>
    </Workspace>
  );
}
