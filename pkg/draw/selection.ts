// What a sift took, and what it left out.

import type { Artifact, Dropped } from "../api/index.js";
import { section } from "./pieces.js";
import { count } from "./terminal.js";

/** Of those that are out only for being weaker. All others are always shown. */
const MOST_WEAKER_SHOWN = 3;

/** A heading, and for a local catalog why it is a match. */
export function artifactLines(artifact: Artifact): string[] {
  const { id, version, type, tokens_est, trust } = artifact;
  const match = describeMatch(artifact);
  // A bare "trust 100" reads as "safe". A catalog's counts findings, and a broker's is whatever it says.
  const score = match ? `lint score ${trust.score}` : `the broker's trust ${trust.score}`;
  const facts = [type, count(tokens_est, "token"), score, trust.verified ? "verified" : "not reviewed"];
  const heading = `${id}${typeof version === "string" ? ` ${version}` : ""}  (${facts.join(", ")})`;
  return match ? [heading, `  ${match}`] : [heading];
}

/** `spell` says what would admit one, in the terms of the host, if the host has that option. */
export function droppedSection(dropped: Dropped[], spell: (item: Dropped) => string | undefined): string {
  const hidden = new Set(dropped.filter(({ reason }) => reason === "weaker").slice(MOST_WEAKER_SHOWN));
  const lines = dropped.flatMap((item) => {
    if (hidden.has(item)) return [];
    const option = spell(item);
    const note = [describeMatch(item), option && `to admit it: ${option}`].filter(Boolean).join("; ");
    return [`${item.id ?? `number ${item.index + 1}`}: ${item.detail}`, ...(note ? [`  ${note}`] : [])];
  });
  if (hidden.size > 0) lines.push(`and ${count(hidden.size, "weaker match", "weaker matches")}`);
  return section("Dropped", lines);
}

/** The best match of a local catalog, unless it was taken or the user has it or does not want it. */
export function lostBest({ selected, dropped }: { selected: Artifact[]; dropped: Dropped[] }): Dropped | undefined {
  const best = dropped.find(({ reason }) => reason !== "installed" && reason !== "denied");
  const score = best?.score;
  return score !== undefined && selected.every((other) => (other.score ?? 0) < score) ? best : undefined;
}

/** A remote broker may have fields of these names too, with anything in them. */
function describeMatch({ score, matched }: Pick<Dropped, "score" | "matched">): string | undefined {
  if (typeof score !== "number" || !Array.isArray(matched)) return undefined;
  return `score ${score.toFixed(2)}, ${matched.length > 0 ? `with the words: ${matched.join(", ")}` : "with no word of the plan"}`;
}
