import type { Side } from "capsift/slim";
import type { Asked, MergeAnswer } from "../../engine/jobs/merge.ts";
import type { Choice } from "../../state/inputs.ts";
import { edit, inputOf } from "../../state/store.ts";
import { List, Row } from "../../ui/List.tsx";
import { Section } from "../../ui/Panel.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { ConflictCard, isTicked } from "./ConflictCard.tsx";
import { decidedIn } from "./verdict.ts";

/** Picking a ticked side takes the pick back. A later question about the same entry is asked anew, or it would overrule. */
function pick(questions: Asked[][], question: Asked[], side: Side): void {
  const keys = new Set(question.map(({ key }) => key));
  const anew = questions
    .slice(questions.indexOf(question))
    .filter((group) => group.some(({ key }) => keys.has(key)))
    .flat();
  const isOld = ([key, , about]: Choice) => anew.some((one) => (about ? about === one.about : key === one.key));
  const others = inputOf("merge").choices.filter((choice) => !isOld(choice));
  const own = question.map(({ key, about }): Choice => [key, side, about]);
  edit("merge", { choices: isTicked(question, side) ? others : [...others, ...own] });
}

export function Decisions({ merge }: { merge: MergeAnswer }) {
  const { questions, diagnostics } = merge;
  const decided = decidedIn(merge);
  return (
    <>
      <List items={questions}>
        {(question) => (
          <ConflictCard
            key={question[0]?.about}
            question={question}
            onPick={(side) => pick(questions, question, side)}
          />
        )}
      </List>
      <Section title="Problems" count={diagnostics.length}>
        <Problems diagnostics={diagnostics} />
      </Section>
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
    </>
  );
}
