import { InputPanel } from "../../editor/InputPanel.tsx";
import { useAnswer } from "../../engine/useAnswer.ts";
import { SIFT_EXAMPLES } from "../../examples/sift.ts";
import { inputs } from "../../state/store.ts";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Filters } from "./Filters.tsx";
import { Selection } from "./Selection.tsx";
import "./sift.css";

export function SiftView() {
  const input = inputs.value.sift;
  const reply = useAnswer("sift", input);
  return (
    <Workspace
      view="sift"
      title="Keep what you trust and can afford"
      summary="A broker ranks skills and tools for a task. Each is taken with all that it requires, or not at all."
      examples={SIFT_EXAMPLES}
    >
      <div class="panels sift">
        <div class="panels sift-inputs">
          <Filters {...input} />
          <InputPanel
            view="sift"
            field="reply"
            title="Reply"
            caption="From the broker, best first"
            hint="Paste or drop a broker’s reply."
            diagnostics={reply.isCurrent ? (reply.answer?.diagnostics ?? []) : undefined}
          />
        </div>
        <ReplyPanel label="Selection" reply={reply}>
          {(result) => <Selection result={result} budget={input.budgetTokens} />}
        </ReplyPanel>
      </div>
    </Workspace>
  );
}
