import type { Kind, Strategy } from "capsift/slim";
import { InputPanel } from "../../editor/InputPanel.tsx";
import { diagnosticsIn, useAnswer } from "../../engine/useAnswer.ts";
import { MERGE_EXAMPLES } from "../../examples/merge.ts";
import { OutputFile } from "../../files/OutputFile.tsx";
import { edit, inputs } from "../../state/store.ts";
import { Segments, Select } from "../../ui/fields.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Decisions } from "./Decisions.tsx";
import "./merge.css";

const TEXTS = {
  sides: [
    {
      field: "base",
      title: "Base",
      caption: "Before the branches parted",
      hint: "Leave it empty if both sides added the file.",
    },
    { field: "ours", title: "Ours", caption: "Your branch", hint: "Paste or drop your lock." },
    { field: "theirs", title: "Theirs", caption: "The branch that comes in", hint: "Paste or drop their lock." },
  ],
  markers: [
    {
      field: "marked",
      title: "Conflicted lock",
      caption: "As git left it",
      hint: "Paste or drop a lock with <<<<<<< markers.",
    },
  ],
} as const;

const STRATEGIES: Record<Strategy, string> = {
  auto: "Higher version wins",
  strict: "Ask about versions",
  ours: "Conflicts go to ours",
  theirs: "Conflicts go to theirs",
};

const FILE_NAMES: Partial<Record<Kind, string>> = {
  "skills-lock": "skills.lock.json",
  "vercel-lock": "skills-lock.json",
  "capability-lock": "capabilities.lock.json",
};

export function MergeView() {
  const input = inputs.value.merge;
  const reply = useAnswer("merge", input);
  const { text, kind } = reply.answer ?? {};
  return (
    <Workspace
      view="merge"
      title="Merge two branches’ locks"
      summary="Entry by entry, with a reason for each. You settle only the real conflicts."
      examples={MERGE_EXAMPLES}
      tools={
        <>
          <Select
            label="Strategy"
            value={input.strategy}
            options={STRATEGIES}
            onChange={(strategy) => edit("merge", { strategy })}
          />
          <Segments
            label="Merge from"
            value={input.from}
            options={{ sides: "Three files", markers: "One with markers" }}
            onChange={(from) => edit("merge", { from })}
          />
        </>
      }
    >
      <div class="panels merge" data-from={input.from}>
        <div class="panels merge-inputs">
          {TEXTS[input.from].map((text) => (
            <InputPanel key={text.field} view="merge" diagnostics={diagnosticsIn(reply, text.field)} {...text} />
          ))}
        </div>
        <ReplyPanel label="Decisions" reply={reply}>
          {(merge) => <Decisions merge={merge} choices={input.choices} />}
        </ReplyPanel>
        {text && kind ? (
          <OutputFile title="Result" name={FILE_NAMES[kind] ?? "lock.json"} text={text} />
        ) : (
          <Panel title="Result">
            <p class="splash">The merged lock will be here.</p>
          </Panel>
        )}
      </div>
    </Workspace>
  );
}
