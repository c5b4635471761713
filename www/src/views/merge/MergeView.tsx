import type { Strategy } from "capsift/slim";
import { InputPanel } from "../../editor/InputPanel.tsx";
import { ask } from "../../engine/client.ts";
import { diagnosticsIn, useAnswer } from "../../engine/useAnswer.ts";
import { edit, workIn } from "../../state/store.ts";
import { Segments, Select } from "../../ui/fields.tsx";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Decisions } from "./Decisions.tsx";
import { Result } from "./Result.tsx";
import { judge } from "./verdict.ts";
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

export function MergeView() {
  const work = workIn("merge");
  const { input } = work;
  const reply = useAnswer(work, (input) => ask("merge", input));
  const empty = TEXTS[input.from].filter(({ field }) => field !== "base" && !input[field].trim());
  const wanted = empty.map(({ title }) => title).join(" and ");
  // A pick from format 1 does not say which conflict it is for, so it holds only for the texts that it came with.
  const choices = input.choices.filter(([, , about]) => about);
  return (
    <Workspace
      view="merge"
      title="Merge two branches’ locks"
      summary="Entry by entry, with a reason for each. You settle only the real conflicts. It takes capabilities.json too."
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
            onChange={(from) => edit("merge", { from, choices })}
          />
        </>
      }
    >
      <div class="panels merge" data-from={input.from}>
        <div class="panels merge-inputs">
          {TEXTS[input.from].map((text) => (
            <InputPanel
              key={text.field}
              view="merge"
              alongside={{ choices }}
              diagnostics={diagnosticsIn(reply, text.field)}
              {...text}
              nameField={`${text.field}Name`}
              caption={input[`${text.field}Name`] || text.caption}
            />
          ))}
        </div>
        <ReplyPanel
          label="Decisions"
          reply={reply}
          judge={judge}
          awaited={
            empty.length > 0 && { title: "Nothing to merge yet", detail: `Paste or drop a lock into ${wanted}.` }
          }
        >
          {(merge) => <Decisions merge={merge} />}
        </ReplyPanel>
        <Result merge={empty.length > 0 ? undefined : reply.answer} />
      </div>
    </Workspace>
  );
}
