import type { SourcedDiagnostic } from "capsift/slim";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../state/notice.ts";

export interface Reply<A> {
  /** The latest, which stays on show while the next is worked out, unless it is about other work. */
  answer?: A;
  /** Why there is no answer. */
  failure?: string;
  /** False while the reply is to an older input, whose positions may have moved. */
  isCurrent: boolean;
}

interface Question<I> {
  input: I;
  lineage?: object;
}

/** The engine's answer to an input that keeps changing. Inputs that are overtaken while it works are skipped. */
export function useAnswer<I, A>({ input, lineage }: Question<I>, answerTo: (input: I) => Promise<A>): Reply<A> {
  const [last, setLast] = useState<Question<I> & { answer?: A; failure?: string }>();
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      try {
        setLast({ input, lineage, answer: await answerTo(input) });
      } catch (error) {
        setLast({ input, lineage, failure: messageOf(error) });
      }
    });
    return () => {
      isWanted = false;
    };
  }, [input, lineage]);

  if (!last || last.lineage !== lineage) return { isCurrent: false };
  return { answer: last.answer, failure: last.failure, isCurrent: last.input === input };
}

/** Those about one text, or undefined while their positions may be out of date. */
export function diagnosticsIn(reply: Reply<{ diagnostics: SourcedDiagnostic[] }>, source: string) {
  if (!reply.isCurrent) return undefined;
  return reply.answer?.diagnostics.filter((diagnostic) => diagnostic.source === source) ?? [];
}
