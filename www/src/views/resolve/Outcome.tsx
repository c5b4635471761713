import type { ResolveAnswer } from "../../engine/jobs/resolve.ts";
import type { Inputs } from "../../state/inputs.ts";
import { edit } from "../../state/store.ts";
import { Chips } from "../../ui/fields.tsx";
import { Note } from "../../ui/Note.tsx";
import { Section } from "../../ui/Panel.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { Solution } from "./Solution.tsx";

export function Outcome({ answer, upgrade }: { answer: ResolveAnswer; upgrade: Inputs["resolve"]["upgrade"] }) {
  const { resolution, graph, diagnostics, overridden, unpinned, locked } = answer;
  const ids = upgrade === true ? [] : upgrade;
  return (
    <>
      {overridden.length > 0 && (
        <Note
          text={`The requirements name another ${overridden.join(" and ")}, and Host overrides it. Empty Host to use theirs.`}
        />
      )}
      {answer.namesRegistry && (
        <Note text="The page cannot reach the registry that the requirements name, and uses what is in Registry." />
      )}
      {unpinned.length > 0 && (
        <Note
          text={`The page cannot fetch skills from git, so this lock lacks ${unpinned.join(", ")}. Put your lock in Last lock to keep its skills, or run \`capsift install\`.`}
        />
      )}
      {locked.length > 0 && (
        <Note text="The last lock keeps its versions. Upgrade:">
          <Chips
            label="Upgrade"
            value={ids}
            options={[...new Set([...locked, ...ids])]}
            none="Nothing"
            isOther={upgrade === true}
            onChange={(upgrade) => edit("resolve", { upgrade })}
          >
            <button type="button" aria-pressed={upgrade === true} onClick={() => edit("resolve", { upgrade: true })}>
              Everything
            </button>
          </Chips>
        </Note>
      )}
      {resolution?.ok === false && <Explanation text={resolution.explanation} />}
      <Section title="Problems" count={diagnostics.length}>
        <Problems diagnostics={diagnostics} />
      </Section>
      {resolution?.ok && <Solution solution={resolution} graph={graph} />}
    </>
  );
}

/** The engine indents each step of its reasoning. */
function Explanation({ text }: { text: string }) {
  return (
    <div class="explanation">
      {text.split("\n").map((line) => (
        <p class={line.startsWith(" ") ? "step" : undefined}>
          <Prose text={line} />
        </p>
      ))}
    </div>
  );
}
