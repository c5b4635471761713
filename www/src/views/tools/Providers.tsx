import type { Provider } from "capsift/tools/slim";
import type { ToolsAnswer } from "../../engine/jobs/tools.ts";
import { OutputFile } from "../../files/OutputFile.tsx";
import { edit } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";
import { List, Row } from "../../ui/List.tsx";
import { Section } from "../../ui/Panel.tsx";
import { type ProblemActions, Problems } from "../../ui/Problems.tsx";
import { gravest, tally } from "../../ui/tally.ts";
import { ToneIcon } from "../../ui/Verdict.tsx";

const TITLES: Record<Provider, string> = {
  openai: "OpenAI",
  "openai-strict": "OpenAI, strict",
  anthropic: "Anthropic",
  gemini: "Gemini",
  bedrock: "Bedrock",
};

interface Props {
  answer: ToolsAnswer;
  chosen: string | undefined;
  actions: ProblemActions;
}

/** What each provider would refuse and, for the chosen one, the list that it takes. */
export function Providers({ answer: { names, refusals, offer }, chosen, actions }: Props) {
  const [provider, refused = []] = refusals.find(([name]) => name === chosen) ?? [];
  if (names.length === 0) return null;
  return (
    <>
      <Section title="The tools at each provider">
        <List items={refusals}>
          {([name, found]) => (
            <Row
              name={TITLES[name]}
              detail={tally(found) || "Takes them"}
              lead={<ToneIcon tone={gravest(found) ?? "success"} />}
            >
              <Button
                label={name === chosen ? "Hide" : `Rewrite for ${TITLES[name]}`}
                onClick={() => edit("tools", { provider: name === chosen ? undefined : name })}
              />
            </Row>
          )}
        </List>
      </Section>
      {provider && offer && (
        <>
          <Section title={`What ${TITLES[provider]} would refuse`} count={refused.length}>
            <Problems diagnostics={refused} actions={actions} />
          </Section>
          <Section title="What was rewritten" count={offer.changes.length}>
            <Problems diagnostics={offer.changes} actions={actions} />
          </Section>
          <OutputFile title={`For ${TITLES[provider]}`} name={`tools.${provider}.json`} text={offer.text} />
        </>
      )}
    </>
  );
}
