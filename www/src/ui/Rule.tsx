import { ask } from "../engine/client.ts";
import { useAnswer } from "../engine/useAnswer.ts";
import { Prose } from "./Prose.tsx";

export function Rule({ code }: { code: string }) {
  const { answer: rule, failure } = useAnswer({ input: code }, (code) => ask("explain", code));
  if (!rule) return <p>{failure}</p>;
  return (
    <div class="rule">
      <strong>
        <Prose text={rule.summary} />
      </strong>
      <p>
        <Prose text={rule.details} />
      </p>
      <figure data-tone="error">
        <figcaption>Bad</figcaption>
        <pre>{rule.bad.excerpt}</pre>
      </figure>
      <figure data-tone="success">
        <figcaption>Good</figcaption>
        <pre>{rule.good.excerpt}</pre>
      </figure>
    </div>
  );
}
