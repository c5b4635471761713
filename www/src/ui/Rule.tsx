import { useAnswer } from "../engine/useAnswer.ts";

export function Rule({ code }: { code: string }) {
  const { answer: rule, failure } = useAnswer("explain", code);
  if (!rule) return <p>{failure}</p>;
  return (
    <div class="rule">
      <strong>{rule.summary}</strong>
      <p>{rule.details}</p>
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
