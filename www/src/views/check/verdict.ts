import type { CheckAnswer } from "../../engine/jobs/check.ts";
import { KIND_NAMES } from "../../formats.ts";
import { tally, toneOf } from "../../ui/tally.ts";
import type { Judgement } from "../../ui/Verdict.tsx";
import { count, line } from "../../ui/words.ts";

export function judge(answer: CheckAnswer, isFolder: boolean): Judgement {
  const { valid, reports, guesses, lacksFolder, missed, hidden, refusal } = answer;
  if (refusal) return { tone: "error", title: "Nothing was checked", detail: "Mend the folder’s settings first." };
  if (reports.length === 0 && missed.length === 0) {
    return {
      tone: "info",
      title: "Nothing to check",
      detail: "No file in this folder is of a kind that capsift knows.",
    };
  }
  const isGuess = guesses !== undefined;
  const all = reports.flatMap(({ diagnostics }) => diagnostics);
  const kind = reports[0]?.kind ? KIND_NAMES[reports[0].kind] : "Unknown kind";
  return {
    tone: toneOf(valid, all, isGuess || lacksFolder || missed.length > 0),
    title: tally(all) || "No problems",
    detail: line(
      isFolder ? `${count(reports.length, "file")} checked` : `${kind}${isGuess ? " (a guess)" : ""}`,
      valid ? "valid" : "not valid",
      valid && lacksFolder && "its folder was not checked",
      missed.length > 0 && `${missed.length} not read`,
      hidden && `${hidden} hidden by the baseline`,
    ),
  };
}
