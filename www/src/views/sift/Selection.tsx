import type { FilterResult } from "capsift/slim";
import { OutputFile } from "../../files/OutputFile.tsx";
import { List, Row } from "../../ui/List.tsx";
import { Section } from "../../ui/Panel.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { count } from "../../ui/words.ts";
import { BudgetBar, colorOf } from "./BudgetBar.tsx";
import { Remedy } from "./Remedy.tsx";

export function Selection({ result, budget }: { result: FilterResult; budget: number | null }) {
  const { ok, selected, dropped, tokens, installRequest, diagnostics } = result;
  return (
    <>
      <Section title="Problems" count={diagnostics.length}>
        <Problems diagnostics={diagnostics} />
      </Section>
      {ok && <BudgetBar selected={selected} tokens={tokens} budget={budget} />}
      <Section title="Kept" count={selected.length}>
        <List items={selected}>
          {({ id, type, tokens_est, trust }, rank) => (
            <Row
              name={id}
              detail={`${type} · the broker's trust ${trust.score}`}
              lead={<span class="swatch" style={{ background: colorOf(rank) }} />}
            >
              <span class="cost">{count(tokens_est, "token")}</span>
            </Row>
          )}
        </List>
      </Section>
      <Section title="Dropped" count={dropped.length}>
        <List items={dropped}>
          {({ index, id, reason, detail, remedy }) => (
            <Row name={id ?? `Artifact ${index + 1}`} detail={detail}>
              <Remedy reason={reason} remedy={remedy} />
              <span class="badge" data-tone="warning">
                {reason}
              </span>
            </Row>
          )}
        </List>
      </Section>
      {installRequest && (
        <OutputFile
          title="Install request"
          name="install-request.json"
          text={`${JSON.stringify(installRequest, null, 2)}\n`}
        />
      )}
    </>
  );
}
