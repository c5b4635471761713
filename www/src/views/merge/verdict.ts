import type { MergeAnswer } from "../../engine/jobs/merge.ts";
import { tally, toneOf } from "../../ui/tally.ts";
import type { Judgement } from "../../ui/Verdict.tsx";
import { count, line } from "../../ui/words.ts";

/** What capsift decided, and nobody was asked about. */
export function decidedIn({ changes, questions }: MergeAnswer) {
  const asked = new Set(questions.flat().map(({ key }) => key));
  return changes.filter(({ key }) => !asked.has(key));
}

export function judge(merge: MergeAnswer): Judgement {
  const { ok, valid, text, conflicts, questions, diagnostics } = merge;
  const tone = toneOf(valid, diagnostics);
  if (text === null) return { tone, title: "Nothing was merged", detail: "An input cannot be read as a lock." };
  if (merge.isSpliced) {
    const isSkill = conflicts.some(({ reason, skill }) => reason === "mixed-by-git" && skill !== undefined);
    const title = isSkill ? "Git has merged a part of a skill" : "Git has spliced two entries";
    return { tone, title, detail: "No side is right. Merge the three files instead." };
  }
  if (merge.needsResolving) {
    return { tone, title: "The merged pins do not fit", detail: "Resolve again with this lock before you commit it." };
  }
  const problems = tally(diagnostics.filter(({ severity }) => severity !== "info"));
  if (ok && !valid)
    return { tone, title: "The result is not a valid lock", detail: line(problems, "Mend it before you commit it") };
  if (merge.lacksMarkers) {
    const detail = line("This lock has no markers, and is left as it is", problems);
    return { tone: toneOf(valid, diagnostics, true), title: "Nothing to merge", detail };
  }
  const decided = decidedIn(merge);
  const unasked = decided.filter(({ reason }) => reason === "chosen").length;
  const byStrategy =
    unasked + questions.filter((group) => group.some(({ picked, overruled }) => overruled && !picked)).length;
  const open = new Set(conflicts.map(({ key }) => key));
  // A conflict that was picked and then clashed is asked about twice, and counts once.
  const left = questions.filter((group) => group.some(({ key, picked, rival }) => open.has(key) && (!picked || rival)));
  return {
    tone,
    title: ok ? `Merged${problems && `, with ${problems}`}` : `${count(left.length, "conflict")} to settle`,
    detail: line(
      `${count(decided.length - unasked, "difference")} settled for you`,
      byStrategy && `${count(byStrategy, "conflict")} settled by the strategy`,
      merge.lacksBase && "with no base, as if both added the file",
      !ok && problems,
    ),
  };
}
