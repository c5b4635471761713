import type { Artifact } from "capsift/slim";
import { count } from "../../ui/words.ts";

const COLORS = 6;
/** More slices than this could not be told apart, so the rest share one. */
const MOST_SLICES = 100;

export const colorOf = (rank: number) => `var(--series-${rank % COLORS})`;

export function BudgetBar({
  selected,
  tokens,
  budget,
}: {
  selected: Artifact[];
  tokens: number;
  budget: number | null;
}) {
  const slices = selected.slice(0, MOST_SLICES).map(({ id, tokens_est }) => ({ name: id, cost: tokens_est }));
  const rest = tokens - slices.reduce((sum, { cost }) => sum + cost, 0);
  if (rest > 0) slices.push({ name: "The rest", cost: rest });
  const whole = Math.max(budget ?? 0, tokens, 1);

  return (
    <figure class="budget">
      <figcaption>
        <strong>{tokens.toLocaleString("en")}</strong>{" "}
        {budget === null ? "tokens, with no budget" : `of ${count(budget, "token")}`}
      </figcaption>
      <div class="bar" aria-hidden>
        {slices.map(({ name, cost }, rank) => (
          <span
            key={name}
            title={`${name}: ${count(cost, "token")}`}
            style={{ width: `${(100 * cost) / whole}%`, background: colorOf(rank) }}
          />
        ))}
      </div>
    </figure>
  );
}
