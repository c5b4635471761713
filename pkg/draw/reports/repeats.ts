// How much of each finding a report shows. The same one on hundreds of files would bury the others.

import type { Diagnostic } from "../../api/index.js";
import type { CheckResult } from "../../node/index.js";

export const NOT_ENTERED = "file/not-entered";

/** Two errors or warnings of a kind are no pattern yet. */
const FEWEST_REPEATS = 3;
const MOST_NOTES_OF_A_CODE = 3;
/** A report with no more errors and warnings than this draws each. */
const MOST_DRAWN = 25;
const MOST_LISTED = 60;

export interface Finding {
  report: CheckResult["reports"][number];
  diagnostic: Diagnostic;
  /** The later ones with the same code, severity and message. */
  repeats: Finding[];
}

/** Each finding is drawn with its line, listed on one line, or only counted. Every code gets at least one drawing. */
export function fold(all: Finding[], isVerbose: boolean): Record<"drawn" | "listed" | "counted", Finding[]> {
  const folded = { drawn: [] as Finding[], listed: [] as Finding[], counted: [] as Finding[] };
  if (isVerbose) return { ...folded, drawn: all };
  const distinct = withoutRepeats(all);
  const grave = distinct.filter(({ diagnostic }) => diagnostic.severity !== "info");
  const share = (most: number) => Math.max(1, Math.floor(most / new Set(grave.map(ruleOf)).size));
  const isLong = grave.length > MOST_DRAWN;
  const [mostDrawn, mostListed] = isLong
    ? [Math.min(3, share(MOST_DRAWN)), Math.min(10, share(MOST_LISTED))]
    : [MOST_DRAWN, 0];
  const seen = new Map<string, number>();
  for (const found of distinct) {
    const { code, severity } = found.diagnostic;
    const before = seen.get(ruleOf(found)) ?? 0;
    seen.set(ruleOf(found), before + 1);
    const [drawn, listed] = severity === "info" ? [isLong ? 1 : MOST_NOTES_OF_A_CODE, 0] : [mostDrawn, mostListed];
    // What was not checked is never only counted.
    const isOfCoverage = code.startsWith("limit/") || code === NOT_ENTERED;
    folded[
      before < drawn || (isOfCoverage && !isLong)
        ? "drawn"
        : before < drawn + listed || isOfCoverage
          ? "listed"
          : "counted"
    ].push(found);
  }
  return folded;
}

const ruleOf = ({ diagnostic }: Finding) => `${diagnostic.severity} ${diagnostic.code}`;

function withoutRepeats(all: Finding[]): Finding[] {
  const groups = new Map<string, Finding[]>();
  for (const found of all) {
    const key = `${ruleOf(found)} ${found.diagnostic.message}`;
    if (!groups.get(key)?.push(found)) groups.set(key, [found]);
  }
  const later = new Set<Finding>();
  for (const [first, ...repeats] of groups.values()) {
    if (!first || (repeats.length + 1 < FEWEST_REPEATS && first.diagnostic.severity !== "info")) continue;
    first.repeats = repeats;
    for (const found of repeats) later.add(found);
  }
  return all.filter((found) => !later.has(found));
}
