import type { Failure } from "capsift/slim";
import type { ResolveAnswer } from "../../engine/jobs/resolve.ts";
import { Section } from "../../ui/Panel.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { Verdict } from "../../ui/Verdict.tsx";
import { Solution } from "./Solution.tsx";

const FAILURES: Record<Failure["reason"], string> = {
  unsatisfiable: "These requirements cannot be met",
  budget: "The search gave up",
  integrity: "The lock does not hold",
  registry: "The registry is at fault",
};

export function Outcome({ resolution, graph, diagnostics }: ResolveAnswer) {
  return (
    <>
      {!resolution && <Verdict tone="error" title="An input cannot be read" />}
      {resolution?.ok && <Solution solution={resolution} graph={graph} />}
      {resolution?.ok === false && (
        <>
          <Verdict tone="error" title={FAILURES[resolution.reason]} />
          <Explanation text={resolution.explanation} />
        </>
      )}
      <Section title="Problems" count={diagnostics.length}>
        <Problems diagnostics={diagnostics} />
      </Section>
    </>
  );
}

/** The engine indents each step of its reasoning. */
function Explanation({ text }: { text: string }) {
  return (
    <div class="explanation">
      {text.split("\n").map((line) => (
        <p class={line.startsWith(" ") ? "step" : undefined}>{line}</p>
      ))}
    </div>
  );
}
