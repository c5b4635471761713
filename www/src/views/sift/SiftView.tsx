import { InputPanel } from "../../editor/InputPanel.tsx";
import { ask } from "../../engine/client.ts";
import { useAnswer } from "../../engine/useAnswer.ts";
import { workIn } from "../../state/store.ts";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Filters } from "./Filters.tsx";
import { Selection } from "./Selection.tsx";
import { judge } from "./verdict.ts";
import "./sift.css";

export function SiftView() {
  const work = workIn("sift");
  const reply = useAnswer(work, (input) => ask("sift", input));
  return (
    <Workspace
      view="sift"
      title="Keep what you trust and can afford"
      summary="A broker ranks skills and tools for a task. Each is taken with all that it requires, or not at all."
    >
      <div class="panels sift">
        <div class="panels sift-inputs">
          <Filters input={work.input} faults={reply.answer?.faults} />
          <InputPanel
            view="sift"
            field="reply"
            title="Reply"
            caption="From the broker, best first"
            hint="Paste or drop a broker’s reply."
            diagnostics={reply.isCurrent ? (reply.answer?.result?.diagnostics ?? []) : undefined}
          />
        </div>
        <ReplyPanel
          label="Selection"
          reply={reply}
          judge={judge}
          awaited={
            !work.input.reply.trim() && { title: "Nothing to sift yet", detail: "Paste or drop a broker’s reply." }
          }
        >
          {({ result, budget }) => result && <Selection result={result} budget={budget ?? null} />}
        </ReplyPanel>
      </div>
    </Workspace>
  );
}
