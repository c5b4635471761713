import { inOrder } from "@pkg/draw/uses.ts";
import type { ListedSkill } from "capsift/slim";
import { List, Row } from "../../ui/List.tsx";
import { Section } from "../../ui/Panel.tsx";
import { count } from "../../ui/words.ts";

/** What `capsift list` says of a skill. */
export function SkillFacts({ skill: { tokens, uses } }: { skill: ListedSkill }) {
  return (
    <>
      <Section title="What this skill costs">
        <ul class="list">
          <Row name={`about ${count(tokens.listed, "token")}`} detail="in every request, to list it for the model" />
          <Row name={`about ${count(tokens.loaded, "token")}`} detail="once it is loaded" />
        </ul>
      </Section>
      <Section title="What it uses">
        <List items={inOrder(uses)}>
          {({ id, scope, path, line }) => <Row name={`${id} ${scope ?? "(unknown)"}`} detail={`${path}:${line}`} />}
        </List>
        <p class="hint">
          {uses.length === 0 && "No program, host or variable was seen. "}Uses are seen, and not proven.
        </p>
      </Section>
    </>
  );
}
