import { InputPanel } from "../../editor/InputPanel.tsx";
import { diagnosticsIn, useAnswer } from "../../engine/useAnswer.ts";
import { RESOLVE_EXAMPLES } from "../../examples/resolve.ts";
import type { Inputs } from "../../state/inputs.ts";
import { inputs } from "../../state/store.ts";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Outcome } from "./Outcome.tsx";
import "./resolve.css";

const TEXTS: { field: keyof Inputs["resolve"]; title: string; caption: string; hint: string }[] = [
  {
    field: "requirements",
    title: "Requirements",
    caption: "What you ask for",
    hint: '{ "dependencies": { "acme/reports": "^1.0.0" } }',
  },
  { field: "host", title: "Host", caption: "Where it must run", hint: "Optional. Without it, any host will do." },
  {
    field: "registry",
    title: "Registry",
    caption: "The manifests to choose from",
    hint: "An array of capability manifests.",
  },
  { field: "lock", title: "Last lock", caption: "Versions to keep", hint: "Optional. Paste a capabilities.lock.json." },
];

export function ResolveView() {
  const reply = useAnswer("resolve", inputs.value.resolve);
  return (
    <Workspace
      view="resolve"
      title="Find versions that work together"
      summary="See what a capability brings in and may do, or exactly why no set of versions fits."
      examples={RESOLVE_EXAMPLES}
    >
      <div class="panels resolve">
        <div class="panels resolve-inputs">
          {TEXTS.map((text) => (
            <InputPanel key={text.field} view="resolve" diagnostics={diagnosticsIn(reply, text.field)} {...text} />
          ))}
        </div>
        <ReplyPanel label="Resolution" reply={reply}>
          {(answer) => <Outcome {...answer} />}
        </ReplyPanel>
      </div>
    </Workspace>
  );
}
