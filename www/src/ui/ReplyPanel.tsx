import type { ComponentChildren } from "preact";
import type { Reply } from "../engine/useAnswer.ts";
import { Verdict } from "./Verdict.tsx";
import "./panel.css";

interface Props<A> {
  label: string;
  reply: Reply<A>;
  children: (answer: A) => ComponentChildren;
}

/** Draws the engine's answer, or else that it is awaited or why there is none. */
export function ReplyPanel<A>({ label, reply: { answer, failure, isCurrent }, children }: Props<A>) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so the keyboard must reach it.
    <section class="panel reply" aria-label={label} aria-busy={!isCurrent} tabIndex={0}>
      {failure !== undefined && <Verdict tone="error" title="No result" detail={failure} />}
      {answer !== undefined && children(answer)}
      {answer === undefined && failure === undefined && (
        <p class="splash" role="status">
          Waiting for the engine…
        </p>
      )}
    </section>
  );
}
