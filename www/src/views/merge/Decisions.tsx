import type { Side } from "capsift/slim";
import type { MergeAnswer } from "../../engine/jobs/merge.ts";
import type { Inputs } from "../../state/inputs.ts";
import { edit } from "../../state/store.ts";
import { List, Row } from "../../ui/List.tsx";
import { Section } from "../../ui/Panel.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { Verdict } from "../../ui/Verdict.tsx";
import { count } from "../../ui/words.ts";
import { ConflictCard } from "./ConflictCard.tsx";

export function Decisions({ merge, choices }: { merge: MergeAnswer; choices: Inputs["merge"]["choices"] }) {
  const { ok, text, conflicts, questions, diagnostics } = merge;
  const picks = new Map(choices);
  const asked = new Set(questions.map(({ key }) => key));
  const decided = merge.changes.filter(({ key }) => !asked.has(key));

  /** Picking the same side again takes the pick back. */
  function pick(key: string, side: Side) {
    const others = choices.filter(([other]) => other !== key);
    edit("merge", { choices: picks.get(key) === side ? others : [...others, [key, side]] });
  }

  return (
    <>
      {text === null ? (
        <Verdict tone="error" title="Nothing was merged" detail="An input cannot be read as a lock." />
      ) : (
        <Verdict
          tone={ok ? "success" : "warning"}
          title={ok ? "Merged" : `${count(conflicts.length, "conflict")} to settle`}
          detail={`${count(decided.length, "difference")} settled for you`}
        />
      )}
      <List items={questions}>
        {(conflict) => (
          <ConflictCard
            key={conflict.key}
            conflict={conflict}
            picked={picks.get(conflict.key)}
            onPick={(side) => pick(conflict.key, side)}
          />
        )}
      </List>
      <Section title="Settled for you" count={decided.length}>
        <List items={decided}>
          {({ key, took, detail }) => (
            <Row name={key} detail={detail}>
              <span class="badge" data-tone={took === "ours" ? "success" : "info"}>
                {took}
              </span>
            </Row>
          )}
        </List>
      </Section>
      <Section title="Problems" count={diagnostics.length}>
        <Problems diagnostics={diagnostics} />
      </Section>
    </>
  );
}
