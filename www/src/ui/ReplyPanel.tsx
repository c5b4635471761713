import type { ComponentChildren } from "preact";
import type { Reply } from "../engine/useAnswer.ts";
import { type Judgement, Verdict } from "./Verdict.tsx";
import "./panel.css";

interface Props<A> {
  label: string;
  reply: Reply<A>;
  /** Every banner comes from here, and so from the answer alone. */
  judge: (answer: A) => Judgement;
  /** Set while an input is still empty, which is no mistake. */
  awaited?: Omit<Judgement, "tone"> | false;
  /** The buttons of the banner. */
  actions?: (answer: A) => ComponentChildren;
  children: (answer: A) => ComponentChildren;
}

/** Draws the engine's answer, or else that it is awaited or why there is none. */
export function ReplyPanel<A>({ label, reply, judge, awaited, actions, children }: Props<A>) {
  const { answer, failure, isCurrent } = reply;
  function content() {
    if (failure !== undefined) return <Verdict tone="error" title="No result" detail={failure} />;
    if (awaited) return <Verdict tone="info" {...awaited} />;
    if (answer === undefined) {
      return (
        <p class="splash" role="status">
          Waiting for the engine…
        </p>
      );
    }
    return (
      <>
        <Verdict {...judge(answer)}>{actions?.(answer)}</Verdict>
        {children(answer)}
      </>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so the keyboard must reach it.
    <section class="panel reply" aria-label={label} aria-busy={!isCurrent} tabIndex={0}>
      {content()}
    </section>
  );
}
