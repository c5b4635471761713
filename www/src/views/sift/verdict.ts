import type { SiftAnswer } from "../../engine/jobs/sift.ts";
import { tally, toneOf } from "../../ui/tally.ts";
import type { Judgement } from "../../ui/Verdict.tsx";
import { count, line } from "../../ui/words.ts";

export function judge({ result, faults }: SiftAnswer): Judgement {
  if (!result)
    return { tone: toneOf(false, []), title: "Nothing was selected", detail: Object.values(faults).join(" ") };
  const { ok, selected, dropped, truncated, diagnostics } = result;
  const tone = toneOf(ok, diagnostics, selected.length === 0);
  if (!ok) return { tone, title: "This reply cannot be used", detail: tally(diagnostics) };
  const isOverBudget = dropped.some(({ reason }) => reason === "budget");
  return {
    tone,
    title: `Kept ${selected.length} of ${count(selected.length + dropped.length, "artifact")}`,
    detail: line(
      `${dropped.length} dropped`,
      isOverBudget ? "a larger budget would hold more" : truncated && "the broker cut its reply short",
      tally(diagnostics),
    ),
  };
}
