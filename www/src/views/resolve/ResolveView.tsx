import { Lock } from "lucide-preact";
import { InputPanel } from "../../editor/InputPanel.tsx";
import { ask } from "../../engine/client.ts";
import { diagnosticsIn, useAnswer } from "../../engine/useAnswer.ts";
import { replaceText } from "../../state/belonging.ts";
import { workIn } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";
import { ReplyPanel } from "../../ui/ReplyPanel.tsx";
import { Workspace } from "../../ui/Workspace.tsx";
import { Outcome } from "./Outcome.tsx";
import { RegistryPanel } from "./RegistryPanel.tsx";
import { judge } from "./verdict.ts";
import "./resolve.css";

export function ResolveView() {
  const work = workIn("resolve");
  const reply = useAnswer(work, (input) => ask("resolve", input));
  const keep = (lock: string) =>
    reply.isCurrent && replaceText("resolve", "lock", lock, {}, "This is now the last lock.");
  return (
    <Workspace
      view="resolve"
      title="Find versions that work together"
      summary="See what a capability brings in and may do, or exactly why no set of versions fits."
    >
      <div class="panels resolve">
        <div class="panels resolve-inputs">
          <InputPanel
            view="resolve"
            field="requirements"
            nameField="name"
            title="Requirements"
            caption={work.input.name || "What you ask for"}
            hint="Paste or drop a capabilities.json or a capability.json."
            diagnostics={diagnosticsIn(reply, "requirements")}
          />
          <InputPanel
            view="resolve"
            field="host"
            title="Host"
            caption="Optional"
            hint={'Overrides the host in the requirements, as in\n{"platform": "linux-x64"}'}
            diagnostics={diagnosticsIn(reply, "host")}
          />
          <RegistryPanel diagnostics={diagnosticsIn(reply, "registry")} />
          <InputPanel
            view="resolve"
            field="lock"
            title="Last lock"
            caption="Versions to keep"
            hint="Optional. Paste a capabilities.lock.json."
            alongside={{ upgrade: [] }}
            diagnostics={diagnosticsIn(reply, "lock")}
          />
        </div>
        <ReplyPanel
          label="Resolution"
          reply={reply}
          judge={judge}
          awaited={
            !work.input.requirements.trim() && {
              title: "Nothing to resolve yet",
              detail: "Paste or drop your requirements.",
            }
          }
          actions={({ resolution }) =>
            resolution?.ok && <Button icon={Lock} label="Keep these versions" onClick={() => keep(resolution.lock)} />
          }
        >
          {(answer) => <Outcome answer={answer} upgrade={work.input.upgrade} />}
        </ReplyPanel>
      </div>
    </Workspace>
  );
}
