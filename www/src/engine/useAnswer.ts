import type { SourcedDiagnostic } from "capsift/slim";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../state/notice.ts";
import { type Answer, ask } from "./client.ts";
import type { Jobs } from "./worker.ts";

export interface Reply<A> {
  /** The latest, which stays on show while the next is worked out. */
  answer?: A;
  /** Why there is no answer. */
  failure?: string;
  /** False while the reply is to an older input, whose positions may have moved. */
  isCurrent: boolean;
}

/** The engine's answer to an input that keeps changing. Inputs that are overtaken while it works are skipped. */
export function useAnswer<J extends keyof Jobs>(job: J, input: Parameters<Jobs[J]>[0]): Reply<Answer<J>> {
  const [last, setLast] = useState<{ input: unknown; answer?: Answer<J>; failure?: string }>();
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      try {
        setLast({ input, answer: await ask(job, ...([input] as Parameters<Jobs[J]>)) });
      } catch (error) {
        setLast({ input, failure: messageOf(error) });
      }
    });
    return () => {
      isWanted = false;
    };
  }, [job, input]);

  return { answer: last?.answer, failure: last?.failure, isCurrent: last?.input === input };
}

/** Those about one text, or undefined while their positions may be out of date. */
export function diagnosticsIn(reply: Reply<{ diagnostics: SourcedDiagnostic[] }>, source: string) {
  if (!reply.isCurrent) return undefined;
  return reply.answer?.diagnostics.filter((diagnostic) => diagnostic.source === source) ?? [];
}
